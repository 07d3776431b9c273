#include "algorithms/key-table.h"
#include "algorithms/keys.h"
#include "flow/setting.h"
#include "jobs/lineage.h"
#include "jobs/trace.h"

enum {
    MOST_RUNS = 200
};

typedef struct {
    const RfPreview *preview;
    GCancellable *cancellable;
    GHashTable *rows; /* a table, to the rows of it (of guint32) that the trail has reached */
} Tracing;

static int compare_rows(gconstpointer a, gconstpointer b)
{
    return (*(const guint32 *)a > *(const guint32 *)b) - (*(const guint32 *)a < *(const guint32 *)b);
}

static void sort_distinct(GArray *rows)
{
    g_array_sort(rows, compare_rows);
    guint count = 0;
    for (guint i = 0; i < rows->len; i++)
        if (!count || g_array_index(rows, guint32, i) != g_array_index(rows, guint32, count - 1))
            g_array_index(rows, guint32, count++) = g_array_index(rows, guint32, i);
    g_array_set_size(rows, count);
}

/* By place, since two steps may share a table. A join's completed second input has a place of its own. */
static gpointer place_of(RfSource source, gboolean partners)
{
    return GSIZE_TO_POINTER(((gsize)source.step << 16 | source.port) << 1 | (partners != 0));
}

static GArray *rows_at(Tracing *self, gpointer place)
{
    GArray *rows = g_hash_table_lookup(self->rows, place);
    if (!rows)
        g_hash_table_insert(self->rows, place, rows = g_array_new(FALSE, FALSE, sizeof(guint32)));
    return rows;
}

static GArray *rows_of_input(Tracing *self, guint step, guint input)
{
    gboolean partners = input == 1 && self->preview->facts[step].right;
    return rows_at(
        self,
        place_of(partners ? (RfSource){step} : self->preview->links->steps[step].inputs[input], partners));
}

static RfColumn *encode(RfBatch *batch, const RfSchema *schema, const GArray *names)
{
    g_autofree RfKeyPart *parts = g_new0(RfKeyPart, names->len + 1);
    for (guint i = 0; i < names->len; i++)
        parts[i].column = (guint)rf_schema_find(schema, g_array_index(names, RfField, i).name, NULL);
    return rf_keys_encode(batch, parts, names->len);
}

/* Adds the input's rows that have the `by` values of some of `totals`. */
static gboolean add_rows_behind(Tracing *self, guint step, RfTable *totals)
{
    const RfLinkedStep *linked = &self->preview->links->steps[step];
    RfTable *input = rf_rows_given(self->preview, step, 0);
    RfBinding binding = {linked->environment, linked->step, 1, &input->schema};
    g_autoptr(GArray) columns = rf_step_type_find_setting(rf_step_type(linked->step), "by")
                                    ? rf_binding_columns(&binding, "by", NULL)
                                    : NULL;
    if (!columns)
        return FALSE;
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, sizeof(RfField));
    for (guint i = 0; i < columns->len; i++)
        g_array_append_vals(names, rf_schema_field(input->schema, g_array_index(columns, guint, i)), 1);

    g_autoptr(RfKeyTable) wanted = rf_key_table_new();
    GArray *behind = rows_of_input(self, step, 0);
    RfTable *tables[] = {totals, input};
    for (guint side = 0; side < G_N_ELEMENTS(tables); side++) {
        guint32 position = 0;
        for (guint i = 0; i < tables[side]->batches->len; i++) {
            g_autoptr(RfColumn) keys = encode(tables[side]->batches->pdata[i], tables[side]->schema, names);
            g_autofree guint64 *hashes = rf_keys_hash(keys);
            g_autofree guint32 *ids = g_new(guint32, keys->length);
            if (side)
                rf_key_table_find(wanted, keys, hashes, ids);
            else
                rf_key_table_add(wanted, keys, hashes, ids);
            for (guint row = 0; side && row < keys->length; row++, position++)
                if (ids[row] != RF_NO_KEY)
                    g_array_append_val(behind, position);
        }
    }
    return TRUE;
}

/* Of a row that has several partners, only those that gave the traced rows. Returns whether it could tell. */
static gboolean add_some_partners(Tracing *self, guint step, const GArray *parents, const GArray *rows,
                                  guint32 first, guint count)
{
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_array_append_val(left, g_array_index(parents, RfParent, first).row);
    g_autoptr(GArray) partners = rf_find_matches(self->preview, step, left, self->cancellable);
    if (!partners || partners->len != count)
        return FALSE;
    for (guint32 row = first; row < first + count; row++)
        if (g_array_binary_search((GArray *)rows, &row, compare_rows, NULL))
            g_array_append_val(rows_of_input(self, step, 1), g_array_index(partners, guint32, row - first));
    return TRUE;
}

/* A join gives a left row's matches one after another, in the order of the right. Telling them apart takes a
 * run of the join for each such row, so past a number of those, all their partners count. */
