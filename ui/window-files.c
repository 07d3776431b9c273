/* Opening flows and data files, and naming new files. */

#include "base/file.h"
#include "base/unfinished.h"
#include "flow/paths.h"
#include "model/autosave.h"
#include "model/background.h"
#include "model/document.h"
#include "model/step-wording.h"
#include "steps/data-files.h"
#include "steps/registry.h"
#include "window-private.h"

#include <glib/gi18n.h>

static gboolean is_flow_file(const char *path)
{
    return g_str_has_suffix(path, RF_FLOW_ENDING);
}

char *rf_window_likely_folder(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autofree char *source = rf_flow_path(flow) ? NULL : rf_graph_first_source(flow);
    return source ? g_path_get_dirname(source) : g_strdup(rf_flow_folder(flow));
}

char *rf_window_propose_path(RfWindow *self, const char *ending)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autofree char *folder = rf_window_likely_folder(self);
    g_autofree char *like = rf_flow_path(flow) ? g_strdup(rf_flow_path(flow)) : rf_graph_first_source(flow);
    g_autofree char *stem = rf_graph_stem(like ? like : "flow");
    return g_strconcat(folder, G_DIR_SEPARATOR_S, stem, ending, NULL);
}

char *rf_window_add_ending(RfWindow *self, const char *title, const char *path, const char *ending,
                           RfFileChosen again)
{
    g_autofree char *full = g_strconcat(path, g_str_has_suffix(path, ending) ? "" : ending, NULL);
    if (g_str_equal(full, path) || !g_file_test(full, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&full);
    rf_file_dialog_show(self, title, GTK_FILE_CHOOSER_ACTION_SAVE, 0, full, again);
    return NULL;
}

static void on_folder_accepted(GObject *dialog, const char *response, RfWindow *self)
{
    ((RfFileChosen)g_object_get_data(dialog, "then"))(self, g_object_get_data(dialog, "path"));
}

static gboolean is_tied(gconstpointer step, gconstpointer unused)
{
    return rf_graph_is_tied_to_folder((RfStep *)step);
}

void rf_window_ask_about_folder(RfWindow *self, const GPtrArray *steps, const char *path, RfFileChosen then)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autofree char *folder = rf_path_folder(path);
    guint tied = 0;
    if (!rf_flow_path(flow) || g_str_equal(folder, rf_flow_folder(flow)) ||
        !g_ptr_array_find_with_equal_func((GPtrArray *)steps, NULL, is_tied, &tied)) {
        then(self, path);
        return;
    }
    g_autofree char *title = rf_word_step_title(steps->pdata[tied]);
    g_autofree char *body =
        g_strdup_printf(_("Riffle cannot adjust the paths in “%s”. Any files that it names "
                          "would be looked for in the new folder."),
                        title);
    AdwMessageDialog *dialog = rf_question_new(self, _("Save in Another Folder?"), body);
    rf_question_add_answer(dialog, "save", _("_Save"), ADW_RESPONSE_SUGGESTED);
    g_object_set_data(G_OBJECT(dialog), "then", (gpointer)then);
    g_object_set_data_full(G_OBJECT(dialog), "path", g_strdup(path), g_free);
    g_signal_connect_object(dialog, "response::save", G_CALLBACK(on_folder_accepted), self,
                            G_CONNECT_DEFAULT);
    gtk_window_present(GTK_WINDOW(dialog));
}

RfWindow *rf_window_find(RfWindow *self, const char *path)
{
    GtkApplication *application = gtk_window_get_application(GTK_WINDOW(self));
    g_autofree char *wanted = rf_file_resolve(path);
    for (GList *each = application ? gtk_application_get_windows(application) : NULL; each;
         each = each->next) {
        RfSession *session = RF_IS_WINDOW(each->data) ? RF_WINDOW(each->data)->session : NULL;
        const char *own = session ? rf_flow_path(rf_session_flow(session)) : NULL;
        g_autofree char *resolved = own ? rf_file_resolve(own) : NULL;
        if (g_strcmp0(resolved, wanted) == 0)
            return each->data;
    }
    return NULL;
}

RfWindow *rf_window_find_room(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    if (!rf_flow_path(flow) && !rf_flow_can_undo(flow) &&
        !rf_document_is_saving(rf_document_of(self->session)))
        return self;
    RfWindow *other = rf_window_new(gtk_window_get_application(GTK_WINDOW(self)));
    gtk_window_present(GTK_WINDOW(other));
    return other;
}

