#pragma once

#include "grid/chart.h"

/* A chart as a widget. Signal "picked" (RfShare share): a part of it was clicked. */
#define RF_TYPE_CHART_VIEW (rf_chart_view_get_type())
G_DECLARE_FINAL_TYPE(RfChartView, rf_chart_view, RF, CHART_VIEW, GtkWidget)

/* `profile` may be NULL. */
void rf_chart_view_show(RfChartView *self, RfColumnProfile *profile);
