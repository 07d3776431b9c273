#include "model/autosave.h"

#include "flow/revisions.h"
#include "model/background.h"
#include "model/document.h"
#include "model/translation.h"

#include <glib/gi18n.h>

#define DELAY_MS 1000

struct _RfAutosave {
    GObject parent_instance;
    RfSession *session; /* its owner */
    RfDraftFolder *folder;
    guint timeout;
    gboolean has_draft;
    gboolean failing;
    gboolean ended;
    GPtrArray *found;
    guint round; /* grows whenever a search that is under way may list a draft that is going */
};

G_DEFINE_FINAL_TYPE(RfAutosave, rf_autosave, G_TYPE_OBJECT)

/* Any member may be NULL. */
typedef struct {
    RfDraftFolder *folder; /* gets the flow, or is cleared if there is none */
    RfFlow *flow;
    RfFlow *saved;
    RfDraft *needless; /* once that is done */
} Change;

static gboolean make_change(gpointer data, GError **error)
{
    const Change *change = data;
    if (change->flow && !rf_draft_folder_write(change->folder, change->flow, change->saved, error))
        return FALSE;
    if (change->folder && !change->flow)
        rf_draft_folder_clear(change->folder);
    if (change->needless)
        rf_draft_delete(change->needless);
    return TRUE;
}

static void on_changed(gpointer owner, gpointer data, const GError *error)
{
    RfAutosave *self = owner;
    if (error && !self->failing) {
        g_autofree char *message =
            g_strdup_printf(_("Unsaved work cannot be kept safe: %s"), rf_translated(error->message));
        g_signal_emit_by_name(self->session, "told", message);
    }
    self->failing = error != NULL;
}

static void clear_change(gpointer data)
{
    Change *change = data;
    rf_unref(change->folder);
    g_clear_object(&change->flow);
    g_clear_object(&change->saved);
    rf_unref(change->needless);
}

static const RfErrand changing = {sizeof(Change), make_change, on_changed, clear_change};

static gboolean needs_draft(RfAutosave *self)
{
    return !self->ended && rf_document_has_unsaved_work(rf_document_of(self->session));
}

static void update_draft(RfAutosave *self, RfDraft *needless)
{
    RfFlow *saved = rf_document_saved(rf_document_of(self->session));
    g_clear_handle_id(&self->timeout, g_source_remove);
    self->has_draft = needs_draft(self);
    rf_errand_start(self, &changing,
                    &(Change){rf_ref(self->folder),
                              self->has_draft ? rf_flow_freeze(rf_session_flow(self->session)) : NULL,
                              saved ? g_object_ref(saved) : NULL, rf_ref(needless)});
}

static void on_timeout(gpointer data)
{
    RfAutosave *self = data;
    self->timeout = 0;
    if (self->has_draft || needs_draft(self))
        update_draft(self, NULL);
}

/* Further edits do not put the draft off, or someone who keeps typing would never have one. */
static void consider(RfAutosave *self)
{
    if (self->has_draft && !needs_draft(self))
        update_draft(self, NULL);
    else if (!self->timeout && !self->ended)
        self->timeout = g_timeout_add_once(DELAY_MS, on_timeout, self);
}

void rf_autosave_end(RfAutosave *self)
{
    self->ended = TRUE;
    consider(self);
}

typedef struct {
    guint round;
    GPtrArray *drafts;
} Search;

static gboolean search(gpointer data, GError **error)
{
    ((Search *)data)->drafts = rf_drafts_find();
    return TRUE;
}

static void on_searched(gpointer owner, gpointer data, const GError *error)
{
    RfAutosave *self = owner;
    const Search *done = data;
    if (done->round != self->round)
        return;
    g_ptr_array_unref(self->found);
    self->found = g_ptr_array_ref(done->drafts);
    g_signal_emit_by_name(self, "found");
}

static void clear_search(gpointer data)
{
    g_ptr_array_unref(((Search *)data)->drafts);
}

void rf_autosave_search(RfAutosave *self)
{
    static const RfErrand errand = {sizeof(Search), search, on_searched, clear_search};
    rf_errand_start(self, &errand, &(Search){self->round});
}

const GPtrArray *rf_autosave_found(RfAutosave *self)
{
    return self->found;
}

static void forget(RfAutosave *self, RfDraft *draft)
{
    self->round++;
    g_ptr_array_remove(self->found, draft);
    g_signal_emit_by_name(self, "found");
}

void rf_autosave_recover(RfAutosave *self, RfDraft *draft, RfSession *into)
{
    rf_flow_replace(rf_session_flow(into), draft->flow);
    update_draft(rf_autosave_of(into), draft);
    forget(self, draft);
}

void rf_autosave_discard(RfAutosave *self, RfDraft *draft)
{
    rf_errand_start(self, &changing, &(Change){.needless = rf_ref(draft)});
    forget(self, draft);
}

static void rf_autosave_finalize(GObject *object)
{
    RfAutosave *self = RF_AUTOSAVE(object);
    g_clear_handle_id(&self->timeout, g_source_remove);
    rf_unref(self->folder);
    g_ptr_array_unref(self->found);
    G_OBJECT_CLASS(rf_autosave_parent_class)->finalize(object);
}

static void rf_autosave_class_init(RfAutosaveClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_autosave_finalize;
    g_signal_new("found", RF_TYPE_AUTOSAVE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void rf_autosave_init(RfAutosave *self)
{
    self->folder = rf_draft_folder_new();
    self->found = g_ptr_array_new();
}

RfAutosave *rf_autosave_of(RfSession *session)
{
    RfAutosave *self = g_object_get_data(G_OBJECT(session), "autosave");
    if (self)
        return self;
    self = g_object_new(RF_TYPE_AUTOSAVE, NULL);
    self->session = session;
    g_object_set_data_full(G_OBJECT(session), "autosave", self, g_object_unref);
    g_signal_connect_object(rf_document_of(session), "changed", G_CALLBACK(consider), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_swapped(session, "edited", G_CALLBACK(consider), self);
    return self;
}