void rf_window_show_flow(RfWindow *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    rf_session_select(self->session, rf_flow_n_steps(flow) ? rf_flow_step(flow, 0) : NULL, RF_PORT_MAIN);
    rf_canvas_fit(self->canvas, TRUE);
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

RfWindow *rf_window_open_flow(RfWindow *self, RfFlow *flow)
{
    RfWindow *window = rf_window_find(self, rf_flow_path(flow));
    if (window) {
        gtk_window_present(GTK_WINDOW(window));
        return window;
    }
    window = rf_window_find_room(self);
    rf_session_set_flow(window->session, flow);
    rf_window_show_flow(window);
    return window;
}

typedef struct {
    char *path;
    RfFlow *flow;
} Opening;

static gboolean load(gpointer data, GError **error)
{
    Opening *opening = data;
    opening->flow = rf_flow_load_leniently(opening->path, rf_step_types(), error);
    /* What a save that was killed may have left. */
    if (opening->flow)
        rf_remove_abandoned(rf_flow_folder(opening->flow), RF_UNFINISHED);
    return opening->flow != NULL;
}

static void on_loaded(gpointer window, gpointer data, const GError *error)
{
    RfWindow *self = window;
    if (!self->session)
        return;
    if (error)
        rf_show_failure(self, _("Could Not Open the Flow"), error->message);
    else if (rf_window_open_flow(self, ((Opening *)data)->flow) == self)
        rf_autosave_search(rf_autosave_of(self->session));
}

static void clear_opening(gpointer data)
{
    Opening *opening = data;
    g_free(opening->path);
    g_clear_object(&opening->flow);
}

void rf_window_open(RfWindow *self, const char *path)
{
    static const RfErrand errand = {sizeof(Opening), load, on_loaded, clear_opening};
    if (is_flow_file(path)) {
        rf_errand_start(self, &errand, &(Opening){g_strdup(path)});
        return;
    }
    RfWindow *window = rf_window_find_room(self);
    rf_window_add_step(window, rf_reader_for_file(path), &(RfPlace){NULL}, path);
    rf_document_mark_trivial(rf_document_of(window->session));
}

void rf_window_choose_and_open(RfWindow *self)
{
    g_autofree char *folder = rf_window_likely_folder(self);
    rf_file_dialog_show(self, _("Open"), GTK_FILE_CHOOSER_ACTION_OPEN, RF_FILES_FLOWS | RF_FILES_DATA, folder,
                        (RfFileChosen)rf_window_open);
}

void rf_window_take_files(RfWindow *self, const GSList *files, const RfPlace *place)
{
    RfFlow *flow = rf_session_flow(self->session);
    gboolean is_alone = files && !files->next && !rf_flow_path(flow) && !rf_flow_can_undo(flow);
    RfStep *added = NULL;
    if (rf_graph_is_empty(flow))
        rf_canvas_fit(self->canvas, TRUE);
    rf_flow_begin_edit(flow, NULL);
    for (; files; files = files->next) {
        const char *path = g_file_peek_path(files->data);
        if (!path)
            rf_window_tell(self, _("Riffle reads only files that are on this computer"));
        else if (is_flow_file(path))
            rf_window_open(self, path);
        else
            added = rf_graph_add(flow, rf_reader_for_file(path), place, path);
    }
    rf_flow_end_edit(flow);
    if (!added)
        return;
    rf_session_select(self->session, added, RF_PORT_MAIN);
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
    if (is_alone)
        rf_document_mark_trivial(rf_document_of(self->session));
}

static gboolean on_drop(RfWindow *self, const GValue *value, double x, double y)
{
    RfPlace place = {NULL};
    graphene_point_t point;
    if (gtk_widget_compute_point(GTK_WIDGET(self->pages), GTK_WIDGET(self->canvas),
                                 &GRAPHENE_POINT_INIT(x, y), &point))
        place = rf_canvas_place_at(self->canvas, point);
    rf_window_take_files(self, g_value_get_boxed(value), &place);
    return TRUE;
}

void rf_window_init_files(RfWindow *self)
{
    GtkDropTarget *drop = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);
    g_signal_connect_swapped(drop, "drop", G_CALLBACK(on_drop), self);
    gtk_widget_add_controller(GTK_WIDGET(self->pages), GTK_EVENT_CONTROLLER(drop));
}
