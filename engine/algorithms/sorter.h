#pragma once

#include "base/budget.h"
#include "base/buffer.h"
#include "base/error.h"
#include "table/column.h"

#include <gio/gio.h>

/* Orders any number of records by key and then by sequence number, within the budget: each worker sorts runs
 * in a buffer of its own and puts them in spools, and cursors merge those. */
typedef struct RfSorter RfSorter;

typedef struct {
    RfText key; /* padded; may be zero-length, to order by sequence alone */
    guint64 sequence;
    RfText payload; /* padded */
} RfRecord;

RfSorter *rf_sorter_new(RfAccount *account, guint n_workers, GCancellable *cancellable);
void rf_sorter_free(RfSorter *sorter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSorter, rf_sorter_free)

/* Copies the record. Different workers may add at the same time. */
gboolean rf_sorter_add(RfSorter *sorter, guint worker, const RfRecord *record, GError **error);
/* Adds a record for each of `rows` (NULL: the first `count`) of two text columns, either of which may be NULL
 * for zero-length. A row's sequence number is `first` plus its index in the columns. */
gboolean rf_sorter_add_rows(RfSorter *sorter, guint worker, const RfColumn *keys, guint64 first,
                            const RfColumn *payloads, const guint32 *rows, guint count, GError **error);
/* After the last record. */
gboolean rf_sorter_close(RfSorter *sorter, GError **error);

/* Reads a closed sorter from its first record. A sorter may have several at once, and outlives them. */
typedef struct RfCursor RfCursor;

RfCursor *rf_cursor_new(RfSorter *sorter);
/* Closes the sorter and gives its only cursor, which frees memory and disk as it goes. NULL on error. */
RfCursor *rf_sorter_finish(RfSorter *sorter, GError **error);
void rf_cursor_free(RfCursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfCursor, rf_cursor_free)

/* The next record, valid until the next call; NULL at the end, or with `error` set. */
const RfRecord *rf_cursor_next(RfCursor *cursor, GError **error);

/* Some records with the memory that they are in. Shared, so it can be the owner for rf_unpack(). */
typedef struct {
    RfShared shared;
    guint count; /* 0 at the end */
    RfRecord *records;
    const char **payloads; /* the start of each payload, for rf_unpack() */
    RfArena memory;        /* private */
} RfRecords;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfRecords, rf_unref)

/* Up to `most` next records, fewer if they are large. NULL on error. */
RfRecords *rf_cursor_take(RfCursor *cursor, guint most, GError **error);

/* Whether `key` is the first of its kind in sorted order. `current` starts zeroed, and keeps the key. */
static inline gboolean rf_key_begins(RfBuffer *current, RfText key)
{
    if (current->bytes && rf_text_equal((RfText){current->bytes, current->length}, key))
        return FALSE;
    current->length = 0;
    rf_buffer_append(current, key.bytes, key.length);
    return TRUE;
}
