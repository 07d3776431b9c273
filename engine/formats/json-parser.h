#pragma once

#include "base/error.h"
#include "formats/json-read.h"

/* What the two ways to parse an object share. Yajl defines the reading and finds every fault; the quick way
 * takes the objects that are plainly valid, and gives up on all others. */
typedef struct {
    RfJsonBlock *block;
    RfGrid *grid;
    const char *end; /* of the block's bytes, where there is a NUL */
    RfJsonKey root;
    RfJsonKey *last; /* the last key that was met */
    GHashTable *keys;
    gsize path_bytes;
    guint64 line_ends; /* inside the last object */
} RfJsonParser;

/* The key of this name inside `parent`; NULL if there are too many. */
RfJsonKey *rf_json_parser_key(RfJsonParser *parser, RfJsonKey *parent, RfText name);

static inline void rf_json_parser_add(RfJsonParser *parser, RfJsonKey *key, guint kind, const char *start,
                                      const char *end)
{
    key->filled = TRUE;
    rf_grid_add(parser->grid, key->index, kind, (gsize)(start - parser->grid->text.bytes),
                (gsize)(end - start));
}

/* Adds a cell for the valid array between `start` and `end`, without its spaces. */
void rf_json_parser_add_array(RfJsonParser *parser, RfJsonKey *key, const char *start, const char *end);

/* Adds the cells of the object that starts at `at`, and returns its end; or NULL, having added some. */
const char *rf_json_parse_quickly(RfJsonParser *parser, const char *at);
