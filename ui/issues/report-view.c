#include "issues/report-view.h"

#include "issues/finding-parts.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

struct _RfReportView {
    GtkBox parent_instance;
    AdwStatusPage *status;
    GtkWidget *content;
    GtkLabel *summary;
    GtkListView *tree;
    RfReview *review;
};

G_DEFINE_FINAL_TYPE(RfReportView, rf_report_view, GTK_TYPE_BOX)

char *rf_report_time(gint64 microseconds)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(microseconds / G_USEC_PER_SEC);
    return time && microseconds ? g_date_time_format(time, "%F %T") : g_strdup(_("Undated"));
}

static void on_go(GObject *button, RfReportView *self)
{
    g_signal_emit_by_name(self, "step-wanted", self->review->report, g_object_get_data(button, "finding"));
}

static GtkWidget *new_leaf(RfReportView *self, RfFinding *finding)
{
    GtkWidget *leaf = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 4,
                                   "hexpand", TRUE, NULL);
    GtkWidget *heading = rf_finding_heading_new(finding, NULL);
    if (self->review->added && g_ptr_array_find(self->review->added, finding, NULL)) {
        GtkWidget *mark = g_object_new(GTK_TYPE_LABEL, "label", _("New"), "valign", GTK_ALIGN_CENTER, NULL);
        gtk_widget_add_css_class(mark, "new-finding");
        gtk_box_append(GTK_BOX(heading), mark);
    }
    if (*finding->step_title) {
        GtkWidget *go =
            g_object_new(GTK_TYPE_BUTTON, "label", _("Go to Step"), "valign", GTK_ALIGN_CENTER, NULL);
        gtk_widget_add_css_class(go, "quiet");
        g_object_set_data(G_OBJECT(go), "finding", finding);
        g_signal_connect(go, "clicked", G_CALLBACK(on_go), self);
        gtk_box_append(GTK_BOX(heading), go);
    }
    gtk_box_append(GTK_BOX(leaf), heading);
    gtk_box_append(GTK_BOX(leaf), rf_finding_details_new(finding));
    return leaf;
}

static GtkWidget *new_branch(gpointer node)
{
    GtkWidget *branch = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    gtk_box_append(GTK_BOX(branch), rf_label_new(rf_review_title(node), "heading"));
    if (rf_review_severity(node))
        gtk_box_append(GTK_BOX(branch),
                       rf_label_new(rf_translated(rf_severity_label(rf_review_severity(node))), "aside"));
    return branch;
}

static void bind(RfReportView *self, GtkListItem *item)
{
    GtkTreeListRow *row = gtk_list_item_get_item(item);
    g_autoptr(GObject) node = gtk_tree_list_row_get_item(row);
    GtkWidget *child = RF_IS_FINDING(node) ? new_leaf(self, RF_FINDING(node)) : new_branch(node);
    gtk_list_item_set_activatable(item, FALSE);
    gtk_list_item_set_child(item,
                            g_object_new(GTK_TYPE_TREE_EXPANDER, "list-row", row, "child", child, NULL));
    rf_widget_set_label(gtk_widget_get_parent(gtk_list_item_get_child(item)),
                        RF_IS_FINDING(node) ? rf_translated(RF_FINDING(node)->description)
                                            : rf_review_title(node));
}

static GListModel *dup_children(gpointer node, gpointer unused)
{
    GListModel *children = rf_review_children(node);
    return children ? g_object_ref(children) : NULL;
}

static char *summarize(const RfReview *review)
{
    g_autofree char *time = rf_report_time(review->report->created);
    guint findings = review->report->findings->len;
    g_autofree char *count = rf_word_counted(ngettext("%s finding", "%s findings", findings), findings);
    if (!review->previous)
        return g_strdup_printf(_("%s · %s · no earlier report to compare with"), time, count);
    g_autofree char *before = rf_report_time(review->previous->created);
    return g_strdup_printf(_("%s · %s · %u new and %u gone since %s"), time, count, review->added->len,
                           review->gone->len, before);
}

static void update(RfReportView *self)
{
    const RfReview *review = self->review;
    gtk_widget_set_visible(self->content, review->report != NULL);
    gtk_widget_set_visible(GTK_WIDGET(self->status), !review->report);
    if (review->report) {
        g_autofree char *summary = summarize(review);
        gtk_label_set_text(self->summary, summary);
    } else if (review->error) {
        g_autofree char *markup = g_markup_escape_text(rf_translated(review->error), -1);
        g_object_set(self->status, "title", _("This Report Cannot Be Read"), "description", markup, NULL);
    }
}

void rf_report_view_set_review(RfReportView *self, RfReview *review)
{
    GtkTreeListModel *tree = gtk_tree_list_model_new(G_LIST_MODEL(g_object_ref(review->roots)), FALSE, TRUE,
                                                     dup_children, NULL, NULL);
    g_autoptr(GtkNoSelection) model = gtk_no_selection_new(G_LIST_MODEL(tree));
    g_autoptr(GtkListItemFactory) factory = gtk_signal_list_item_factory_new();
    self->review = g_object_ref(review);
    g_signal_connect_swapped(factory, "bind", G_CALLBACK(bind), self);
    g_object_set(self->tree, "factory", factory, "model", model, NULL);
    g_signal_connect_object(review, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
}

static void rf_report_view_dispose(GObject *object)
{
    G_OBJECT_CLASS(rf_report_view_parent_class)->dispose(object);
    g_clear_object(&RF_REPORT_VIEW(object)->review);
}

static void rf_report_view_class_init(RfReportViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_report_view_dispose;
    g_signal_new("step-wanted", RF_TYPE_REPORT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                 RF_TYPE_REPORT, RF_TYPE_FINDING);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/report-view.ui");
    gtk_widget_class_bind_template_child(widget_class, RfReportView, status);
    gtk_widget_class_bind_template_child(widget_class, RfReportView, content);
    gtk_widget_class_bind_template_child(widget_class, RfReportView, summary);
    gtk_widget_class_bind_template_child(widget_class, RfReportView, tree);
}

static void rf_report_view_init(RfReportView *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
