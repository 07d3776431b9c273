#include "model/insight.h"

#include "model/session-private.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

typedef struct {
    RfShared shared;
    RfPreviewer *previewer;
    RfPreviewRequest request; /* owns what it points to */
    RfTrustCheck *trust;
    RfPreview *preview;
    gint64 row;      /* or an origin */
    char *converted; /* the column whose type is tried */
} Question;

/* A preview's links are for one thread at a time. */
static GMutex links_lock;

static void clear_question(gpointer data)
{
    Question *self = data;
    g_object_unref(self->previewer);
    g_clear_object(&self->request.flow);
    g_clear_object(&self->request.edited);
    g_free((char *)self->request.step);
    g_free((char *)self->request.sample);
    rf_unref(self->request.store);
    rf_unref(self->trust);
    rf_unref(self->preview);
    g_free(self->converted);
}

static Question *new_question(RfSession *session, gint64 row)
{
    Question *self = rf_shared_new(sizeof *self, clear_question);
    self->previewer = g_object_ref(session->previewer);
    self->preview = rf_ref(session->preview);
    self->row = row;
    return self;
}

/* `flow` is the session's, or a copy that was edited. */
static void fill_request(RfSession *session, Question *question, RfFlow *flow, RfStep *step)
{
    RfSession *root = rf_session_root(session);
    question->trust = rf_session_trust_check(session);
    question->request = (RfPreviewRequest){
        .flow = rf_flow_freeze(session->outer ? root->flow : flow),
        .edited = session->outer ? rf_flow_freeze(flow) : NULL,
        .step = rf_session_dup_id(session, step),
        .store = rf_ref(root->store),
        .sample = g_strdup(root->picked),
        .complete = session->completed,
    };
}

gboolean rf_session_is_result(RfSession *self, RfTable *table)
{
    const RfPreview *preview = rf_session_preview(self);
    return table && preview && !preview->error && preview->port < preview->n_ports &&
           preview->ports[preview->port] == table;
}

RfPlace rf_session_offer_place(RfSession *self)
{
    if (!rf_session_preview(self) || self->port == RF_PORT_MATCHED)
        return (RfPlace){NULL};
    RfPlace place = rf_graph_place_after(self->step, self->port);
    if (self->link_to) {
        place.to = self->link_to;
        place.input = self->link_input;
    }
    /* An output, and a step that fails, show the rows that they are given. */
    if (self->preview->error || !place.from) {
        place = (RfPlace){.to = self->step};
        if (rf_step_n_inputs(self->step))
            place.from = rf_graph_origin(self->flow, self->step, 0, &place.port);
    }
    return place;
}

void rf_session_take_offer(RfSession *self, const RfOffer *offer)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RfPreview) known = rf_ref(self->overview);
    RfPlace place = rf_session_offer_place(self);
    RfStep *step = place.from ? rf_offer_take(offer, self->flow, place, known, &error) : NULL;
    if (step)
        rf_session_select(self, step, RF_PORT_MAIN);
    else if (error)
        g_signal_emit_by_name(self, "told", error->message);
}

static void append_count(GString *text, const char *phrase, guint64 count)
{
    g_autofree char *counted = rf_word_counted(phrase, count);
    if (count)
        g_string_append_printf(text, "%s%s", text->len ? " · " : "", counted);
}

char *rf_word_changes(const RfChanges *changes)
{
    GString *text = g_string_new(NULL);
    if (changes) {
        append_count(text, ngettext("%s row added", "%s rows added", changes->rows_added),
                     changes->rows_added);
        append_count(text, ngettext("%s row removed", "%s rows removed", changes->rows_removed),
                     changes->rows_removed);
        append_count(text, ngettext("%s cell changed", "%s cells changed", changes->cells_changed),
                     changes->cells_changed);
        append_count(text, ngettext("%s column added", "%s columns added", changes->columns_added),
                     changes->columns_added);
        append_count(text, ngettext("%s column removed", "%s columns removed", changes->columns_removed),
                     changes->columns_removed);
    }
    return g_string_free(text, FALSE);
}

static void clear_trial(gpointer data)
{
    RfTrial *self = data;
    g_free(self->sentence);
    rf_unref(self->table);
    rf_unref(self->changes);
}

static char *word_trial(const Question *question, const RfPreview *preview, const RfTrial *trial)
{
    guint64 rows = trial->table->n_rows;
    int converted =
        question->converted ? rf_schema_find_exact(trial->table->schema, question->converted) : -1;
    g_autoptr(RfColumnProfile) profile = converted >= 0 ? rf_profile_column(trial->table, converted) : NULL;
    g_autofree char *effect = profile ? rf_word_quality(profile) : rf_word_changes(trial->changes);
    g_autofree char *gives = rf_word_counted(
        preview->whole ? ngettext("Gives %s row", "Gives %s rows", rows)
                       : ngettext("Gives %s row of the sample", "Gives %s rows of the sample", rows),
        rows);
    g_autofree char *line = *effect ? g_strdup_printf(_("%s: %s"), gives, effect) : g_strdup(gives);
    const GPtrArray *before = question->preview->warnings;
    const GPtrArray *after = preview->warnings;
    gboolean warns = after && after->len > (before ? before->len : 0);
    return g_strjoin("\n", line, warns ? rf_translated(after->pdata[after->len - 1]) : NULL, NULL);
}

