#include "grid/dialogs.h"
#include "grid/positions.h"
#include "model/merges.h"
#include "model/table-part.h"
#include "model/wording.h"

G_DECLARE_FINAL_TYPE(RfGroupsDialog, rf_groups_dialog, RF, GROUPS_DIALOG, AdwWindow)

struct _RfGroupsDialog {
    AdwWindow parent_instance;
    RfSession *session;
    RfMerges *merges;
    GCancellable *work;
    GHashTable *rows; /* the set of the Rows that show a value */
    gboolean showing; /* the widgets are being changed to match the merges */
    GtkWidget *list;
    GtkWidget *summary;
    GtkWidget *add;
};

G_DEFINE_FINAL_TYPE(RfGroupsDialog, rf_groups_dialog, ADW_TYPE_WINDOW)

typedef struct {
    RfGroupsDialog *dialog;
    guint index;
    GtkWidget *tick, *value, *count, *reason, *target;
} Row;

static void show_row(Row *row)
{
    static const char *const reasons[] = {"", "case", "punctuation", "spelling"};
    RfMerges *merges = row->dialog->merges;
    const RfGroupedValue *value = rf_merges_value(merges, row->index);
    const char *target = rf_merges_target(merges, row->index);
    g_autofree char *text = rf_word_one_line(rf_text(value->text), 200);
    g_autofree char *count = rf_word_number(value->count);
    g_autofree char *tick_name = g_strconcat("Merge ", text, NULL);
    g_autofree char *target_name = g_strconcat(text, " becomes", NULL);
    gboolean differs = !g_str_equal(target, value->text);

    row->dialog->showing = TRUE;
    gtk_label_set_text(GTK_LABEL(row->value), text);
    gtk_label_set_text(GTK_LABEL(row->count), count);
    gtk_label_set_text(GTK_LABEL(row->reason), reasons[value->likeness]);
    gtk_widget_set_margin_start(row->value, value->target ? 18 : 0);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(row->tick), merges->ticked[row->index] && differs);
    gtk_widget_set_sensitive(row->tick, differs);
    rf_widget_set_class(row->target, "idle", !merges->ticked[row->index] || !differs);
    if (!g_str_equal(gtk_editable_get_text(GTK_EDITABLE(row->target)), target))
        gtk_editable_set_text(GTK_EDITABLE(row->target), target);
    rf_widget_set_label(row->tick, tick_name);
    rf_widget_set_label(row->target, target_name);
    row->dialog->showing = FALSE;
}

static void show_merges(RfGroupsDialog *self)
{
    GHashTableIter rows;
    g_hash_table_iter_init(&rows, self->rows);
    for (gpointer row; g_hash_table_iter_next(&rows, &row, NULL);)
        show_row(row);
    guint n_changed;
    g_autofree char *summary = rf_word_merges(self->merges, &n_changed);
    gtk_label_set_text(GTK_LABEL(self->summary), summary);
    gtk_widget_set_sensitive(self->add, n_changed > 0);
}

static void on_row_edited(Row *row, GtkWidget *widget)
{
    RfGroupsDialog *self = row->dialog;
    if (self->showing)
        return;
    if (widget == row->tick)
        self->merges->ticked[row->index] = gtk_check_button_get_active(GTK_CHECK_BUTTON(widget));
    else
        rf_merges_set_target(self->merges, row->index, gtk_editable_get_text(GTK_EDITABLE(widget)));
    show_merges(self);
}

static void on_setup(RfGroupsDialog *self, GtkListItem *item)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9);
    Row *row = g_new(Row, 1);
    *row = (Row){self,
                 0,
                 gtk_check_button_new(),
                 rf_label_new("", NULL),
                 rf_label_new("", "numeric"),
                 rf_label_new("", "aside"),
                 gtk_entry_new()};
    gtk_widget_set_hexpand(row->value, TRUE);
    g_object_set(row->count, "width-chars", 7, "xalign", 1.0, NULL);
    g_object_set(row->reason, "width-chars", 11, "xalign", 1.0, NULL);
    GtkWidget *parts[] = {row->tick, row->value, row->count, row->reason, gtk_label_new("→"), row->target};
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        gtk_box_append(GTK_BOX(box), parts[i]);
    g_signal_connect_swapped(row->tick, "toggled", G_CALLBACK(on_row_edited), row);
    g_signal_connect_swapped(row->target, "changed", G_CALLBACK(on_row_edited), row);
    g_object_set_data_full(G_OBJECT(item), "row", row, g_free);
    gtk_list_item_set_activatable(item, FALSE);
    gtk_list_item_set_child(item, box);
}

static void on_bind(RfGroupsDialog *self, GtkListItem *item)
{
    Row *row = g_object_get_data(G_OBJECT(item), "row");
    row->index = gtk_list_item_get_position(item);
    g_hash_table_add(self->rows, row);
    show_row(row);
}

