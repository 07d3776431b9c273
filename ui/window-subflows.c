/* A sub-flow opens in a window of its own, whose session leans on that of the outermost flow. */

#include "flow/excerpt.h"
#include "flow/revisions.h"
#include "model/background.h"
#include "steps/registry.h"
#include "window-private.h"

#include <glib/gi18n.h>

/* The window of the subflow step with this id in `outermost`, or with NULL that session's own. */
static RfWindow *find_window(RfWindow *self, RfSession *outermost, const char *id)
{
    GList *windows = gtk_application_get_windows(gtk_window_get_application(GTK_WINDOW(self)));
    for (; windows; windows = windows->next) {
        RfSession *session = RF_IS_WINDOW(windows->data) ? RF_WINDOW(windows->data)->session : NULL;
        if (session && rf_session_root(session) == outermost &&
            g_strcmp0(rf_session_subflow_id(session), id) == 0)
            return windows->data;
    }
    return NULL;
}

RfWindow *rf_window_outermost(RfWindow *self)
{
    return find_window(self, rf_session_root(self->session), NULL);
}

typedef struct {
    RfFlow *flow; /* the outermost, frozen, and then each on the way in */
    char *id;     /* of the subflow step */
    char *wanted; /* the id of the step to select in it; may be NULL */
} Opening;

static void clear_opening(gpointer data)
{
    Opening *opening = data;
    g_clear_object(&opening->flow);
    g_free(opening->id);
    g_free(opening->wanted);
}

static gboolean load(gpointer data, GError **error)
{
    Opening *opening = data;
    g_auto(GStrv) ids = g_strsplit(opening->id, "/", -1);
    for (char **id = ids; *id && opening->flow; id++) {
        g_autoptr(RfFlow) outer = g_steal_pointer(&opening->flow);
        RfStep *step = rf_flow_find(outer, *id);
        g_autofree char *path = step ? rf_flow_subflow_path(outer, step) : NULL;
        if (path)
            opening->flow = rf_flow_load_leniently(path, rf_step_types(), error);
        else
            rf_fail(error, RF_ERROR_FLOW, "%s",
                    step ? _("Choose the sub-flow’s file first") : _("That step is no longer in the flow"));
    }
    return opening->flow != NULL;
}

/* `wanted` is an id in the window's own flow, or NULL. */
static void present(RfWindow *self, const char *wanted)
{
    RfStep *step = rf_flow_find(rf_session_flow(self->session), wanted);
    if (step && step != rf_session_step(self->session))
        rf_session_select(self->session, step, RF_PORT_MAIN);
    else if (wanted && !step)
        rf_window_tell(self, _("That step is no longer in the flow"));
    gtk_window_present(GTK_WINDOW(self));
}

/* A file has one window, or the edits in one would be lost to a save in the other. */
static void on_loaded(gpointer window, gpointer data, const GError *error)
{
    RfWindow *self = window;
    const Opening *opening = data;
    if (!self->session)
        return;
    if (error) {
        rf_window_tell(self, error->message);
        return;
    }
    RfSession *outermost = rf_session_root(self->session);
    RfWindow *inner = rf_window_find(self, rf_flow_path(opening->flow));
    if (!inner) {
        inner = rf_window_new(gtk_window_get_application(GTK_WINDOW(self)));
        rf_session_set_subflow(inner->session, opening->flow, outermost, opening->id);
        rf_window_show_flow(inner);
    } else if (rf_session_outer(inner->session) == outermost) {
        rf_session_set_subflow_id(inner->session, opening->id);
    }
    present(inner, opening->wanted);
}

static void open_subflow(RfWindow *self, const char *id, const char *wanted)
{
    static const RfErrand errand = {sizeof(Opening), load, on_loaded, clear_opening};
    rf_errand_start(self, &errand,
                    &(Opening){rf_flow_freeze(rf_session_flow(rf_session_root(self->session))), g_strdup(id),
                               g_strdup(wanted)});
}

