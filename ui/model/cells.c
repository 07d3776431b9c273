#include "model/cells.h"

#define LONGEST_VALUE 200

GHashTable *rf_cells_tally(RfTable *table, guint column, guint most_rows)
{
    GHashTable *tally = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint64 row = 0; row < MIN(table->n_rows, most_rows); row++) {
        RfState state;
        RfText text = rf_table_cell(table, row, column, &state);
        if (rf_state_is_empty(state) || text.length > LONGEST_VALUE || memchr(text.bytes, 0, text.length))
            continue;
        char *key = g_strndup(text.bytes, text.length);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(tally, key));
        g_hash_table_insert(tally, key, GUINT_TO_POINTER(count + 1));
    }
    return tally;
}

static int compare_counts(gconstpointer a, gconstpointer b, gpointer tally)
{
    const char *first = *(char *const *)a;
    const char *second = *(char *const *)b;
    int more = GPOINTER_TO_INT(g_hash_table_lookup(tally, second)) -
               GPOINTER_TO_INT(g_hash_table_lookup(tally, first));
    return more ? more : strcmp(first, second);
}

GPtrArray *rf_cells_commonest(GHashTable *tally)
{
    guint count;
    gpointer *keys = g_hash_table_get_keys_as_array(tally, &count);
    GPtrArray *texts = g_ptr_array_sized_new(count);
    for (guint i = 0; i < count; i++)
        g_ptr_array_add(texts, keys[i]);
    g_free((gpointer)keys);
    g_ptr_array_sort_with_data(texts, compare_counts, tally);
    return texts;
}

const RfField *rf_cells_field(RfTable *table, const char *name, guint *index)
{
    int found = table && name ? rf_schema_find(table->schema, name, NULL) : -1;
    if (found < 0)
        return NULL;
    if (index)
        *index = found;
    return rf_schema_field(table->schema, found);
}
