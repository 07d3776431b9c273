#pragma once

#include "algorithms/sorter.h"
#include "table/packed.h"
#include "table/spool.h"

/* The sorter's insides. A run is a spool of records in order, each the key's length, the key, the sequence
 * number and the payload. */

static inline gsize rf_record_size(const RfRecord *record)
{
    gsize length_bytes = (g_bit_storage(record->key.length) + 6) / 7;
    return length_bytes + record->key.length + sizeof record->sequence + record->payload.length;
}

static inline char *rf_record_put(char *to, const RfRecord *record)
{
    to = rf_text_put(rf_varint_put(to, record->key.length), record->key);
    memcpy(to, &record->sequence, sizeof record->sequence);
    return rf_text_put(to + sizeof record->sequence, record->payload);
}

static inline RfRecord rf_record_get(RfText stored)
{
    const char *at = stored.bytes;
    RfRecord record;

    record.key.length = rf_varint_get(&at);
    record.key.bytes = at;
    at += record.key.length;
    memcpy(&record.sequence, at, sizeof record.sequence);
    at += sizeof record.sequence;
    record.payload = (RfText){at, stored.bytes + stored.length - at};
    return record;
}

/* Keys compare a word at a time: 7 bytes from `offset`, then how many are left, counted up to 8. */
#define RF_WORD_BYTES 7

static inline guint64 rf_key_word(RfText key, gsize offset)
{
    gsize left = key.length - offset;
    guint64 bytes;

    memcpy(&bytes, key.bytes + offset, sizeof bytes);
    return (GUINT64_FROM_BE(bytes) & ~(G_MAXUINT64 >> (8 * MIN(left, RF_WORD_BYTES)))) |
           MIN(left, RF_WORD_BYTES + 1);
}

static inline gboolean rf_word_ends_key(guint64 word)
{
    return (word & 0xff) <= RF_WORD_BYTES;
}

/* As rf_text_compare(), for padded text. */
static inline int rf_key_compare(RfText a, RfText b)
{
    guint64 a_word = rf_key_word(a, 0), b_word = rf_key_word(b, 0);
    if (G_LIKELY(a_word != b_word || rf_word_ends_key(a_word)))
        return (a_word > b_word) - (a_word < b_word);
    return rf_text_compare(a, b);
}

/* What orders records whose first `word` is the same. */
static inline guint64 rf_second_word(const RfRecord *record, guint64 word)
{
    return rf_word_ends_key(word) ? record->sequence : rf_key_word(record->key, RF_WORD_BYTES);
}

/* Sorting needs this much for each record, in scratch space aligned to 8 bytes. */
#define RF_RUN_SCRATCH 48

/* Sorts `count` records, each after its length as a varint, into `run`. All but the last start within 4 GB.
 */
gboolean rf_run_write(const char *records, guint count, gpointer scratch, RfSpool *run, GError **error);

/* A cursor over closed runs, which it refers to. It reserves `bytes` for their pages. */
RfCursor *rf_cursor_new_for_runs(RfSpool *const *runs, guint n_runs, gboolean consumes, RfAccount *account,
                                 gsize bytes, GCancellable *cancellable);
/* Puts all of a cursor's records in `run`. */
gboolean rf_cursor_drain(RfCursor *cursor, RfSpool *run, GError **error);