static void on_unbind(RfGroupsDialog *self, GtkListItem *item)
{
    g_hash_table_remove(self->rows, g_object_get_data(G_OBJECT(item), "row"));
}

static void on_found(gpointer owner, gpointer merges, const GError *error)
{
    RfGroupsDialog *self = owner;
    self->merges = rf_ref(merges);
    g_autoptr(GtkSelectionModel) model = rf_positions_new(self->merges->groups->values->len);
    gtk_list_view_set_model(GTK_LIST_VIEW(self->list), model);
    show_merges(self);
}

static void tick_all(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfGroupsDialog *self = RF_GROUPS_DIALOG(widget);
    if (!self->merges)
        return;
    rf_merges_tick_all(self->merges, g_str_equal(action, "groups.all"));
    show_merges(self);
}

static void on_add(RfGroupsDialog *self)
{
    g_autoptr(RfOffer) offer = rf_merges_to_offer(self->merges);
    rf_session_take_offer(self->session, offer);
    gtk_window_close(GTK_WINDOW(self));
}

static GtkWidget *new_footer(RfGroupsDialog *self)
{
    GtkWidget *footer = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    self->summary = rf_label_new("Comparing the values…", NULL);
    gtk_widget_set_hexpand(self->summary, TRUE);
    gtk_widget_add_css_class(footer, "footer");
    gtk_box_append(GTK_BOX(footer), self->summary);
    gtk_box_append(GTK_BOX(footer),
                   g_object_new(GTK_TYPE_BUTTON, "label", "Tick All", "action-name", "groups.all", NULL));
    gtk_box_append(GTK_BOX(footer),
                   g_object_new(GTK_TYPE_BUTTON, "label", "Tick None", "action-name", "groups.none", NULL));
    return footer;
}

void rf_show_value_groups(GtkWidget *parent, RfSession *session, const RfSpot *spot)
{
    g_autofree char *name =
        rf_word_one_line(rf_text(rf_schema_field(spot->table->schema, spot->column)->name), 60);
    g_autofree char *title = g_strconcat("Group Values of ", name, NULL);
    GtkWidget *content = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *add =
        g_object_new(GTK_TYPE_BUTTON, "label", "_Add Step", "use-underline", TRUE, "sensitive", FALSE, NULL);
    RfGroupsDialog *self =
        RF_GROUPS_DIALOG(rf_grid_dialog_new(rf_groups_dialog_get_type(), parent, title, add, content));
    self->session = g_object_ref(session);
    self->add = add;
    rf_widget_set_label(add, "Add Step");
    gtk_widget_add_css_class(add, "suggested-action");
    g_signal_connect_swapped(add, "clicked", G_CALLBACK(on_add), self);

    GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
    g_signal_connect_swapped(factory, "setup", G_CALLBACK(on_setup), self);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(on_bind), self);
    g_signal_connect_swapped(factory, "unbind", G_CALLBACK(on_unbind), self);
    self->list = gtk_list_view_new(NULL, factory);
    gtk_widget_add_css_class(self->list, "value-groups");
    rf_widget_set_label(self->list, "Values");
    const RfPreview *preview = rf_session_preview(session);
    if (preview && !preview->whole)
        gtk_box_append(
            GTK_BOX(content),
            rf_paragraph_new("These are the sample's values; the full data may have others.", "banner"));
    gtk_box_append(GTK_BOX(content), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "vexpand",
                                                  TRUE, "hscrollbar-policy", GTK_POLICY_NEVER, NULL));
    gtk_box_append(GTK_BOX(content), new_footer(self));
    rf_background_start(&self->work, rf_merges_find, rf_table_part_new(spot->table, spot->column), rf_unref,
                        on_found, self);
    gtk_window_present(GTK_WINDOW(self));
}

static void rf_groups_dialog_dispose(GObject *object)
{
    rf_background_stop(&RF_GROUPS_DIALOG(object)->work);
    RF_GROUPS_DIALOG(object)->showing = TRUE;
    G_OBJECT_CLASS(rf_groups_dialog_parent_class)->dispose(object);
}

static void rf_groups_dialog_finalize(GObject *object)
{
    RfGroupsDialog *self = RF_GROUPS_DIALOG(object);
    g_object_unref(self->session);
    g_hash_table_unref(self->rows);
    rf_unref(self->merges);
    G_OBJECT_CLASS(rf_groups_dialog_parent_class)->finalize(object);
}

static void rf_groups_dialog_class_init(RfGroupsDialogClass *class)
{
    G_OBJECT_CLASS(class)->dispose = rf_groups_dialog_dispose;
    G_OBJECT_CLASS(class)->finalize = rf_groups_dialog_finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "groups.all", NULL, tick_all);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "groups.none", NULL, tick_all);
}

static void rf_groups_dialog_init(RfGroupsDialog *self)
{
    self->rows = g_hash_table_new(NULL, NULL);
}
