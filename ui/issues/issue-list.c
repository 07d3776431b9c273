#include "issues/issue-list.h"

#include "issues/finding-card.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

/* Cards of wrapped text are costly to lay out, so there are only as many as have been scrolled to. */
#define CARDS_AT_A_TIME 15

struct _RfIssueList {
    GtkBox parent_instance;
    GtkBox *counts;
    GtkToggleButton *dismissed;
    GtkScrolledWindow *scroller;
    GtkListBox *cards;
    GtkLabel *nothing;
    GtkToggleButton *filters[RF_N_SEVERITIES];

    RfSession *session;
    RfIssues *issues;
    GtkSliceListModel *slice;
};

G_DEFINE_FINAL_TYPE(RfIssueList, rf_issue_list, GTK_TYPE_BOX)

static void show_count(GtkToggleButton *button, guint count, const char *phrase)
{
    g_autofree char *label = rf_word_counted(phrase, count);
    gtk_button_set_label(GTK_BUTTON(button), label);
    rf_widget_set_class(button, "zero", count == 0);
}

static void update(RfIssueList *self)
{
    RfReport *report = rf_issues_report(self->issues);
    for (RfSeverity severity = RF_SEVERITY_INFO; severity < RF_N_SEVERITIES; severity++) {
        guint count = report ? rf_report_count(report, severity) : 0;
        const char *phrases[RF_N_SEVERITIES] = {
            NULL, ngettext("%s Info", "%s Info", count), ngettext("%s Minor", "%s Minor", count),
            ngettext("%s Major", "%s Major", count), ngettext("%s Critical", "%s Critical", count)};
        show_count(self->filters[severity], count, phrases[severity]);
    }
    guint dismissed = report ? report->dismissed->len : 0;
    show_count(self->dismissed, dismissed, ngettext("%s Dismissed", "%s Dismissed", dismissed));
    gtk_widget_set_visible(GTK_WIDGET(self->dismissed), dismissed > 0);
    gtk_label_set_text(self->nothing, !report                 ? _("Inspecting…")
                                      : report->findings->len ? _("No issues of this severity")
                                                              : _("No issues found"));
    if (!dismissed)
        gtk_toggle_button_set_active(self->dismissed, FALSE);
}

static void on_filter_changed(RfIssueList *self)
{
    guint severities = 0;
    for (RfSeverity severity = RF_SEVERITY_INFO; severity < RF_N_SEVERITIES; severity++)
        severities |= gtk_toggle_button_get_active(self->filters[severity]) ? 1U << severity : 0;
    gtk_slice_list_model_set_size(self->slice, CARDS_AT_A_TIME);
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
    rf_issues_filter(self->issues, severities, gtk_toggle_button_get_active(self->dismissed));
}

static void on_scrolled(RfIssueList *self, GtkAdjustment *adjustment)
{
    if (gtk_adjustment_get_value(adjustment) + 2 * gtk_adjustment_get_page_size(adjustment) >=
        gtk_adjustment_get_upper(adjustment))
        gtk_slice_list_model_set_size(self->slice,
                                      g_list_model_get_n_items(G_LIST_MODEL(self->slice)) + CARDS_AT_A_TIME);
}

static GtkWidget *new_row(gpointer finding, gpointer issues)
{
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "activatable", FALSE, "focusable", FALSE, "child",
                                  rf_finding_card_new(issues, finding), NULL);
    rf_widget_set_label(row, rf_translated(RF_FINDING(finding)->description));
    return row;
}

void rf_issue_list_set_session(RfIssueList *self, RfSession *session)
{
    self->session = g_object_ref(session);
    self->issues = rf_issues_of(session);
    self->slice = gtk_slice_list_model_new(g_object_ref(rf_issues_listed(self->issues)), 0, CARDS_AT_A_TIME);
    gtk_list_box_bind_model(self->cards, G_LIST_MODEL(self->slice), new_row, self->issues, NULL);
    g_signal_connect_object(self->issues, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
}

static void rf_issue_list_dispose(GObject *object)
{
    RfIssueList *self = RF_ISSUE_LIST(object);
    G_OBJECT_CLASS(rf_issue_list_parent_class)->dispose(object);
    g_clear_object(&self->slice);
    g_clear_object(&self->session);
}

static void rf_issue_list_class_init(RfIssueListClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_issue_list_dispose;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/issue-list.ui");
    gtk_widget_class_bind_template_child(widget_class, RfIssueList, counts);
    gtk_widget_class_bind_template_child(widget_class, RfIssueList, dismissed);
    gtk_widget_class_bind_template_child(widget_class, RfIssueList, scroller);
    gtk_widget_class_bind_template_child(widget_class, RfIssueList, cards);
    gtk_widget_class_bind_template_child(widget_class, RfIssueList, nothing);
}

static void rf_issue_list_init(RfIssueList *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (RfSeverity severity = RF_SEVERITY_INFO; severity < RF_N_SEVERITIES; severity++) {
        GtkWidget *button = gtk_toggle_button_new();
        gtk_widget_add_css_class(button, "severity");
        gtk_widget_add_css_class(button, rf_severity_name(severity));
        gtk_widget_set_tooltip_text(button, _("List Only These"));
        g_signal_connect_swapped(button, "toggled", G_CALLBACK(on_filter_changed), self);
        gtk_box_prepend(self->counts, button);
        self->filters[severity] = GTK_TOGGLE_BUTTON(button);
    }
    g_signal_connect_swapped(self->dismissed, "toggled", G_CALLBACK(on_filter_changed), self);
    g_signal_connect_object(gtk_scrolled_window_get_vadjustment(self->scroller), "value-changed",
                            G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED);
}
