#include "model/merges.h"

#include "model/table-part.h"
#include "model/wording.h"

#include <glib/gi18n.h>

static void clear_merges(gpointer data)
{
    RfMerges *self = data;
    rf_unref(self->groups);
    g_free(self->column);
    g_free(self->ticked);
    g_hash_table_unref(self->typed);
}

gpointer rf_merges_find(gpointer part, GCancellable *cancellable, GError **error)
{
    RfTable *table = ((RfTablePart *)part)->table;
    RfMerges *self = rf_shared_new(sizeof *self, clear_merges);
    self->groups = rf_group_values(table, rf_table_part_column(part));
    self->column = g_strdup(rf_schema_field(table->schema, rf_table_part_column(part))->name);
    self->ticked = g_new(guint8, self->groups->values->len + 1);
    self->typed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < self->groups->values->len; i++) {
        RfLikeness likeness = rf_merges_value(self, i)->likeness;
        self->ticked[i] = likeness == RF_LIKENESS_CASE || likeness == RF_LIKENESS_PUNCTUATION;
    }
    return self;
}

typedef struct {
    RfShared shared;
    RfValueGroups *groups;
    char *text; /* folded */
} Search;

static void clear_search(gpointer data)
{
    rf_unref(((Search *)data)->groups);
    g_free(((Search *)data)->text);
}

static gpointer search_values(gpointer data, GCancellable *cancellable, GError **error)
{
    const Search *search = data;
    const GArray *values = search->groups->values;
    GArray *found = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < values->len && !g_cancellable_is_cancelled(cancellable); i++) {
        g_autofree char *folded =
            *search->text ? g_utf8_casefold(g_array_index(values, RfGroupedValue, i).text, -1) : NULL;
        if (!folded || strstr(folded, search->text))
            g_array_append_val(found, i);
    }
    return found;
}

void rf_merges_search(const RfMerges *self, const char *text, GCancellable **slot, RfWorkDone done,
                      gpointer owner)
{
    Search *search = rf_shared_new(sizeof *search, clear_search);
    search->groups = rf_ref(self->groups);
    search->text = g_utf8_casefold(text, -1);
    rf_background_start(slot, search_values, search, (GDestroyNotify)g_array_unref, done, owner);
}

const char *rf_merges_target(const RfMerges *self, guint index)
{
    const RfGroupedValue *value = rf_merges_value(self, index);
    const char *typed = g_hash_table_lookup(self->typed, GUINT_TO_POINTER(index));
    return typed ? typed : value->target ? value->target : value->text;
}

static gboolean has_target(const RfMerges *self, guint index)
{
    return !g_str_equal(rf_merges_target(self, index), rf_merges_value(self, index)->text);
}

void rf_merges_set_target(RfMerges *self, guint index, const char *target)
{
    g_autofree char *before = g_strdup(rf_merges_target(self, index));
    const char *text = rf_merges_value(self, index)->text;
    for (guint i = index + 1; i < self->groups->values->len && rf_merges_value(self, i)->target == text; i++)
        if (g_str_equal(rf_merges_target(self, i), before))
            g_hash_table_insert(self->typed, GUINT_TO_POINTER(i), g_strdup(target));
    g_hash_table_insert(self->typed, GUINT_TO_POINTER(index), g_strdup(target));
    self->ticked[index] = has_target(self, index);
}

void rf_merges_tick_all(RfMerges *self, gboolean ticked)
{
    for (guint i = 0; i < self->groups->values->len; i++)
        self->ticked[i] = ticked && has_target(self, i);
}

RfOffer *rf_merges_to_offer(const RfMerges *self)
{
    RfOffer *offer = rf_offer_new(RF_OFFER_MERGE, _("Group Values"), self->column, NULL);
    for (guint i = 0; i < self->groups->values->len; i++) {
        if (self->ticked[i] && has_target(self, i)) {
            g_ptr_array_add(offer->list, g_strdup(rf_merges_value(self, i)->text));
            g_ptr_array_add(offer->list, g_strdup(rf_merges_target(self, i)));
        }
    }
    return offer;
}

char *rf_word_merges(const RfMerges *self, guint *n_changed)
{
    guint64 n_cells = 0;
    *n_changed = 0;
    for (guint i = 0; i < self->groups->values->len; i++) {
        if (self->ticked[i] && has_target(self, i)) {
            ++*n_changed;
            n_cells += rf_merges_value(self, i)->count;
        }
    }
    g_autofree char *changed = rf_word_number(*n_changed);
    g_autofree char *values = rf_word_number(self->groups->values->len);
    g_autofree char *cells = rf_word_counted(ngettext("%s cell", "%s cells", n_cells), n_cells);
    return g_strdup_printf(ngettext("%s of %s value will change, in %s", "%s of %s values will change, in %s",
                                    self->groups->values->len),
                           changed, values, cells);
}
