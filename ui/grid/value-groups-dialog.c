#include "grid/dialogs.h"
#include "grid/row-list.h"
#include "model/merges.h"
#include "model/table-part.h"
#include "model/wording.h"

#include <glib/gi18n.h>

G_DECLARE_FINAL_TYPE(RfGroupsDialog, rf_groups_dialog, RF, GROUPS_DIALOG, AdwWindow)

struct _RfGroupsDialog {
    AdwWindow parent_instance;
    RfSession *session;
    RfMerges *merges;
    GCancellable *work;
    GArray *listed;   /* of guint: the values that the search has left */
    gboolean showing; /* the widgets are being changed to match the merges */
    RfRowList *list;
    GtkWidget *search;
    GtkWidget *summary;
    GtkWidget *add;
};

G_DEFINE_FINAL_TYPE(RfGroupsDialog, rf_groups_dialog, ADW_TYPE_WINDOW)

typedef struct {
    RfGroupsDialog *dialog;
    guint index;
    GtkWidget *box, *tick, *value, *count, *reason, *target;
} Row;

static void show_row(gpointer owner, gpointer parts, guint position)
{
    static const char *const reasons[] = {NULL, N_("case"), N_("punctuation"), N_("spelling")};
    Row *row = parts;
    RfMerges *merges = row->dialog->merges;
    row->index = g_array_index(row->dialog->listed, guint, position);
    const RfGroupedValue *value = rf_merges_value(merges, row->index);
    const char *target = rf_merges_target(merges, row->index);
    g_autofree char *text = rf_word_one_line(rf_text(value->text), 200);
    g_autofree char *count = rf_word_number(value->count);
    g_autofree char *tick_name = g_strdup_printf(_("Merge %s"), text);
    g_autofree char *target_name = g_strdup_printf(_("%s becomes"), text);
    gboolean differs = !g_str_equal(target, value->text);

    row->dialog->showing = TRUE;
    gtk_label_set_text(GTK_LABEL(row->value), text);
    gtk_label_set_text(GTK_LABEL(row->count), count);
    gtk_label_set_text(GTK_LABEL(row->reason), value->likeness ? _(reasons[value->likeness]) : "");
    gtk_widget_set_margin_start(row->value, value->target ? 18 : 0);
    gtk_check_button_set_active(GTK_CHECK_BUTTON(row->tick), merges->ticked[row->index] && differs);
    gtk_widget_set_sensitive(row->tick, differs);
    rf_widget_set_class(row->target, "idle", !merges->ticked[row->index] || !differs);
    if (!g_str_equal(gtk_editable_get_text(GTK_EDITABLE(row->target)), target))
        gtk_editable_set_text(GTK_EDITABLE(row->target), target);
    rf_widget_set_label(row->box, text);
    rf_widget_set_label(row->tick, tick_name);
    rf_widget_set_label(row->target, target_name);
    row->dialog->showing = FALSE;
}

static void show_merges(RfGroupsDialog *self)
{
    rf_row_list_refresh(self->list, 0, G_MAXUINT);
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

/* The headings are laid out as a row is, so that they line up. */
static void lay_out(const Row *row)
{
    g_object_set(row->value, "hexpand", TRUE, "max-width-chars", 1, NULL);
    g_object_set(row->count, "width-request", 64, "xalign", 1.0, NULL);
    g_object_set(row->reason, "width-request", 96, "max-width-chars", 1, "margin-start", 9, NULL);
    g_object_set(row->tick, "width-request", 28, NULL);
    g_object_set(row->target, "width-request", 260, NULL);
    GtkWidget *parts[] = {row->tick, row->value, row->count, row->reason, row->target};
    gtk_box_set_spacing(GTK_BOX(row->box), 9);
    for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
        gtk_box_append(GTK_BOX(row->box), parts[i]);
}

static gpointer make_row(gpointer owner, GtkBox *box)
{
    Row *row = g_new(Row, 1);
    *row = (Row){owner,
                 0,
                 GTK_WIDGET(box),
                 gtk_check_button_new(),
                 rf_label_new("", NULL),
                 rf_label_new("", "numeric"),
                 rf_label_new("", "aside"),
                 gtk_entry_new()};
    lay_out(row);
    g_signal_connect_swapped(row->tick, "toggled", G_CALLBACK(on_row_edited), row);
    g_signal_connect_swapped(row->target, "changed", G_CALLBACK(on_row_edited), row);
    return row;
}

static GtkWidget *new_headings(void)
{
    Row row = {NULL,
               0,
               gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0),
               adw_bin_new(),
               rf_label_new(_("Value"), NULL),
               rf_label_new(_("Rows"), NULL),
               rf_label_new(_("Differs In"), NULL),
               rf_label_new(_("Becomes"), NULL)};
    lay_out(&row);
    gtk_widget_add_css_class(row.box, "value-headings");
    return row.box;
}

