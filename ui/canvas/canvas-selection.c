/* What is selected, and the buttons and menus for it. */

#include "canvas/canvas-private.h"

gboolean rf_canvas_is_selected(RfCanvas *self, RfStep *step)
{
    return g_hash_table_contains(self->selected, step);
}

GPtrArray *rf_canvas_list_selected(RfCanvas *self)
{
    GPtrArray *steps = g_ptr_array_new();
    if (!rf_session_link(self->session, NULL))
        g_ptr_array_extend(steps, (GPtrArray *)rf_session_steps(self->session), NULL, NULL);
    return steps;
}

void rf_canvas_move_selection(RfCanvas *self, int dx, int dy)
{
    RfFlow *flow = rf_session_flow(self->session);
    g_autoptr(GPtrArray) steps = rf_canvas_list_selected(self);
    rf_flow_begin_edit(flow, NULL);
    for (guint i = 0; i < steps->len; i++) {
        int x, y;
        rf_step_position(steps->pdata[i], &x, &y);
        rf_flow_move_step(flow, steps->pdata[i], x + dx, y + dy);
    }
    rf_flow_end_edit(flow);
}

void rf_canvas_focus_selection(RfCanvas *self)
{
    GtkWidget *card = g_hash_table_lookup(self->cards, rf_session_step(self->session));
    if (!card || !gtk_widget_grab_focus(card))
        gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void update_toolbar(RfCanvas *self)
{
    RfStep *step = rf_session_step(self->session);
    gboolean is_link = rf_session_link(self->session, NULL) != NULL;
    gboolean is_alone = !is_link && rf_session_steps(self->session)->len == 1;
    gboolean is_output = is_alone && rf_step_type(step)->flags & RF_STEP_OUTPUT;
    gtk_widget_set_visible(self->toolbar, step != NULL);
    gtk_widget_set_visible(self->open_button, is_alone && rf_graph_is_subflow(step));
    gtk_widget_set_visible(self->sample_button, is_alone);
    gtk_widget_set_visible(self->persist_button, is_alone && !is_output);
    gtk_widget_set_visible(self->build_button, is_output);
    gtk_widget_set_visible(self->extract_button, !is_link && !is_alone);
    gtk_widget_set_visible(self->next_button, is_alone && rf_step_has_port(step, RF_PORT_MAIN));
    gtk_widget_set_visible(self->insert_button, is_link);
}

void rf_canvas_show_selection(RfCanvas *self)
{
    g_autoptr(GPtrArray) steps = rf_canvas_list_selected(self);
    g_hash_table_remove_all(self->selected);
    for (guint i = 0; i < steps->len; i++)
        g_hash_table_add(self->selected, steps->pdata[i]);
    g_hash_table_remove_all(self->current);
    g_clear_pointer(&self->outline, cairo_surface_destroy);
    /* At once, so that the step's card can be raised and given the focus. */
    rf_canvas_update_cards(self);
    GtkWidget *card = g_hash_table_lookup(self->cards, rf_session_step(self->session));
    if (card && gtk_widget_get_next_sibling(card) != self->toolbar)
        gtk_widget_insert_before(card, GTK_WIDGET(self), self->toolbar);
    update_toolbar(self);
    /* What is under the pointer must stay there. */
    self->wants_reveal = self->drag.kind == RF_DRAG_NONE && steps->len;
    rf_canvas_redraw(self);
}

void rf_canvas_show_menu(RfCanvas *self, gboolean for_note, graphene_point_t point)
{
    GMenuModel *model = for_note                               ? self->note_menu
                        : rf_session_link(self->session, NULL) ? self->link_menu
                        : rf_session_step(self->session)       ? self->step_menu
                                                               : self->canvas_menu;
    GdkRectangle target = {(int)CLAMP(point.x, 0, self->size.width - 1),
                           (int)CLAMP(point.y, 0, self->size.height - 1), 1, 1};
    self->wants_reveal = FALSE;
    gtk_popover_menu_set_menu_model(GTK_POPOVER_MENU(self->menu), model);
    gtk_popover_set_pointing_to(GTK_POPOVER(self->menu), &target);
    gtk_popover_popup(GTK_POPOVER(self->menu));
}
