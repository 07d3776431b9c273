#include "canvas/canvas-private.h"
#include "canvas/note-card.h"

#define NOTE_GAP 20
/* For the buttons over a step. */
#define ROOM_ABOVE_STEPS 56

graphene_rect_t rf_canvas_note_bounds(RfCanvas *self, guint index)
{
    RfNote note = rf_flow_note(rf_session_flow(self->session), index);
    int height;
    gtk_widget_measure(self->notes->pdata[index], GTK_ORIENTATION_VERTICAL, RF_NOTE_WIDTH, NULL, &height,
                       NULL, NULL);
    graphene_rect_t bounds = GRAPHENE_RECT_INIT(note.x, note.y, RF_NOTE_WIDTH, height);
    if (self->drag.kind == RF_DRAG_NOTE && self->drag.moved && self->drag.index == index)
        bounds.origin = self->drag.at;
    return bounds;
}

static void on_focus_changed(GtkWidget *card, GParamSpec *property, RfCanvas *self)
{
    /* What is under the pointer must stay there. */
    if (gtk_widget_is_focus(card) && g_ptr_array_find(self->notes, card, &self->note) &&
        gtk_window_get_focus_visible(GTK_WINDOW(gtk_widget_get_root(card))) && !self->drag.kind)
        rf_canvas_reveal(self, rf_canvas_note_bounds(self, self->note));
}

void rf_canvas_update_notes(RfCanvas *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    guint count = rf_flow_n_notes(flow);
    GtkWidget *focus = gtk_widget_get_focus_child(GTK_WIDGET(self));
    /* The card with the focus would now show another note, or none. */
    if (count < self->notes->len && focus && RF_IS_NOTE_CARD(focus))
        gtk_widget_grab_focus(GTK_WIDGET(self));
    g_ptr_array_set_size(self->notes, (int)MIN(count, self->notes->len));
    while (self->notes->len < count) {
        GtkWidget *card = GTK_WIDGET(rf_note_card_new());
        gtk_widget_insert_after(card, GTK_WIDGET(self),
                                self->notes->len ? self->notes->pdata[self->notes->len - 1] : NULL);
        g_signal_connect(card, "notify::has-focus", G_CALLBACK(on_focus_changed), self);
        g_ptr_array_add(self->notes, card);
    }
    for (guint i = 0; i < count; i++)
        rf_note_card_set_text(self->notes->pdata[i], rf_flow_note(flow, i).text);
}

void rf_canvas_move_note(RfCanvas *self, guint index, int dx, int dy)
{
    RfFlow *flow = rf_session_flow(self->session);
    RfNote note = rf_flow_note(flow, index);
    rf_flow_set_note(flow, index, &(RfNote){note.text, note.x + dx, note.y + dy});
}

static void point_editor_at(RfCanvas *self, graphene_rect_t bounds)
{
    rf_canvas_reveal(self, bounds);
    graphene_rect_t shown = rf_canvas_to_view(self, bounds);
    gtk_popover_set_pointing_to(
        GTK_POPOVER(self->note_editor),
        &(GdkRectangle){(int)shown.origin.x, (int)shown.origin.y, (int)shown.size.width + NOTE_GAP / 2, 1});
}

static void open_editor(RfCanvas *self, guint index, graphene_rect_t bounds)
{
    point_editor_at(self, bounds);
    rf_note_editor_edit(self->note_editor, index, (int)bounds.origin.x, (int)bounds.origin.y);
}

void rf_canvas_write_note(RfCanvas *self, RfStep *step)
{
    if (step) {
        point_editor_at(self, rf_canvas_step_bounds(self, step));
        rf_note_editor_edit_step(self->note_editor, step);
    } else {
        open_editor(self, self->notes->len,
                    (graphene_rect_t){rf_canvas_free_place(self), {RF_NOTE_WIDTH, RF_STEP_HEIGHT}});
    }
}

static void add_note_here(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfCanvas *self = RF_CANVAS(widget);
    open_editor(self, self->notes->len,
                (graphene_rect_t){rf_canvas_to_flow(self, self->pointer), {RF_NOTE_WIDTH, RF_STEP_HEIGHT}});
}

static void edit_note(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfCanvas *self = RF_CANVAS(widget);
    if (self->note < self->notes->len)
        open_editor(self, self->note, rf_canvas_note_bounds(self, self->note));
}

static void delete_note(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfCanvas *self = RF_CANVAS(widget);
    if (self->note < self->notes->len)
        rf_flow_set_note(rf_session_flow(self->session), self->note, NULL);
}

void rf_canvas_add_note_actions(GtkWidgetClass *widget_class)
{
    gtk_widget_class_install_action(widget_class, "canvas.add-note", NULL, add_note_here);
    gtk_widget_class_install_action(widget_class, "canvas.edit-note", NULL, edit_note);
    gtk_widget_class_install_action(widget_class, "canvas.delete-note", NULL, delete_note);
}

static gboolean is_in_the_way(RfCanvas *self, const graphene_rect_t *area, guint n_notes)
{
    RfFlow *flow = rf_session_flow(self->session);
    guint n_steps = rf_flow_n_steps(flow);
    for (guint i = 0; i < n_steps + n_notes; i++) {
        graphene_rect_t bounds = i < n_steps ? rf_canvas_step_bounds(self, rf_flow_step(flow, i))
                                             : rf_canvas_note_bounds(self, i - n_steps);
        if (graphene_rect_intersection(&bounds, area, NULL))
            return TRUE;
    }
    return FALSE;
}

/* The steps start at the origin, and a note that they would cover goes into a row above them. */
void rf_canvas_arrange(RfCanvas *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    rf_flow_begin_edit(flow, NULL);
    rf_flow_arrange(flow);
    for (guint i = 0; i < self->notes->len; i++) {
        graphene_rect_t was = rf_canvas_note_bounds(self, i);
        graphene_rect_t now = was;
        for (int column = 0; is_in_the_way(self, &now, i); column++)
            now.origin =
                GRAPHENE_POINT_INIT(column * (RF_NOTE_WIDTH + NOTE_GAP), -ROOM_ABOVE_STEPS - was.size.height);
        rf_canvas_move_note(self, i, (int)(now.origin.x - was.origin.x), (int)(now.origin.y - was.origin.y));
    }
    rf_flow_end_edit(flow);
    rf_canvas_fit(self, TRUE);
}
