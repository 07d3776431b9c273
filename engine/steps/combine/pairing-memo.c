#include "steps/combine/pairing-private.h"

typedef struct {
    RfShared shared;
    GString *recipe;
    RfPairingIndex *index;
} Memo;

static void clear_memo(gpointer data)
{
    Memo *memo = data;
    g_string_free(memo->recipe, TRUE);
    rf_pairing_index_free(memo->index);
}

static void add_parts(GString *recipe, const GArray *parts)
{
    for (guint i = 0; i < parts->len; i++) {
        RfKeyPart part = g_array_index(parts, RfKeyPart, i);
        g_string_append_printf(recipe, "%u/%u ", part.column, (guint)part.flags);
    }
    g_string_append_c(recipe, ';');
}

/* All that decides an index, besides the rows. */
static GString *write_recipe(const RfPairing *self)
{
    GString *recipe = g_string_new(NULL);
    const RfPacking *packing = self->packings[RF_RIGHT];
    add_parts(recipe, self->keys[RF_RIGHT]);
    for (guint i = 0; i < packing->n_cells; i++)
        g_string_append_printf(recipe, "%u ", packing->columns[i]);
    if (self->rule.pick == RF_PICK_AGREED)
        add_parts(g_string_append_c(recipe, ';'), self->added);
    return recipe;
}

RfPairingIndex *rf_pairing_recall_index(RfPairing *self)
{
    if (!self->op.memo || self->wants_right_only)
        return NULL;
    Memo *memo = g_atomic_pointer_exchange(self->op.memo, NULL);
    g_autoptr(GString) recipe = write_recipe(self);
    RfPairingIndex *index =
        memo && g_string_equal(memo->recipe, recipe) ? g_steal_pointer(&memo->index) : NULL;
    rf_unref(memo);
    return index;
}

void rf_pairing_leave_index(RfPairing *self)
{
    if (!self->op.memo) {
        g_clear_pointer(&self->index, rf_pairing_index_free);
        return;
    }
    Memo *memo = rf_shared_new(sizeof *memo, clear_memo);
    memo->recipe = write_recipe(self);
    memo->index = g_steal_pointer(&self->index);
    rf_pairing_index_reset(memo->index);
    rf_unref(g_atomic_pointer_exchange(self->op.memo, memo));
}
