#include "aggregates/grouping.h"

#include "aggregates/accumulators.h"
#include "aggregates/records.h"
#include "aggregates/runs.h"
#include "algorithms/pair-codes.h"

struct RfGrouping {
    RfOperator *owner;
    guint n_kept, n_parts, n_aggregates;
    RfKeyPart *parts;
    RfAggregate *aggregates;
    RfSchema *schema;
    RfPacking *kept_packing, *row_packing, *group_packing;
    guint64 n_rows;

    /* The early groups. */
    RfKeyTable *table;
    RfIdCache *caches; /* by family */
    guint n_caches;
    gsize cache_bytes;
    RfPairCodes *codes; /* may be NULL; else the cache goes by these */
    RfAccumulators *accumulators;
    RfSpool *kept;
    RfSpoolReader kept_reader;
    guint32 n_groups;
    gsize held;

    /* The late ones: first their rows by key, then their results by first row. */
    RfSorter *late_rows, *late_groups;
    RfCursor *late_cursor;

    gboolean failed;
};

struct RfIntake {
    RfGrouping *grouping;
    guint worker;
    RfBatch *rows;
    RfIdCache *cache; /* may be NULL */
    RfColumn *keys;   /* of the rows that the table is asked about; NULL while those are not known */
    guint64 *hashes;
    RfKinds kinds;
    guint32 *ids;
    RfAddition *addition;
    guint64 first_row;
    RfBatch *fresh;
    guint32 *late; /* if not NULL, `fresh` is these rows, and they are of late groups */
};

static void make_packings(RfGrouping *self, RfSchema *rows)
{
    g_autofree guint8 *packed = g_new0(guint8, rf_schema_length(rows) + 1);
    memset(packed, TRUE, self->n_kept);
    self->kept_packing = rf_packing_new(rows, packed, FALSE);

    self->schema = rf_schema_new();
    for (guint i = 0; i < self->n_kept; i++)
        rf_schema_add(self->schema, rf_schema_field(rows, i));
    g_autoptr(RfSchema) results = rf_aggregates_schema(self->aggregates, self->n_aggregates);
    for (guint i = 0; i < self->n_aggregates; i++) {
        rf_schema_add(self->schema, rf_schema_field(results, i));
        if (self->aggregates[i].column != RF_NO_ARGUMENT)
            packed[self->aggregates[i].column] = TRUE;
    }
    self->row_packing = rf_packing_new(rows, packed, FALSE);
    self->group_packing = rf_packing_new(self->schema, NULL, FALSE);
}

RfGrouping *rf_grouping_new(const RfGroupingPlan *plan, RfOperator *owner)
{
    RfGrouping *self = g_new(RfGrouping, 1);
    *self = (RfGrouping){owner, plan->n_kept, plan->n_parts, plan->n_aggregates};
    self->parts = g_memdup2(plan->parts, plan->n_parts * sizeof(RfKeyPart));
    self->aggregates = g_memdup2(plan->aggregates, plan->n_aggregates * sizeof(RfAggregate));
    make_packings(self, plan->schema);
    self->table = rf_key_table_new();
    self->codes = plan->n_families ? NULL : rf_pair_codes_new(plan->schema, plan->parts, plan->n_parts);
    self->n_caches = plan->n_families ? plan->n_families : plan->n_parts == 1 || self->codes;
    self->caches = g_new0(RfIdCache, self->n_caches);
    self->accumulators = rf_accumulators_new(plan->aggregates, plan->n_aggregates, owner->account,
                                             owner->n_workers, owner->cancellable);
    self->kept = rf_spool_new(owner->account);
    self->kept_reader.spool = self->kept;
    self->n_groups = plan->n_parts ? 0 : 1;
    return self;
}

static void drop_table(RfGrouping *self)
{
    g_clear_pointer(&self->table, rf_key_table_free);
    g_clear_pointer(&self->codes, rf_pair_codes_free);
    while (self->n_caches)
        rf_id_cache_clear(&self->caches[--self->n_caches]);
    g_clear_pointer(&self->caches, g_free);
}

