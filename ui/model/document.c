#include "model/document.h"

#include "flow/revisions.h"
#include "jobs/trust.h"
#include "model/background.h"
#include "model/detected.h"
#include "model/graph.h"
#include "model/session-private.h"
#include "steps/registry.h"

#include <glib/gi18n.h>

struct _RfDocument {
    GObject parent_instance;
    RfSession *session; /* its owner */
    RfFlow *flow;       /* that the rest is about */
    RfFlow *saved;
    RfFileState state;
    char *trivial; /* the JSON of a flow that is not worth saving */
    gboolean saving;
    gboolean saves_again; /* when that save has ended, */
    char *next_path;      /* as for rf_document_save() */
};

G_DEFINE_FINAL_TYPE(RfDocument, rf_document, G_TYPE_OBJECT)

typedef struct {
    RfFlow *known; /* what the file should hold; NULL if that does not matter */
    RfFlow *flow;  /* that was read, or is to be written */
    RfFileState state;
    char *path;
    guint64 revision;
    RfWorkspace *workspace; /* that is to keep the flow's trust; NULL for a sub-flow */
    RfTrustCheck *trust;
} Visit;

static void clear_visit(gpointer data)
{
    Visit *visit = data;
    g_clear_object(&visit->known);
    g_clear_object(&visit->flow);
    g_free(visit->path);
    rf_unref(visit->workspace);
    rf_unref(visit->trust);
}

static void set_state(RfDocument *self, RfFileState state)
{
    /* A file that changes twice is news twice. */
    gboolean is_news = state != RF_FILE_KNOWN || self->state != RF_FILE_KNOWN;
    self->state = state;
    if (is_news)
        g_signal_emit_by_name(self, "changed");
}

/* By contents, so that a file that was only touched or checked out again has not changed. */
static RfFileState compare(RfFlow *known, RfFlow *found)
{
    if (!found)
        return g_file_test(rf_flow_path(known), G_FILE_TEST_EXISTS) ? RF_FILE_DAMAGED : RF_FILE_GONE;
    g_autofree char *before = rf_flow_to_json(known);
    g_autofree char *now = rf_flow_to_json(found);
    return g_str_equal(before, now) ? RF_FILE_KNOWN : RF_FILE_CHANGED;
}

static gboolean read_file(gpointer data, GError **error)
{
    Visit *visit = data;
    visit->flow = rf_flow_load_leniently(rf_flow_path(visit->known), rf_step_types(), error);
    visit->state = compare(visit->known, visit->flow);
    return visit->flow != NULL;
}

static void on_looked(gpointer owner, gpointer data, const GError *error)
{
    RfDocument *self = owner;
    const Visit *visit = data;
    if (visit->known == self->saved && !self->saving)
        set_state(self, visit->state);
}

void rf_document_look(RfDocument *self)
{
    static const RfErrand errand = {sizeof(Visit), read_file, on_looked, clear_visit};
    if (self->saved)
        rf_errand_start(self, &errand, &(Visit){g_object_ref(self->saved)});
}

static void agree_with_file(RfDocument *self, RfFlow *saved, guint64 revision)
{
    g_set_object(&self->saved, saved);
    set_state(self, RF_FILE_KNOWN);
    rf_flow_mark_saved(self->flow, rf_flow_path(saved), revision);
}

static void on_reloaded(gpointer owner, gpointer data, const GError *error)
{
    RfDocument *self = owner;
    const Visit *visit = data;
    if (visit->known != self->saved || self->saving)
        return;
    if (error) {
        set_state(self, visit->state);
        g_signal_emit_by_name(self->session, "told", error->message);
        return;
    }
    rf_flow_replace(self->flow, visit->flow);
    agree_with_file(self, visit->flow, rf_flow_revision(self->flow));
}

void rf_document_reload(RfDocument *self)
{
    static const RfErrand errand = {sizeof(Visit), read_file, on_reloaded, clear_visit};
    if (self->saved)
        rf_errand_start(self, &errand, &(Visit){g_object_ref(self->saved)});
}

