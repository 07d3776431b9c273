#include "jobs/tally.h"

static guint hash_text(gconstpointer key)
{
    const RfText *text = key;
    guint hash = 2166136261u;
    for (gsize i = 0; i < text->length; i++)
        hash = (hash ^ (guchar)text->bytes[i]) * 16777619u;
    return hash;
}

static gboolean equal_texts(gconstpointer a, gconstpointer b)
{
    return rf_text_equal(*(const RfText *)a, *(const RfText *)b);
}

static int commonest_first(gconstpointer a, gconstpointer b)
{
    const RfTallied *first = a;
    const RfTallied *second = b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return rf_text_compare(first->text, second->text);
}

GArray *rf_tally_column(RfTable *table, guint column)
{
    GArray *tally = g_array_new(FALSE, FALSE, sizeof(RfTallied));
    g_autoptr(GHashTable) places = g_hash_table_new(hash_text, equal_texts);
    for (guint i = 0; i < table->batches->len; i++) {
        RfColumn *cells = rf_batch_written(table->batches->pdata[i], column);
        for (guint row = 0; row < cells->length; row++) {
            if (rf_state_is_empty(cells->states[row]))
                continue;
            guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, &cells->texts[row]));
            if (!place) {
                place = g_array_append_vals(tally, &(RfTallied){cells->texts[row]}, 1)->len;
                g_hash_table_insert(places, &cells->texts[row], GUINT_TO_POINTER(place));
            }
            g_array_index(tally, RfTallied, place - 1).count++;
        }
    }
    g_array_sort(tally, commonest_first);
    return tally;
}
