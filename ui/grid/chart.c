#include "grid/chart.h"

#include <math.h>

#define STRIP_HEIGHT 5
#define GAP 4
/* One bad cell among a million can still be seen and clicked. */
#define LEAST_PART 6
#define WIDEST_BAR 28

static graphene_rect_t strip_part(const RfColumnProfile *profile, graphene_rect_t area, RfShare share)
{
    double all = (double)MAX(profile->valid + profile->mismatched + profile->empty, 1);
    int n_parts = (profile->valid > 0) + (profile->mismatched > 0) + (profile->empty > 0);
    double spare = area.size.width - (double)n_parts * LEAST_PART;
    double start = 0;
    double end = 0;
    for (RfShare part = RF_SHARE_VALID; part <= share; part++) {
        double count = (double)rf_share_count(profile, part);
        start = end;
        end += count > 0 ? LEAST_PART + spare * count / all : 0;
    }
    return GRAPHENE_RECT_INIT(area.origin.x + round(start), area.origin.y, round(end) - round(start),
                              STRIP_HEIGHT);
}

graphene_rect_t rf_chart_place(const RfColumnProfile *profile, graphene_rect_t area, RfShare share)
{
    if (share < RF_SHARE_BAR)
        return strip_part(profile, area, share);
    double pitch = MIN(area.size.width / (double)profile->bars->len, WIDEST_BAR);
    double start = round((share - RF_SHARE_BAR) * pitch);
    return GRAPHENE_RECT_INIT(area.origin.x + start, area.origin.y + STRIP_HEIGHT + GAP,
                              round((share - RF_SHARE_BAR + 1) * pitch) - start,
                              area.size.height - STRIP_HEIGHT - GAP);
}

void rf_chart_draw(GtkWidget *widget, GtkSnapshot *snapshot, const RfColumnProfile *profile,
                   graphene_rect_t area, RfShare lit)
{
    static const char *const names[] = {NULL, "success_bg_color", "error_color", "view_fg_color",
                                        "accent_color"};
    GdkRGBA colors[G_N_ELEMENTS(names)];
    for (RfShare share = RF_SHARE_VALID; share <= RF_SHARE_BAR; share++)
        rf_widget_theme_color(widget, names[share], &colors[share]);
    colors[RF_SHARE_EMPTY].alpha = rf_legible_alpha(0.3f);

    for (RfShare share = RF_SHARE_VALID; share < rf_share_end(profile); share++) {
        guint64 count = rf_share_count(profile, share);
        graphene_rect_t place = rf_chart_place(profile, area, share);
        GdkRGBA color = colors[MIN(share, RF_SHARE_BAR)];
        if (share >= RF_SHARE_BAR) {
            float height = MAX(roundf(place.size.height * (float)count / (float)profile->tallest), 1);
            place.origin.y += place.size.height - height;
            place.size = GRAPHENE_SIZE_INIT(MAX(place.size.width - 1, 1), height);
            color.alpha = share == lit ? 1 : MIN(rf_legible_alpha(0.5f), 0.8f);
        } else {
            /* Mismatched cells stand out for those, too, who cannot tell red from green. */
            graphene_rect_inset(&place, 0, -(float)((share == lit) + 2 * (share == RF_SHARE_MISMATCHED)));
        }
        if (count)
            gtk_snapshot_append_color(snapshot, &color, &place);
    }
}

RfShare rf_chart_share_at(const RfColumnProfile *profile, graphene_rect_t area, double x, double y)
{
    for (RfShare share = RF_SHARE_VALID; share < rf_share_end(profile); share++) {
        graphene_rect_t place = rf_chart_place(profile, area, share);
        if (x >= place.origin.x && x < place.origin.x + place.size.width && y >= place.origin.y - GAP &&
            y < place.origin.y + place.size.height + GAP && rf_share_count(profile, share))
            return share;
    }
    return RF_SHARE_NONE;
}
