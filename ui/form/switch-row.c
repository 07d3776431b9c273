#include "form/switch-row.h"

#include "model/translation.h"

struct _RfSwitchRow {
    RfSettingRow parent_instance;
    GtkSwitch *toggle;
};

G_DEFINE_FINAL_TYPE(RfSwitchRow, rf_switch_row, RF_TYPE_SETTING_ROW)

static gboolean is_on(RfSettingRow *row)
{
    g_autofree char *text = rf_slot_dup_text(rf_setting_row_slot(row));
    return g_strcmp0(text, "true") == 0;
}

static void on_toggled(RfSettingRow *row)
{
    if (gtk_switch_get_active(RF_SWITCH_ROW(row)->toggle) != is_on(row))
        rf_setting_row_changed(row, FALSE);
}

static void rf_switch_row_build(RfSettingRow *row)
{
    GtkWidget *toggle = gtk_switch_new();
    RF_SWITCH_ROW(row)->toggle = GTK_SWITCH(toggle);
    rf_widget_set_label(toggle, rf_translated(rf_setting_row_slot(row)->setting->label));
    g_signal_connect_swapped(toggle, "notify::active", G_CALLBACK(on_toggled), row);
    rf_setting_row_add_beside(row, toggle);
}

static void rf_switch_row_load(RfSettingRow *row)
{
    gtk_switch_set_active(RF_SWITCH_ROW(row)->toggle, is_on(row));
}

static gboolean rf_switch_row_store(RfSettingRow *row, GError **error)
{
    const RfSettingSlot *slot = rf_setting_row_slot(row);
    const char *off = slot->setting->fallback ? "false" : NULL;
    return rf_slot_set_text(slot, gtk_switch_get_active(RF_SWITCH_ROW(row)->toggle) ? "true" : off, error);
}

static void rf_switch_row_class_init(RfSwitchRowClass *class)
{
    RfSettingRowClass *row_class = RF_SETTING_ROW_CLASS(class);
    row_class->build = rf_switch_row_build;
    row_class->load = rf_switch_row_load;
    row_class->store = rf_switch_row_store;
}

static void rf_switch_row_init(RfSwitchRow *self)
{
}
