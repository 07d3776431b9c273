/* A sub-flow opens in a window of its own, whose session leans on that of the outermost flow. */

#include "file-dialog.h"
#include "flow/excerpt.h"
#include "steps/registry.h"
#include "window-private.h"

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
    RfFlow *outermost; /* frozen */
    char *id;          /* of the subflow step */
    char *wanted;      /* the id of the step to select in it; may be NULL */
} Opening;

static void opening_free(gpointer data)
{
    Opening *opening = data;
    g_object_unref(opening->outermost);
    g_free(opening->id);
    g_free(opening->wanted);
    g_free(opening);
}

static void load(GTask *task, gpointer window, gpointer data, GCancellable *cancellable)
{
    const Opening *opening = data;
    g_auto(GStrv) ids = g_strsplit(opening->id, "/", -1);
    g_autoptr(RfFlow) flow = g_object_ref(opening->outermost);
    GError *error = NULL;
    for (char **id = ids; *id && flow; id++) {
        g_autoptr(RfFlow) outer = g_steal_pointer(&flow);
        RfStep *step = rf_flow_find(outer, *id);
        g_autofree char *path = step ? rf_flow_subflow_path(outer, step) : NULL;
        if (path)
            flow = rf_flow_load_leniently(path, rf_step_types(), &error);
        else
            rf_fail(&error, RF_ERROR_FLOW,
                    step ? "Choose the sub-flow’s file first" : "That step is no longer in the flow");
    }
    if (flow)
        g_task_return_pointer(task, g_steal_pointer(&flow), g_object_unref);
    else
        g_task_return_error(task, error);
}

static void present(RfWindow *self, const char *wanted)
{
    RfStep *step = wanted ? rf_session_find(self->session, wanted) : NULL;
    if (step && step != rf_session_step(self->session))
        rf_session_select(self->session, step, RF_PORT_MAIN);
    else if (wanted && !step)
        rf_window_tell(self, "That step is no longer in the flow");
    gtk_window_present(GTK_WINDOW(self));
}

static void on_loaded(GObject *window, GAsyncResult *result, gpointer data)
{
    RfWindow *self = RF_WINDOW(window);
    const Opening *opening = g_task_get_task_data(G_TASK(result));
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = g_task_propagate_pointer(G_TASK(result), &error);
    if (!self->session)
        return;
    if (!flow) {
        rf_window_tell(self, error->message);
        return;
    }
    RfSession *outermost = rf_session_root(self->session);
    RfWindow *inner = find_window(self, outermost, opening->id);
    if (!inner) {
        inner = rf_window_new(gtk_window_get_application(GTK_WINDOW(self)));
        rf_session_set_subflow(inner->session, flow, outermost, opening->id);
        rf_window_show_flow(inner);
    }
    present(inner, opening->wanted);
}

static void open_subflow(RfWindow *self, const char *id, const char *wanted)
{
    g_autoptr(GTask) task = g_task_new(self, NULL, on_loaded, NULL);
    Opening opening = {rf_flow_freeze(rf_session_flow(rf_session_root(self->session))), g_strdup(id),
                       g_strdup(wanted)};
    g_task_set_task_data(task, g_memdup2(&opening, sizeof opening), opening_free);
    g_task_run_in_thread(task, load);
}

static void on_wanted(RfWindow *self, const char *id)
{
    const char *slash = strrchr(id, '/');
    g_autofree char *outer = slash ? g_strndup(id, slash - id) : NULL;
    RfWindow *window = find_window(self, rf_session_root(self->session), outer);
    if (window)
        present(window, id);
    else if (outer)
        open_subflow(self, outer, id);
}

static void open_selected(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfSession *session = RF_WINDOW(window)->session;
    g_autofree char *id = rf_session_dup_id(session, rf_session_step(session));
    open_subflow(window, id, NULL);
}

static void extract_to(gpointer window, const char *path)
{
    RfWindow *self = window;
    g_autoptr(GPtrArray) steps = rf_window_dup_selection(self);
    g_autoptr(GError) error = NULL;
    g_autofree char *full = g_strconcat(path, rf_window_is_flow_file(path) ? "" : ".riffle", NULL);
    /* The dialog has asked only about replacing the name as typed. */
    if (!g_str_equal(full, path) && g_file_test(full, G_FILE_TEST_EXISTS)) {
        rf_file_dialog_show(self, "Save Sub-flow", GTK_FILE_CHOOSER_ACTION_SAVE, RF_FILES_FLOWS, full,
                            extract_to);
        return;
    }
    RfStep *subflow =
        steps->len ? rf_flow_extract(rf_session_flow(self->session), steps, full, &error) : NULL;
    if (subflow)
        rf_session_select(self->session, subflow, RF_PORT_MAIN);
    else if (error)
        rf_window_tell(self, error->message);
}

static void extract(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    g_autofree char *folder = rf_window_likely_folder(window);
    g_autofree char *path = g_build_filename(folder, "sub-flow.riffle", NULL);
    rf_file_dialog_show(window, "Save Sub-flow", GTK_FILE_CHOOSER_ACTION_SAVE, RF_FILES_FLOWS, path,
                        extract_to);
}

static void update_actions(RfWindow *self)
{
    const GPtrArray *steps = rf_session_steps(self->session);
    rf_window_enable(self, "extract", steps->len && !rf_session_link(self->session, NULL));
    rf_window_enable(self, "open-subflow", steps->len == 1 && rf_graph_is_subflow(steps->pdata[0]));
}

/* A sub-flow may have been saved with other inputs or outputs meanwhile. */
static void on_active_changed(RfWindow *self)
{
    if (self->session && gtk_window_is_active(GTK_WINDOW(self)))
        rf_flow_reread_subflows(rf_session_flow(self->session));
}

void rf_window_init_subflows(RfWindow *self)
{
    static const GActionEntry actions[] = {{"open-subflow", open_selected}, {"extract", extract}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    g_signal_connect_swapped(self->session, "wanted", G_CALLBACK(on_wanted), self);
    g_signal_connect_swapped(self->session, "selected", G_CALLBACK(update_actions), self);
    g_signal_connect(self, "notify::is-active", G_CALLBACK(on_active_changed), NULL);
    update_actions(self);
}
