#pragma once

#include "model/session.h"
#include "model/slot.h"
#include "widgets.h"

/* The row of a form for one declared setting. It writes each change to the flow at once, so nothing is ever
 * pending, and reads the flow again only when something else has changed the value, so typing is never
 * disturbed. */
#define RF_TYPE_SETTING_ROW (rf_setting_row_get_type())
G_DECLARE_DERIVABLE_TYPE(RfSettingRow, rf_setting_row, RF, SETTING_ROW, GtkBox)

struct _RfSettingRowClass {
    GtkBoxClass parent_class;
    void (*build)(RfSettingRow *row);
    void (*load)(RfSettingRow *row);
    gboolean (*store)(RfSettingRow *row, GError **error);
    /* Shows what is wrong with its formulas, if `failing`, and says whether there was anything. May be NULL.
     */
    gboolean (*check)(RfSettingRow *row, gboolean failing);
};

/* `step` is NULL for a setting of the flow. */
GtkWidget *rf_setting_row_new(RfSession *session, RfStep *step, const RfSetting *setting);
gboolean rf_setting_row_check(RfSettingRow *self, gboolean failing);

/* For subclasses. */
RfSession *rf_setting_row_session(RfSettingRow *self);
const RfSettingSlot *rf_setting_row_slot(RfSettingRow *self);
RfSide rf_setting_row_side(RfSettingRow *self);
void rf_setting_row_add_beside(RfSettingRow *self, gpointer widget);
void rf_setting_row_add_below(RfSettingRow *self, gpointer widget);
/* Calls `store`. Fits the signal of an RfInput, swapped. */
void rf_setting_row_changed(RfSettingRow *self, gboolean typed);
/* Which of `formulas` (of RfEntry) is at fault over the input's columns, or -1. */
int rf_setting_row_find_fault(RfSettingRow *self, GArray *formulas, GError **error);
