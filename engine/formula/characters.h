#pragma once

#include "base/buffer.h"
#include "base/vector.h"

/* Counting and cutting UTF-8 by character. Unlike GLib's functions, these take a NUL as a character. */

static inline gboolean rf_byte_continues(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Of the eight bytes at `at`. */
static inline gsize rf_count_continuing(const char *at)
{
    const guint64 ones = G_MAXUINT64 / 0xff;
    guint64 word;
    memcpy(&word, at, sizeof word);
    return ((word & ~(word << 1)) >> 7 & ones) * ones >> 56;
}

static inline gint64 rf_text_characters(RfText text)
{
    gsize count = text.length, at = 0;
    for (; at + 8 <= text.length; at += 8)
        count -= rf_count_continuing(text.bytes + at);
    for (; at < text.length; at++)
        count -= rf_byte_continues(text.bytes[at]);
    return (gint64)count;
}

/* Without its first `count` bytes. */
static inline RfText rf_text_skip(RfText text, gsize count)
{
    return (RfText){text.bytes + count, text.length - count};
}

/* Its first `count` characters, or as many as it has. */
static inline RfText rf_text_head(RfText text, gint64 count)
{
    if (count >= (gint64)text.length)
        return text;
    gsize length = 0;
    for (; count >= 8 && length + 8 <= text.length; length += 8)
        count -= 8 - (gint64)rf_count_continuing(text.bytes + length);
    for (; length < text.length; length++)
        if (!rf_byte_continues(text.bytes[length]) && count-- <= 0)
            break;
    return (RfText){text.bytes, length};
}

static inline RfText rf_text_tail(RfText text, gint64 count)
{
    gsize start = text.length;
    while (start && count > 0)
        count -= !rf_byte_continues(text.bytes[--start]);
    return rf_text_skip(text, start);
}

/* `text` is padded. memmem() builds a table at each call, which takes longer than searching most cells. */
static inline const char *rf_text_find(RfText text, RfText part)
{
    if (part.length - 1 >= 32 || part.length > text.length)
        return memmem(text.bytes, text.length, part.bytes, part.length);
    gsize last = part.length - 1, n_places = text.length - last;
    for (gsize at = 0; at < n_places; at += 16) {
        guint places =
            rf_vector_bits((RfVector)((rf_vector_load(text.bytes + at) == (guint8)part.bytes[0]) &
                                      (rf_vector_load(text.bytes + at + last) == (guint8)part.bytes[last])));
        for (; places; places &= places - 1) {
            gsize place = at + (gsize)__builtin_ctz(places);
            if (place < n_places && (last < 2 || memcmp(text.bytes + place, part.bytes, last) == 0))
                return text.bytes + place;
        }
    }
    return NULL;
}

static inline void rf_buffer_append_character(RfBuffer *buffer, gunichar character)
{
    char *to = rf_buffer_reserve(buffer, 6);
    buffer->length += (gsize)g_unichar_to_utf8(character, to);
}
