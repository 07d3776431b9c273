#include "table/plain-numbers.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    MOST_DIGITS = 24, /* that are read here, with the zeros that lead them */
    LANES = 4,
};

static inline guint64 load_word(const char *bytes)
{
    guint64 word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

/* The value of a word's first `count` digits, 0 to 8 of them. */
static inline guint64 word_value(guint64 word, guint count)
{
    guint half = 32 - 4 * count;
    word = (word << half << half) & 0x0f0f0f0f0f0f0f0f;
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
    return word * (G_GUINT64_CONSTANT(10000) << 32 | 1) >> 32;
}

/* Eight digits from the `first` on, passing over the point, which follows the `whole` ones. */
static inline guint64 digits_at(const char *digits, guint whole, guint first)
{
    static const char ramp[2 * MOST_DIGITS] = {[0 ... MOST_DIGITS - 1] = -1};
    guint64 before = load_word(ramp + MOST_DIGITS - whole + first);
    return (load_word(digits + first) & before) | (load_word(digits + first + 1) & ~before);
}

gboolean rf_plain_number_read(RfText text, char mark, RfNumber *number)
{
    guint point = 0;
    if (!rf_is_plain_number(text, mark, &point))
        return FALSE;
    guint minus = text.bytes[0] == '-';
    guint scale = (guint)text.length - point - (point < text.length);
    guint whole = point - minus, count = whole + scale;
    if (count > MOST_DIGITS)
        return FALSE;
    const char *digits = text.bytes + minus;
    if (count <= 8) {
        guint64 small = word_value(digits_at(digits, whole, 0), count);
        *number = (RfNumber){(gint64)((small ^ -(guint64)minus) + minus), (gint32)scale};
        return TRUE;
    }
    guint first = 8, second = MIN(count - first, 8), third = count - first - second;
    guint64 magnitude = word_value(digits_at(digits, whole, 0), first) * (guint64)rf_powers_of_ten[second] +
                        word_value(digits_at(digits, whole, 8), second);
    if (magnitude >= (guint64)rf_powers_of_ten[RF_NUMBER_DIGITS - third])
        return FALSE;
    magnitude =
        magnitude * (guint64)rf_powers_of_ten[third] + word_value(digits_at(digits, whole, 16), third);
    *number = (RfNumber){(gint64)((magnitude ^ -(guint64)minus) + minus), (gint32)scale};
    return TRUE;
}

static G_GNUC_NO_INLINE gboolean read_one(RfColumn *to, guint row, RfText text, char mark)
{
    RfNumber number = {0};
    if (!text.length)
        to->states[row] = RF_MISSING;
    else if (!rf_plain_number_read(text, mark, &number))
        return FALSE;
    to->values[row] = number.coefficient;
    to->details[row] = number.scale;
    return TRUE;
}

static inline gboolean is_plain_or_nothing(RfText text, char mark)
{
    guint point = 0;
    return rf_is_plain_number(text, mark, &point) || !text.length;
}

#ifdef __x86_64__
#define AVX2 __attribute__((target("avx2,bmi,bmi2")))
#define ALL_BYTES(byte) _mm256_set1_epi8((char)(byte))
#define ALL_LANES(number) _mm256_set1_epi64x(number)

/* These take four cells at once, one in each 64-bit lane. A truth is all ones or zero. */

AVX2 static inline guint lane_bits(__m256i lanes)
{
    return (guint)_mm256_movemask_pd(_mm256_castsi256_pd(lanes));
}

AVX2 static inline __m256i is_zero(__m256i lanes)
{
    return _mm256_cmpeq_epi64(lanes, ALL_LANES(0));
}

AVX2 static inline __m256i load_words(const RfText *cells, gsize at)
{
    return _mm256_set_epi64x((gint64)load_word(cells[3].bytes + at), (gint64)load_word(cells[2].bytes + at),
                             (gint64)load_word(cells[1].bytes + at), (gint64)load_word(cells[0].bytes + at)) ^
           ALL_BYTES('0');
}

/* The start of a number, or a part of it. */
typedef struct {
    __m256i magnitudes, scales;
    __m256i pointed, wrong;
} Digits;

/* The first `lengths` characters of each word, 0 to 8 of them. */
AVX2 G_ALWAYS_INLINE static inline Digits take_word(__m256i bytes, __m256i lengths, char mark)
{
    bytes = _mm256_sllv_epi64(bytes, _mm256_slli_epi64(ALL_LANES(8) - lengths, 3));
    __m256i points = _mm256_cmpeq_epi8(bytes, ALL_BYTES(mark ^ '0'));
    __m256i pointed = ~is_zero(points);
    /* The digits before the first point move up over it. A second one stays, and is no digit. */
    __m256i before = ~points & (points - 1) & pointed;
    __m256i after = ~(_mm256_slli_epi64(before, 8) | (pointed & ALL_LANES(0xff)));
    __m256i digits = (bytes & after) | _mm256_slli_epi64(bytes & before, 8);
    __m256i halves = _mm256_madd_epi16(_mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10)),
                                       _mm256_set1_epi32(1 << 16 | 100));
    return (Digits){_mm256_mul_epu32(halves, ALL_LANES(10000)) + _mm256_srli_epi64(halves, 32),
                    _mm256_sad_epu8(after & pointed & ALL_BYTES(1), ALL_LANES(0)), pointed,
                    ~is_zero(_mm256_subs_epu8(digits, ALL_BYTES(9)))};
}

