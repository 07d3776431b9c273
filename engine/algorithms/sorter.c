#include "algorithms/run.h"
#include "base/allocate.h"

/* The stages together take at most this share of the budget, and so do the pages of one merge. */
#define BUDGET_SHARE 8
#define LEAST_STAGE ((gsize)4 << 10)
#define FIRST_STAGE ((gsize)64 << 10)
/* A stage grows to this even when the budget is taken: shorter runs would cost more in merging. */
#define ASSURED_STAGE ((gsize)1 << 20)
#define MOST_STAGE ((gsize)8 << 20)
#define PAGE_BYTES ((gsize)64 << 10)
#define LEAST_MERGE 4
#define MOST_MERGE 1024
/* For one record's length, the padding and the alignment of the scratch space. */
#define SLACK (16 + RF_PADDING)

/* Where one worker gathers a run. The room beyond the records is the scratch space for sorting them. */
typedef struct {
    char *bytes;
    gsize size;
    gsize reserved;
    gsize used;
    guint count;
    gsize longest;
    GPtrArray *runs;
    char apart[64]; /* from the next worker's cache line */
} Stage;

struct RfSorter {
    RfAccount *account;
    GCancellable *cancellable;
    gsize most_stage;
    guint n_stages;
    Stage *stages;
    GPtrArray *runs; /* once closed */
    gsize page_bytes;
};

RfSorter *rf_sorter_new(RfAccount *account, guint n_workers, GCancellable *cancellable)
{
    RfSorter *sorter = g_new0(RfSorter, 1);
    gsize share = rf_budget_limit(account->budget) / BUDGET_SHARE / n_workers;

    sorter->account = rf_ref(account);
    g_set_object(&sorter->cancellable, cancellable);
    sorter->most_stage = CLAMP(share, LEAST_STAGE, MOST_STAGE);
    sorter->n_stages = n_workers;
    sorter->stages = g_new0(Stage, n_workers);
    for (guint i = 0; i < n_workers; i++)
        sorter->stages[i].runs = g_ptr_array_new_with_free_func(rf_unref);
    return sorter;
}

static void release_stage(RfSorter *sorter, Stage *stage)
{
    if (stage->bytes)
        rf_free_large(g_steal_pointer(&stage->bytes), stage->size);
    stage->size = 0;
    rf_account_reserve(sorter->account, &stage->reserved, 0);
}

void rf_sorter_free(RfSorter *sorter)
{
    if (!sorter)
        return;
    for (guint i = 0; i < sorter->n_stages; i++) {
        release_stage(sorter, &sorter->stages[i]);
        g_clear_pointer(&sorter->stages[i].runs, g_ptr_array_unref);
    }
    g_clear_pointer(&sorter->runs, g_ptr_array_unref);
    g_clear_object(&sorter->cancellable);
    rf_unref(sorter->account);
    g_free(sorter->stages);
    g_free(sorter);
}

static gboolean write_run(RfSorter *sorter, Stage *stage, GError **error)
{
    if (!stage->count)
        return TRUE;

    RfSpool *run = rf_spool_new(sorter->account);
    char *scratch = stage->bytes + ((stage->used + 7) & ~(gsize)7);
    guint count = stage->count;

    g_ptr_array_add(stage->runs, run);
    stage->used = stage->count = 0;
    return rf_run_write(stage->bytes, count, scratch, run, error) && rf_spool_close(run, error);
}

static inline gsize size_with(const Stage *stage, gsize length)
{
    return stage->used + length + (stage->count + (gsize)1) * RF_RUN_SCRATCH + SLACK;
}

static void grow_stage(RfSorter *sorter, Stage *stage, gsize size)
{
    rf_account_insist(sorter->account, &stage->reserved, size);
    stage->bytes = rf_reallocate_large(stage->bytes, stage->size, size);
    stage->size = size;
}

