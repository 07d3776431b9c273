/* Undo and redo. States and headers are immutable, so a change only has to keep the one that is not in use.
 */
#include "flow/flow-private.h"
#include "flow/revisions.h"

typedef enum {
    SWAP_HEADER,
    SWAP_STATE,
    SWAP_PRESENCE,
} SwapKind;

/* Doing a swap twice changes nothing, so it serves for both undo and redo. */
typedef struct {
    SwapKind kind;
    JsonNode *header;
    RfStep *step;
    RfStepState *state;
    guint index;
} Swap;

typedef struct {
    GArray *swaps;
    GHashTable *swapped; /* the steps whose state it holds, and NULL for the header */
    RfChange change;
    guint64 serial;
} Edit;

struct RfHistory {
    GPtrArray *edits;
    guint n_done;
    guint depth;      /* of begun edits */
    char *merge_key;  /* of the edit that is begun */
    char *merges_for; /* the key under which the last edit can still grow */
    gboolean recording;
    RfChange unannounced;
    guint64 last_serial;
    guint64 saved_serial;
};

static void clear_swap(gpointer data)
{
    Swap *swap = data;
    g_clear_pointer(&swap->header, json_node_unref);
    g_clear_object(&swap->step);
    rf_unref(swap->state);
}

static void free_edit(gpointer data)
{
    Edit *edit = data;
    g_array_unref(edit->swaps);
    g_hash_table_unref(edit->swapped);
    g_free(edit);
}

RfHistory *rf_history_new(void)
{
    RfHistory *history = g_new0(RfHistory, 1);
    history->edits = g_ptr_array_new_with_free_func(free_edit);
    return history;
}

void rf_history_free(RfHistory *history)
{
    g_ptr_array_unref(history->edits);
    g_free(history->merge_key);
    g_free(history->merges_for);
    g_free(history);
}

static void do_swap(RfFlow *flow, Swap *swap)
{
    if (swap->kind == SWAP_HEADER) {
        JsonNode *header = flow->header;
        flow->header = swap->header;
        swap->header = header;
    } else if (swap->kind == SWAP_STATE) {
        RfStepState *state = swap->step->state;
        swap->step->state = swap->state;
        swap->state = state;
    } else if (rf_flow_find(flow, rf_step_id(swap->step))) {
        rf_flow_drop_step(flow, swap->index);
        g_list_model_items_changed(G_LIST_MODEL(flow), swap->index, 1, 0);
    } else {
        rf_flow_insert_step(flow, swap->index, swap->step);
        g_list_model_items_changed(G_LIST_MODEL(flow), swap->index, 0, 1);
    }
}

void rf_flow_begin_edit(RfFlow *flow, const char *merge_key)
{
    if (flow->history->depth++ == 0)
        flow->history->merge_key = g_strdup(merge_key);
}

void rf_flow_begin_amendment(RfFlow *flow)
{
    RfHistory *history = flow->history;
    gboolean can_grow =
        history->n_done && history->n_done == history->edits->len && rf_flow_is_modified(flow);
    if (can_grow && !history->depth && !history->merges_for)
        history->merges_for = g_strdup("amendment");
    rf_flow_begin_edit(flow, can_grow ? history->merges_for : NULL);
}

void rf_flow_end_edit(RfFlow *flow)
{
    RfHistory *history = flow->history;
    g_assert(history->depth > 0);
    if (--history->depth > 0)
        return;

    g_autofree char *merge_key = g_steal_pointer(&history->merge_key);
    if (!history->recording)
        return;
    g_free(history->merges_for);
    history->merges_for = g_steal_pointer(&merge_key);
    history->recording = FALSE;
    RfChange change = history->unannounced;
    history->unannounced = 0;
    rf_flow_emit_changed(flow, change);
}

static Edit *open_edit(RfHistory *history)
{
    gboolean merges = history->merge_key && g_strcmp0(history->merge_key, history->merges_for) == 0;
    if (!history->recording && !merges) {
        Edit *edit = g_new0(Edit, 1);
        edit->swaps = g_array_new(FALSE, FALSE, sizeof(Swap));
        g_array_set_clear_func(edit->swaps, clear_swap);
        edit->swapped = g_hash_table_new(NULL, NULL);
        g_ptr_array_set_size(history->edits, (int)history->n_done++);
        g_ptr_array_add(history->edits, edit);
    }
    history->recording = TRUE;
    /* An edit that grows is another revision than the one that may be on its way to the disk. */
    Edit *edit = history->edits->pdata[history->n_done - 1];
    edit->serial = ++history->last_serial;
    return edit;
}

