#include "jobs/dry-run.h"
#include "jobs/trace.h"

typedef struct {
    RfLinks *links;
    guint n_steps;
    GArray *tallies; /* of RfTally: each port of each step after the source */
    guint *first;    /* by step: the index of its first tally */
    guint8 *reached;
    const char *file;
} Tracing;

static void clear_tracing(Tracing *self)
{
    rf_links_free(self->links);
    g_clear_pointer(&self->tallies, g_array_unref);
    g_free(self->first);
    g_free(self->reached);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracing, clear_tracing)

static gboolean is_tallied(const Tracing *self, guint step)
{
    const RfLinkedStep *linked = &self->links->steps[step];
    return self->reached[step] && !linked->is_subflow && linked->presence == RF_PRESENT;
}

static const RfTally *tally_at(const Tracing *self, RfSource source)
{
    for (guint i = self->first[source.step]; is_tallied(self, source.step) && i < self->tallies->len; i++) {
        const RfTally *tally = &g_array_index(self->tallies, RfTally, i);
        if (tally->source.step != source.step)
            break;
        if (tally->source.port == source.port)
            return tally;
    }
    return NULL;
}

static gsize count_found(const Tracing *self, RfSource source)
{
    const RfTally *tally = tally_at(self, source);
    return tally ? GPOINTER_TO_SIZE(g_hash_table_lookup(tally->found, self->file)) : 0;
}

static void add_tallies(Tracing *self, guint source)
{
    self->n_steps = self->links->n_steps;
    self->tallies = rf_tallies_new();
    self->first = g_new0(guint, self->n_steps);
    self->reached = g_new0(guint8, self->n_steps);
    self->reached[source] = TRUE;
    rf_links_flag_descendants(self->links, self->reached);
    for (guint step = 0; step < self->n_steps; step++) {
        self->first[step] = self->tallies->len;
        for (guint port = 0; is_tallied(self, step) && port < self->links->steps[step].n_ports; port++)
            if (rf_step_has_port(self->links->steps[step].step, port))
                g_array_append_vals(self->tallies, &(RfTally){{step, port}}, 1);
    }
}

static gboolean is_linked(const Tracing *self, RfSource source)
{
    for (guint step = 0; step < self->n_steps; step++)
        for (guint input = 0; input < self->links->steps[step].n_inputs; input++)
            if (memcmp(&self->links->steps[step].inputs[input], &source, sizeof source) == 0)
                return TRUE;
    return FALSE;
}

/* For a step that is given the row, or is its source. */
static char *describe_fate(const Tracing *self, guint step, gboolean only_second, gboolean *dropped)
{
    const RfLinkedStep *linked = &self->links->steps[step];
    if (linked->flags & RF_STEP_OUTPUT)
        return g_strdup("It is written");
    const RfTally *result = tally_at(self, (RfSource){step});
    gsize count = count_found(self, (RfSource){step});
    if (count)
        return count == 1 ? g_strdup("It goes on")
                          : g_strdup_printf("It becomes %" G_GSIZE_FORMAT " rows", count);
    for (guint port = RF_PORT_ERRORS; port < linked->n_ports; port++) {
        if (!count_found(self, (RfSource){step, port}))
            continue;
        *dropped = !is_linked(self, (RfSource){step, port});
        return g_strdup_printf(*dropped ? "It is dropped here: it leaves by “%s”, which is linked to nothing"
                                        : "It leaves by “%s”",
                               rf_step_port_label(linked->step, port));
    }
    if (only_second && (linked->flags & RF_STEP_MATCHES))
        return g_strdup("It finds a partner, and goes on as part of that row");
    if (result->n_rows && !result->has_origins)
        return g_strdup("It goes into this step's rows, and cannot be followed by itself from here");
    *dropped = TRUE;
    return g_strdup("It is dropped here");
}

static void add_stop(const Tracing *self, guint step, gboolean is_source, const RfRunRecord *record,
                     RfTrace *trace)
{
    const RfLinkedStep *linked = &self->links->steps[step];
    gboolean first = is_source || (linked->n_inputs && count_found(self, linked->inputs[0]));
    gboolean given = first;
    for (guint input = 1; input < linked->n_inputs; input++)
        given |= count_found(self, linked->inputs[input]) > 0;
    if (!given || linked->is_subflow)
        return;
    const RfTally *result = tally_at(self, (RfSource){step});
    gboolean dropped = FALSE;
    char *sentence = linked->presence != RF_PRESENT ? g_strdup("The step is skipped")
                     : result && !result->complete
                         ? g_strconcat("The step could not be run. ", record->steps[step].error, NULL)
                         : describe_fate(self, step, !first, &dropped);
    rf_trace_add(trace, linked->id, sentence, NULL, dropped);
}

/* Without a name, the file is the only one of the source's that has the line. */
static gboolean check_start(Tracing *self, guint source, guint64 line, const RfRunRecord *record,
                            GError **error)
{
    for (guint port = RF_PORT_MAIN; port <= RF_PORT_ERRORS; port++) {
        const RfTally *tally = tally_at(self, (RfSource){source, port});
        g_autoptr(GList) files = tally ? g_hash_table_get_keys(tally->found) : NULL;
        if (!self->file && files && files->next)
            return rf_fail(error, RF_ERROR_FLOW, "Several files have that line, such as %s: say which",
                           (char *)files->data);
        if (!self->file && files)
            self->file = files->data;
        if (self->file && count_found(self, (RfSource){source, port}))
            return TRUE;
    }
    if (source < record->n_steps && record->steps[source].error)
        return rf_fail(error, RF_ERROR_DATA, "%s", record->steps[source].error);
    return rf_fail(error, RF_ERROR_DATA, "No row of %s starts on line %" G_GUINT64_FORMAT,
                   self->links->steps[source].described, line);
}

RfTrace *rf_trace_on(const RfPreviewRequest *request, const char *file, guint64 line,
                     GCancellable *cancellable, GError **error)
{
    g_auto(Tracing) self = {rf_links_for_dry_run(request, cancellable, error)};
    int source = self.links ? rf_links_find(self.links, request->step, error) : -1;
    if (source < 0)
        return NULL;
    add_tallies(&self, (guint)source);
    g_auto(RfRunRecord) record = {0};
    rf_dry_run(self.links, self.tallies, line, &record);
    self.file = file;
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !check_start(&self, (guint)source, line, &record, error))
        return NULL;
    RfTrace *trace = rf_trace_new();
    for (guint i = 0; i < self.n_steps; i++)
        if (self.reached[self.links->order[i]])
            add_stop(&self, self.links->order[i], self.links->order[i] == (guint)source, &record, trace);
    return trace;
}
