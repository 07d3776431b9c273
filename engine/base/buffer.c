#include "base/buffer.h"

void rf_buffer_grow(RfBuffer *buffer, gsize extra)
{
    buffer->capacity = MAX(buffer->length + extra, buffer->capacity * 2);
    buffer->bytes = g_realloc(buffer->bytes, buffer->capacity + RF_PADDING);
}

void rf_buffer_clear(RfBuffer *buffer)
{
    g_free(buffer->bytes);
    *buffer = (RfBuffer){0};
}
