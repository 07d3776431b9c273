#include "grid/explorer.h"

#include "grid/dialogs.h"
#include "grid/finder.h"
#include "grid/offer-menu.h"
#include "grid/profile-panel.h"
#include "grid/trace-panel.h"
#include "model/wording.h"
#include "picker.h"

#include <glib/gi18n.h>

#define COLUMNS_LABEL _("Show or Hide Columns")

struct _RfExplorer {
    GtkBox parent_instance;
    RfSession *session;
    RfGrid *grid;
    GtkStack *tabs;
    RfTracePanel *trace;
    GtkWidget *summary;
    GtkWidget *columns;
    GCancellable *comparing;
    RfTable *compared;
    char *compared_at; /* a step's id */

    GtkWidget *menu;
    GtkWidget *asker;
    RfSpot spot; /* that it is about; it keeps the table, and has no profile */
};

G_DEFINE_FINAL_TYPE(RfExplorer, rf_explorer, GTK_TYPE_BOX)

static void close_menu(RfExplorer *self)
{
    if (self->menu)
        gtk_widget_set_visible(self->menu, FALSE);
}

static void focus_grid(RfExplorer *self)
{
    if (!gtk_widget_get_focus_child(GTK_WIDGET(self->grid)))
        gtk_widget_child_focus(GTK_WIDGET(self->grid), GTK_DIR_TAB_FORWARD);
}

static void on_menu_closing(RfExplorer *self)
{
    if (gtk_widget_get_focus_child(self->menu))
        gtk_widget_child_focus(self->asker, GTK_DIR_TAB_FORWARD);
}

static void on_tried(RfExplorer *self, const RfTrial *trial)
{
    rf_grid_show_trial(self->grid, trial ? trial->table : NULL, trial ? trial->changes : NULL);
}

static gboolean is_traceable(RfExplorer *self)
{
    return rf_session_is_result(self->session, self->spot.table);
}

static gint64 source_origin(RfExplorer *self)
{
    return is_traceable(self) && !rf_session_preview(self->session)->n_inputs
               ? rf_table_origin(self->spot.table, self->spot.row)
               : 0;
}

static void add_actions(RfExplorer *self, RfOfferMenu *menu)
{
    if (self->spot.kind == RF_SPOT_CELL) {
        if (is_traceable(self))
            rf_offer_menu_add_action(menu, TRUE, _("Trace This Row Back"), GTK_WIDGET(self),
                                     "explorer.trace-back");
        if (source_origin(self))
            rf_offer_menu_add_action(menu, TRUE, _("Find Where It Goes"), GTK_WIDGET(self),
                                     "explorer.trace-on");
        rf_offer_menu_add_action(menu, TRUE, _("Inspect Cell…"), GTK_WIDGET(self), "explorer.inspect");
        rf_offer_menu_add_action(menu, TRUE, _("Copy"), GTK_WIDGET(self), "explorer.copy");
    }
    if (self->spot.kind == RF_SPOT_CELL || self->spot.kind == RF_SPOT_HEADER) {
        if (rf_session_offer_place(self->session).from)
            rf_offer_menu_add_action(menu, FALSE, _("Group Values…"), GTK_WIDGET(self),
                                     "explorer.group-values");
        rf_offer_menu_add_action(menu, FALSE, _("Hide Column"), GTK_WIDGET(self), "explorer.hide");
    }
}

static void drop_menu(RfExplorer *self)
{
    GtkWidget *overlay = self->menu ? gtk_widget_get_parent(self->menu) : NULL;
    if (self->menu)
        g_signal_handlers_disconnect_by_data(self->menu, self);
    if (overlay)
        gtk_overlay_remove_overlay(GTK_OVERLAY(overlay), self->menu);
    g_clear_object(&self->menu);
    g_clear_pointer(&self->spot.table, rf_unref);
}

static void on_asked(RfExplorer *self, const RfSpot *spot, const graphene_rect_t *place, gboolean take_focus,
                     GtkWidget *asker)
{
    GtkWidget *overlay = gtk_widget_get_ancestor(GTK_WIDGET(self), GTK_TYPE_OVERLAY);
    graphene_rect_t there = *place;
    close_menu(self);
    drop_menu(self);
    /* The rows in view may still be those of another step. */
    if (!rf_session_preview(self->session) ||
        !gtk_widget_compute_point(asker, overlay, &place->origin, &there.origin))
        return;
    self->spot = (RfSpot){spot->kind, rf_ref(spot->table), spot->column, spot->row};
    self->asker = asker;
    RfOfferMenu *menu = rf_offer_menu_new(self->session, spot);
    add_actions(self, menu);
    self->menu = g_object_ref_sink(GTK_WIDGET(menu));
    g_signal_connect_swapped(menu, "closing", G_CALLBACK(on_menu_closing), self);
    g_signal_connect_swapped(menu, "tried", G_CALLBACK(on_tried), self);
    rf_offer_menu_open(menu, GTK_OVERLAY(overlay), &there, take_focus);
}

