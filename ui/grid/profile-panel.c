#include "grid/profile-panel.h"

#include "grid/chart-view.h"
#include "grid/row-list.h"
#include "model/wording.h"

#include <glib/gi18n.h>

struct _RfProfilePanel {
    AdwBin parent_instance;
    RfGrid *grid;
    RfTable *table; /* the grid's, while this is in view */
    RfProfiles *profiles;
    RfRowList *list;
};

G_DEFINE_FINAL_TYPE(RfProfilePanel, rf_profile_panel, ADW_TYPE_BIN)

typedef struct {
    RfProfilePanel *panel;
    guint column;
    GtkWidget *box, *name, *facts, *chart, *statistics;
} Row;

static char *word_facts(const RfField *field, const RfColumnProfile *profile)
{
    if (!profile)
        return g_strconcat(rf_word_type(field->type), "\n", NULL);
    g_autofree char *quality = rf_word_quality(profile);
    g_autofree char *distinct = rf_word_counted(
        ngettext("%s different value", "%s different values", profile->distinct), profile->distinct);
    return g_strconcat(rf_word_type(field->type), " · ", distinct, "\n", quality, NULL);
}

static void show_row(gpointer owner, gpointer parts, guint column)
{
    RfProfilePanel *self = owner;
    Row *row = parts;
    const RfField *field = rf_schema_field(self->table->schema, column);
    RfColumnProfile *profile = rf_profiles_get(self->profiles, column);
    g_autofree char *name = rf_word_one_line(rf_text(field->name), 200);
    g_autofree char *facts = word_facts(field, profile);
    g_autofree char *statistics = profile ? rf_word_statistics(profile) : NULL;
    g_autofree char *all = g_strjoin("\n", facts, statistics, NULL);
    row->column = column;
    gtk_label_set_text(GTK_LABEL(row->name), name);
    gtk_label_set_text(GTK_LABEL(row->facts), facts);
    gtk_label_set_text(GTK_LABEL(row->statistics), statistics);
    rf_chart_view_show(RF_CHART_VIEW(row->chart), profile);
    gtk_accessible_update_property(GTK_ACCESSIBLE(row->box), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, all, -1);
}

static void on_arrived(RfProfilePanel *self, guint column)
{
    rf_row_list_refresh(self->list, column, column);
}

/* Columns that were scrolled past need no profile. */
static void on_scrolled(RfProfilePanel *self)
{
    rf_profiles_drop_requests(self->profiles);
    rf_row_list_refresh(self->list, 0, G_MAXUINT);
}

/* Setting a tooltip's text ahead of time asks the display for the pointer, which is slow for many rows. */
static gboolean on_query_tooltip(GtkLabel *label, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
    gtk_tooltip_set_text(tooltip, gtk_label_get_text(label));
    return pango_layout_is_ellipsized(gtk_label_get_layout(label));
}

static gboolean choose(GtkWidget *widget, GVariant *arguments, gpointer parts)
{
    const Row *row = parts;
    rf_grid_show_cell(row->panel->grid, 0, row->column);
    g_signal_emit_by_name(row->panel, "chosen");
    return TRUE;
}

static void on_pressed(Row *row, int count)
{
    gtk_widget_grab_focus(row->box);
    if (count == 2)
        choose(row->box, NULL, row);
}

static void on_picked(Row *row, RfShare share)
{
    RfProfilePanel *self = row->panel;
    graphene_rect_t place;
    RfSpot spot = {
        RF_SPOT_SHARE, self->table, row->column, 0, share, rf_profiles_get(self->profiles, row->column)};
    if (gtk_widget_compute_bounds(row->chart, GTK_WIDGET(self), &place))
        g_signal_emit_by_name(self, "asked", &spot, &place, TRUE);
}

static gpointer make_row(gpointer owner, GtkBox *box)
{
    GtkWidget *title = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    Row *row = g_new(Row, 1);
    *row = (Row){owner,
                 0,
                 GTK_WIDGET(box),
                 rf_label_new("", "heading"),
                 rf_label_new("", "aside"),
                 g_object_new(RF_TYPE_CHART_VIEW, NULL),
                 rf_label_new("", "statistics")};
    /* The same natural width in every row keeps the charts in line. */
    GtkWidget *labels[] = {row->name, row->facts, row->statistics};
    for (guint i = 0; i < G_N_ELEMENTS(labels); i++) {
        g_object_set(labels[i], "max-width-chars", 1, "hexpand", TRUE, "has-tooltip", TRUE, NULL);
        g_signal_connect(labels[i], "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
    }
    gtk_box_append(GTK_BOX(title), row->name);
    gtk_box_append(GTK_BOX(title), row->facts);
    gtk_box_append(box, title);
    gtk_box_append(box, row->chart);
    gtk_box_append(box, row->statistics);

    GtkGesture *click = gtk_gesture_click_new();
    g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), row);
    g_signal_connect_swapped(row->chart, "picked", G_CALLBACK(on_picked), row);
    gtk_widget_add_controller(row->box, GTK_EVENT_CONTROLLER(click));
    rf_widget_add_key(row->box, "Return|KP_Enter", gtk_callback_action_new(choose, row, NULL));
    gtk_widget_set_focusable(row->box, TRUE);
    return row;
}

static void update(RfProfilePanel *self)
{
    RfTable *table = gtk_widget_get_mapped(GTK_WIDGET(self)) ? rf_grid_table(self->grid) : NULL;
    if (table == self->table)
        return;
    rf_unref(self->table);
    self->table = rf_ref(table);
    rf_profiles_set_table(self->profiles, table);
    rf_row_list_set_length(self->list, table ? rf_schema_length(table->schema) : 0);
}

/* So the list starts at the column that was being looked at, and follows a search. */
static void follow_cursor(RfProfilePanel *self)
{
    update(self);
    if (self->table)
        rf_row_list_reveal(self->list, rf_grid_column(self->grid));
}

GtkWidget *rf_profile_panel_new(RfGrid *grid)
{
    RfProfilePanel *self = g_object_new(RF_TYPE_PROFILE_PANEL, NULL);
    self->grid = grid;
    g_signal_connect_object(grid, "filled", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(grid, "shown", G_CALLBACK(follow_cursor), self, G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(follow_cursor), NULL);
    return GTK_WIDGET(self);
}

static void rf_profile_panel_finalize(GObject *object)
{
    RfProfilePanel *self = RF_PROFILE_PANEL(object);
    g_object_unref(self->profiles);
    rf_unref(self->table);
    G_OBJECT_CLASS(rf_profile_panel_parent_class)->finalize(object);
}

static void rf_profile_panel_class_init(RfProfilePanelClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_profile_panel_finalize;
    g_signal_new("chosen", RF_TYPE_PROFILE_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("asked", RF_TYPE_PROFILE_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3,
                 G_TYPE_POINTER, G_TYPE_POINTER, G_TYPE_BOOLEAN);
}

static void rf_profile_panel_init(RfProfilePanel *self)
{
    self->profiles = g_object_new(RF_TYPE_PROFILES, NULL);
    self->list = rf_row_list_new(_("Column Profiles"), make_row, show_row, self);
    gtk_widget_add_css_class(GTK_WIDGET(self->list), "profile");
    adw_bin_set_child(ADW_BIN(self), rf_row_list_wrap(self->list));
    g_signal_connect_object(self->profiles, "arrived", G_CALLBACK(on_arrived), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(rf_scrolling_adjustment(self->list, GTK_ORIENTATION_VERTICAL), "value-changed",
                            G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED);
}
