#include "table/unite.h"

/* Each loose name to its column plus one, or to 0 if several columns have it. */
static GHashTable *index_loosely(const RfSchema *schema)
{
    GHashTable *columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (guint column = 0; column < rf_schema_length(schema); column++) {
        char *name = rf_loose_name(rf_schema_field(schema, column)->name);
        g_hash_table_insert(columns, name,
                            GUINT_TO_POINTER(g_hash_table_contains(columns, name) ? 0 : column + 1));
    }
    return columns;
}

/* Names that differ in case or spaces are one column only if neither table has a second like it. */
static int find_counterpart(const char *name, GHashTable *own, const RfSchema *input, GHashTable *others)
{
    int found = rf_schema_find_exact(input, name);
    if (found >= 0)
        return found;

    g_autofree char *loose = rf_loose_name(name);
    return g_hash_table_lookup(own, loose) ? GPOINTER_TO_INT(g_hash_table_lookup(others, loose)) - 1 : -1;
}

static gboolean has_all(const RfSchema *input, const RfSchema *schema)
{
    for (guint column = 0; column < rf_schema_length(schema); column++)
        if (rf_schema_find_exact(input, rf_schema_field(schema, column)->name) < 0)
            return FALSE;
    return TRUE;
}

GArray *rf_schema_unite(RfSchema *schema, const RfSchema *input)
{
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(int));
    gboolean exact = has_all(input, schema);
    g_autoptr(GHashTable) own = exact ? NULL : index_loosely(schema);
    g_autoptr(GHashTable) others = exact ? NULL : index_loosely(input);
    g_autofree guint8 *placed = g_new0(guint8, rf_schema_length(input) + 1);

    for (guint column = 0; column < rf_schema_length(schema); column++) {
        int source = find_counterpart(rf_schema_field(schema, column)->name, own, input, others);
        g_array_append_val(sources, source);
        if (source < 0)
            continue;
        RfField field = *rf_schema_field(schema, column);
        rf_field_combine(&field, rf_schema_field(input, source));
        rf_schema_set_field(schema, column, &field);
        placed[source] = TRUE;
    }
    for (int source = 0; source < (int)rf_schema_length(input); source++) {
        if (!placed[source]) {
            rf_schema_add(schema, rf_schema_field(input, source));
            g_array_append_val(sources, source);
        }
    }
    return sources;
}
