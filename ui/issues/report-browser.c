#include "issues/report-browser.h"

#include "file-dialog.h"
#include "issues/finding-parts.h"
#include "model/report-list.h"
#include "model/translation.h"
#include "model/wording.h"
#include "model/workspaces.h"
#include "question.h"

#include <glib/gi18n.h>

struct _RfReportBrowser {
    AdwWindow parent_instance;
    AdwWindowTitle *title;
    AdwToastOverlay *toasts;
    GtkEditable *search;
    GtkDropDown *flow, *severity, *age;
    GtkListView *files;
    GtkLabel *damaged;
    GtkLabel *count;
    RfReportView *view;

    RfReportList *list;
    RfReview *review;
    GtkSingleSelection *selection;
    gboolean with_values;
};

G_DEFINE_FINAL_TYPE(RfReportBrowser, rf_report_browser, ADW_TYPE_WINDOW)

static const char *chosen_flow(RfReportBrowser *self)
{
    GtkStringObject *item = gtk_drop_down_get_selected_item(self->flow);
    return item && gtk_drop_down_get_selected(self->flow) ? gtk_string_object_get_string(item) : NULL;
}

static void filter(RfReportBrowser *self)
{
    static const int days[] = {0, 1, 7, 30};
    guint age = gtk_drop_down_get_selected(self->age);
    guint severity = gtk_drop_down_get_selected(self->severity);
    rf_report_list_filter(self->list, &(RfReportFilter){
                                          .flow_name = chosen_flow(self),
                                          .least = severity ? RF_SEVERITY_INFO + severity : RF_SEVERITY_NONE,
                                          .since = age ? g_get_real_time() - days[age] * G_TIME_SPAN_DAY : 0,
                                          .words = gtk_editable_get_text(self->search),
                                      });
}

static void on_loaded(RfReportBrowser *self)
{
    g_autofree char *before = g_strdup(chosen_flow(self));
    const char *const *flows = rf_report_list_flows(self->list);
    GtkStringList *names = GTK_STRING_LIST(gtk_drop_down_get_model(self->flow));
    gtk_string_list_splice(names, 1, g_list_model_get_n_items(G_LIST_MODEL(names)) - 1, flows);
    guint position = 0;
    for (guint i = 0; flows[i]; i++)
        if (g_strcmp0(flows[i], before) == 0)
            position = i + 1;
    gtk_drop_down_set_selected(self->flow, position);
    filter(self);
}

static void on_listed(RfReportBrowser *self)
{
    guint listed = g_list_model_get_n_items(G_LIST_MODEL(self->selection));
    guint total = rf_report_list_files(self->list)->len;
    g_autofree char *some = rf_word_number(listed);
    g_autofree char *all = rf_word_number(total);
    g_autofree char *count =
        listed == total ? g_strdup_printf(ngettext("%s report", "%s reports", total), all)
                        : g_strdup_printf(ngettext("%s of %s report", "%s of %s reports", total), some, all);
    gtk_label_set_text(self->count, count);

    const GPtrArray *damaged = rf_report_list_damaged(self->list);
    g_autofree char *names = g_strjoinv(", ", (GStrv)damaged->pdata);
    g_autofree char *shortened = rf_word_one_line(rf_text(names), 2000);
    g_autofree char *warning = damaged->len ? g_strdup_printf(_("Damaged: %s"), shortened) : NULL;
    rf_label_show(self->damaged, warning);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->damaged), warning);
    if (listed && !self->review->path)
        gtk_single_selection_set_selected(self->selection, 0);
}

static void open_report(gpointer owner, const char *path)
{
    RfReportBrowser *self = owner;
    rf_review_open(self->review, path, rf_report_list_files(self->list));
}

static void on_selected(RfReportBrowser *self)
{
    RfReportFile *file = gtk_single_selection_get_selected_item(self->selection);
    if (file)
        open_report(self, file->path);
}

