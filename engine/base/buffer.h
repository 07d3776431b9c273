#pragma once

#include "base/text.h"

/* Growable, padded bytes. Starts zeroed. */
typedef struct {
    char *bytes;
    gsize length;
    gsize capacity;
} RfBuffer;

void rf_buffer_grow(RfBuffer *buffer, gsize extra);
void rf_buffer_clear(RfBuffer *buffer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfBuffer, rf_buffer_clear)

/* Makes room for `extra` more bytes and returns where they go; the caller advances `length`. */
static inline char *rf_buffer_reserve(RfBuffer *buffer, gsize extra)
{
    if (G_UNLIKELY(!buffer->bytes || buffer->length + extra > buffer->capacity))
        rf_buffer_grow(buffer, extra);
    return buffer->bytes + buffer->length;
}

static inline void rf_buffer_append(RfBuffer *buffer, const void *bytes, gsize length)
{
    memcpy(rf_buffer_reserve(buffer, length), bytes, length);
    buffer->length += length;
}

/* `text` is padded. */
static inline void rf_buffer_append_text(RfBuffer *buffer, RfText text)
{
    rf_text_put(rf_buffer_reserve(buffer, text.length), text);
    buffer->length += text.length;
}
