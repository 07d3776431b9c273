#include "form/match-summary.h"

#include "model/wording.h"

#include <glib/gi18n.h>

struct _RfMatchSummary {
    GtkBox parent_instance;
    GtkDrawingArea *diagram;
    GtkButton *matched;
    GtkButton *left_only;
    GtkButton *right_only;
    GtkWidget *caveat;
    RfSession *session;
};

G_DEFINE_FINAL_TYPE(RfMatchSummary, rf_match_summary, GTK_TYPE_BOX)

static void draw_diagram(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
    static const char *const colors[] = {"accent_color", "purple_2"};
    double radius = height / 2.0;
    for (guint side = 0; side < G_N_ELEMENTS(colors); side++) {
        GdkRGBA color;
        rf_widget_theme_color(area, colors[side], &color);
        color.alpha = 0.45f;
        gdk_cairo_set_source_rgba(cr, &color);
        cairo_arc(cr, side ? width - radius : radius, radius, radius, 0, 2 * G_PI);
        cairo_fill(cr);
    }
}

static void show_count(GtkButton *button, const char *phrase, guint64 rows)
{
    g_autofree char *text = rf_word_counted(phrase, rows);
    gtk_button_set_label(button, text);
}

static void update(RfMatchSummary *self)
{
    RfPreview *preview = rf_session_preview(self->session);
    gboolean known = preview && !preview->error && preview->n_ports > RF_PORT_EXTRA + 1 &&
                     preview->inputs[0] && preview->ports[RF_PORT_EXTRA] && preview->ports[RF_PORT_EXTRA + 1];
    gtk_widget_set_visible(GTK_WIDGET(self), known);
    if (!known)
        return;

    gboolean looks_up = g_str_equal(rf_step_type(rf_session_step(self->session))->name, "lookup");
    guint64 left_only = preview->ports[RF_PORT_EXTRA]->n_rows;
    guint64 right_only = preview->ports[RF_PORT_EXTRA + 1]->n_rows;
    guint64 matched = preview->inputs[0]->n_rows - left_only;
    show_count(self->matched, ngettext("%s matched", "%s matched", matched), matched);
    show_count(self->left_only,
               looks_up ? ngettext("%s not found", "%s not found", left_only)
                        : ngettext("%s left only", "%s left only", left_only),
               left_only);
    show_count(self->right_only,
               looks_up ? ngettext("%s not used", "%s not used", right_only)
                        : ngettext("%s right only", "%s right only", right_only),
               right_only);
    gtk_widget_set_visible(self->caveat, !preview->whole);
}

static void rf_match_summary_class_init(RfMatchSummaryClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/match-summary.ui");
    gtk_widget_class_bind_template_child(widget_class, RfMatchSummary, diagram);
    gtk_widget_class_bind_template_child(widget_class, RfMatchSummary, matched);
    gtk_widget_class_bind_template_child(widget_class, RfMatchSummary, left_only);
    gtk_widget_class_bind_template_child(widget_class, RfMatchSummary, right_only);
    gtk_widget_class_bind_template_child(widget_class, RfMatchSummary, caveat);
}

static void open_on_click(GtkButton *button, guint port)
{
    gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", port);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.show-port");
}

static void rf_match_summary_init(RfMatchSummary *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    gtk_drawing_area_set_draw_func(self->diagram, draw_diagram, NULL, NULL);
    open_on_click(self->matched, RF_PORT_MATCHED);
    open_on_click(self->left_only, RF_PORT_EXTRA);
    open_on_click(self->right_only, RF_PORT_EXTRA + 1);
}

GtkWidget *rf_match_summary_new(RfSession *session)
{
    RfMatchSummary *self = g_object_new(RF_TYPE_MATCH_SUMMARY, NULL);
    self->session = session;
    update(self);
    g_signal_connect_object(session, "previewed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
