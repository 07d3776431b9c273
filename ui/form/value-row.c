#include "form/value-row.h"

#include "form/builder-input.h"
#include "form/database-input.h"
#include "form/path-input.h"
#include "form/pick-input.h"
#include "form/table-list.h"
#include "form/text-area.h"
#include "form/text-input.h"
#include "model/detected.h"
#include "model/translation.h"
#include "spark/profile-input.h"

#include <glib/gi18n.h>

struct _RfValueRow {
    RfSettingRow parent_instance;
    RfInput *input;
    GtkCheckButton *null_check; /* only for a setting that may be null */
    GtkWidget *fault;
    gboolean has_options; /* a list of those that the file offers */
};

G_DEFINE_FINAL_TYPE(RfValueRow, rf_value_row, RF_TYPE_SETTING_ROW)

static const RfChoice shares[] = {{"0.01", "1%"}, {"0.05", "5%"},  {"0.1", "10%"}, {"0.25", "25%"},
                                  {"0.5", "50%"}, {"0.75", "75%"}, {NULL}};

static void fill_shares(RfPicker *picker)
{
    for (const RfChoice *share = shares; share->value; share++)
        rf_picker_add(picker, &(RfPickerItem){share->value, share->label});
}

static RfInput *new_picking_input(RfSettingRow *row, const RfSetting *setting)
{
    const char *placeholder = setting->empty_label ? rf_translated(setting->empty_label) : _("Choose…");
    RfInput *input =
        setting->kind == RF_SETTING_COLUMN
            ? rf_pick_input_new_for_column(rf_translated(setting->label), placeholder,
                                           rf_setting_row_session(row), rf_setting_row_side(row))
            : rf_pick_input_new_for_choices(rf_translated(setting->label), placeholder, setting->choices);
    if (setting->kind != RF_SETTING_CHOICE)
        rf_picker_allow_other(rf_pick_input_picker(input));
    if (setting->empty_label && !setting->fallback)
        rf_pick_input_allow_none(input);
    return input;
}

static RfInput *new_short_input(RfSettingRow *row, const RfSetting *setting)
{
    if (setting->flags & RF_SETTING_SPARK_PROFILE)
        return rf_spark_profile_input_new(rf_translated(setting->label), rf_translated(setting->empty_label),
                                          rf_setting_row_session(row));
    if (setting->choices || setting->kind == RF_SETTING_COLUMN)
        return new_picking_input(row, setting);

    g_autofree char *placeholder = rf_setting_dup_placeholder(setting);
    RfInput *input = rf_text_input_new(rf_translated(setting->label), placeholder);
    if (setting->kind == RF_SETTING_FRACTION)
        g_signal_connect(rf_text_input_add_list(input), "fill", G_CALLBACK(fill_shares), NULL);
    if (setting->flags & RF_SETTING_TABLE)
        rf_list_tables_in(rf_text_input_add_list(input), rf_setting_row_session(row),
                          rf_setting_row_slot(row)->step);
    return input;
}

static RfInput *new_text_area(const RfSetting *setting)
{
    RfInput *area =
        rf_text_area_new(rf_translated(setting->label), setting->flags & RF_SETTING_COSMETIC ? 60 : 160);
    if (setting->flags & (RF_SETTING_SQL | RF_SETTING_PYTHON))
        rf_text_area_hold_code(RF_TEXT_AREA(area), setting->flags & RF_SETTING_SQL ? "sql" : "python3", TRUE);
    return area;
}

/* NULL for a setting that fits beside its label. */
static RfInput *new_wide_input(RfSession *session, RfStep *step, const RfSetting *setting)
{
    if (setting->flags & RF_SETTING_DATABASE)
        return rf_database_input_new(setting, session, step);
    switch (setting->kind) {
    case RF_SETTING_LONG_TEXT:
        return new_text_area(setting);
    case RF_SETTING_FLOW_PATH:
    case RF_SETTING_SOURCE_PATH:
    case RF_SETTING_OUTPUT_PATH:
        return rf_path_input_new(setting, session);
    case RF_SETTING_FORMULA:
        return rf_builder_input_new(rf_translated(setting->label), setting, session);
    default:
        return NULL;
    }
}

static void on_null_toggled(RfSettingRow *row)
{
    RfValueRow *self = RF_VALUE_ROW(row);
    gboolean null = gtk_check_button_get_active(self->null_check);
    gtk_widget_set_sensitive(GTK_WIDGET(self->input), !null);
    if (null != rf_slot_is_null(rf_setting_row_slot(row)))
        rf_setting_row_changed(row, FALSE);
}