/* Goes on with the characters from `at` on, up to 8 of them. */
AVX2 G_ALWAYS_INLINE static inline void add_word(Digits *number, const RfText *cells, __m256i lengths, int at,
                                                 char mark)
{
    lengths = _mm256_min_epu32(_mm256_subs_epu16(lengths, ALL_LANES(at)), ALL_LANES(8));
    Digits word = take_word(load_words(cells, (gsize)at), lengths, mark);
    __m256i count = lengths + word.pointed;
    __m256i powers =
        _mm256_blendv_epi8(_mm256_permutevar8x32_epi32(
                               _mm256_setr_epi32(1, 10, 100, 1000, 10000, 100000, 1000000, 10000000), count),
                           ALL_LANES(100000000), _mm256_cmpeq_epi64(count, ALL_LANES(8)));
    __m256i high = _mm256_mul_epu32(_mm256_srli_epi64(number->magnitudes, 32), powers);
    /* Too many digits wrap around, which `+` must not do. */
    number->magnitudes = _mm256_add_epi64(_mm256_slli_epi64(high, 32),
                                          _mm256_mul_epu32(number->magnitudes, powers) + word.magnitudes);
    number->scales += word.scales + (lengths & number->pointed);
    number->wrong |=
        word.wrong | (number->pointed & word.pointed) | _mm256_cmpgt_epi64(high, ALL_LANES(1 << 28));
    number->pointed |= word.pointed;
}

typedef struct {
    __m256i values, scales;
    guint empty, missed; /* a bit for each lane */
} Four;

AVX2 G_ALWAYS_INLINE static inline Four take_four(const RfText *cells, char mark)
{
    __m256i lengths =
        _mm256_permute4x64_epi64(_mm256_unpackhi_epi64(_mm256_loadu_si256((const void *)cells),
                                                       _mm256_loadu_si256((const void *)(cells + 2))),
                                 _MM_SHUFFLE(3, 1, 2, 0));
    __m256i bytes = load_words(cells, 0);
    __m256i negative = _mm256_cmpeq_epi64(bytes & ALL_LANES(0xff), ALL_LANES('-' ^ '0'));
    /* A sign counts as a zero. */
    Digits number =
        take_word(bytes & ~(negative & ALL_LANES(0xff)), _mm256_min_epu32(lengths, ALL_LANES(8)), mark);
    if (lane_bits(_mm256_cmpgt_epi64(lengths, ALL_LANES(8)))) {
        add_word(&number, cells, lengths, 8, mark);
        add_word(&number, cells, lengths, 16, mark);
        number.wrong |=
            _mm256_cmpgt_epi64(lengths, ALL_LANES(MOST_DIGITS)) |
            _mm256_cmpgt_epi64(number.magnitudes, ALL_LANES(rf_powers_of_ten[RF_NUMBER_DIGITS] - 1));
    }

    /* A point must be neither first nor last, only a point may follow a first zero, and zero has no sign. */
    __m256i start = _mm256_srlv_epi64(bytes, negative & ALL_LANES(8));
    __m256i wrong = number.wrong | _mm256_cmpeq_epi64(start & ALL_LANES(0xff), ALL_LANES(mark ^ '0')) |
                    (number.pointed & is_zero(number.scales)) |
                    (is_zero(start & ALL_LANES(0xff)) & _mm256_cmpgt_epi64(lengths + negative, ALL_LANES(1)) &
                     ~_mm256_cmpeq_epi64(start & ALL_LANES(0xffff), ALL_LANES((mark ^ '0') << 8))) |
                    (negative & is_zero(number.magnitudes));
    __m256i empty = is_zero(lengths);
    return (Four){_mm256_sub_epi64(number.magnitudes ^ negative, negative), number.scales, lane_bits(empty),
                  lane_bits(wrong & ~empty)};
}

AVX2 static guint read_with_avx2(RfColumn *to, const RfText *cells, char mark, guint32 *missed, guint *next)
{
    G_STATIC_ASSERT(RF_VALID == 0 && RF_MISSING == 1);
    gint64 *values = to->values;
    gint32 *scales = to->details;
    guint8 *states = to->states;
    guint n_missed = 0, row = 0;
    for (guint count = to->length; row + LANES <= count; row += LANES) {
        Four four = take_four(cells + row, mark);
        __m256i packed = _mm256_permutevar8x32_epi32(four.scales, _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0));
        guint32 four_states = four.empty * 0x204081 & 0x01010101;
        _mm256_storeu_si256((void *)(values + row), four.values);
        _mm_storeu_si128((void *)(scales + row), _mm256_castsi256_si128(packed));
        memcpy(states + row, &four_states, sizeof four_states);
        for (; G_UNLIKELY(four.missed); four.missed &= four.missed - 1) {
            guint each = row + (guint)__builtin_ctz(four.missed);
            if (!read_one(to, each, cells[each], mark))
                missed[n_missed++] = each;
        }
    }
    *next = row;
    return n_missed;
}

AVX2 static guint skip_with_avx2(const RfText *cells, guint row, guint count, char mark)
{
    for (; row + LANES <= count; row += LANES) {
        for (guint missed = take_four(cells + row, mark).missed; missed; missed &= missed - 1) {
            guint each = row + (guint)__builtin_ctz(missed);
            if (!is_plain_or_nothing(cells[each], mark))
                return each;
        }
    }
    return row;
}
#endif

guint rf_plain_numbers_read(RfColumn *to, const RfText *cells, char mark, guint32 *missed)
{
    guint n_missed = 0, row = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        n_missed = read_with_avx2(to, cells, mark, missed, &row);
#endif
    for (; row < to->length; row++)
        if (!read_one(to, row, cells[row], mark))
            missed[n_missed++] = row;
    return n_missed;
}

guint rf_plain_numbers_skip(const RfText *cells, guint row, guint count, char mark)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
        row = skip_with_avx2(cells, row, count, mark);
#endif
    while (row < count && is_plain_or_nothing(cells[row], mark))
        row++;
    return row;
}