static gboolean write_file(gpointer data, GError **error)
{
    Visit *visit = data;
    if (visit->known) {
        g_autoptr(RfFlow) found = rf_flow_load_leniently(visit->path, rf_step_types(), NULL);
        visit->state = compare(visit->known, found);
    }
    if (visit->state == RF_FILE_CHANGED || visit->state == RF_FILE_DAMAGED) {
        g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG,
                            _("Another program has changed the file since it was opened."));
        return FALSE;
    }
    gboolean trusted = visit->workspace && visit->trust && rf_trust_check_passes(visit->trust);
    if (!rf_flow_save(visit->flow, visit->path, error))
        return FALSE;
    /* If this fails, the user is only asked again. */
    g_autoptr(GPtrArray) requests = trusted ? rf_trust_missing(visit->workspace, visit->flow, NULL) : NULL;
    if (requests && requests->len)
        rf_trust_grant(visit->workspace, visit->flow, requests, NULL);
    return TRUE;
}

static void on_written(gpointer owner, gpointer data, const GError *error)
{
    RfDocument *self = owner;
    const Visit *visit = data;
    g_autofree char *next_path = g_steal_pointer(&self->next_path);
    gboolean again = self->saves_again;
    self->saving = self->saves_again = FALSE;
    if (!error)
        agree_with_file(self, visit->flow, visit->revision);
    else if (visit->known)
        set_state(self, visit->state);

    if (again && !error)
        rf_document_save(self, next_path);
    else
        g_signal_emit_by_name(self, "saved", error);
}

void rf_document_save(RfDocument *self, const char *path)
{
    static const RfErrand errand = {sizeof(Visit), write_file, on_written, clear_visit};
    if (self->saving) {
        self->saves_again = TRUE;
        if (path) {
            g_free(self->next_path);
            self->next_path = g_strdup(path);
        }
        return;
    }
    g_return_if_fail(path || self->saved);
    RfSession *session = self->session;
    self->saving = TRUE;
    rf_errand_start(self, &errand,
                    &(Visit){
                        .known = path ? NULL : g_object_ref(self->saved),
                        .flow = rf_flow_freeze(self->flow),
                        .path = g_strdup(path ? path : rf_flow_path(self->saved)),
                        .revision = rf_flow_revision(self->flow),
                        .workspace = session->outer ? NULL : rf_ref(session->workspace),
                        .trust = rf_session_trust_check(session),
                    });
}

gboolean rf_document_is_saving(RfDocument *self)
{
    return self->saving;
}

RfFlow *rf_document_saved(RfDocument *self)
{
    return self->saved;
}

RfFileState rf_document_state(RfDocument *self)
{
    return self->state;
}

gboolean rf_document_has_unsaved_work(RfDocument *self)
{
    /* With its file gone or damaged, the flow is nowhere but here. */
    if (self->saved)
        return rf_flow_is_modified(self->flow) || self->state == RF_FILE_GONE ||
               self->state == RF_FILE_DAMAGED;
    if (!self->trivial || rf_flow_n_steps(self->flow) != 1)
        return !rf_graph_is_empty(self->flow);
    g_autofree char *json = rf_detected_dup_json_without_conventions(self->flow);
    return !g_str_equal(json, self->trivial);
}

void rf_document_mark_trivial(RfDocument *self)
{
    g_free(self->trivial);
    self->trivial = rf_flow_to_json(self->flow);
}

static void follow_flow(RfDocument *self)
{
    if (!g_set_object(&self->flow, self->session->flow))
        return;
    g_clear_object(&self->saved);
    g_clear_pointer(&self->trivial, g_free);
    if (rf_flow_path(self->flow))
        self->saved = rf_flow_freeze(self->flow);
    set_state(self, RF_FILE_KNOWN);
}

static void rf_document_finalize(GObject *object)
{
    RfDocument *self = RF_DOCUMENT(object);
    g_clear_object(&self->flow);
    g_clear_object(&self->saved);
    g_free(self->trivial);
    g_free(self->next_path);
    G_OBJECT_CLASS(rf_document_parent_class)->finalize(object);
}

static void rf_document_class_init(RfDocumentClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_document_finalize;
    g_signal_new("changed", RF_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("saved", RF_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_POINTER);
}

static void rf_document_init(RfDocument *self)
{
}

RfDocument *rf_document_of(RfSession *session)
{
    RfDocument *self = g_object_get_data(G_OBJECT(session), "document");
    if (self)
        return self;
    self = g_object_new(RF_TYPE_DOCUMENT, NULL);
    self->session = session;
    g_object_set_data_full(G_OBJECT(session), "document", self, g_object_unref);
    g_signal_connect_swapped(session, "edited", G_CALLBACK(follow_flow), self);
    follow_flow(self);
    return self;
}
