#pragma once

#include "model/insight.h"
#include "widgets.h"

/* The steps that fit a spot in the grid, with the effect of the one that is pointed at or focused. */
#define RF_TYPE_OFFER_MENU (rf_offer_menu_get_type())
G_DECLARE_FINAL_TYPE(RfOfferMenu, rf_offer_menu, RF, OFFER_MENU, GtkPopover)

RfOfferMenu *rf_offer_menu_new(RfSession *session, const RfSpot *spot);
/* Adds an item that is no step: among those about rows, or those about the column. */
void rf_offer_menu_add_action(RfOfferMenu *self, gboolean about_rows, const char *label, const char *action);
