#include "model/merges.h"

#include "model/table-part.h"
#include "model/wording.h"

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
    RfOffer *offer = rf_offer_new(RF_OFFER_MERGE, "Group Values", self->column, NULL);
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
    g_autofree char *values = rf_word_count(self->groups->values->len, "value");
    g_autofree char *cells = rf_word_count(n_cells, "cell");
    return g_strdup_printf("%s of %s will change, in %s", changed, values, cells);
}
