#include "table/number.h"
#include "table/value.h"

enum {
    AT_ONCE = 128,
    MOST_WORDS = 3, /* of eight digits */
    MOST_DIGITS = 8 * MOST_WORDS,
};

/* The eight digits of a number below 10^8, the first in the lowest byte, by halving three times. */
static inline guint64 eight_digits(guint64 number)
{
    guint64 fours = number / 10000 | (number % 10000) << 32;
    guint64 high = (fours * 10486 >> 20) & 0x0000007f0000007f;
    guint64 twos = high | (fours - high * 100) << 16;
    high = (twos * 103 >> 10) & 0x000f000f000f000f;
    return (high | (twos - high * 10) << 8) + 0x3030303030303030;
}

static inline void put_word(char *to, guint64 word)
{
    word = GUINT64_TO_LE(word);
    memcpy(to, &word, sizeof word);
}

/* Writes the last `count` of the 24 digits in `words`, more than 8, with at most 8 before the point. They go
 * one place late, and then those before the point are written again. */
static inline char *put_with_point(char *to, const guint64 words[3], int count, int scale)
{
    gboolean three = count > 16;
    int first_count = count - 8 - 8 * three;
    unsigned __int128 start =
        ((unsigned __int128)words[2 - three] << 64 | words[1 - three]) >> (64 - 8 * first_count);
    int whole = count - scale;
    put_word(to + 1, (guint64)start);
    put_word(to + 1 + first_count, words[2 - three]);
    put_word(to + 1 + count - 8, words[2]);
    guint64 before = G_MAXUINT64 >> (64 - 8 * whole);
    put_word(to, ((guint64)start & before) | ((guint64)start << 8 & ~before));
    to[whole] = '.';
    return to + count + 1;
}

gsize rf_number_write(RfNumber number, char *to)
{
    guint64 magnitude = (guint64)ABS(number.coefficient);
    int scale = number.scale;
    int count = MAX(rf_count_digits(magnitude), scale + 1);
    char *at = to;
    *at = '-';
    at += number.coefficient < 0;

    if (G_LIKELY(count <= 8)) {
        guint64 digits = eight_digits(magnitude) >> (8 * (8 - count));
        put_word(at, digits);
        if (scale <= 0)
            return (gsize)(at + count - to);
        at[count - scale] = '.';
        put_word(at + count - scale + 1, digits >> (8 * (count - scale)));
        return (gsize)(at + count + 1 - to);
    }

    guint64 words[] = {eight_digits(magnitude / 10000000000000000),
                       eight_digits(magnitude / 100000000 % 100000000), eight_digits(magnitude % 100000000)};
    if (G_LIKELY(count <= 24 && scale >= 0 && count - scale <= 8))
        return (gsize)(put_with_point(at, words, count, scale) - to);

    char digits[24];
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        put_word(digits + 8 * i, words[i]);
    int zeros = MAX(count - 24, 0);
    memset(at, '0', (gsize)zeros);
    memcpy(at + zeros, digits + 24 - (count - zeros), (gsize)(count - zeros));
    at += count;
    if (scale > 0) {
        memmove(at - scale + 1, at - scale, (gsize)scale);
        at[-scale] = '.';
        return (gsize)(at + 1 - to);
    }
    memset(at, '0', (gsize)-scale);
    return (gsize)(at - scale - to);
}

/* As eight_digits(), in loops that the compiler can vectorize. */
static void spell_words(const guint32 *words, gsize count, char *restrict digits)
{
    guint16 fours[2 * MOST_WORDS * AT_ONCE], twos[4 * MOST_WORDS * AT_ONCE];
    for (gsize i = 0; i < count; i++) {
        fours[2 * i] = (guint16)(words[i] / 10000);
        fours[2 * i + 1] = (guint16)(words[i] % 10000);
    }
    for (gsize i = 0; i < 2 * count; i++) {
        twos[2 * i] = fours[i] / 100;
        twos[2 * i + 1] = fours[i] % 100;
    }
    for (gsize i = 0; i < 4 * count; i++) {
        guint16 tens = twos[i] / 10;
        guint16 both = GUINT16_TO_LE((guint16)(0x3030 + tens + (twos[i] - 10 * tens) * 256));
        memcpy(digits + 2 * i, &both, sizeof both);
    }
}

/* For numbers with at most `8 * n_words` digits, a first zero included, and no negative scale. */
G_ALWAYS_INLINE static inline char *write_some(const gint64 *coefficients, const gint32 *scales, gsize count,
                                               gsize n_words, RfText *texts, char *to)
{
    guint32 words[MOST_WORDS * AT_ONCE];
    char digits[MOST_DIGITS * (AT_ONCE + 1)];
    for (gsize i = 0; i < count; i++) {
        guint64 magnitude = (guint64)ABS(coefficients[i]);
        for (gsize word = n_words; --word; magnitude /= 100000000)
            words[i * n_words + word] = (guint32)(magnitude % 100000000);
        words[i * n_words] = (guint32)magnitude;
    }
    spell_words(words, count * n_words, digits);
    const gsize width = 8 * n_words;
    for (gsize i = 0; i < count; i++) {
        const char *end = digits + (i + 1) * width;
        gint64 coefficient = coefficients[i];
        gsize scale = (gsize)scales[i],
              length = MAX((gsize)rf_count_digits((guint64)ABS(coefficient)), scale + 1);
        char *at = to + (coefficient < 0);
        *to = '-';
        memcpy(at, end - length, width);
        at[length - scale] = '.';
        memcpy(at + length - scale + 1, end - scale, width);
        at += length + (scale > 0);
        texts[i] = (RfText){to, (gsize)(at - to)};
        to = at;
    }
    return to;
}

void rf_numbers_write(const gint64 *coefficients, const gint32 *scales, guint count, RfText *texts,
                      RfArena *arena)
{
    for (gsize left = count, some; (some = MIN(left, AT_ONCE));
         left -= some, coefficients += some, scales += some, texts += some) {
        guint64 bits = 0;
        guint32 largest_scale = 0;
        for (gsize i = 0; i < some; i++) {
            bits |= (guint64)ABS(coefficients[i]);
            largest_scale = MAX(largest_scale, (guint32)scales[i]);
        }
        if (largest_scale >= MOST_DIGITS) {
            for (gsize i = 0; i < some; i++)
                texts[i] = rf_arena_keep(arena, rf_number_write((RfNumber){coefficients[i], scales[i]},
                                                                rf_arena_reserve(arena, RF_WRITTEN_MAX)));
            continue;
        }
        char *start = rf_arena_reserve(arena, some * (MOST_DIGITS + 2)), *end;
        if (bits < 100000000 && largest_scale < 8)
            end = write_some(coefficients, scales, some, 1, texts, start);
        else if (bits < 10000000000000000 && largest_scale < 16)
            end = write_some(coefficients, scales, some, 2, texts, start);
        else
            end = write_some(coefficients, scales, some, MOST_WORDS, texts, start);
        rf_arena_keep(arena, (gsize)(end - start));
    }
}
