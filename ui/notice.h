#pragma once

#include "widgets.h"

/* A line across the top of a window, with buttons, that stays until it is closed or hidden. */
#define RF_TYPE_NOTICE (rf_notice_get_type())
G_DECLARE_FINAL_TYPE(RfNotice, rf_notice, RF, NOTICE, GtkBox)

RfNotice *rf_notice_new(void);
/* `label` has a mnemonic. The button is there while its action is enabled. */
void rf_notice_add_button(RfNotice *self, const char *label, const char *action);
/* Plain text; NULL hides the notice. */
void rf_notice_show(RfNotice *self, const char *text);