static void trace(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfExplorer *self = RF_EXPLORER(widget);
    if (!is_traceable(self))
        return;
    if (g_str_equal(action, "explorer.trace-on"))
        rf_trace_panel_trace_on(self->trace, source_origin(self));
    else
        rf_trace_panel_trace_back(self->trace, self->spot.row);
    gtk_stack_set_visible_child(self->tabs, GTK_WIDGET(self->trace));
    gtk_widget_child_focus(GTK_WIDGET(self->trace), GTK_DIR_TAB_FORWARD);
}

static void inspect(GtkWidget *widget, const char *action, GVariant *parameter)
{
    rf_inspect_cell(widget, &RF_EXPLORER(widget)->spot);
}

static void copy(GtkWidget *widget, const char *action, GVariant *parameter)
{
    gtk_widget_activate_action(GTK_WIDGET(RF_EXPLORER(widget)->grid), "grid.copy", NULL);
}

static void group_values(GtkWidget *widget, const char *action, GVariant *parameter)
{
    rf_show_value_groups(widget, RF_EXPLORER(widget)->session, &RF_EXPLORER(widget)->spot);
}

static void show_hidden_count(RfExplorer *self)
{
    RfTable *table = rf_grid_table(self->grid);
    guint count = 0;
    GHashTableIter names;
    g_hash_table_iter_init(&names, rf_grid_hidden(self->grid));
    for (gpointer name; table && g_hash_table_iter_next(&names, &name, NULL);)
        count += rf_schema_find_exact(table->schema, name) >= 0;
    g_autofree char *label =
        count ? rf_word_counted(ngettext("%s Hidden", "%s Hidden", count), count) : g_strdup(_("Columns"));
    if (g_strcmp0(label, gtk_menu_button_get_label(GTK_MENU_BUTTON(self->columns))) != 0)
        gtk_menu_button_set_label(GTK_MENU_BUTTON(self->columns), label);
}

static void hide(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfExplorer *self = RF_EXPLORER(widget);
    const char *name = rf_schema_field(self->spot.table->schema, self->spot.column)->name;
    rf_grid_set_hidden(self->grid, (const char *[]){name, NULL}, TRUE);
}

static void on_fill_columns(RfExplorer *self, RfPicker *picker)
{
    RfTable *table = rf_grid_table(self->grid);
    g_autoptr(GHashTable) shown = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint column = 0; table && column < rf_schema_length(table->schema); column++) {
        const char *name = rf_schema_field(table->schema, column)->name;
        if (!g_hash_table_contains(rf_grid_hidden(self->grid), name))
            g_hash_table_add(shown, (gpointer)name);
    }
    rf_picker_add_columns(picker, table, shown);
}

static void on_columns_toggled(RfExplorer *self, const char *const *names, gboolean shown)
{
    rf_grid_set_hidden(self->grid, names, !shown);
}

static void on_compared(gpointer owner, gpointer changes, const GError *error)
{
    RfExplorer *self = owner;
    g_autofree char *summary = rf_word_changes(changes);
    g_autofree char *tip = *summary ? g_strdup_printf(_("What this step did: %s"), summary) : NULL;
    rf_grid_set_changes(self->grid, changes);
    gtk_label_set_text(GTK_LABEL(self->summary), summary);
    gtk_widget_set_tooltip_text(self->summary, tip);
}

static void forget_changes(RfExplorer *self)
{
    rf_background_stop(&self->comparing);
    self->compared = NULL;
    g_clear_pointer(&self->compared_at, g_free);
    on_compared(self, NULL, NULL);
}

static void compare(RfExplorer *self)
{
    RfTable *table = rf_grid_table(self->grid);
    const RfPreview *preview = rf_session_is_busy(self->session) ? NULL : rf_session_preview(self->session);
    guint port = rf_session_port(self->session);
    /* One table can be the result of several steps, or go into one that has none. */
    if (preview && self->compared &&
        (!rf_session_is_result(self->session, table) || g_strcmp0(preview->step, self->compared_at) != 0))
        forget_changes(self);
    if (preview && table != self->compared && rf_session_is_result(self->session, table)) {
        self->compared = table;
        self->compared_at = g_strdup(preview->step);
        rf_session_find_changes(self->session, &self->comparing, on_compared, self);
    } else if (preview && !preview->error && port < preview->n_ports && port != preview->port) {
        /* Rows are compared and traced only at the port that was asked for. */
        rf_session_refresh(self->session);
    }
}

