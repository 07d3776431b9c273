#include "grid/scrolling.h"

enum {
    PROP_HADJUSTMENT = 1,
    PROP_VADJUSTMENT,
    PROP_HSCROLL_POLICY,
    PROP_VSCROLL_POLICY,
};

typedef struct {
    GtkAdjustment *adjustments[2]; /* by GtkOrientation */
} RfScrollingPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_CODE(RfScrolling, rf_scrolling, GTK_TYPE_WIDGET,
                                 G_ADD_PRIVATE(RfScrolling) G_IMPLEMENT_INTERFACE(GTK_TYPE_SCROLLABLE, NULL))

static GtkAdjustment **adjustments(gpointer self)
{
    return ((RfScrollingPrivate *)rf_scrolling_get_instance_private(self))->adjustments;
}

GtkAdjustment *rf_scrolling_adjustment(gpointer self, GtkOrientation orientation)
{
    return adjustments(self)[orientation];
}

gint64 rf_scrolling_offset(gpointer self, GtkOrientation orientation)
{
    return (gint64)gtk_adjustment_get_value(adjustments(self)[orientation]);
}

static void on_scrolled(RfScrolling *self)
{
    RF_SCROLLING_GET_CLASS(self)->scrolled(self);
}

void rf_scrolling_configure(gpointer self, GtkOrientation orientation, double size, int page, int step)
{
    GtkAdjustment *adjustment = adjustments(self)[orientation];
    page = MAX(page, 1);
    g_signal_handlers_block_by_func(adjustment, on_scrolled, self);
    gtk_adjustment_configure(adjustment, gtk_adjustment_get_value(adjustment), 0, MAX(size, page), step,
                             page * 0.9, page);
    g_signal_handlers_unblock_by_func(adjustment, on_scrolled, self);
}

static void rf_scrolling_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
    if (id > PROP_VADJUSTMENT)
        return;
    GtkAdjustment **kept = &adjustments(object)[id - PROP_HADJUSTMENT];
    GtkAdjustment *given = g_value_get_object(value);
    if (*kept)
        g_signal_handlers_disconnect_by_data(*kept, object);
    g_clear_object(kept);
    *kept = g_object_ref_sink(given ? given : gtk_adjustment_new(0, 0, 0, 0, 0, 0));
    g_signal_connect_object(*kept, "value-changed", G_CALLBACK(on_scrolled), object, G_CONNECT_SWAPPED);
}

static void rf_scrolling_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
    if (id <= PROP_VADJUSTMENT)
        g_value_set_object(value, adjustments(object)[id - PROP_HADJUSTMENT]);
    else
        g_value_set_enum(value, GTK_SCROLL_MINIMUM);
}

static void rf_scrolling_finalize(GObject *object)
{
    g_clear_object(&adjustments(object)[GTK_ORIENTATION_HORIZONTAL]);
    g_clear_object(&adjustments(object)[GTK_ORIENTATION_VERTICAL]);
    G_OBJECT_CLASS(rf_scrolling_parent_class)->finalize(object);
}

static void rf_scrolling_class_init(RfScrollingClass *class)
{
    GObjectClass *object_class = G_OBJECT_CLASS(class);
    object_class->set_property = rf_scrolling_set_property;
    object_class->get_property = rf_scrolling_get_property;
    object_class->finalize = rf_scrolling_finalize;
    g_object_class_override_property(object_class, PROP_HADJUSTMENT, "hadjustment");
    g_object_class_override_property(object_class, PROP_VADJUSTMENT, "vadjustment");
    g_object_class_override_property(object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
    g_object_class_override_property(object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
}

static void rf_scrolling_init(RfScrolling *self)
{
    gtk_widget_set_overflow(GTK_WIDGET(self), GTK_OVERFLOW_HIDDEN);
}
