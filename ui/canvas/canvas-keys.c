#include "canvas/canvas-private.h"
#include "canvas/note-card.h"

#define NUDGE 20
#define SCROLL_SHARE 0.25f

static graphene_point_t read_direction(GVariant *direction)
{
    int dx, dy;
    g_variant_get(direction, "(ii)", &dx, &dy);
    return GRAPHENE_POINT_INIT(dx, dy);
}

/* The nearest step in a direction, preferring those that are in line. */
static RfStep *find_neighbour(RfCanvas *self, graphene_point_t way)
{
    RfFlow *flow = rf_session_flow(self->session);
    RfStep *current = rf_session_step(self->session);
    RfStep *best = current || !rf_flow_n_steps(flow) ? current : rf_flow_step(flow, 0);
    float least = G_MAXFLOAT;
    for (guint i = 0; current && i < rf_flow_n_steps(flow); i++) {
        graphene_point_t from = rf_canvas_step_bounds(self, current).origin;
        graphene_point_t to = rf_canvas_step_bounds(self, rf_flow_step(flow, i)).origin;
        float ahead = (to.x - from.x) * way.x + (to.y - from.y) * way.y;
        float aside = (to.x - from.x) * way.y + (to.y - from.y) * way.x;
        if (ahead > 0 && ahead + 2 * ABS(aside) < least) {
            least = ahead + 2 * ABS(aside);
            best = rf_flow_step(flow, i);
        }
    }
    return best;
}

static void go(GtkWidget *widget, const char *action, GVariant *direction)
{
    RfCanvas *self = RF_CANVAS(widget);
    RfStep *step = find_neighbour(self, read_direction(direction));
    g_autoptr(GPtrArray) steps =
        g_str_equal(action, "canvas.extend") ? rf_canvas_list_selected(self) : g_ptr_array_new();
    g_ptr_array_remove(steps, step);
    if (step)
        g_ptr_array_add(steps, step);
    rf_session_select_steps(self->session, steps);
    rf_canvas_focus_selection(self);
}

static gboolean note_has_focus(RfCanvas *self)
{
    GtkWidget *focus = gtk_widget_get_focus_child(GTK_WIDGET(self));
    return focus && RF_IS_NOTE_CARD(focus) && g_ptr_array_find(self->notes, focus, &self->note);
}

static void nudge(GtkWidget *widget, const char *action, GVariant *direction)
{
    RfCanvas *self = RF_CANVAS(widget);
    graphene_point_t way = read_direction(direction);
    rf_session_begin_typing(self->session, action);
    if (note_has_focus(self))
        rf_canvas_move_note(self, self->note, (int)way.x * NUDGE, (int)way.y * NUDGE);
    else
        rf_canvas_move_selection(self, (int)way.x * NUDGE, (int)way.y * NUDGE);
    rf_session_end_typing(self->session);
}

static void scroll(GtkWidget *widget, const char *action, GVariant *direction)
{
    RfCanvas *self = RF_CANVAS(widget);
    graphene_point_t way = read_direction(direction);
    rf_canvas_scroll_to(self, GRAPHENE_POINT_INIT(self->offset.x - way.x * self->size.width * SCROLL_SHARE,
                                                  self->offset.y - way.y * self->size.height * SCROLL_SHARE));
}

/* Each link into the step, and then the step again. */
static void next_link(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfCanvas *self = RF_CANVAS(widget);
    guint input;
    RfStep *to = rf_session_link(self->session, &input);
    input = to ? input + 1 : 0;
    to = to ? to : rf_session_step(self->session);
    if (!to)
        return;
    while (input < rf_step_n_inputs(to) && !rf_graph_origin(rf_session_flow(self->session), to, input, NULL))
        input++;
    if (input < rf_step_n_inputs(to)) {
        rf_session_select_link(self->session, to, input);
        rf_canvas_reveal(self, (graphene_rect_t){rf_canvas_link_middle(self, to, input)});
    } else {
        rf_session_select(self->session, to, RF_PORT_MAIN);
    }
    rf_canvas_focus_selection(self);
}

static void escape(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfCanvas *self = RF_CANVAS(widget);
    if (self->drag.kind == RF_DRAG_NONE)
        rf_session_select(self->session, NULL, RF_PORT_MAIN);
    rf_canvas_end_drag(self);
    rf_canvas_focus_selection(self);
}

static void show_menu(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfCanvas *self = RF_CANVAS(widget);
    RfStep *step = rf_session_step(self->session);
    gboolean for_note = note_has_focus(self);
    graphene_rect_t area = for_note ? rf_canvas_note_bounds(self, self->note)
                           : step   ? rf_canvas_step_bounds(self, step)
                                    : rf_canvas_visible(self);
    area = rf_canvas_to_view(self, area);
    graphene_rect_get_center(&area, &self->pointer);
    rf_canvas_show_menu(self, for_note, self->pointer);
}

static void bind_arrows(GtkWidgetClass *widget_class, GdkModifierType held, const char *action,
                        GtkWidgetActionActivateFunc activate)
{
    static const int arrows[][3] = {
        {GDK_KEY_Left, -1, 0}, {GDK_KEY_Right, 1, 0}, {GDK_KEY_Up, 0, -1}, {GDK_KEY_Down, 0, 1}};
    gtk_widget_class_install_action(widget_class, action, "(ii)", activate);
    for (guint i = 0; i < G_N_ELEMENTS(arrows); i++)
        gtk_widget_class_add_binding_action(widget_class, arrows[i][0], held, action, "(ii)", arrows[i][1],
                                            arrows[i][2]);
}

void rf_canvas_add_keys(GtkWidgetClass *widget_class)
{
    /* Not the application's accelerators, which would take these keys from entries. */
    static const struct {
        guint key;
        GdkModifierType held;
        const char *action;
    } keys[] = {
        {GDK_KEY_BackSpace, 0, "win.delete"},
        {GDK_KEY_Delete, 0, "win.delete"},
        {GDK_KEY_Return, 0, "win.edit-step"},
        {GDK_KEY_Insert, 0, "win.next-step"},
        {GDK_KEY_Escape, 0, "canvas.escape"},
        {GDK_KEY_l, 0, "canvas.next-link"},
        {GDK_KEY_Menu, 0, "canvas.show-menu"},
        {GDK_KEY_F10, GDK_SHIFT_MASK, "canvas.show-menu"},
        {GDK_KEY_a, GDK_CONTROL_MASK, "win.select-all"},
        {GDK_KEY_c, GDK_CONTROL_MASK, "win.copy"},
        {GDK_KEY_x, GDK_CONTROL_MASK, "win.cut"},
        {GDK_KEY_v, GDK_CONTROL_MASK, "win.paste"},
        {GDK_KEY_f, GDK_CONTROL_MASK, "win.find-step"},
    };
    bind_arrows(widget_class, 0, "canvas.go", go);
    bind_arrows(widget_class, GDK_CONTROL_MASK, "canvas.extend", go);
    bind_arrows(widget_class, GDK_SHIFT_MASK, "canvas.nudge", nudge);
    bind_arrows(widget_class, GDK_ALT_MASK, "canvas.scroll", scroll);
    gtk_widget_class_install_action(widget_class, "canvas.escape", NULL, escape);
    gtk_widget_class_install_action(widget_class, "canvas.next-link", NULL, next_link);
    gtk_widget_class_install_action(widget_class, "canvas.show-menu", NULL, show_menu);
    for (guint i = 0; i < G_N_ELEMENTS(keys); i++)
        gtk_widget_class_add_binding_action(widget_class, keys[i].key, keys[i].held, keys[i].action, NULL);
}
