#pragma once

#include "form/setting-row.h"

/* One entry of a list or a map. It has its row store each change. */
#define RF_TYPE_ENTRY_EDITOR (rf_entry_editor_get_type())
G_DECLARE_FINAL_TYPE(RfEntryEditor, rf_entry_editor, RF, ENTRY_EDITOR, GtkBox)

/* `entry` is NULL for a new one, which is called `name` if it is a formula and nothing better is found. */
GtkWidget *rf_entry_editor_new(RfSettingRow *row, const RfEntry *entry, const char *name);
/* FALSE while there is too little to store. The strings last until the next change. */
gboolean rf_entry_editor_read(RfEntryEditor *self, RfEntry *entry);
void rf_entry_editor_add_button(RfEntryEditor *self, GtkWidget *button);
/* NULL for none. */
void rf_entry_editor_show_fault(RfEntryEditor *self, const char *message);

gboolean rf_setting_holds_formulas(const RfSetting *setting);
