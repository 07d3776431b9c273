#include "grid/profile-panel.h"

#include "grid/chart.h"
#include "grid/positions.h"
#include "model/wording.h"

#define CHART_WIDTH 170
#define CHART_HEIGHT 52

struct _RfProfilePanel {
    AdwBin parent_instance;
    RfGrid *grid;
    RfTable *table; /* the grid's, while this is in view */
    RfProfiles *profiles;
    GHashTable *rows; /* column to its Row, for those that have one */
    GtkWidget *list;
};

G_DEFINE_FINAL_TYPE(RfProfilePanel, rf_profile_panel, ADW_TYPE_BIN)

typedef struct {
    guint column;
    GtkWidget *name, *facts, *chart, *statistics;
} Row;

static GdkPaintable *draw_chart(GtkWidget *widget, const RfColumnProfile *profile)
{
    graphene_rect_t area = GRAPHENE_RECT_INIT(0, 0, CHART_WIDTH, CHART_HEIGHT);
    GtkSnapshot *snapshot = gtk_snapshot_new();
    /* A paintable cannot be made of nothing. */
    gtk_snapshot_append_color(snapshot, &(GdkRGBA){0}, &area);
    if (profile)
        rf_chart_draw(widget, snapshot, profile, area, RF_SHARE_NONE);
    return gtk_snapshot_free_to_paintable(snapshot, &area.size);
}

static void show_row(RfProfilePanel *self, Row *row)
{
    const RfField *field = rf_schema_field(self->table->schema, row->column);
    const RfColumnProfile *profile = rf_profiles_get(self->profiles, row->column);
    g_autofree char *name = rf_word_one_line(rf_text(field->name), 200);
    g_autofree char *quality = profile ? rf_word_quality(profile) : NULL;
    g_autofree char *distinct = profile ? rf_word_count(profile->distinct, "different value") : NULL;
    g_autofree char *facts =
        g_strconcat(rf_type_name(field->type), profile ? " · " : "\n", distinct, "\n", quality, NULL);
    g_autofree char *statistics = profile ? rf_word_statistics(profile) : NULL;
    g_autofree char *bars = profile ? rf_word_bars(profile, G_MAXUINT) : NULL;
    g_autoptr(GdkPaintable) chart = draw_chart(GTK_WIDGET(self), profile);
    gtk_label_set_text(GTK_LABEL(row->name), name);
    gtk_label_set_text(GTK_LABEL(row->facts), facts);
    gtk_label_set_text(GTK_LABEL(row->statistics), statistics);
    gtk_picture_set_alternative_text(GTK_PICTURE(row->chart), bars);
    gtk_picture_set_paintable(GTK_PICTURE(row->chart), chart);
}

static void on_arrived(RfProfilePanel *self, guint column)
{
    Row *row = g_hash_table_lookup(self->rows, GUINT_TO_POINTER(column));
    if (row)
        show_row(self, row);
}

/* Setting a tooltip's text ahead of time asks the display for the pointer, which is slow for many rows. */
static gboolean on_query_tooltip(GtkWidget *part, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
    const char *text = GTK_IS_LABEL(part) ? gtk_label_get_text(GTK_LABEL(part))
                                          : gtk_picture_get_alternative_text(GTK_PICTURE(part));
    gtk_tooltip_set_text(tooltip, text);
    return text && *text;
}