static void on_filled(RfExplorer *self)
{
    /* An edit, or a table of another shape, has closed the menu; these are the same rows, now checked. */
    if (self->menu && gtk_widget_get_visible(self->menu)) {
        rf_unref(self->spot.table);
        self->spot.table = rf_ref(rf_grid_table(self->grid));
    }
    show_hidden_count(self);
    forget_changes(self);
    compare(self);
}

static void show_data(RfExplorer *self)
{
    gtk_stack_set_visible_child_name(self->tabs, "data");
    focus_grid(self);
}

static void on_trace_toggled(RfExplorer *self)
{
    GtkWidget *panel = GTK_WIDGET(self->trace);
    if (!gtk_widget_get_visible(panel) && gtk_stack_get_visible_child(self->tabs) == panel)
        show_data(self);
}

static void on_tab_changed(RfExplorer *self)
{
    close_menu(self);
    const char *tab = gtk_stack_get_visible_child_name(self->tabs);
    gboolean has_rows = g_strcmp0(tab, "data") == 0;
    gtk_widget_set_child_visible(GTK_WIDGET(self), has_rows || g_strcmp0(tab, "profile") == 0);
    gtk_widget_set_visible(self->columns, has_rows);
}

void rf_explorer_attach(RfExplorer *self, RfSession *session, RfGrid *grid, GtkStack *tabs)
{
    self->session = g_object_ref(session);
    self->grid = grid;
    self->tabs = tabs;
    self->trace = rf_trace_panel_new(session);
    GtkWidget *profile = rf_profile_panel_new(grid);
    adw_bin_set_child(ADW_BIN(gtk_stack_get_child_by_name(tabs, "profile")), profile);
    GtkStackPage *page = gtk_stack_add_titled(tabs, GTK_WIDGET(self->trace), "trace", _("Trace"));
    gtk_box_append(GTK_BOX(self), rf_finder_new(grid, GTK_WIDGET(tabs)));

    g_signal_connect_object(profile, "chosen", G_CALLBACK(show_data), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->trace, "hide", G_CALLBACK(on_trace_toggled), self, G_CONNECT_SWAPPED);
    g_object_bind_property(self->trace, "visible", page, "visible", G_BINDING_SYNC_CREATE);
    g_signal_connect_object(tabs, "notify::visible-child", G_CALLBACK(on_tab_changed), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(profile, "asked", G_CALLBACK(on_asked), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(grid, "asked", G_CALLBACK(on_asked), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(grid, "filled", G_CALLBACK(on_filled), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(grid, "moved", G_CALLBACK(close_menu), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(grid, "moved", G_CALLBACK(show_hidden_count), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "selected", G_CALLBACK(close_menu), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "edited", G_CALLBACK(close_menu), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "previewed", G_CALLBACK(compare), self, G_CONNECT_SWAPPED);
}

static void rf_explorer_dispose(GObject *object)
{
    RfExplorer *self = RF_EXPLORER(object);
    drop_menu(self);
    rf_background_stop(&self->comparing);
    g_clear_pointer(&self->compared_at, g_free);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(rf_explorer_parent_class)->dispose(object);
}

static void rf_explorer_class_init(RfExplorerClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_explorer_dispose;
    gtk_widget_class_install_action(widget_class, "explorer.trace-back", NULL, trace);
    gtk_widget_class_install_action(widget_class, "explorer.trace-on", NULL, trace);
    gtk_widget_class_install_action(widget_class, "explorer.inspect", NULL, inspect);
    gtk_widget_class_install_action(widget_class, "explorer.copy", NULL, copy);
    gtk_widget_class_install_action(widget_class, "explorer.group-values", NULL, group_values);
    gtk_widget_class_install_action(widget_class, "explorer.hide", NULL, hide);
}

static void rf_explorer_init(RfExplorer *self)
{
    RfPicker *picker = rf_picker_new();
    rf_picker_set_multiple(picker);
    g_signal_connect_swapped(picker, "fill", G_CALLBACK(on_fill_columns), self);
    g_signal_connect_swapped(picker, "toggled", G_CALLBACK(on_columns_toggled), self);
    self->columns = g_object_new(GTK_TYPE_MENU_BUTTON, "label", _("Columns"), "popover", picker, "has-frame",
                                 FALSE, "tooltip-text", COLUMNS_LABEL, NULL);
    gtk_widget_add_css_class(self->columns, "quiet");
    rf_widget_set_label(self->columns, COLUMNS_LABEL);
    self->summary = rf_label_new("", "aside");
    g_object_set(self->summary, "hexpand", TRUE, "xalign", 1.0, "margin-start", 6, "margin-end", 6, NULL);
    gtk_box_append(GTK_BOX(self), self->summary);
    gtk_box_append(GTK_BOX(self), self->columns);
}
