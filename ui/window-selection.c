/* What is done to all the selected steps at once. */

#include "flow/excerpt.h"
#include "window-private.h"

#include <glib/gi18n.h>

#define MOST_PASTED_BYTES (1 << 20)

GPtrArray *rf_window_dup_selection(RfWindow *self)
{
    return g_ptr_array_copy((GPtrArray *)rf_session_steps(self->session), (GCopyFunc)(GCallback)g_object_ref,
                            NULL);
}

static void select_all(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfSession *session = RF_WINDOW(window)->session;
    g_autoptr(GPtrArray) steps = rf_graph_list_steps(rf_session_flow(session));
    rf_session_select_steps(session, steps);
}

static void delete_selection(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfWindow *self = window;
    RfFlow *flow = rf_session_flow(self->session);
    g_autoptr(GPtrArray) steps = rf_window_dup_selection(self);
    guint input;
    RfStep *to = rf_session_link(self->session, &input);
    if (to) {
        rf_flow_unlink(flow, to, input);
    } else {
        RfStep *before = NULL;
        rf_flow_begin_edit(flow, NULL);
        for (guint i = 0; i < steps->len; i++) {
            before = rf_graph_origin(flow, steps->pdata[i], 0, NULL);
            rf_flow_remove_step(flow, steps->pdata[i]);
        }
        rf_flow_end_edit(flow);
        rf_session_select(self->session, before, RF_PORT_MAIN);
    }
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

static void copy(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfSession *session = RF_WINDOW(window)->session;
    g_autofree char *text = rf_flow_copy(rf_session_flow(session), rf_session_steps(session));
    gdk_clipboard_set_text(gtk_widget_get_clipboard(window), text);
}

static void cut(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    copy(action, parameter, window);
    delete_selection(action, parameter, window);
}

/* What is not steps is rows. They are `cells` if a spreadsheet has copied them. */
static void add_copied(RfWindow *self, const char *text, gboolean cells)
{
    RfFlow *flow = rf_session_flow(self->session);
    graphene_point_t at = rf_canvas_free_place(self->canvas);
    const char *start = text ? text + strspn(text, " \t\r\n") : "";
    g_autoptr(GError) error = NULL;
    if (rf_graph_is_empty(flow))
        rf_canvas_fit(self->canvas, TRUE);
    if (*start == '{' && !cells) {
        g_autoptr(GPtrArray) steps = rf_flow_paste(flow, text, (int)at.x, (int)at.y, &error);
        if (steps)
            rf_session_select_steps(self->session, steps);
        else
            rf_window_tell(self, error->message);
    } else if (!*start) {
        rf_window_tell(self, _("The clipboard holds no steps, cells or files"));
    } else if (strlen(text) > MOST_PASTED_BYTES) {
        rf_window_tell(self, _("That is over 1 MB of cells. Save them as a file, and drop that here."));
    } else {
        RfPlace place = {.placed = TRUE, .x = (int)at.x, .y = (int)at.y};
        rf_session_select(self->session, rf_graph_add_table(flow, &place, text, cells || strchr(text, '\t')),
                          RF_PORT_MAIN);
    }
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

static gboolean offers(GdkClipboard *clipboard, const char *mime_type)
{
    return gdk_content_formats_contain_mime_type(gdk_clipboard_get_formats(clipboard), mime_type);
}

/* One column of cells has no tabs to tell it from CSV, but a spreadsheet offers it as HTML too. */
static void on_text_read(GObject *source, GAsyncResult *result, gpointer window)
{
    g_autoptr(RfWindow) self = window;
    GdkClipboard *clipboard = GDK_CLIPBOARD(source);
    g_autofree char *text = gdk_clipboard_read_text_finish(clipboard, result, NULL);
    if (self->session)
        add_copied(self, text, text && offers(clipboard, "text/html") && !strstr(text, "\"riffle\""));
}

static void on_files_read(GObject *clipboard, GAsyncResult *result, gpointer window)
{
    g_autoptr(RfWindow) self = window;
    g_autoptr(GError) error = NULL;
    const GValue *files = gdk_clipboard_read_value_finish(GDK_CLIPBOARD(clipboard), result, &error);
    if (!self->session)
        return;
    graphene_point_t at = rf_canvas_free_place(self->canvas);
    if (files)
        rf_window_take_files(self, g_value_get_boxed(files),
                             &(RfPlace){.placed = TRUE, .x = (int)at.x, .y = (int)at.y});
    else
        rf_window_tell(self, error->message);
}

static void paste(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    GdkClipboard *clipboard = gtk_widget_get_clipboard(window);
    if (offers(clipboard, "text/uri-list"))
        gdk_clipboard_read_value_async(clipboard, GDK_TYPE_FILE_LIST, G_PRIORITY_DEFAULT, NULL, on_files_read,
                                       g_object_ref(window));
    else
        gdk_clipboard_read_text_async(clipboard, NULL, on_text_read, g_object_ref(window));
}

/* The canvas, which has the key otherwise, is not shown then. */
static gboolean paste_if_empty(GtkWidget *window, GVariant *arguments, gpointer data)
{
    return rf_graph_is_empty(rf_session_flow(RF_WINDOW(window)->session)) &&
           gtk_widget_activate_action(window, "win.paste", NULL);
}

/* A single step keeps its inputs. */
static void duplicate(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfSession *session = RF_WINDOW(window)->session;
    RfFlow *flow = rf_session_flow(session);
    if (rf_session_steps(session)->len == 1) {
        rf_session_select(session, rf_graph_duplicate(flow, rf_session_step(session)), RF_PORT_MAIN);
    } else {
        g_autofree char *text = rf_flow_copy(flow, rf_session_steps(session));
        add_copied(window, text, FALSE);
    }
}

static void update_actions(RfWindow *self)
{
    gboolean any = rf_session_step(self->session) != NULL;
    gboolean steps = any && !rf_session_link(self->session, NULL);
    rf_window_enable(self, "delete", any);
    rf_window_enable(self, "copy", steps);
    rf_window_enable(self, "cut", steps);
    rf_window_enable(self, "duplicate", steps);
}

void rf_window_init_selection(RfWindow *self)
{
    static const GActionEntry actions[] = {
        {"select-all", select_all}, {"delete", delete_selection}, {"copy", copy}, {"cut", cut},
        {"paste", paste},           {"duplicate", duplicate},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    rf_widget_add_key(self, "<Control>v", gtk_callback_action_new(paste_if_empty, NULL, NULL));
    g_signal_connect_swapped(self->session, "selected", G_CALLBACK(update_actions), self);
    update_actions(self);
}