static void on_wanted(RfWindow *self, const char *id)
{
    const char *slash = strrchr(id, '/');
    g_autofree char *outer = slash ? g_strndup(id, slash - id) : NULL;
    RfWindow *window = find_window(self, rf_session_root(self->session), outer);
    if (window)
        present(window, slash ? slash + 1 : id);
    else if (outer)
        open_subflow(self, outer, slash + 1);
}

static void open_selected(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfSession *session = RF_WINDOW(window)->session;
    g_autofree char *id = rf_session_dup_id(session, rf_session_step(session));
    open_subflow(window, id, NULL);
}

/* The steps are extracted from a copy of the flow, which then takes the flow's place. */
typedef struct {
    RfFlow *copy;
    guint64 revision;
    GPtrArray *steps; /* of the copy */
    char *path;
    RfStep *subflow;
} Extraction;

static gboolean extract_from_copy(gpointer data, GError **error)
{
    Extraction *extraction = data;
    extraction->subflow = rf_flow_extract(extraction->copy, extraction->steps, extraction->path, error);
    return extraction->subflow != NULL;
}

static void on_extracted(gpointer window, gpointer data, const GError *error)
{
    RfWindow *self = window;
    const Extraction *extraction = data;
    if (!self->session)
        return;
    RfFlow *flow = rf_session_flow(self->session);
    if (error) {
        rf_window_tell(self, error->message);
    } else if (rf_flow_revision(flow) != extraction->revision) {
        rf_window_tell(self,
                       _("The sub-flow is saved, but its steps stay, as the flow was edited meanwhile"));
    } else {
        rf_flow_replace(flow, extraction->copy);
        rf_session_select(self->session, rf_flow_find(flow, rf_step_id(extraction->subflow)), RF_PORT_MAIN);
    }
}

static void clear_extraction(gpointer data)
{
    Extraction *extraction = data;
    g_object_unref(extraction->copy);
    g_ptr_array_unref(extraction->steps);
    g_free(extraction->path);
}

static void extract_to(gpointer window, const char *path)
{
    static const RfErrand errand = {sizeof(Extraction), extract_from_copy, on_extracted, clear_extraction};
    RfWindow *self = window;
    RfFlow *flow = rf_session_flow(self->session);
    const GPtrArray *selected = rf_session_steps(self->session);
    if (!selected->len)
        return;
    Extraction extraction = {rf_flow_freeze(flow), rf_flow_revision(flow), g_ptr_array_new(), g_strdup(path)};
    for (guint i = 0; i < selected->len; i++)
        g_ptr_array_add(extraction.steps, rf_flow_find(extraction.copy, rf_step_id(selected->pdata[i])));
    rf_errand_start(self, &errand, &extraction);
}

static void on_path_chosen(gpointer window, const char *path)
{
    g_autofree char *full =
        rf_window_add_ending(window, _("Save Sub-flow"), path, RF_FLOW_ENDING, on_path_chosen);
    if (full)
        rf_window_ask_about_folder(window, rf_session_steps(RF_WINDOW(window)->session), full, extract_to);
}

static void extract(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    g_autofree char *folder = rf_window_likely_folder(window);
    g_autofree char *path = g_build_filename(folder, "sub-flow.riffle", NULL);
    rf_file_dialog_show(window, _("Save Sub-flow"), GTK_FILE_CHOOSER_ACTION_SAVE, RF_FILES_FLOWS, path,
                        on_path_chosen);
}

static void update_actions(RfWindow *self)
{
    const GPtrArray *steps = rf_session_steps(self->session);
    rf_window_enable(self, "extract", steps->len && !rf_session_link(self->session, NULL));
    rf_window_enable(self, "open-subflow", steps->len == 1 && rf_graph_is_subflow(steps->pdata[0]));
}

void rf_window_init_subflows(RfWindow *self)
{
    static const GActionEntry actions[] = {{"open-subflow", open_selected}, {"extract", extract}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    g_signal_connect_swapped(self->session, "wanted", G_CALLBACK(on_wanted), self);
    g_signal_connect_swapped(self->session, "selected", G_CALLBACK(update_actions), self);
    update_actions(self);
}
