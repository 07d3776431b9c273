#include "grid/chart-view.h"

#include <glib/gi18n.h>

struct _RfChartView {
    GtkWidget parent_instance;
    RfColumnProfile *profile;
    RfShare lit;
};

G_DEFINE_FINAL_TYPE(RfChartView, rf_chart_view, GTK_TYPE_WIDGET)

static graphene_rect_t area_of(RfChartView *self)
{
    return GRAPHENE_RECT_INIT(0, 0, gtk_widget_get_width(GTK_WIDGET(self)),
                              gtk_widget_get_height(GTK_WIDGET(self)));
}

static RfShare share_at(RfChartView *self, double x, double y)
{
    return self->profile ? rf_chart_share_at(self->profile, area_of(self), x, y) : RF_SHARE_NONE;
}

static void light(RfChartView *self, RfShare share)
{
    if (share == self->lit)
        return;
    self->lit = share;
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self), share ? "pointer" : NULL);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void on_motion(RfChartView *self, double x, double y)
{
    light(self, share_at(self, x, y));
}

static void on_leave(RfChartView *self)
{
    light(self, RF_SHARE_NONE);
}

static void on_released(RfChartView *self, int count, double x, double y)
{
    if (share_at(self, x, y))
        g_signal_emit_by_name(self, "picked", share_at(self, x, y));
}

static gboolean rf_chart_view_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard,
                                            GtkTooltip *tooltip)
{
    RfChartView *self = RF_CHART_VIEW(widget);
    RfShare share = keyboard ? RF_SHARE_NONE : share_at(self, x, y);
    g_autofree char *text = share ? rf_word_share(self->profile, share) : NULL;
    gtk_tooltip_set_text(tooltip, text);
    return text != NULL;
}

void rf_chart_view_show(RfChartView *self, RfColumnProfile *profile)
{
    rf_ref(profile);
    rf_unref(self->profile);
    self->profile = profile;
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void rf_chart_view_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
    RfChartView *self = RF_CHART_VIEW(widget);
    if (self->profile)
        rf_chart_draw(widget, snapshot, self->profile, area_of(self), self->lit);
}

static void rf_chart_view_finalize(GObject *object)
{
    rf_unref(RF_CHART_VIEW(object)->profile);
    G_OBJECT_CLASS(rf_chart_view_parent_class)->finalize(object);
}

static void rf_chart_view_class_init(RfChartViewClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_chart_view_finalize;
    widget_class->snapshot = rf_chart_view_snapshot;
    widget_class->query_tooltip = rf_chart_view_query_tooltip;
    gtk_widget_class_set_css_name(widget_class, "chart");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
    g_signal_new("picked", RF_TYPE_CHART_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_UINT);
}

static void rf_chart_view_init(RfChartView *self)
{
    GtkEventController *motion = gtk_event_controller_motion_new();
    GtkGesture *click = gtk_gesture_click_new();
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
    g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
    g_signal_connect_swapped(click, "released", G_CALLBACK(on_released), self);
    gtk_widget_add_controller(GTK_WIDGET(self), motion);
    gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
    gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
    rf_widget_set_label(self, _("Distribution"));
}
