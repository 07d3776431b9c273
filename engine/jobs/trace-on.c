#include "jobs/trace.h"
#include "jobs/watch.h"

typedef struct {
    RfLinks *links;
    guint n_steps;
    GArray *watches; /* of RfWatch: each port of each step after the source */
    guint *first;    /* by step: the index of its first watch */
    guint8 *reached;
} Tracing;

static void clear_tracing(Tracing *self)
{
    rf_links_free(self->links);
    g_clear_pointer(&self->watches, g_array_unref);
    g_free(self->first);
    g_free(self->reached);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracing, clear_tracing)

static gboolean is_watched(const Tracing *self, guint step)
{
    const RfLinkedStep *linked = &self->links->steps[step];
    return self->reached[step] && !linked->is_subflow && linked->presence == RF_PRESENT;
}

static const RfWatch *watch_at(const Tracing *self, RfSource source)
{
    for (guint i = self->first[source.step]; is_watched(self, source.step) && i < self->watches->len; i++) {
        const RfWatch *watch = &g_array_index(self->watches, RfWatch, i);
        if (watch->source.step != source.step)
            break;
        if (watch->source.port == source.port)
            return watch;
    }
    return NULL;
}

static gboolean has_row(const Tracing *self, RfSource source)
{
    const RfWatch *watch = watch_at(self, source);
    return watch && watch->n_found;
}

static void add_watches(Tracing *self, guint source)
{
    self->n_steps = self->links->n_steps;
    self->watches = g_array_new(FALSE, FALSE, sizeof(RfWatch));
    self->first = g_new0(guint, self->n_steps);
    self->reached = g_new0(guint8, self->n_steps);
    self->reached[source] = TRUE;
    rf_links_flag_descendants(self->links, self->reached);
    for (guint step = 0; step < self->n_steps; step++) {
        self->first[step] = self->watches->len;
        for (guint port = 0; is_watched(self, step) && port < self->links->steps[step].n_ports; port++)
            if (rf_step_has_port(self->links->steps[step].step, port))
                g_array_append_vals(self->watches, &(RfWatch){{step, port}}, 1);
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
    const RfWatch *result = watch_at(self, (RfSource){step});
    if (result->n_found)
        return result->n_found == 1 ? g_strdup("It goes on") : g_strdup_printf("It becomes %" G_GUINT64_FORMAT " rows", (guint64)result->n_found);
    for (guint port = RF_PORT_ERRORS; port < linked->n_ports; port++) {
        if (!has_row(self, (RfSource){step, port}))
            continue;
        *dropped = !is_linked(self, (RfSource){step, port});
        return g_strdup_printf(*dropped ? "It is dropped here: it leaves by “%s”, which is linked to nothing" : "It leaves by “%s”",
                               rf_step_port_label(linked->step, port));
    }
    if (only_second && (linked->flags & RF_STEP_MATCHES))
        return g_strdup("It finds a partner, and goes on as part of that row");
    if (result->n_rows && !result->has_origins)
        return g_strdup("It goes into this step's rows, and cannot be followed by itself from here");
    *dropped = TRUE;
    return g_strdup("It is dropped here");
}

static void add_stop(const Tracing *self, guint step, gboolean is_source, const RfRunRecord *record, RfTrace *trace)
{
    const RfLinkedStep *linked = &self->links->steps[step];
    gboolean first = is_source || (linked->n_inputs && has_row(self, linked->inputs[0]));
    gboolean given = first;
    for (guint input = 1; input < linked->n_inputs; input++)
        given |= has_row(self, linked->inputs[input]);
    if (!given || linked->is_subflow)
        return;
    const RfWatch *result = watch_at(self, (RfSource){step});
    gboolean dropped = FALSE;
    char *sentence = linked->presence != RF_PRESENT     ? g_strdup("The step is skipped")
                     : result && !result->complete      ? g_strconcat("The step could not be run. ", record->steps[step].error, NULL)
                                                        : describe_fate(self, step, !first, &dropped);
    rf_trace_add(trace, linked->id, sentence, NULL, dropped);
}

static gboolean check_start(const Tracing *self, guint source, guint64 line, const RfRunRecord *record, GError **error)
{
    if (has_row(self, (RfSource){source}) || has_row(self, (RfSource){source, RF_PORT_ERRORS}))
        return TRUE;
    if (source < record->n_steps && record->steps[source].error)
        return rf_fail(error, RF_ERROR_DATA, "%s", record->steps[source].error);
    return rf_fail(error, RF_ERROR_DATA, "No row of %s starts on line %" G_GUINT64_FORMAT, self->links->steps[source].described, line);
}

RfTrace *rf_trace_on(const RfPreviewRequest *request, const char *file, guint64 line, GCancellable *cancellable,
                     GError **error)
{
    g_auto(Tracing) self = {rf_links_for_watching(request, cancellable, error)};
    int source = self.links ? rf_links_find(self.links, request->step, error) : -1;
    if (source < 0)
        return NULL;
    add_watches(&self, (guint)source);
    g_auto(RfRunRecord) record = {0};
    rf_watch(self.links, (RfWatch *)self.watches->data, self.watches->len, file ? rf_origin(file, line) : (gint64)line, &record);
    if (g_cancellable_set_error_if_cancelled(cancellable, error) || !check_start(&self, (guint)source, line, &record, error))
        return NULL;
    RfTrace *trace = rf_trace_new();
    for (guint i = 0; i < self.n_steps; i++)
        if (self.reached[self.links->order[i]])
            add_stop(&self, self.links->order[i], self.links->order[i] == (guint)source, &record, trace);
    return trace;
}
