/* Lets samples join: finds, in the full data of a join's right side, the partners of its left rows. */
#include "flow/fingerprint.h"
#include "jobs/preview-private.h"
#include "jobs/row-pool.h"
#include "jobs/scan.h"
#include "steps/combine/pairing-private.h"

/* Past this, only the first partner of each key is kept, so that every row that has one still matches. */
static const RfExtent room = {1000000, (guint64)64 << 20};

static const GArray *keys_of(const RfOperator *join, guint side)
{
    return ((const RfPairing *)join)->keys[side];
}

/* How the rows of two tables are matched, and the keys of the left ones. */
typedef struct {
    RfOperator *join;
    RfKeyTable *keys;
    gboolean covered; /* every left key is among the `fetched` that it was made with */
} Matching;

static void clear_matching(Matching *self)
{
    g_clear_pointer(&self->join, rf_unref);
    g_clear_pointer(&self->keys, rf_key_table_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matching, clear_matching)

static RfOperator *bind_join(const RfLinkedStep *linked, RfSchema *left, RfSchema *right, GError **error)
{
    return rf_binding_bind(&(RfBinding){linked->environment, linked->step, RF_N_SIDES,
                                        (RfSchema *[]){left, right}, linked->input_ids},
                           error);
}

static gboolean match(Matching *self, const RfLinkedStep *linked, const RfTable *left, RfSchema *right,
                      const RfKeyTable *fetched, GError **error)
{
    clear_matching(self);
    *self = (Matching){bind_join(linked, left->schema, right, error), rf_key_table_new(), fetched != NULL};
    for (guint i = 0; self->join && i < left->batches->len; i++) {
        g_autoptr(RfColumn) keys =
            rf_keys_encode_array(left->batches->pdata[i], keys_of(self->join, RF_LEFT));
        g_autofree guint64 *hashes = rf_keys_hash(keys);
        g_autofree guint32 *ids = g_new(guint32, keys->length);
        rf_key_table_add(self->keys, keys, hashes, ids);
        if (self->covered)
            rf_key_table_find(fetched, keys, hashes, ids);
        for (guint row = 0; self->covered && row < keys->length; row++)
            self->covered = ids[row] != RF_NO_KEY || keys->states[row] == RF_MISSING;
    }
    return self->join != NULL;
}

/* Lists the right rows that are partners, or those that are not. `ids` gets each row's key. */
static guint pick_rows(const Matching *self, RfBatch *batch, gboolean partners, guint32 *rows, guint32 *ids)
{
    g_autoptr(RfColumn) keys = rf_keys_encode_array(batch, keys_of(self->join, RF_RIGHT));
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    rf_key_table_find(self->keys, keys, hashes, ids);
    guint count = 0;
    for (guint row = 0; row < batch->n_rows; row++) {
        rows[count] = row;
        count += (ids[row] != RF_NO_KEY && keys->states[row] != RF_MISSING) == partners;
    }
    return count;
}

static void append_picked(const Matching *self, const RfTable *from, gboolean partners, RfTable *to)
{
    for (guint i = 0; i < from->batches->len; i++) {
        RfBatch *batch = from->batches->pdata[i];
        g_autofree guint32 *rows = g_new(guint32, batch->n_rows);
        g_autofree guint32 *ids = g_new(guint32, batch->n_rows);
        guint count = pick_rows(self, batch, partners, rows, ids);
        g_autoptr(RfBatch) picked =
            count == batch->n_rows ? rf_ref(batch) : rf_batch_take(batch, rows, count);
        rf_table_append(to, picked);
    }
}

typedef struct {
    const RfLinkedStep *linked;
    const RfTable *left;
    Matching matching;
    /* In turn. */
    RfRowPool pool;
    guint8 *found; /* by key */
    gboolean cut;
} Fetching;

typedef struct {
    RfOperator op;
    Fetching *fetching;
} Fetcher;

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Fetching *self = ((Fetcher *)op)->fetching;
    g_autofree guint32 *rows = g_new(guint32, batch->n_rows);
    g_autofree guint32 *ids = g_new(guint32, batch->n_rows);
    guint count = pick_rows(&self->matching, batch, TRUE, rows, ids);
    g_autofree RfPooledRow *copies = rf_row_pool_copy(&self->pool, batch, rows, count);
    rf_task_enter(task);
    for (RfPooledRow *row = copies; row < copies + count; row++) {
        guint8 *found = &self->found[ids[row->position]];
        if (*found && !rf_extent_fits(self->pool.extent, room)) {
            self->cut = TRUE;

            continue;
        }
        *found = TRUE;
        row->position = self->pool.extent.rows;
        rf_row_pool_add(&self->pool, row);
    }
    return TRUE;
}

static RfOperator *make_fetcher(RfSchema *schema, gpointer data, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(Fetcher), .push = push};
    Fetching *self = data;
    if (!match(&self->matching, self->linked, self->left, schema, NULL, error))
        return NULL;
    rf_row_pool_init(&self->pool, schema);
    self->found = g_new0(guint8, rf_key_table_length(self->matching.keys) + 1);
    Fetcher *fetcher = rf_operator_new(&class, &schema, 1, 0);
    fetcher->fetching = self;
    return &fetcher->op;
}

static void go_round_skipped(const RfPreviewing *self, RfSource *source)
{
    for (const RfVisit *visit = &self->visits[source->step];
         visit->skipped && visit->shown && visit->n_inputs && source->port == RF_PORT_MAIN &&
         !visit->stand_ins[RF_PORT_MAIN].sample;
         visit = &self->visits[source->step])
        *source = visit->inputs[0];
}