static void record(RfFlow *flow, Swap swap, RfChange change)
{
    rf_flow_begin_edit(flow, NULL);
    Edit *edit = open_edit(flow->history);
    edit->change |= change;
    flow->history->unannounced |= change;
    do_swap(flow, &swap);
    /* The states that a drag or some typing passes through are never returned to. */
    if (swap.kind == SWAP_PRESENCE || g_hash_table_add(edit->swapped, swap.step))
        g_array_append_val(edit->swaps, swap);
    else
        clear_swap(&swap);
    rf_flow_end_edit(flow);
}

void rf_history_insert_step(RfFlow *flow, guint index, RfStep *step)
{
    Swap swap = {SWAP_PRESENCE, .step = g_object_ref(step), .index = index};
    record(flow, swap, RF_CHANGE_ROWS | RF_CHANGE_LOOKS);
}

void rf_history_add_step(RfFlow *flow, RfStep *step)
{
    rf_history_insert_step(flow, rf_flow_n_steps(flow), step);
}

void rf_history_remove_step(RfFlow *flow, RfStep *step)
{
    Swap swap = {SWAP_PRESENCE, .step = g_object_ref(step)};
    if (!g_ptr_array_find(flow->steps, step, &swap.index))
        g_assert_not_reached();
    record(flow, swap, RF_CHANGE_ROWS | RF_CHANGE_LOOKS);
}

void rf_history_change_step(RfFlow *flow, RfStep *step, RfStepState *state, RfChange change)
{
    record(flow, (Swap){SWAP_STATE, .step = g_object_ref(step), .state = state}, change);
}

void rf_history_change_header(RfFlow *flow, JsonNode *header, RfChange change)
{
    record(flow, (Swap){SWAP_HEADER, .header = header}, change);
}

guint64 rf_flow_revision(RfFlow *flow)
{
    const RfHistory *history = flow->history;
    return history->n_done ? ((Edit *)history->edits->pdata[history->n_done - 1])->serial : 0;
}

void rf_history_mark_saved(RfFlow *flow, guint64 revision)
{
    flow->history->saved_serial = revision;
    g_clear_pointer(&flow->history->merges_for, g_free);
}

gboolean rf_flow_is_modified(RfFlow *flow)
{
    return rf_flow_revision(flow) != flow->history->saved_serial;
}

gboolean rf_flow_can_undo(RfFlow *flow)
{
    return flow->history->n_done > 0;
}

gboolean rf_flow_can_redo(RfFlow *flow)
{
    return flow->history->n_done < flow->history->edits->len;
}

static void replay(RfFlow *flow, Edit *edit, gboolean backwards)
{
    g_clear_pointer(&flow->history->merges_for, g_free);
    guint count = edit->swaps->len;
    for (guint i = 0; i < count; i++)
        do_swap(flow, &g_array_index(edit->swaps, Swap, backwards ? count - 1 - i : i));
    rf_flow_emit_changed(flow, edit->change);
}

void rf_flow_undo(RfFlow *flow)
{
    if (rf_flow_can_undo(flow) && flow->history->depth == 0)
        replay(flow, flow->history->edits->pdata[--flow->history->n_done], TRUE);
}

void rf_flow_redo(RfFlow *flow)
{
    if (rf_flow_can_redo(flow) && flow->history->depth == 0)
        replay(flow, flow->history->edits->pdata[flow->history->n_done++], FALSE);
}

void rf_history_visit(RfFlow *flow, void (*visit_state)(RfStepState **, gpointer),
                      void (*visit_header)(JsonNode **, gpointer), gpointer data)
{
    g_autoptr(GHashTable) absent = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < flow->history->edits->len; i++) {
        GArray *swaps = ((Edit *)flow->history->edits->pdata[i])->swaps;
        for (guint j = 0; j < swaps->len; j++) {
            Swap *swap = &g_array_index(swaps, Swap, j);
            if (swap->kind == SWAP_HEADER)
                visit_header(&swap->header, data);
            else if (swap->kind == SWAP_STATE)
                visit_state(&swap->state, data);
            else if (rf_flow_find(flow, rf_step_id(swap->step)) != swap->step &&
                     g_hash_table_add(absent, swap->step))
                visit_state(&swap->step->state, data);
        }
    }
}