static gboolean make_room(RfSorter *sorter, Stage *stage, gsize length, GError **error)
{
    gsize larger = MIN(MAX(2 * stage->size, FIRST_STAGE), sorter->most_stage);

    if (larger > stage->size &&
        (larger <= ASSURED_STAGE || rf_account_reserve(sorter->account, &stage->reserved, larger)))
        grow_stage(sorter, stage, larger);
    if (size_with(stage, length) > stage->size && !write_run(sorter, stage, error))
        return FALSE;
    if (size_with(stage, length) > stage->size)
        grow_stage(sorter, stage, size_with(stage, length));
    return TRUE;
}

static inline gboolean add(RfSorter *sorter, Stage *stage, const RfRecord *record, GError **error)
{
    gsize length = rf_record_size(record);

    if (G_UNLIKELY(size_with(stage, length) > stage->size) && !make_room(sorter, stage, length, error))
        return FALSE;
    stage->used = rf_record_put(rf_varint_put(stage->bytes + stage->used, length), record) - stage->bytes;
    stage->count++;
    stage->longest = MAX(stage->longest, length);
    return TRUE;
}

gboolean rf_sorter_add(RfSorter *sorter, guint worker, const RfRecord *record, GError **error)
{
    return add(sorter, &sorter->stages[worker], record, error);
}

gboolean rf_sorter_add_rows(RfSorter *sorter, guint worker, const RfColumn *keys, guint64 first,
                            const RfColumn *payloads, const guint32 *rows, guint count, GError **error)
{
    for (guint i = 0; i < count; i++) {
        guint row = rows ? rows[i] : i;
        RfRecord record = {keys ? keys->texts[row] : RF_NO_TEXT, first + row,
                           payloads ? payloads->texts[row] : RF_NO_TEXT};
        if (!add(sorter, &sorter->stages[worker], &record, error))
            return FALSE;
    }
    return TRUE;
}

static RfCursor *open_first_runs(RfSorter *sorter, guint count, gboolean consumes)
{
    return rf_cursor_new_for_runs((RfSpool *const *)sorter->runs->pdata, count, consumes, sorter->account,
                                  count * sorter->page_bytes, sorter->cancellable);
}

/* Merges the first runs, which are the shortest, into one at the end. */
static gboolean merge_first_runs(RfSorter *sorter, guint count, GError **error)
{
    g_autoptr(RfCursor) cursor = open_first_runs(sorter, count, TRUE);
    RfSpool *run = rf_spool_new(sorter->account);

    g_ptr_array_remove_range(sorter->runs, 0, count);
    g_ptr_array_add(sorter->runs, run);
    return rf_cursor_drain(cursor, run, error) && rf_spool_close(run, error);
}

gboolean rf_sorter_close(RfSorter *sorter, GError **error)
{
    g_assert(!sorter->runs);
    sorter->runs = g_ptr_array_new_with_free_func(rf_unref);
    sorter->page_bytes = PAGE_BYTES;
    for (guint i = 0; i < sorter->n_stages; i++) {
        Stage *stage = &sorter->stages[i];
        if (!write_run(sorter, stage, error))
            return FALSE;
        release_stage(sorter, stage);
        sorter->page_bytes = MAX(sorter->page_bytes, stage->longest);
        g_ptr_array_extend_and_steal(sorter->runs, g_steal_pointer(&stage->runs));
    }

    gsize n_pages = rf_budget_limit(sorter->account->budget) / BUDGET_SHARE / sorter->page_bytes;
    guint width = CLAMP(n_pages, LEAST_MERGE, MOST_MERGE);
    while (sorter->runs->len > width)
        if (!merge_first_runs(sorter, MIN(width, sorter->runs->len - width + 1), error))
            return FALSE;
    return TRUE;
}

RfCursor *rf_cursor_new(RfSorter *sorter)
{
    return open_first_runs(sorter, sorter->runs->len, FALSE);
}

RfCursor *rf_sorter_finish(RfSorter *sorter, GError **error)
{
    return rf_sorter_close(sorter, error) ? open_first_runs(sorter, sorter->runs->len, TRUE) : NULL;
}