static void on_opened(RfReportBrowser *self)
{
    g_autofree char *name = self->review->path ? g_filename_display_basename(self->review->path) : NULL;
    RfReportFile *file = gtk_single_selection_get_selected_item(self->selection);
    if (file && g_strcmp0(file->path, self->review->path) != 0)
        gtk_single_selection_set_selected(self->selection, GTK_INVALID_LIST_POSITION);
    adw_window_title_set_subtitle(self->title, name ? name : "");
    gtk_widget_action_set_enabled(GTK_WIDGET(self), "reports.export", self->review->report != NULL);
}

static void set_up_row(GtkListItemFactory *factory, GtkListItem *item)
{
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    gtk_box_append(GTK_BOX(row), rf_severity_icon_new(RF_SEVERITY_NONE));
    gtk_box_append(GTK_BOX(row), rf_label_new("", NULL));
    gtk_widget_set_hexpand(gtk_widget_get_last_child(row), TRUE);
    gtk_box_append(GTK_BOX(row), gtk_label_new(""));
    gtk_widget_add_css_class(gtk_widget_get_last_child(row), "aside");
    gtk_widget_add_css_class(gtk_widget_get_last_child(row), "numeric");
    gtk_list_item_set_child(item, row);
}

static void bind_row(GtkListItemFactory *factory, GtkListItem *item)
{
    RfReportFile *file = gtk_list_item_get_item(item);
    GtkWidget *icon = gtk_widget_get_first_child(gtk_list_item_get_child(item));
    GtkWidget *name = gtk_widget_get_next_sibling(icon);
    g_autofree char *time = rf_report_time(file->created);
    g_autofree char *detail =
        file->severity ? g_strjoin(" · ", rf_translated(rf_severity_label(file->severity)), time, NULL)
                       : g_strdup(time);
    g_autofree char *label = g_strjoin(" · ", file->flow_name, detail, NULL);
    rf_widget_set_label(gtk_widget_get_parent(gtk_list_item_get_child(item)), label);
    rf_severity_icon_set(icon, file->severity);
    gtk_label_set_text(GTK_LABEL(name), file->flow_name);
    gtk_label_set_text(GTK_LABEL(gtk_widget_get_next_sibling(name)), detail);
}

static void choose_file(GtkWidget *widget, const char *action, GVariant *parameter)
{
    rf_file_dialog_show(widget, _("Open Report"), GTK_FILE_CHOOSER_ACTION_OPEN, 0, NULL, open_report);
}

static void export_to(gpointer owner, const char *path)
{
    RfReportBrowser *self = owner;
    rf_review_export(self->review, path, self->with_values);
}

static void export(GtkWidget *widget, const char *action, GVariant *with_values)
{
    RfReportBrowser *self = RF_REPORT_BROWSER(widget);
    g_autofree char *name = g_strdup_printf(_("%s report.html"), self->review->report->flow_name);
    self->with_values = g_variant_get_boolean(with_values);
    rf_file_dialog_show(self, _("Save as HTML"), GTK_FILE_CHOOSER_ACTION_SAVE, 0,
                        g_strdelimit(name, "/", '-'), export_to);
}

static void tell(RfReportBrowser *self, const char *message)
{
    adw_toast_overlay_add_toast(self->toasts, rf_toast_new(message));
}

static void load(RfReportBrowser *self)
{
    rf_report_list_load(self->list, rf_workspaces_current(rf_workspaces_get()));
}

static void rf_report_browser_dispose(GObject *object)
{
    RfReportBrowser *self = RF_REPORT_BROWSER(object);
    G_OBJECT_CLASS(rf_report_browser_parent_class)->dispose(object);
    g_clear_object(&self->selection);
    g_clear_object(&self->list);
    g_clear_object(&self->review);
}

