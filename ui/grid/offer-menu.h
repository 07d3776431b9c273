#pragma once

#include "model/insight.h"
#include "widgets.h"

/* The steps that fit a spot in the grid, with the effect of the one that is pointed at or focused. It is a
 * card inside the window rather than a popup, so that the grid keeps the keys and the next click.
 *
 *   "tried" (RfTrial *trial)  that is what the step would give; NULL when no step is pointed at
 *   "closing"                 it is about to close for good, and may still have the focus */
#define RF_TYPE_OFFER_MENU (rf_offer_menu_get_type())
G_DECLARE_FINAL_TYPE(RfOfferMenu, rf_offer_menu, RF, OFFER_MENU, GtkBox)

RfOfferMenu *rf_offer_menu_new(RfSession *session, const RfSpot *spot);
/* Adds an item that is no step but an action of `owner`: among those about rows, or those about the column.
 */
void rf_offer_menu_add_action(RfOfferMenu *self, gboolean about_rows, const char *label, GtkWidget *owner,
                              const char *action);
/* Adds it to `overlay`, above a place in that. Escape, or a press anywhere else, closes it. */
void rf_offer_menu_open(RfOfferMenu *self, GtkOverlay *overlay, const graphene_rect_t *place,
                        gboolean take_focus);
