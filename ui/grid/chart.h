#pragma once

#include "model/profiles.h"
#include "widgets.h"

/* A column's profile as a strip of its valid, mismatched and empty cells, over a histogram. */

/* `lit` is drawn stronger. The colours are those of `widget`'s theme. */
void rf_chart_draw(GtkWidget *widget, GtkSnapshot *snapshot, const RfColumnProfile *profile,
                   graphene_rect_t area, RfShare lit);
/* A bar's place has the histogram's full height. */
graphene_rect_t rf_chart_place(const RfColumnProfile *profile, graphene_rect_t area, RfShare share);
RfShare rf_chart_share_at(const RfColumnProfile *profile, graphene_rect_t area, double x, double y);