void rf_grouping_free(RfGrouping *self)
{
    g_clear_pointer(&self->late_cursor, rf_cursor_free);
    g_clear_pointer(&self->late_groups, rf_sorter_free);
    g_clear_pointer(&self->late_rows, rf_sorter_free);
    drop_table(self);
    rf_spool_reader_rewind(&self->kept_reader);
    rf_unref(self->kept);
    rf_accumulators_free(self->accumulators);
    rf_account_reserve(self->owner->account, &self->held, 0);
    rf_unref(self->group_packing);
    rf_unref(self->row_packing);
    rf_unref(self->kept_packing);
    rf_unref(self->schema);
    g_free(self->aggregates);
    g_free(self->parts);
    g_free(self);
}

RfSchema *rf_grouping_schema(const RfGrouping *self)
{
    return self->schema;
}

static void encode_keys(RfIntake *intake, RfBatch *rows)
{
    rf_unref(intake->keys);
    g_free(intake->hashes);
    intake->keys = rf_keys_encode(rows, intake->grouping->parts, intake->grouping->n_parts);
    intake->hashes = rf_keys_hash(intake->keys);
}

RfIntake *rf_intake_new(RfGrouping *self, guint worker, RfBatch *rows, guint family)
{
    RfIntake *intake = g_new(RfIntake, 1);
    *intake = (RfIntake){self, worker, rf_ref(rows), self->caches ? &self->caches[family] : NULL,
                         .ids = g_new0(guint32, rows->n_rows)};
    intake->kinds = rf_pair_codes_prepare(self->codes, rows);
    /* The cache can be asked only in turn, but its cells are decoded before. */
    if (intake->cache && rf_id_cache_helps(intake->cache))
        rf_batch_column(rows, self->parts[self->n_parts - 1].column);
    else if (self->n_parts)
        encode_keys(intake, rows);
    intake->addition = rf_addition_new(self->accumulators, worker, rows);
    return intake;
}

void rf_intake_free(RfIntake *intake)
{
    rf_addition_free(intake->addition);
    rf_unref(intake->fresh);
    rf_unref(intake->keys);
    rf_unref(intake->rows);
    g_free(intake->late);
    g_free(intake->ids);
    g_free(intake->hashes);
    rf_kinds_clear(&intake->kinds);
    g_free(intake);
}

RfBatch *rf_intake_fresh(const RfIntake *intake)
{
    return intake->fresh;
}

static gboolean has_room(RfGrouping *self, const RfColumn *keys)
{
    gsize most_groups = (gsize)self->n_groups + keys->length;
    gsize bytes = rf_key_table_footprint(self->table, keys) + self->cache_bytes +
                  rf_accumulators_footprint(self->accumulators, most_groups);
    return most_groups < RF_NO_KEY && rf_aggregates_reserve(self->owner->account, &self->held, bytes);
}

static gboolean add_groups(RfGrouping *self, RfIntake *intake, const RfMisses *misses, GError **error)
{
    rf_key_table_add(self->table, intake->keys, intake->hashes, misses->ids);
    rf_misses_fill_in(misses);
    guint count = rf_key_table_length(self->table) - self->n_groups;
    if (intake->cache) {
        self->cache_bytes -= rf_id_cache_footprint(intake->cache);
        rf_id_cache_learn(intake->cache, misses, count);
        self->cache_bytes += rf_id_cache_footprint(intake->cache);
    }
    if (!count)
        return TRUE;
    g_autofree guint32 *firsts = g_new(guint32, count);
    for (guint row = 0, found = 0; found < count; row++) {
        firsts[found] = row;
        found += misses->ids[row] == self->n_groups + found;
    }
    self->n_groups += count;
    intake->fresh = rf_batch_take(misses->batch, firsts, count);
    g_autoptr(RfColumn) kept = rf_pack(self->kept_packing, intake->fresh);
    return rf_spool_add(self->kept, kept->texts, count, error);
}