static void add_partners(Tracing *self, guint step, const GArray *parents, const GArray *rows)
{
    const RfParent *all = (const RfParent *)parents->data;
    g_autoptr(GArray) lefts = g_array_new(FALSE, FALSE, sizeof(guint32));
    guint runs_left = MOST_RUNS;
    for (guint i = 0; i < rows->len;) {
        guint32 first = g_array_index(rows, guint32, i);
        guint32 end = first + 1;
        while (first && memcmp(&all[first - 1], &all[first], sizeof *all) == 0)
            first--;
        while (end < parents->len && memcmp(&all[end], &all[first], sizeof *all) == 0)
            end++;
        guint n_traced = 0;
        for (; i < rows->len && g_array_index(rows, guint32, i) < end; i++)
            n_traced++;
        gboolean some = all[first].input == 0 && n_traced < end - first && runs_left;
        runs_left -= some;
        if (all[first].input == 0 &&
            !(some && add_some_partners(self, step, parents, rows, first, end - first)))
            g_array_append_val(lefts, all[first].row);
    }
    g_autoptr(GArray) partners =
        lefts->len ? rf_find_matches(self->preview, step, lefts, self->cancellable) : NULL;
    if (partners)
        g_array_append_vals(rows_of_input(self, step, 1), partners->data, partners->len);
}

/* Returns FALSE if the trail ends here. */
static gboolean follow(Tracing *self, RfSource source, const GArray *rows)
{
    g_autoptr(GArray) parents = rf_find_parents(self->preview, source, self->cancellable);
    if (!parents)
        return FALSE;
    g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (guint i = 0; i < rows->len; i++) {
        RfParent parent = g_array_index(parents, RfParent, g_array_index(rows, guint32, i));
        if (parent.input == RF_NO_INPUT)
            g_array_append_val(totals, g_array_index(rows, guint32, i));
        else
            g_array_append_val(rows_of_input(self, source.step, parent.input), parent.row);
    }
    if (self->preview->links->steps[source.step].flags & RF_STEP_MATCHES)
        add_partners(self, source.step, parents, rows);
    g_autoptr(RfTable) taken =
        totals->len ? rf_table_take(self->preview->facts[source.step].tables[source.port], totals) : NULL;
    return !taken || add_rows_behind(self, source.step, taken);
}

static char *describe_rows(guint count, const char *one, const char *many)
{
    return count == 1 ? g_strdup(one) : g_strdup_printf("%u %s", count, many);
}

static void add_end(RfTrace *trace, const RfLinkedStep *linked, RfTable *table, const GArray *rows)
{
    RfTable *taken = rf_table_take(table, rows);
    gint64 origin = rf_table_origin(taken, 0);
    g_autofree char *first = origin ? rf_origin_describe(origin) : NULL;
    char *sentence = !first           ? describe_rows(rows->len, "The row cannot be followed further back",
                                                      "rows, which cannot be followed further back")
                     : rows->len == 1 ? g_strdup(first)
                                      : g_strdup_printf("%u rows, the first from %s", rows->len, first);
    rf_trace_add(trace, linked->id, sentence, taken, FALSE);
}

static void visit(Tracing *self, guint step, RfTrace *trace)
{
    const RfLinks *links = self->preview->links;
    const RfStepFacts *facts = &self->preview->facts[step];
    for (guint port = 0; port < links->steps[step].n_ports; port++) {
        GArray *rows = g_hash_table_lookup(self->rows, place_of((RfSource){step, port}, FALSE));
        if (!rows || !rows->len || !facts->tables[port])
            continue;
        sort_distinct(rows);
        if (follow(self, (RfSource){step, port}, rows))
            rf_trace_add(trace, links->steps[step].id, describe_rows(rows->len, "1 row", "rows"), NULL,
                         FALSE);
        else
            add_end(trace, &links->steps[step], facts->tables[port], rows);
    }
    GArray *partners = g_hash_table_lookup(self->rows, place_of((RfSource){step}, TRUE));
    if (partners && partners->len) {
        sort_distinct(partners);
        add_end(trace, &links->steps[links->steps[step].inputs[1].step], facts->right, partners);
    }
}

RfTrace *rf_trace_back(const RfPreview *preview, guint64 row, GCancellable *cancellable, GError **error)
{
    const RfLinks *links = preview->links;
    const RfTable *shown = preview->ports[preview->port];
    if (!shown || row >= shown->n_rows) {
        rf_fail(error, RF_ERROR_FLOW, "The preview has no row %" G_GUINT64_FORMAT, row + 1);
        return NULL;
    }
    g_autoptr(GHashTable) rows = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    Tracing self = {preview, cancellable, rows};
    RfSource start = rf_links_rows_at(links, (guint)rf_links_find(links, preview->step, NULL), preview->port);
    g_array_append_vals(rows_at(&self, place_of(start, FALSE)), &(guint32){(guint32)row}, 1);

    g_autoptr(RfTrace) trace = rf_trace_new();
    for (guint i = links->n_steps; i-- > 0;)
        visit(&self, links->order[i], trace);
    RfTraceStop *stops = (RfTraceStop *)trace->stops->data;
    for (guint i = 0, count = trace->stops->len; i < count / 2; i++) {
        RfTraceStop stop = stops[i];
        stops[i] = stops[count - 1 - i];
        stops[count - 1 - i] = stop;
    }
    return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&trace);
}
