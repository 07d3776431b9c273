#pragma once

#include "table/batch.h"
#include "table/schema.h"
#include "table/spool.h"

/* Rows as self-contained bytes: the one form in which cells are kept, sorted and spilled. A packed row is its
 * cells one after another, each a varint (length << 2 | state) and its written form. So two packed rows laid
 * end to end are a packed row, and a missing cell is the one byte RF_PACKED_MISSING. */
#define RF_PACKED_MISSING ((char)RF_MISSING)

/* Which columns are packed, in which order. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    guint n_columns; /* of the batches */
    guint n_cells;   /* of a packed row, the origin included */
    guint *columns;  /* for each cell: its column, or RF_ORIGIN */
    RfType *types;   /* for each cell */
} RfPacking;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfPacking, rf_unref)

/* Packs the columns of `schema` that are flagged in `needed` (NULL: all), and then the origin if asked. */
RfPacking *rf_packing_new(const RfSchema *schema, const guint8 *needed, gboolean origin);

/* A text column with the packed form of each row (the bytes are not UTF-8). */
RfColumn *rf_pack(const RfPacking *packing, RfBatch *batch);

/* A batch of packed rows that are padded and kept alive by `owner`, a shared struct that the batch refers to.
 * It reads a row's first `n_cells` cells and moves `rows[i]` past them, so another packing can go on. */
RfBatch *rf_unpack(RfPacking *packing, const char **rows, guint count, gpointer owner);
/* The same for a page whose records are packed rows. */
RfBatch *rf_unpack_page(RfPacking *packing, RfSpoolPage *page);

#define RF_LONGEST_VARINT 10

static inline char *rf_varint_put(char *to, guint64 number)
{
    for (; number >= 0x80; number >>= 7)
        *to++ = (char)(number | 0x80);
    *to++ = (char)number;
    return to;
}

static inline guint64 rf_varint_get(const char **from)
{
    const guint8 *at = (const guint8 *)*from;
    guint64 number = *at & 0x7f;
    for (guint shift = 7; G_UNLIKELY(*at++ & 0x80); shift += 7)
        number |= (guint64)(*at & 0x7f) << shift;
    *from = (const char *)at;
    return number;
}