/* The flow on all its data, without the steps that this preview skips. */
static RfLinks *link_in_full(const RfPreviewing *self, RfSource *right, GError **error)
{
    const RfPreviewRequest *request = self->request;
    g_autoptr(RfEnvironment) environment =
        rf_environment_new(request->flow, request->assignments, self->options.cancellable, error);
    if (!environment)
        return NULL;
    environment->trusted = request->trusted;
    g_autoptr(RfLinks) links = rf_links_new(environment, request->edited);
    g_autofree guint8 *altered = g_new0(guint8, self->links->n_steps);
    gboolean same = links->n_steps == self->links->n_steps;
    for (guint i = 0; same && i < links->n_steps; i++) {
        same = g_str_equal(links->steps[i].fingerprint, self->links->steps[i].fingerprint);
        altered[i] = self->visits[i].skipped && self->visits[i].shown;
    }
    if (!same) {
        rf_fail(error, RF_ERROR_FLOW, "A sub-flow was changed meanwhile");
        return NULL;
    }
    rf_links_flag_descendants(links, altered);
    for (guint i = 0; i < links->n_steps; i++) {
        links->steps[i].persist &= !altered[i];
        for (guint input = 0; input < links->steps[i].n_inputs; input++)
            go_round_skipped(self, &links->steps[i].inputs[input]);
    }
    go_round_skipped(self, right);
    g_autofree guint8 *lineage = rf_links_lineage(links, right->step);
    for (guint i = 0; i < links->n_steps; i++) {
        if (lineage[i] && rf_reads_standard_input(&links->steps[i])) {
            rf_fail(error, RF_ERROR_FLOW, "Standard input can be read only once");
            return NULL;
        }
    }
    return g_steal_pointer(&links);
}

static RfStepResult *fetch(RfPreviewing *self, const RfLinkedStep *linked, const RfTable *left,
                           GError **error)
{
    RfSource right = linked->inputs[RF_RIGHT];
    g_autoptr(RfLinks) links = link_in_full(self, &right, error);
    RfPlanOptions options = {self->options, .workspace = self->request->store
                                                             ? rf_sample_store_workspace(self->request->store)
                                                             : NULL};
    RfRunRecord record = {0};
    Fetching fetching = {linked, left};
    RfStepResult *result = NULL;
    if (links && rf_scan(links, right, make_fetcher, &fetching, &options, &record, error)) {
        result = rf_step_result_new(1);
        rf_step_result_set_table(result, RF_PORT_MAIN, rf_row_pool_take_table(&fetching.pool));
        result->fetched = g_steal_pointer(&fetching.matching.keys);
        result->whole = !fetching.cut;
    }
    if (fetching.found)
        rf_row_pool_clear(&fetching.pool);
    g_free(fetching.found);
    clear_matching(&fetching.matching);
    rf_run_record_clear(&record);
    return result;
}

/* Partners are kept under the right side's data, and all that decides how its keys are encoded. */
static char *make_key(const RfPreviewing *self, const RfLinkedStep *linked, RfOperator *join)
{
    RfSource right = linked->inputs[RF_RIGHT];
    g_autoptr(GString) parts = g_string_new(self->visits[right.step].data_key);
    g_string_append_printf(parts, " partners %u", right.port);
    for (guint i = 0; i < keys_of(join, RF_LEFT)->len; i++) {
        RfKeyPart left = g_array_index(keys_of(join, RF_LEFT), RfKeyPart, i);
        RfKeyPart part = g_array_index(keys_of(join, RF_RIGHT), RfKeyPart, i);
        const char *name = rf_schema_field(join->inputs[RF_RIGHT], part.column)->name;
        g_string_append_printf(parts, " %d %d %zu:%s",
                               rf_schema_field(join->inputs[RF_LEFT], left.column)->type, part.flags,
                               strlen(name), name);
    }
    return rf_hash_text(parts->str);
}

RfTable *rf_find_partners(RfPreviewing *self, guint step, RfTable *const *inputs, gboolean *cut,
                          GError **error)
{
    const RfLinkedStep *linked = &self->links->steps[step];
    const RfTable *left = inputs[RF_LEFT];
    if (!left->n_rows)
        return rf_ref(inputs[RF_RIGHT]);
    g_autoptr(RfOperator) join = bind_join(linked, left->schema, inputs[RF_RIGHT]->schema, NULL);
    if (!join)
        return rf_ref(inputs[RF_RIGHT]);
    g_autofree char *key = make_key(self, linked, join);
    RfStepResult *partners = g_hash_table_lookup(self->results->by_key, key);
    g_auto(Matching) matching = {0};
    if (!partners || partners->dropped ||
        !match(&matching, linked, left, partners->schemas[RF_PORT_MAIN], partners->fetched, NULL) ||
        !matching.covered) {
        partners = self->request->complete ? fetch(self, linked, left, error) : NULL;
        if (!partners)
            return NULL;
        rf_step_results_add(self->results, key, partners, NULL, 0);
        if (!match(&matching, linked, left, partners->schemas[RF_PORT_MAIN], NULL, error))
            return NULL;
    }
    rf_preview_touch(self, partners, TRUE, 0);
    *cut = !partners->whole;
    RfTable *right = rf_table_new(partners->schemas[RF_PORT_MAIN]);
    append_picked(&matching, partners->tables[RF_PORT_MAIN], TRUE, right);
    if (rf_have_same_columns(right->schema, inputs[RF_RIGHT]->schema))
        append_picked(&matching, inputs[RF_RIGHT], FALSE, right);
    return right;
}
