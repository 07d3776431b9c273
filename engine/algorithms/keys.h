#pragma once

#include "table/batch.h"

/* One encoding of keys for grouping, joining and sorting: two rows' keys have the same bytes exactly when
 * the rows are equal, and rf_text_compare() puts them in order. No key is a prefix of another one of the same
 * parts, so keys can be laid end to end. Empty cells are equal and last; mismatched ones come before them. */
typedef enum {
    RF_KEY_DESCENDING = 1 << 0,
    RF_KEY_DICTIONARY = 1 << 1,  /* text: case and accents are ignored */
    RF_KEY_IGNORE_CASE = 1 << 2, /* text */
    RF_KEY_WRITTEN = 1 << 3,     /* by written form, to meet a column of another type */
} RfKeyFlags;

typedef struct {
    guint column;
    RfKeyFlags flags;
} RfKeyPart;

/* A text column with each row's key (the bytes are not UTF-8). A row is RF_MISSING there if any of its parts
 * is empty, and has its key all the same. With no parts, every key is zero-length. */
RfColumn *rf_keys_encode(RfBatch *batch, const RfKeyPart *parts, guint n_parts);

/* Takes the first part off `key`. It is ascending, and `type` is text for RF_KEY_WRITTEN. */
RfText rf_key_take_part(RfText *key, RfType type);
/* Puts the text that such a part of a text column stands for in `scratch`, and returns that. */
const char *rf_key_part_text(RfText part, GString *scratch);

/* These are for an array of RfKeyPart, as a binding gives. */

static inline RfColumn *rf_keys_encode_array(RfBatch *batch, const GArray *parts)
{
    return rf_keys_encode(batch, (const RfKeyPart *)(gconstpointer)parts->data, parts->len);
}

/* The first part that is of `column`, or -1. */
int rf_keys_find(const GArray *parts, guint column);
/* Flags the parts' columns. */
void rf_keys_need(const GArray *parts, guint8 *needed);
