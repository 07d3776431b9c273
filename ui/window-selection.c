/* What is done to all the selected steps at once. */

#include "flow/excerpt.h"
#include "window-private.h"

GPtrArray *rf_window_dup_selection(RfWindow *self)
{
    return g_ptr_array_copy((GPtrArray *)rf_session_steps(self->session), (GCopyFunc)(GCallback)g_object_ref,
                            NULL);
}

static void select_all(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfSession *session = RF_WINDOW(window)->session;
    RfFlow *flow = rf_session_flow(session);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (guint i = 0; i < rf_flow_n_steps(flow); i++)
        g_ptr_array_add(steps, rf_flow_step(flow, i));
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

static void add_copied(RfWindow *self, const char *text)
{
    RfFlow *flow = rf_session_flow(self->session);
    graphene_point_t place = rf_canvas_free_place(self->canvas);
    if (!rf_flow_n_steps(flow))
        rf_canvas_fit(self->canvas, TRUE);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) steps = text ? rf_flow_paste(flow, text, (int)place.x, (int)place.y, &error) : NULL;
    if (steps)
        rf_session_select_steps(self->session, steps);
    else
        rf_window_tell(self, "The clipboard holds no steps");
    gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
}

static void on_clipboard_read(GObject *clipboard, GAsyncResult *result, gpointer window)
{
    g_autoptr(RfWindow) self = window;
    g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
    if (self->session)
        add_copied(self, text);
}

static void paste(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    gdk_clipboard_read_text_async(gtk_widget_get_clipboard(window), NULL, on_clipboard_read,
                                  g_object_ref(window));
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
        add_copied(window, text);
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
    g_signal_connect_swapped(self->session, "selected", G_CALLBACK(update_actions), self);
    update_actions(self);
}