static void on_searched(gpointer owner, gpointer listed, const GError *error)
{
    RfGroupsDialog *self = owner;
    g_clear_pointer(&self->listed, g_array_unref);
    self->listed = g_array_ref(listed);
    rf_row_list_set_length(self->list, self->listed->len);
    rf_row_list_reveal(self->list, 0);
    show_merges(self);
}

static void search(RfGroupsDialog *self)
{
    if (self->merges)
        rf_merges_search(self->merges, gtk_editable_get_text(GTK_EDITABLE(self->search)), &self->work,
                         on_searched, self);
}

static void on_found(gpointer owner, gpointer merges, const GError *error)
{
    RfGroupsDialog *self = owner;
    self->merges = rf_ref(merges);
    search(self);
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
    self->summary = rf_label_new(_("Comparing the values…"), NULL);
    gtk_widget_set_hexpand(self->summary, TRUE);
    gtk_widget_add_css_class(footer, "footer");
    gtk_box_append(GTK_BOX(footer), self->summary);
    gtk_box_append(GTK_BOX(footer),
                   g_object_new(GTK_TYPE_BUTTON, "label", _("Tick All"), "action-name", "groups.all", NULL));
    gtk_box_append(GTK_BOX(footer), g_object_new(GTK_TYPE_BUTTON, "label", _("Tick None"), "action-name",
                                                 "groups.none", NULL));
    return footer;
}

void rf_show_value_groups(GtkWidget *parent, RfSession *session, const RfSpot *spot)
{
    g_autofree char *name =
        rf_word_one_line(rf_text(rf_schema_field(spot->table->schema, spot->column)->name), 60);
    g_autofree char *title = g_strdup_printf(_("Group Values of %s"), name);
    GtkWidget *content = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *add = g_object_new(GTK_TYPE_BUTTON, "label", _("_Add Step"), "use-underline", TRUE,
                                  "sensitive", FALSE, NULL);
    RfGroupsDialog *self =
        RF_GROUPS_DIALOG(rf_grid_dialog_new(rf_groups_dialog_get_type(), parent, title, add, content));
    self->session = g_object_ref(session);
    self->add = add;
    rf_widget_set_label(add, _("Add Step"));
    gtk_widget_add_css_class(add, "suggested-action");
    g_signal_connect_swapped(add, "clicked", G_CALLBACK(on_add), self);

    self->list = rf_row_list_new(_("Values"), make_row, show_row, self);
    gtk_widget_add_css_class(GTK_WIDGET(self->list), "value-groups");
    self->search = g_object_new(GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _("Find a value"), NULL);
    gtk_widget_add_css_class(self->search, "value-search");
    rf_widget_set_label(self->search, _("Find a Value"));
    g_signal_connect_swapped(self->search, "changed", G_CALLBACK(search), self);
    g_signal_connect_swapped(self->search, "stop-search", G_CALLBACK(gtk_window_close), self);
    const RfPreview *preview = rf_session_preview(session);
    if (preview && !preview->whole)
        gtk_box_append(
            GTK_BOX(content),
            rf_paragraph_new(_("These are the sample's values; the full data may have others."), "banner"));
    gtk_box_append(GTK_BOX(content), self->search);
    gtk_box_append(GTK_BOX(content), new_headings());
    gtk_box_append(GTK_BOX(content), rf_row_list_wrap(self->list));
    gtk_box_append(GTK_BOX(content), new_footer(self));
    rf_background_start(&self->work, rf_merges_find, rf_table_part_new(spot->table, spot->column), rf_unref,
                        on_found, self);
    gtk_window_set_focus(GTK_WINDOW(self), self->search);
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
    g_clear_pointer(&self->listed, g_array_unref);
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
}