static void rf_report_browser_class_init(RfReportBrowserClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_report_browser_dispose;
    g_type_ensure(RF_TYPE_REPORT_VIEW);
    gtk_widget_class_install_action(widget_class, "reports.open", NULL, choose_file);
    gtk_widget_class_install_action(widget_class, "reports.export", "b", export);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_o, GDK_CONTROL_MASK, "reports.open", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/report-browser.ui");
    gtk_widget_class_bind_template_child(widget_class, RfReportBrowser, title);
    gtk_widget_class_bind_template_child(widget_class, RfReportBrowser, toasts);
    gtk_widget_class_bind_template_child(widget_class, RfReportBrowser, search);
    gtk_widget_class_bind_template_child(widget_class, RfReportBrowser, flow);
    gtk_widget_class_bind_template_child(widget_class, RfReportBrowser, severity);
    gtk_widget_class_bind_template_child(widget_class, RfReportBrowser, age);
    gtk_widget_class_bind_template_child(widget_class, RfReportBrowser, files);
    gtk_widget_class_bind_template_child(widget_class, RfReportBrowser, damaged);
    gtk_widget_class_bind_template_child(widget_class, RfReportBrowser, count);
    gtk_widget_class_bind_template_child(widget_class, RfReportBrowser, view);
}

static void follow(RfReportBrowser *self, gpointer object, const char *signal, void (*act)(RfReportBrowser *))
{
    g_signal_connect_object(object, signal, G_CALLBACK(act), self, G_CONNECT_SWAPPED);
}

/* A flow's name may be of any length. */
static void bind_flow(GtkListItemFactory *factory, GtkListItem *item)
{
    GtkWidget *label = rf_label_new(gtk_string_object_get_string(gtk_list_item_get_item(item)), NULL);
    gtk_label_set_max_width_chars(GTK_LABEL(label), 40);
    gtk_list_item_set_child(item, label);
}

static void rf_report_browser_init(RfReportBrowser *self)
{
    g_autoptr(GtkListItemFactory) rows = gtk_signal_list_item_factory_new();
    g_autoptr(GtkListItemFactory) flows = gtk_signal_list_item_factory_new();
    gtk_widget_init_template(GTK_WIDGET(self));
    self->list = rf_report_list_new();
    self->review = rf_review_new();
    self->selection = g_object_new(GTK_TYPE_SINGLE_SELECTION, "autoselect", FALSE, "can-unselect", TRUE,
                                   "model", rf_report_list_listed(self->list), NULL);
    g_signal_connect(rows, "setup", G_CALLBACK(set_up_row), NULL);
    g_signal_connect(rows, "bind", G_CALLBACK(bind_row), NULL);
    g_signal_connect(flows, "bind", G_CALLBACK(bind_flow), NULL);
    g_object_set(self->files, "factory", rows, "model", self->selection, NULL);
    gtk_drop_down_set_factory(self->flow, flows);
    rf_widget_set_label(self->flow, _("Flow"));
    rf_widget_set_label(self->severity, _("Severity"));
    rf_widget_set_label(self->age, _("Date"));
    rf_report_view_set_review(self->view, self->review);

    follow(self, self->search, "search-changed", filter);
    follow(self, self->flow, "notify::selected", filter);
    follow(self, self->severity, "notify::selected", filter);
    follow(self, self->age, "notify::selected", filter);
    follow(self, self->list, "loaded", on_loaded);
    follow(self, self->list, "changed", on_listed);
    follow(self, self->selection, "notify::selected-item", on_selected);
    follow(self, self->review, "changed", on_opened);
    follow(self, rf_workspaces_get(), "switched", load);
    g_signal_connect_object(self->review, "told", G_CALLBACK(tell), self, G_CONNECT_SWAPPED);
    g_signal_connect_swapped(self->search, "stop-search", G_CALLBACK(gtk_window_close), self);
    on_opened(self);
    load(self);
}

RfReportBrowser *rf_report_browser_new(void)
{
    return g_object_new(RF_TYPE_REPORT_BROWSER, NULL);
}

RfReportView *rf_report_browser_view(RfReportBrowser *self)
{
    return self->view;
}