static gpointer try_offer(gpointer data, GCancellable *cancellable, GError **error)
{
    Question *question = data;
    question->request.trusted = rf_trust_check_passes(question->trust);
    g_autoptr(RfPreview) preview =
        rf_previewer_request(question->previewer, &question->request, cancellable, error);
    if (!preview)
        return NULL;
    RfTrial *trial = rf_shared_new(sizeof *trial, clear_trial);
    if (!preview->error) {
        trial->table = rf_ref(preview->ports[RF_PORT_MAIN]);
        trial->changes = rf_find_changes(preview, cancellable);
    }
    trial->sentence = preview->error ? rf_word_problem(preview->error) : word_trial(question, preview, trial);
    return trial;
}

void rf_session_try_offer(RfSession *self, const RfOffer *offer, GCancellable **slot, RfWorkDone done,
                          gpointer owner)
{
    g_autoptr(GError) error = NULL;
    RfPlace place = rf_session_offer_place(self);
    rf_background_stop(slot);
    if (!place.from)
        return;
    g_autoptr(RfFlow) copy = rf_flow_freeze(self->flow);
    place.from = rf_flow_find(copy, rf_step_id(place.from));
    place.to = place.to ? rf_flow_find(copy, rf_step_id(place.to)) : NULL;
    RfStep *step = rf_offer_take(offer, copy, place, NULL, &error);
    if (!step) {
        done(owner, NULL, error);
        return;
    }
    Question *question = new_question(self, 0);
    fill_request(self, question, copy, step);
    question->converted = offer->kind == RF_OFFER_CONVERT ? g_strdup(offer->column) : NULL;
    rf_background_start(slot, try_offer, question, rf_unref, done, owner);
}

static gpointer find_changes(gpointer data, GCancellable *cancellable, GError **error)
{
    g_mutex_lock(&links_lock);
    RfChanges *changes = rf_find_changes(((Question *)data)->preview, cancellable);
    g_mutex_unlock(&links_lock);
    return changes;
}

void rf_session_find_changes(RfSession *self, GCancellable **slot, RfWorkDone done, gpointer owner)
{
    rf_background_start(slot, find_changes, new_question(self, 0), rf_unref, done, owner);
}

static gpointer trace_back(gpointer data, GCancellable *cancellable, GError **error)
{
    Question *question = data;
    g_mutex_lock(&links_lock);
    RfTrace *trace = rf_trace_back(question->preview, question->row, cancellable, error);
    g_mutex_unlock(&links_lock);
    return trace;
}

void rf_session_trace_back(RfSession *self, guint64 row, GCancellable **slot, RfWorkDone done, gpointer owner)
{
    rf_background_start(slot, trace_back, new_question(self, (gint64)row), rf_unref, done, owner);
}

static gpointer trace_on(gpointer data, GCancellable *cancellable, GError **error)
{
    Question *question = data;
    question->request.trusted = rf_trust_check_passes(question->trust);
    return rf_trace_on(&question->request, rf_origin_file(question->row), question->row & RF_ORIGIN_LINE_MASK,
                       cancellable, error);
}

void rf_session_trace_on(RfSession *self, RfStep *source, gint64 origin, GCancellable **slot, RfWorkDone done,
                         gpointer owner)
{
    Question *question = new_question(self, origin);
    fill_request(self, question, self->flow, source);
    rf_background_start(slot, trace_on, question, rf_unref, done, owner);
}

char *rf_session_dup_stamp(RfSession *self, const char *id)
{
    const RfLinks *links = self->overview ? self->overview->links : NULL;
    GString *stamp = g_string_new(NULL);
    for (guint i = 0; links && i < links->n_steps; i++)
        if (links->steps[i].fingerprint && (!id || g_str_equal(id, links->steps[i].id)))
            g_string_append(stamp, links->steps[i].fingerprint);
    return g_string_free(stamp, FALSE);
}

void rf_session_light(RfSession *self, RfTrace *trace)
{
    if (trace == g_object_get_data(G_OBJECT(self), "lit-path"))
        return;
    g_object_set_data_full(G_OBJECT(self), "lit-path", rf_ref(trace), rf_unref);
    g_signal_emit_by_name(self, "counted");
}

const RfTraceStop *rf_session_lit(RfSession *self, RfStep *step)
{
    const RfTrace *trace = g_object_get_data(G_OBJECT(self), "lit-path");
    g_autofree char *id = trace ? rf_session_dup_id(self, step) : NULL;
    for (guint i = trace ? trace->stops->len : 0; i-- > 0;) {
        const RfTraceStop *stop = &g_array_index(trace->stops, RfTraceStop, i);
        if (g_str_has_prefix(stop->step, id) && strchr("/", stop->step[strlen(id)]))
            return stop;
    }
    return NULL;
}
