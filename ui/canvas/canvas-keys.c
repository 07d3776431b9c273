#include "canvas/canvas-private.h"

#define NUDGE 20

/* Selects the nearest step in a direction, preferring those that are in line. */
static void go(GtkWidget *widget, const char *action, GVariant *direction)
{
    RfCanvas *self = RF_CANVAS(widget);
    RfFlow *flow = rf_session_flow(self->session);
    RfStep *current = rf_session_step(self->session);
    RfStep *best = current || !rf_flow_n_steps(flow) ? current : rf_flow_step(flow, 0);
    float least = G_MAXFLOAT;
    int dx, dy;
    g_variant_get(direction, "(ii)", &dx, &dy);

    for (guint i = 0; current && i < rf_flow_n_steps(flow); i++) {
        graphene_point_t from = rf_canvas_step_bounds(self, current).origin;
        graphene_point_t to = rf_canvas_step_bounds(self, rf_flow_step(flow, i)).origin;
        float ahead = dx ? (to.x - from.x) * (float)dx : (to.y - from.y) * (float)dy;
        float aside = dx ? to.y - from.y : to.x - from.x;
        if (ahead > 0 && ahead + 2 * ABS(aside) < least) {
            least = ahead + 2 * ABS(aside);
            best = rf_flow_step(flow, i);
        }
    }
    rf_session_select(self->session, best, RF_PORT_MAIN);
    rf_canvas_focus_selection(self);
}

static void nudge(GtkWidget *widget, const char *action, GVariant *direction)
{
    RfSession *session = RF_CANVAS(widget)->session;
    int dx, dy;
    g_variant_get(direction, "(ii)", &dx, &dy);
    rf_session_begin_typing(session, action);
    rf_canvas_move_selection(RF_CANVAS(widget), dx * NUDGE, dy * NUDGE);
    rf_session_end_typing(session);
}

void rf_canvas_add_keys(GtkWidgetClass *widget_class)
{
    static const int arrows[][3] = {
        {GDK_KEY_Left, -1, 0}, {GDK_KEY_Right, 1, 0}, {GDK_KEY_Up, 0, -1}, {GDK_KEY_Down, 0, 1}};
    gtk_widget_class_install_action(widget_class, "canvas.go", "(ii)", go);
    gtk_widget_class_install_action(widget_class, "canvas.nudge", "(ii)", nudge);
    for (guint i = 0; i < G_N_ELEMENTS(arrows); i++) {
        const int *arrow = arrows[i];
        gtk_widget_class_add_binding_action(widget_class, arrow[0], 0, "canvas.go", "(ii)", arrow[1],
                                            arrow[2]);
        gtk_widget_class_add_binding_action(widget_class, arrow[0], GDK_SHIFT_MASK, "canvas.nudge", "(ii)",
                                            arrow[1], arrow[2]);
    }
    /* Not the application's accelerators, which would take these keys from entries. */
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_BackSpace, 0, "win.delete", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Delete, 0, "win.delete", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, 0, "win.edit-step", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_a, GDK_CONTROL_MASK, "win.select-all", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "win.copy", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_x, GDK_CONTROL_MASK, "win.cut", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste", NULL);
}