/* Leaves only the rows of early groups in the intake's addition. */
static void set_late_rows_aside(RfGrouping *self, RfIntake *intake)
{
    guint n_rows = intake->rows->n_rows, n_early = 0, n_late = 0;
    if (!intake->keys || intake->keys->length < n_rows)
        encode_keys(intake, intake->rows);
    rf_key_table_find(self->table, intake->keys, intake->hashes, intake->ids);
    g_autofree guint32 *early = g_new(guint32, n_rows);
    g_autofree guint32 *late = g_new0(guint32, n_rows);
    for (guint row = 0; row < n_rows; row++) {
        if (intake->ids[row] == RF_NO_KEY) {
            late[n_late++] = row;
        } else {
            intake->ids[n_early] = intake->ids[row];
            early[n_early++] = row;
        }
    }
    if (!n_late)
        return;
    intake->fresh = rf_batch_take(intake->rows, late, n_late);
    intake->late = g_steal_pointer(&late);
    g_autoptr(RfBatch) rows = rf_batch_take(intake->rows, early, n_early);
    rf_addition_free(intake->addition);
    intake->addition = rf_addition_new(self->accumulators, intake->worker, rows);
}

static RfMisses ask_cache(RfGrouping *self, RfIntake *intake)
{
    g_autoptr(RfBatch) coded = NULL;
    if (self->codes && intake->cache) {
        coded = rf_pair_codes_add(self->codes, intake->rows, &intake->kinds, intake->cache);
        self->cache_bytes = rf_id_cache_footprint(intake->cache);
        intake->cache = coded ? intake->cache : NULL;
    }
    return rf_id_cache_find(intake->keys ? NULL : intake->cache, coded ? coded : intake->rows,
                            coded ? (RfKeyPart){intake->rows->n_columns} : self->parts[self->n_parts - 1],
                            intake->ids);
}

static gboolean find_groups(RfGrouping *self, RfIntake *intake, GError **error)
{
    if (!self->late_rows) {
        g_auto(RfMisses) misses = ask_cache(self, intake);
        if (!intake->keys)
            encode_keys(intake, misses.batch);
        if (has_room(self, intake->keys))
            return add_groups(self, intake, &misses, error);
        self->late_rows =
            rf_sorter_new(self->owner->account, self->owner->n_workers, self->owner->cancellable);
    }
    set_late_rows_aside(self, intake);
    return TRUE;
}

gboolean rf_intake_apply(RfIntake *intake, GError **error)
{
    RfGrouping *self = intake->grouping;
    intake->first_row = self->n_rows;
    self->n_rows += intake->rows->n_rows;
    return (!self->n_parts || find_groups(self, intake, error)) &&
           rf_addition_apply(intake->addition, intake->ids, self->n_groups, error);
}

gboolean rf_intake_end(RfIntake *intake, GError **error)
{
    if (intake->late) {
        g_autoptr(RfColumn) packed = rf_pack(intake->grouping->row_packing, intake->fresh);
        for (guint i = 0; i < packed->length; i++) {
            guint row = intake->late[i];
            RfRecord record = {intake->keys->texts[row], intake->first_row + row, packed->texts[i]};
            if (!rf_sorter_add(intake->grouping->late_rows, intake->worker, &record, error))
                return FALSE;
        }
    }
    return rf_addition_end(intake->addition, error);
}

gboolean rf_grouping_push(RfGrouping *self, RfTask *task, RfBatch *rows, GError **error)
{
    if (!rows->n_rows)
        return TRUE;
    g_autoptr(RfIntake) intake = rf_intake_new(self, task ? rf_task_worker(task) : 0, rows, 0);
    if (task)
        rf_task_enter(task);
    gboolean ok = rf_intake_apply(intake, error);
    if (task)
        rf_task_leave(task);
    return ok && rf_intake_end(intake, error);
}