static void on_setup(RfProfilePanel *self, GtkListItem *item)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 18);
    GtkWidget *title = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    Row *row = g_new(Row, 1);
    *row = (Row){0, rf_label_new("", "heading"), rf_label_new("", "aside"), gtk_picture_new(),
                 rf_label_new("", "statistics")};
    /* The same natural width in every row keeps the charts in line. */
    GtkWidget *labels[] = {row->name, row->facts, row->statistics};
    for (guint i = 0; i < G_N_ELEMENTS(labels); i++)
        g_object_set(labels[i], "max-width-chars", 1, "hexpand", TRUE, NULL);
    GtkWidget *parts[] = {row->name, row->facts, row->chart, row->statistics};
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++) {
        gtk_widget_set_has_tooltip(parts[i], TRUE);
        g_signal_connect(parts[i], "query-tooltip", G_CALLBACK(on_query_tooltip), NULL);
    }
    g_object_set(row->chart, "can-shrink", FALSE, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_box_append(GTK_BOX(title), row->name);
    gtk_box_append(GTK_BOX(title), row->facts);
    gtk_box_append(GTK_BOX(box), title);
    gtk_box_append(GTK_BOX(box), row->chart);
    gtk_box_append(GTK_BOX(box), row->statistics);
    g_object_set_data_full(G_OBJECT(item), "row", row, g_free);
    gtk_list_item_set_child(item, box);
}

static void on_bind(RfProfilePanel *self, GtkListItem *item)
{
    Row *row = g_object_get_data(G_OBJECT(item), "row");
    row->column = gtk_list_item_get_position(item);
    g_hash_table_insert(self->rows, GUINT_TO_POINTER(row->column), row);
    show_row(self, row);
}

static void on_unbind(RfProfilePanel *self, GtkListItem *item)
{
    Row *row = g_object_get_data(G_OBJECT(item), "row");
    if (g_hash_table_lookup(self->rows, GUINT_TO_POINTER(row->column)) == row)
        g_hash_table_remove(self->rows, GUINT_TO_POINTER(row->column));
}

static void on_activate(RfProfilePanel *self, guint column)
{
    rf_grid_show_cell(self->grid, 0, column);
    g_signal_emit_by_name(self, "chosen");
}

static void update(RfProfilePanel *self)
{
    RfTable *table = gtk_widget_get_mapped(GTK_WIDGET(self)) ? rf_grid_table(self->grid) : NULL;
    if (table == self->table)
        return;
    gtk_list_view_set_model(GTK_LIST_VIEW(self->list), NULL);
    rf_unref(self->table);
    self->table = rf_ref(table);
    rf_profiles_set_table(self->profiles, table);
    g_autoptr(GtkSelectionModel) model = rf_positions_new(table ? rf_schema_length(table->schema) : 0);
    gtk_list_view_set_model(GTK_LIST_VIEW(self->list), model);
}

GtkWidget *rf_profile_panel_new(RfGrid *grid)
{
    RfProfilePanel *self = g_object_new(RF_TYPE_PROFILE_PANEL, NULL);
    self->grid = grid;
    g_signal_connect_object(grid, "filled", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_after(self, "map", G_CALLBACK(update), NULL);
    return GTK_WIDGET(self);
}

static void rf_profile_panel_finalize(GObject *object)
{
    RfProfilePanel *self = RF_PROFILE_PANEL(object);
    g_object_unref(self->profiles);
    g_hash_table_unref(self->rows);
    rf_unref(self->table);
    G_OBJECT_CLASS(rf_profile_panel_parent_class)->finalize(object);
}

static void rf_profile_panel_class_init(RfProfilePanelClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_profile_panel_finalize;
    g_signal_new("chosen", RF_TYPE_PROFILE_PANEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void rf_profile_panel_init(RfProfilePanel *self)
{
    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    self->profiles = g_object_new(RF_TYPE_PROFILES, NULL);
    self->rows = g_hash_table_new(NULL, NULL);
    self->list = gtk_list_view_new(NULL, factory);
    gtk_list_view_set_show_separators(GTK_LIST_VIEW(self->list), TRUE);
    gtk_widget_add_css_class(self->list, "profile");
    rf_widget_set_label(self->list, "Column Profiles");
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(on_setup), self);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(on_bind), self);
    g_signal_connect_swapped(factory, "unbind", G_CALLBACK(on_unbind), self);
    g_signal_connect_swapped(self->list, "activate", G_CALLBACK(on_activate), self);
    g_signal_connect_swapped(self->profiles, "arrived", G_CALLBACK(on_arrived), self);
    adw_bin_set_child(ADW_BIN(self), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->list,
                                                  "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
}
