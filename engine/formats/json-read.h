#pragma once

#include "formats/grid.h"
#include "formats/input.h"

/* Reading an array of objects, or objects one after another as in JSON Lines. The file is cut into blocks of
 * whole objects, in order, and any thread may then parse a block. */

/* Starts as {input}, which it does not hold a reference to. */
typedef struct {
    RfInput *input;
    guint64 offset; /* of the next block */
    guint64 lines;  /* that end before it */
    gboolean started, in_array, ended;
} RfJsonCutter;

typedef struct RfJsonKey RfJsonKey;
struct RfJsonKey {
    char *path;  /* the names that lead to it, each after RF_JSON_SEPARATOR */
    RfText name; /* the end of the path */
    RfJsonKey *parent;
    RfJsonKey *next;  /* the key that last followed it, and likely will again */
    guint index;      /* the column of its cells in the block's grid */
    gboolean plain;   /* its name needs no escapes */
    gboolean filled;  /* it has a cell */
    gboolean nesting; /* there are keys inside it */
};

/* A byte that UTF-8 never has. */
#define RF_JSON_SEPARATOR '\xff'

/* Starts zeroed. */
typedef struct {
    const char *name; /* of the file */
    RfGrid *grid;     /* its text starts with the block's bytes */
    gsize length;
    guint64 offset, line;
    gboolean in_array, first, last;
    gboolean too_long; /* it stops inside an object that is past the limit for a row */
    GPtrArray *keys;   /* once parsed: of RfJsonKey, in order of first appearance */
} RfJsonBlock;

void rf_json_block_clear(RfJsonBlock *block);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfJsonBlock, rf_json_block_clear)

/* Not once the cutter has `ended`. */
gboolean rf_json_cut(RfJsonCutter *cutter, RfJsonBlock *block, GError **error);
/* Fills in the block's grid and keys. Errors name the line. */
gboolean rf_json_block_parse(RfJsonBlock *block, GError **error);

static inline gboolean rf_json_is_space(char byte)
{
    return byte <= ' ' && (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t');
}

guint64 rf_json_count_lines(const char *bytes, gsize length);

/* The columns of a file. */
typedef struct {
    RfSchema *schema;
    RfGridRules *rules;
    RfConventions conventions;
    GHashTable *columns; /* a key's path to 1 + its column; to 0 if it only holds other keys */
    guint64 n_blocks;
    gboolean partial; /* it is of the first blocks only */
} RfJsonLayout;

/* Takes a pass over the blocks that start before `limit`, which is G_MAXUINT64 for the whole file. */
gboolean rf_json_layout_find(RfJsonLayout *layout, RfInput *input, const RfTableOptions *options,
                             guint64 limit, GCancellable *cancellable, GError **error);
/* A copy with references of its own. */
RfJsonLayout rf_json_layout_share(const RfJsonLayout *layout);
void rf_json_layout_clear(RfJsonLayout *layout);
/* The column of each of a parsed block's keys, for rf_grid_batch(). */
int *rf_json_layout_columns(const RfJsonLayout *layout, const RfJsonBlock *block);
