#include "base/utf8.h"

#ifdef __x86_64__
#include <immintrin.h>

enum {
    WIDTH = 32,
    LONGEST_CHARACTER = 4,
    LINE = 2 * WIDTH,
    LINES_AT_ONCE = 256,
};

#define AVX2 __attribute__((target("avx2")))
#define ALL(byte) _mm256_set1_epi8((char)(byte))

AVX2 static inline __m256i load(const char *at)
{
    return _mm256_loadu_si256((const __m256i *)at);
}

/* Not zero for a byte that does not fit the three before it. As signed bytes, continuations are the lowest.
 */
AVX2 static inline __m256i find_misfits(const char *at)
{
    __m256i bytes = load(at);
    __m256i before = load(at - 1);
    __m256i awaited = _mm256_subs_epu8(before, ALL(0xbf)) | _mm256_subs_epu8(load(at - 2), ALL(0xdf)) |
                      _mm256_subs_epu8(load(at - 3), ALL(0xef));
    __m256i misplaced = _mm256_cmpgt_epi8(awaited, ALL(0)) ^ _mm256_cmpgt_epi8(ALL(0xc0), bytes);
    __m256i never = _mm256_subs_epu8(bytes, ALL(0xf4)) | _mm256_cmpeq_epi8(bytes & ALL(0xfe), ALL(0xc0)) |
                    _mm256_cmpeq_epi8(bytes, ALL(0));
    /* Overlong forms, surrogates and what is past U+10FFFF show in the second byte. */
    __m256i ruled_out_by_a0 = _mm256_blendv_epi8(ALL(0xed), ALL(0xe0), _mm256_cmpgt_epi8(ALL(0xa0), bytes));
    __m256i ruled_out_by_90 = _mm256_blendv_epi8(ALL(0xf4), ALL(0xf0), _mm256_cmpgt_epi8(ALL(0x90), bytes));
    return misplaced | never | _mm256_cmpeq_epi8(before, ruled_out_by_a0) |
           _mm256_cmpeq_epi8(before, ruled_out_by_90);
}

/* The bytes just before `at` count too, since they may leave a character unfinished. */
AVX2 static inline gboolean is_plain_line(const char *at)
{
    __m256i lowest =
        _mm256_min_epi8(_mm256_min_epi8(load(at - (LONGEST_CHARACTER - 1)), load(at)), load(at + WIDTH));
    return _mm256_movemask_epi8(_mm256_cmpgt_epi8(lowest, ALL(0))) == -1;
}

/* Checks each byte from `at` on against those before it, as far as whole lines reach. Listing the lines that
 * are not ASCII spares a branch that could only guess. */
AVX2 static const char *check_with_avx2(const char *at, const char *end)
{
    __m256i misfits = ALL(0);
    while (end - at >= LINE) {
        const char *listed[LINES_AT_ONCE];
        guint count = 0;
        for (const char *stop = at + MIN(LINES_AT_ONCE, (end - at) / LINE) * LINE; at < stop; at += LINE) {
            listed[count] = at;
            count += !is_plain_line(at);
        }
        for (guint i = 0; i < count; i++)
            misfits |= find_misfits(listed[i]) | find_misfits(listed[i] + WIDTH);
    }
    return _mm256_testz_si256(misfits, misfits) ? at : NULL;
}

static gboolean continues(char byte)
{
    return ((guint8)byte & 0xc0) == 0x80;
}
#endif

gboolean rf_is_text(const char *bytes, gsize length)
{
#ifdef __x86_64__
    /* GLib checks the first and the last few characters. */
    if (length > 2 * LINE && __builtin_cpu_supports("avx2")) {
        const char *start = bytes + LONGEST_CHARACTER;
        const char *rest = check_with_avx2(start, bytes + length);
        if (!rest)
            return FALSE;
        while (continues(*start))
            start++;
        for (rest--; continues(*rest);)
            rest--;
        return g_utf8_validate_len(bytes, (gsize)(start - bytes), NULL) &&
               g_utf8_validate_len(rest, (gsize)(bytes + length - rest), NULL);
    }
#endif
    return g_utf8_validate_len(bytes, length, NULL);
}