static gboolean total_late_rows(RfGrouping *self, GError **error)
{
    RfOperator *owner = self->owner;
    g_autoptr(RfRuns) runs = rf_runs_new(self->aggregates, self->n_aggregates, self->late_groups,
                                         owner->account, owner->cancellable);
    g_autoptr(RfCursor) cursor = rf_sorter_finish(self->late_rows, error);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(RfRunStart));
    g_auto(RfBuffer) last_key = {0};
    while (cursor && !g_cancellable_set_error_if_cancelled(owner->cancellable, error)) {
        g_autoptr(RfRecords) records =
            rf_cursor_take(cursor, rf_batch_rows_for(self->row_packing->n_cells), error);
        if (!records || !records->count)
            return records && rf_runs_flush(runs, error);
        g_array_set_size(starts, 0);
        for (guint row = 0; row < records->count; row++) {
            const RfRecord *record = &records->records[row];
            if (rf_key_begins(&last_key, record->key)) {
                RfRunStart start = {row, record->sequence,
                                    rf_packed_prefix(record->payload.bytes, self->n_kept)};
                g_array_append_val(starts, start);
            }
        }
        g_autoptr(RfBatch) rows = rf_unpack(self->row_packing, records->payloads, records->count, records);
        if (!rf_runs_add(runs, rows, starts, error))
            return FALSE;
    }
    return FALSE;
}

gboolean rf_grouping_close(RfGrouping *self, GError **error)
{
    RfOperator *owner = self->owner;
    drop_table(self);
    gsize states = rf_accumulators_footprint(self->accumulators, self->n_groups);
    rf_account_reserve(owner->account, &self->held, MIN(states, self->held));
    if (!self->n_parts && !rf_spool_add(self->kept, &RF_NO_TEXT, 1, error))
        return FALSE;
    if (!rf_spool_close(self->kept, error) ||
        !rf_accumulators_close(self->accumulators, self->n_groups, error))
        return FALSE;
    if (!self->late_rows)
        return TRUE;
    self->late_groups = rf_sorter_new(owner->account, 1, owner->cancellable);
    if (!total_late_rows(self, error))
        return FALSE;
    g_clear_pointer(&self->late_rows, rf_sorter_free);
    self->late_cursor = rf_sorter_finish(self->late_groups, error);
    return self->late_cursor != NULL;
}

/* The groups that one call of rf_grouping_next() has claimed: early ones, late ones or none. */
typedef struct {
    RfPageRows kept;
    RfBatch *results;
    guint32 first;
    RfRecords *late;
} Claim;

static void clear_claim(Claim *claim)
{
    rf_page_rows_clear(&claim->kept);
    rf_unref(claim->results);
    rf_unref(claim->late);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Claim, clear_claim)

static gboolean claim_groups(RfGrouping *self, guint most, Claim *claim, GError **error)
{
    if (!rf_page_rows_begin(&claim->kept, &self->kept_reader, most, error))
        return FALSE;
    if (!claim->kept.count)
        return !self->late_cursor || (claim->late = rf_cursor_take(self->late_cursor, most, error));
    claim->results = rf_accumulators_claim(self->accumulators, claim->kept.count, &claim->first, error);
    if (claim->results)
        rf_page_rows_read(&claim->kept, &self->kept_reader, claim->results->n_rows);
    return claim->results != NULL;
}

RfBatch *rf_grouping_next(RfGrouping *self, RfTask *task, guint most, GError **error)
{
    g_auto(Claim) claim = {0};
    if (task)
        rf_task_enter(task);
    /* After a failure the claims are out of step, and the chunks that are under way must get none. */
    gboolean ok = self->failed || claim_groups(self, most, &claim, error);
    self->failed |= !ok;
    if (task)
        rf_task_leave(task);
    if (!ok)
        return NULL;
    if (claim.late && claim.late->count)
        return rf_unpack(self->group_packing, claim.late->payloads, claim.late->count, claim.late);

    RfBatch *groups = rf_batch_new(claim.kept.count, self->n_kept + self->n_aggregates);
    if (!groups->n_rows)
        return groups;
    g_autoptr(RfBatch) kept = rf_page_rows_unpack(&claim.kept, self->kept_packing);
    rf_accumulators_finish(self->accumulators, claim.first, claim.results);
    for (guint i = 0; i < self->n_kept; i++)
        rf_batch_share(groups, i, kept, i);
    for (guint i = 0; i < self->n_aggregates; i++)
        rf_batch_share(groups, self->n_kept + i, claim.results, i);
    return groups;
}
