#pragma once

#include "table/packed.h"
#include "table/spool.h"

/* The packed cell at `*at`, head and all; moves `*at` past it. */
static inline RfText rf_packed_next(const char **at)
{
    const char *start = *at;
    gsize length = rf_varint_get(at) >> 2;
    *at += length;
    return (RfText){start, *at - start};
}

/* The first `n_cells` of a packed row. */
static inline RfText rf_packed_prefix(const char *row, guint n_cells)
{
    const char *at = row;
    for (guint i = 0; i < n_cells; i++)
        rf_packed_next(&at);
    return (RfText){row, at - row};
}

static inline void rf_buffer_append_varint(RfBuffer *buffer, guint64 number)
{
    buffer->length = rf_varint_put(rf_buffer_reserve(buffer, RF_LONGEST_VARINT), number) - buffer->bytes;
}

static inline RfText rf_buffer_text(const RfBuffer *buffer)
{
    return buffer->bytes ? (RfText){buffer->bytes, buffer->length} : RF_NO_TEXT;
}

/* Records from one page of a spool, to be unpacked beside rows from elsewhere that may be fewer. Starts
 * zeroed. */
typedef struct {
    RfSpoolPage *page;
    const char **rows;
    guint count;
} RfPageRows;

/* Sets `count` to how many next records, up to `most`, are on one page; 0 at the end. */
gboolean rf_page_rows_begin(RfPageRows *self, RfSpoolReader *reader, guint most, GError **error);
/* Reads `count` of those, at least one. */
void rf_page_rows_read(RfPageRows *self, RfSpoolReader *reader, guint count);
RfBatch *rf_page_rows_unpack(RfPageRows *self, RfPacking *packing);
void rf_page_rows_clear(RfPageRows *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfPageRows, rf_page_rows_clear)
