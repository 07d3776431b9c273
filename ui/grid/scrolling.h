#pragma once

#include "widgets.h"

/* The base of widgets that show a part of something large, in a GtkScrolledWindow. */
#define RF_TYPE_SCROLLING (rf_scrolling_get_type())
G_DECLARE_DERIVABLE_TYPE(RfScrolling, rf_scrolling, RF, SCROLLING, GtkWidget)

struct _RfScrollingClass {
    GtkWidgetClass parent_class;
    void (*scrolled)(RfScrolling *self);
};

GtkAdjustment *rf_scrolling_adjustment(gpointer self, GtkOrientation orientation);
/* In whole pixels. */
gint64 rf_scrolling_offset(gpointer self, GtkOrientation orientation);
/* This may move the view, but does not call `scrolled`: an allocation must not ask for another. */
void rf_scrolling_configure(gpointer self, GtkOrientation orientation, double size, int page, int step);
