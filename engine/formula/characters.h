#pragma once

#include "base/buffer.h"

/* Counting and cutting UTF-8 by character. Unlike GLib's functions, these take a NUL as a character. */

static inline gboolean rf_byte_continues(char byte)
{
    return (byte & 0xc0) == 0x80;
}

static inline gint64 rf_text_characters(RfText text)
{
    gint64 count = 0;
    for (gsize i = 0; i < text.length; i++)
        count += !rf_byte_continues(text.bytes[i]);
    return count;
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

static inline const char *rf_text_find(RfText text, RfText part)
{
    return memmem(text.bytes, text.length, part.bytes, part.length);
}

static inline void rf_buffer_append_text(RfBuffer *buffer, RfText text)
{
    rf_buffer_append(buffer, text.bytes, text.length);
}

static inline void rf_buffer_append_character(RfBuffer *buffer, gunichar character)
{
    char *to = rf_buffer_reserve(buffer, 6);
    buffer->length += (gsize)g_unichar_to_utf8(character, to);
}
