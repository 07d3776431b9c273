#include "steps/columns/backlog.h"

#include "table/packed.h"
#include "table/spool.h"

typedef struct {
    guint n_rows;
    RfPage note; /* not written where it has no length */
} Entry;

struct RfBacklog {
    RfAccount *account;
    RfPacking *packing;
    RfPacking *note_packing;
    RfSpool *spool;
    GArray *entries;
    RfSpoolReader reader;
    guint n_given;
};

RfBacklog *rf_backlog_new(RfOperator *op, const RfSchema *note_schema)
{
    g_autofree guint8 *needed = g_new0(guint8, rf_schema_length(op->inputs[0]) + 1);
    rf_operator_need_passed(op, RF_PORT_MAIN, 0, needed);

    RfBacklog *backlog = g_new0(RfBacklog, 1);
    backlog->account = rf_ref(op->account);
    backlog->packing = rf_packing_new(op->inputs[0], needed, TRUE);
    backlog->note_packing = rf_packing_new(note_schema, NULL, FALSE);
    backlog->spool = rf_spool_new(op->account);
    backlog->entries = g_array_new(FALSE, TRUE, sizeof(Entry));
    backlog->reader.spool = backlog->spool;
    return backlog;
}

static void drop_note(RfBacklog *backlog, guint index)
{
    RfPage *note = &g_array_index(backlog->entries, Entry, index).note;
    if (note->length)
        rf_account_free_page(backlog->account, *note);
    *note = (RfPage){0};
}

void rf_backlog_free(RfBacklog *backlog)
{
    for (guint index = 0; index < backlog->entries->len; index++)
        drop_note(backlog, index);
    rf_spool_reader_rewind(&backlog->reader);
    g_array_unref(backlog->entries);
    rf_unref(backlog->spool);
    rf_unref(backlog->note_packing);
    rf_unref(backlog->packing);
    rf_unref(backlog->account);
    g_free(backlog);
}

gboolean rf_backlog_add(RfBacklog *backlog, RfTask *task, RfBatch *batch, RfBatch *note, GError **error)
{
    g_autoptr(RfColumn) rows = rf_pack(backlog->packing, batch);
    rf_task_enter(task);
    Entry entry = {batch->n_rows};
    g_array_append_val(backlog->entries, entry);
    return rf_spool_add(backlog->spool, rows->texts, rows->length, error) &&
           rf_backlog_set_note(backlog, backlog->entries->len - 1, note, error);
}

gboolean rf_backlog_close(RfBacklog *backlog, GError **error)
{
    return rf_spool_close(backlog->spool, error);
}

guint rf_backlog_n_batches(const RfBacklog *backlog)
{
    return backlog->entries->len;
}

RfBatch *rf_backlog_get_note(RfBacklog *backlog, guint index, GError **error)
{
    RfPage page = g_array_index(backlog->entries, Entry, index).note;
    g_autoptr(RfColumn) owner = rf_column_new(RF_TYPE_TEXT, 0);
    char *bytes = rf_arena_reserve(&owner->arena, page.length);
    if (page.length && !rf_account_read_page(backlog->account, page, bytes, error))
        return NULL;
    const char *row = bytes;
    return rf_unpack(backlog->note_packing, &row, 1, owner);
}

gboolean rf_backlog_set_note(RfBacklog *backlog, guint index, RfBatch *note, GError **error)
{
    drop_note(backlog, index);
    g_autoptr(RfColumn) packed = rf_pack(backlog->note_packing, note);
    RfText row = packed->texts[0];
    return !row.length || rf_account_write_page(backlog->account, row.bytes, row.length,
                                                &g_array_index(backlog->entries, Entry, index).note, error);
}

gboolean rf_backlog_next(RfBacklog *backlog, RfTask *task, RfBatch **batch, guint *index, GError **error)
{
    rf_task_enter(task);
    *batch = NULL;
    if (backlog->n_given == backlog->entries->len)
        return TRUE;
    *index = backlog->n_given++;

    guint count = g_array_index(backlog->entries, Entry, *index).n_rows;
    g_autoptr(RfColumn) pages = rf_column_new(RF_TYPE_TEXT, 0);
    g_autofree const char **rows = g_new(const char *, count);
    for (guint row = 0; row < count; row++) {
        RfText record;
        if (!rf_spool_reader_next(&backlog->reader, &record, error)) {
            backlog->n_given = backlog->entries->len;
            return FALSE;
        }
        rf_column_borrow(pages, backlog->reader.page);
        rows[row] = record.bytes;
    }
    rf_task_leave(task);
    *batch = rf_unpack(backlog->packing, rows, count, pages);
    return TRUE;
}
