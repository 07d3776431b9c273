#include "steps/columns/held-rows.h"

#include "table/packed.h"
#include "table/spool.h"

typedef struct {
    guint n_rows;
    RfPage note; /* not written where it has no length */
} Entry;

struct RfHeldRows {
    RfAccount *account;
    RfPacking *packing;
    RfPacking *note_packing;
    RfSpool *spool;
    GArray *entries;
    RfSpoolReader reader;
    guint n_given;
};

RfHeldRows *rf_held_rows_new(RfOperator *op, const RfSchema *note_schema)
{
    g_autofree guint8 *needed = g_new0(guint8, rf_schema_length(op->inputs[0]) + 1);
    rf_operator_need_passed(op, RF_PORT_MAIN, 0, needed);

    RfHeldRows *held = g_new0(RfHeldRows, 1);
    held->account = rf_ref(op->account);
    held->packing = rf_packing_new(op->inputs[0], needed, TRUE);
    held->note_packing = rf_packing_new(note_schema, NULL, FALSE);
    held->spool = rf_spool_new(op->account);
    held->entries = g_array_new(FALSE, TRUE, sizeof(Entry));
    held->reader.spool = held->spool;
    return held;
}

static void drop_note(RfHeldRows *held, guint index)
{
    RfPage *note = &g_array_index(held->entries, Entry, index).note;
    if (note->length)
        rf_account_free_page(held->account, *note);
    *note = (RfPage){0};
}

void rf_held_rows_free(RfHeldRows *held)
{
    for (guint index = 0; index < held->entries->len; index++)
        drop_note(held, index);
    rf_spool_reader_rewind(&held->reader);
    g_array_unref(held->entries);
    rf_unref(held->spool);
    rf_unref(held->note_packing);
    rf_unref(held->packing);
    rf_unref(held->account);
    g_free(held);
}

gboolean rf_held_rows_add(RfHeldRows *held, RfTask *task, RfBatch *batch, RfBatch *note, GError **error)
{
    g_autoptr(RfColumn) rows = rf_pack(held->packing, batch);
    rf_task_enter(task);
    Entry entry = {batch->n_rows};
    g_array_append_val(held->entries, entry);
    return rf_spool_add(held->spool, rows->texts, rows->length, error) &&
           rf_held_rows_set_note(held, held->entries->len - 1, note, error);
}

gboolean rf_held_rows_close(RfHeldRows *held, GError **error)
{
    return rf_spool_close(held->spool, error);
}

guint rf_held_rows_n_batches(const RfHeldRows *held)
{
    return held->entries->len;
}

RfBatch *rf_held_rows_get_note(RfHeldRows *held, guint index, GError **error)
{
    RfPage page = g_array_index(held->entries, Entry, index).note;
    g_autoptr(RfColumn) owner = rf_column_new(RF_TYPE_TEXT, 0);
    char *bytes = rf_arena_reserve(&owner->arena, page.length);
    if (page.length && !rf_account_read_page(held->account, page, bytes, error))
        return NULL;
    const char *row = bytes;
    return rf_unpack(held->note_packing, &row, 1, owner);
}

gboolean rf_held_rows_set_note(RfHeldRows *held, guint index, RfBatch *note, GError **error)
{
    drop_note(held, index);
    g_autoptr(RfColumn) packed = rf_pack(held->note_packing, note);
    RfText row = packed->texts[0];
    return !row.length || rf_account_write_page(held->account, row.bytes, row.length,
                                                &g_array_index(held->entries, Entry, index).note, error);
}

gboolean rf_held_rows_next(RfHeldRows *held, RfTask *task, RfBatch **batch, guint *index, GError **error)
{
    rf_task_enter(task);
    *batch = NULL;
    if (held->n_given == held->entries->len)
        return TRUE;
    *index = held->n_given++;

    guint count = g_array_index(held->entries, Entry, *index).n_rows;
    g_autoptr(RfColumn) pages = rf_column_new(RF_TYPE_TEXT, 0);
    g_autofree const char **rows = g_new(const char *, count);
    for (guint row = 0; row < count; row++) {
        RfText record;
        if (!rf_spool_reader_next(&held->reader, &record, error)) {
            held->n_given = held->entries->len;
            return FALSE;
        }
        rf_column_borrow(pages, held->reader.page);
        rows[row] = record.bytes;
    }
    rf_task_leave(task);
    *batch = rf_unpack(held->packing, rows, count, pages);
    return TRUE;
}