static void fill_options(RfSettingRow *row, RfPicker *picker)
{
    g_auto(GStrv) options =
        rf_detected_dup_options(rf_setting_row_session(row), rf_setting_row_slot(row)->setting);
    for (GStrv option = options; option && *option; option++)
        rf_picker_add(picker, &(RfPickerItem){*option, *option});
}

static void show_detected(RfSettingRow *row)
{
    RfValueRow *self = RF_VALUE_ROW(row);
    RfSession *session = rf_setting_row_session(row);
    const RfSetting *setting = rf_setting_row_slot(row)->setting;
    if (rf_session_is_busy(session))
        return;
    g_autofree char *shown = rf_detected_dup_shown(session, setting);
    rf_input_set_placeholder(self->input, shown ? shown : rf_translated(setting->empty_label));
    g_auto(GStrv) options = rf_detected_dup_options(session, setting);
    if (options && !self->has_options && RF_IS_TEXT_INPUT(self->input))
        g_signal_connect_swapped(rf_text_input_add_list(self->input), "fill", G_CALLBACK(fill_options), row);
    self->has_options |= options != NULL;
}

static void rf_value_row_build(RfSettingRow *row)
{
    RfValueRow *self = RF_VALUE_ROW(row);
    const RfSetting *setting = rf_setting_row_slot(row)->setting;
    self->input = new_wide_input(rf_setting_row_session(row), rf_setting_row_slot(row)->step, setting);
    if (self->input) {
        rf_setting_row_add_below(row, self->input);
    } else {
        self->input = new_short_input(row, setting);
        gtk_widget_add_css_class(GTK_WIDGET(self->input), "short");
        rf_setting_row_add_beside(row, self->input);
    }
    g_signal_connect_swapped(self->input, "changed", G_CALLBACK(rf_setting_row_changed), row);
    if (rf_setting_row_slot(row)->step && setting->empty_label && !setting->fallback)
        g_signal_connect_object(rf_setting_row_session(row), "previewed", G_CALLBACK(show_detected), row,
                                G_CONNECT_SWAPPED);

    if (setting->flags & RF_SETTING_NULLABLE) {
        self->null_check =
            GTK_CHECK_BUTTON(gtk_check_button_new_with_label(rf_translated(setting->empty_label)));
        g_signal_connect_swapped(self->null_check, "toggled", G_CALLBACK(on_null_toggled), row);
        rf_setting_row_add_below(row, self->null_check);
    }
    self->fault = rf_paragraph_new(NULL, "fault");
    rf_setting_row_add_below(row, self->fault);
}

static void rf_value_row_load(RfSettingRow *row)
{
    RfValueRow *self = RF_VALUE_ROW(row);
    g_autofree char *text = rf_slot_dup_text(rf_setting_row_slot(row));
    rf_input_set_value(self->input, text);
    if (self->null_check)
        gtk_check_button_set_active(self->null_check, rf_slot_is_null(rf_setting_row_slot(row)));
}

static gboolean rf_value_row_store(RfSettingRow *row, GError **error)
{
    RfValueRow *self = RF_VALUE_ROW(row);
    if (self->null_check && gtk_check_button_get_active(self->null_check))
        return rf_slot_set_null(rf_setting_row_slot(row), error);
    return rf_slot_set_text(rf_setting_row_slot(row), rf_input_value(self->input), error);
}

static gboolean rf_value_row_check(RfSettingRow *row, gboolean failing)
{
    RfValueRow *self = RF_VALUE_ROW(row);
    RfEntry entry = {.value = rf_input_value(self->input)};
    g_autoptr(GError) error = NULL;
    if (failing && entry.value && rf_setting_row_slot(row)->setting->kind == RF_SETTING_FORMULA) {
        g_autoptr(GArray) formulas = g_array_new(FALSE, FALSE, sizeof entry);
        rf_setting_row_find_fault(row, g_array_append_val(formulas, entry), &error);
    }
    rf_label_show(self->fault, error ? rf_translated(error->message) : NULL);
    rf_input_mark_fault(self->input, error ? error->message : NULL);
    return error != NULL;
}

static void rf_value_row_class_init(RfValueRowClass *class)
{
    RfSettingRowClass *row_class = RF_SETTING_ROW_CLASS(class);
    row_class->build = rf_value_row_build;
    row_class->load = rf_value_row_load;
    row_class->store = rf_value_row_store;
    row_class->check = rf_value_row_check;
}

static void rf_value_row_init(RfValueRow *self)
{
}
