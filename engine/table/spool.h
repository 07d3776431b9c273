#pragma once

#include "base/budget.h"
#include "base/buffer.h"

/* Records (any bytes) kept in the order of their arrival, in pages of the budget, so that they spill when
 * they must. One thread at a time writes; once it is closed, any number may read. Shared: rf_ref(). */
typedef struct RfSpool RfSpool;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSpool, rf_unref)

RfSpool *rf_spool_new(RfAccount *account);
/* `records` are padded. */
gboolean rf_spool_add(RfSpool *spool, const RfText *records, guint count, GError **error);
gboolean rf_spool_close(RfSpool *spool, GError **error);
guint64 rf_spool_length(const RfSpool *spool);

/* One page of whole records, about 64 KB. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    guint64 first; /* how many records come before it */
    guint count;
    char bytes[]; /* padded; each record is a varint length and its bytes */
} RfSpoolPage;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSpoolPage, rf_unref)

guint rf_spool_n_pages(const RfSpool *spool);
RfSpoolPage *rf_spool_read_page(RfSpool *spool, guint index, GError **error);

/* A new array of where its records start. */
const char **rf_spool_page_records(const RfSpoolPage *page);

/* Reads a closed spool in order. Starts as {.spool = spool}, which it does not hold a reference to. */
typedef struct {
    RfSpool *spool;
    gboolean consumes; /* frees each page as it reads it: for the last reader, which never rewinds */
    RfSpoolPage *page; /* holds the last record read: refer to it to keep that */
    guint next_page;
    guint left;
    const char *at;
} RfSpoolReader;

/* FALSE at the end, or with `error` set. */
gboolean rf_spool_reader_next(RfSpoolReader *reader, RfText *record, GError **error);
/* Releases the page and goes back to the first record. */
void rf_spool_reader_rewind(RfSpoolReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfSpoolReader, rf_spool_reader_rewind)
