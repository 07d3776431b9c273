#include "issues/finding-card.h"

#include "inspect/fix.h"
#include "issues/finding-parts.h"
#include "model/translation.h"
#include "question.h"

#include <glib/gi18n.h>

struct _RfFindingCard {
    GtkBox parent_instance;
    RfIssues *issues;
    RfFinding *finding;
    GtkWidget *heading;
    GtkWidget *details; /* NULL while it is closed */
};

G_DEFINE_FINAL_TYPE(RfFindingCard, rf_finding_card, GTK_TYPE_BOX)

static void on_dismissed(AdwMessageDialog *dialog, const char *response, RfIssues *issues)
{
    rf_issues_act(issues, g_object_get_data(G_OBJECT(dialog), "finding"), RF_INTENT_DISMISS,
                  rf_question_answer(dialog));
}

static void ask_reason(RfFindingCard *self)
{
    AdwMessageDialog *dialog = rf_question_show(
        self, _("Dismiss This Issue?"),
        _("It is no longer listed or reported for this step. Your reason is saved in the flow."), _("Reason"),
        _("_Dismiss"));
    g_object_set_data_full(G_OBJECT(dialog), "finding", g_object_ref(self->finding), g_object_unref);
    g_signal_connect_object(dialog, "response::accept", G_CALLBACK(on_dismissed), self->issues,
                            G_CONNECT_DEFAULT);
}

/* Its place is known only after the frame in which it has opened, and another has closed. */
static gboolean scroll_into_view(GtkWidget *card, GdkFrameClock *clock, gpointer data)
{
    gint64 *first_frame = data;
    if (!*first_frame)
        *first_frame = gdk_frame_clock_get_frame_counter(clock);
    if (*first_frame == gdk_frame_clock_get_frame_counter(clock))
        return G_SOURCE_CONTINUE;
    GtkAllocation row;
    gtk_widget_get_allocation(gtk_widget_get_parent(card), &row);
    gtk_adjustment_clamp_page(
        gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(gtk_widget_get_ancestor(card, GTK_TYPE_VIEWPORT))),
        row.y, row.y + row.height);
    return G_SOURCE_REMOVE;
}

static void on_clicked(GObject *button, RfFindingCard *self)
{
    RfIntent intent = GPOINTER_TO_UINT(g_object_get_data(button, "intent"));
    if (intent == RF_INTENT_SHOW)
        gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_into_view, g_new0(gint64, 1), g_free);
    if (intent == RF_INTENT_DISMISS)
        ask_reason(self);
    else
        rf_issues_act(self->issues, self->finding, intent, NULL);
}

static GtkWidget *add_button(RfFindingCard *self, gpointer box, const char *label, RfIntent intent)
{
    GtkWidget *button = gtk_button_new();
    if (label)
        g_object_set(button, "label", label, "focus-on-click", FALSE, NULL);
    g_object_set_data(G_OBJECT(button), "intent", GUINT_TO_POINTER(intent));
    g_signal_connect(button, "clicked", G_CALLBACK(on_clicked), self);
    gtk_box_append(box, button);
    return button;
}

static GtkWidget *new_buttons(RfFindingCard *self)
{
    RfFinding *finding = self->finding;
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_widget_add_css_class(box, "finding-buttons");
    if (finding->rows.step)
        add_button(self, box, _("Show Rows"), RF_INTENT_SHOW_ROWS);
    if (finding->dismissal) {
        add_button(self, box, _("Restore"), RF_INTENT_RESTORE);
        return box;
    }
    if (finding->fix.label) {
        GtkWidget *fix = add_button(self, box, rf_translated(finding->fix.label), RF_INTENT_FIX);
        gtk_widget_add_css_class(fix, "suggested-action");
        gtk_label_set_ellipsize(GTK_LABEL(gtk_button_get_child(GTK_BUTTON(fix))), PANGO_ELLIPSIZE_END);
        gtk_widget_set_tooltip_text(fix, finding->fix.keeps_outputs ? _("Every output stays the same")
                                                                    : _("This can change the outputs"));
    }
    if (rf_finding_can_dismiss(finding))
        gtk_widget_add_css_class(add_button(self, box, _("Dismiss…"), RF_INTENT_DISMISS), "flat");
    gtk_widget_set_visible(box, gtk_widget_get_first_child(box) != NULL);
    return box;
}

static void update(RfFindingCard *self)
{
    gboolean open = rf_issues_is_open(self->issues, self->finding);
    if (open && !self->details) {
        self->details = rf_finding_details_new(self->finding);
        /* First, so that they are in view in a low window. */
        gtk_box_prepend(GTK_BOX(self->details), new_buttons(self));
        gtk_box_append(GTK_BOX(self), self->details);
    } else if (!open && self->details) {
        gtk_box_remove(GTK_BOX(self), g_steal_pointer(&self->details));
    }
    gtk_accessible_update_state(GTK_ACCESSIBLE(self->heading), GTK_ACCESSIBLE_STATE_EXPANDED, open, -1);
}

static void rf_finding_card_finalize(GObject *object)
{
    g_object_unref(RF_FINDING_CARD(object)->finding);
    G_OBJECT_CLASS(rf_finding_card_parent_class)->finalize(object);
}

static void rf_finding_card_class_init(RfFindingCardClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_finding_card_finalize;
}

static void rf_finding_card_init(RfFindingCard *self)
{
    gtk_orientable_set_orientation(GTK_ORIENTABLE(self), GTK_ORIENTATION_VERTICAL);
    gtk_widget_add_css_class(GTK_WIDGET(self), "card");
    gtk_widget_add_css_class(GTK_WIDGET(self), "finding");
}

GtkWidget *rf_finding_card_new(RfIssues *issues, RfFinding *finding)
{
    RfFindingCard *self = g_object_new(RF_TYPE_FINDING_CARD, NULL);
    gboolean nested = !g_str_equal(finding->flow_id, rf_issues_report(issues)->flow_id);
    self->issues = issues;
    self->finding = g_object_ref(finding);
    self->heading = add_button(self, self, NULL, RF_INTENT_SHOW);
    g_object_set(self->heading, "has-frame", FALSE, "child",
                 rf_finding_heading_new(finding, nested ? finding->flow_name : NULL), NULL);
    rf_widget_set_label(self->heading, rf_translated(finding->description));
    g_signal_connect_object(issues, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
    return GTK_WIDGET(self);
}
