#pragma once

#include "table/table.h"
#include "widgets.h"

/* A searchable list in a popover. It keeps no items: its owner adds them whenever asked.
 *
 *   "fill"                                 add every item, with rf_picker_add()
 *   "picked" (const char *value)           one was chosen
 *   "toggled" (GStrv values, gboolean on)  instead, if several may be chosen */
#define RF_TYPE_PICKER (rf_picker_get_type())
G_DECLARE_FINAL_TYPE(RfPicker, rf_picker, RF, PICKER, GtkPopover)

/* All but the title may be NULL. */
typedef struct {
    const char *value;
    const char *title;
    const char *detail;   /* a word after the title */
    const char *subtitle; /* a sentence under it */
    const char *group;    /* a heading, shown while nothing is searched for */
    const char *keywords;
    const RfStepType *icon;
    gboolean checked;
} RfPickerItem;

RfPicker *rf_picker_new(void);
void rf_picker_set_multiple(RfPicker *self);
/* Shows the search entry however short the list is. */
void rf_picker_keep_search(RfPicker *self);
/* Offers what was typed as a value too. */
void rf_picker_allow_other(RfPicker *self);
/* Fills it again if it was opened before its items were known. A list in use is left as it is. */
void rf_picker_retry(RfPicker *self);

void rf_picker_add(RfPicker *self, const RfPickerItem *item);
/* Each column with its type; those in `checked`, a set of names, are ticked. Both may be NULL. */
void rf_picker_add_columns(RfPicker *self, RfTable *table, GHashTable *checked);
/* The values in a column, with how often they occur. `table` and `column` may be NULL. */
void rf_picker_add_values(RfPicker *self, RfTable *table, const char *column);

/* A button that opens `picker`. The caller keeps the GtkLabel `shown` up to date. */
GtkWidget *rf_picker_button_new(RfPicker *picker, const char *label, GtkWidget **shown);
