#include "form/entry-editor.h"

#include "form/builder-input.h"
#include "form/pick-input.h"
#include "form/text-input.h"
#include "model/cells.h"
#include "model/clauses.h"
#include "model/graph.h"
#include "model/translation.h"

#include <glib/gi18n.h>

struct _RfEntryEditor {
    GtkBox parent_instance;
    GtkWidget *line;
    GtkWidget *fault;
    RfInput *name;
    RfInput *value; /* NULL in a plain list */
    RfSettingRow *row;
    const RfSetting *setting;

    /* A formula keeps its last name while that is being retyped, and so a route keeps its links. */
    char *last_name;
    gboolean is_stored;
    gboolean names_itself;
};

G_DEFINE_FINAL_TYPE(RfEntryEditor, rf_entry_editor, GTK_TYPE_BOX)

static const RfChoice directions[] = {
    {"ascending", N_("Ascending")}, {"descending", N_("Descending")}, {NULL}};
static const RfChoice types[] = {
    {"text", N_("Text")}, {"number", N_("Number")},          {"boolean", N_("True or false")},
    {"date", N_("Date")}, {"datetime", N_("Date and time")}, {NULL}};

gboolean rf_setting_holds_formulas(const RfSetting *setting)
{
    return setting->kind == RF_SETTING_FORMULAS || setting->kind == RF_SETTING_ROUTES;
}

gboolean rf_entry_editor_read(RfEntryEditor *self, RfEntry *entry)
{
    const char *name = rf_input_value(self->name);
    const char *value = self->value ? rf_input_value(self->value) : NULL;
    *entry = (RfEntry){name, value ? value : ""};
    switch (self->setting->kind) {
    case RF_SETTING_FORMULAS:
    case RF_SETTING_ROUTES:
        entry->name = self->last_name;
        return self->is_stored;
    case RF_SETTING_SORT_KEYS:
        *entry = (RfEntry){name, NULL, g_strcmp0(value, "descending") == 0};
        return name != NULL;
    case RF_SETTING_TEXTS:
    case RF_SETTING_REPLACEMENTS:
        /* What to replace may be the empty cell. */
        entry->name = name ? name : "";
        return name || value;
    case RF_SETTING_PARAMETERS:
        return name != NULL;
    default:
        return name && value;
    }
}

static void keep_name(RfEntryEditor *self, const char *name)
{
    if (!name)
        return;
    g_free(self->last_name);
    self->last_name = g_strdup(name);
}

static void on_name_changed(RfEntryEditor *self, gboolean typed)
{
    const char *name = rf_input_value(self->name);
    self->names_itself = FALSE;
    keep_name(self, name);
    if (self->setting->kind == RF_SETTING_JOIN_KEYS && !rf_input_value(self->value) &&
        rf_cells_field(rf_session_table(rf_setting_row_session(self->row), RF_SIDE_SECOND), name, NULL))
        rf_input_set_value(self->value, name);
    rf_setting_row_changed(self->row, typed);
    if (!typed && self->value && RF_IS_TEXT_INPUT(self->value))
        gtk_widget_grab_focus(GTK_WIDGET(self->value));
}

static void on_value_changed(RfEntryEditor *self, gboolean typed)
{
    const char *value = rf_input_value(self->value);
    self->is_stored |= value != NULL;
    if (self->names_itself && value) {
        g_autofree char *name = rf_total_name(value);
        keep_name(self, name);
        rf_input_set_value(self->name, self->last_name);
    }
    rf_setting_row_changed(self->row, typed);
}

/* The values in the columns that the step works on. */
static void fill_old_values(RfEntryEditor *self, RfPicker *picker)
{
    RfStep *step = rf_setting_row_slot(self->row)->step;
    const RfSetting *setting = rf_graph_find_setting(rf_step_type(step), RF_SETTING_COLUMNS);
    RfTable *input = rf_session_table(rf_setting_row_session(self->row), RF_SIDE_FIRST);
    g_autoptr(GArray) columns = setting ? rf_step_get_entries(step, setting->name) : NULL;
    for (guint i = 0; columns && i < MIN(columns->len, 5); i++)
        rf_picker_add_values(picker, input, g_array_index(columns, RfEntry, i).name);
}

static void fill_suggestions(RfEntryEditor *self, RfPicker *picker)
{
    for (const RfChoice *choice = self->setting->choices; choice->value; choice++)
        rf_picker_add(picker, &(RfPickerItem){choice->value,
                                              choice->label ? rf_translated(choice->label) : choice->value});
}

static RfInput *new_name_input(RfEntryEditor *self)
{
    RfSession *session = rf_setting_row_session(self->row);
    RfSettingKind kind = self->setting->kind;
    if (rf_setting_holds_formulas(self->setting) || kind == RF_SETTING_PARAMETERS)
        return rf_text_input_new(_("Name"), _("Name"));
    if (kind == RF_SETTING_JOIN_KEYS)
        return rf_pick_input_new_for_column(_("Left Column"), _("Left"), session, RF_SIDE_FIRST);
    if (kind != RF_SETTING_TEXTS && kind != RF_SETTING_REPLACEMENTS)
        return rf_pick_input_new_for_column(_("Column"), _("Column"), session,
                                            rf_setting_row_side(self->row));

    RfInput *input = rf_text_input_new(_("Text"), kind == RF_SETTING_TEXTS ? NULL : _("Value"));
    if (kind == RF_SETTING_REPLACEMENTS)
        g_signal_connect_swapped(rf_text_input_add_list(input), "fill", G_CALLBACK(fill_old_values), self);
    else if (self->setting->choices)
        g_signal_connect_swapped(rf_text_input_add_list(input), "fill", G_CALLBACK(fill_suggestions), self);
    return input;
}

static RfInput *new_value_input(RfEntryEditor *self)
{
    RfSession *session = rf_setting_row_session(self->row);
    switch (self->setting->kind) {
    case RF_SETTING_FORMULAS:
    case RF_SETTING_ROUTES:
        return rf_builder_input_new(_("Formula"), self->setting, session);
    case RF_SETTING_NEW_NAMES:
        return rf_text_input_new(_("New Name"), _("New name"));
    case RF_SETTING_TYPES:
        return rf_pick_input_new_for_choices(_("Type"), _("Type"), types);
    case RF_SETTING_REPLACEMENTS:
        return rf_text_input_new(_("Value"), _("New value"));
    case RF_SETTING_PARAMETERS:
        return rf_text_input_new(_("Value"), _("Value"));
    case RF_SETTING_SORT_KEYS:
        return rf_pick_input_new_for_choices(_("Direction"), "", directions);
    case RF_SETTING_JOIN_KEYS:
        return rf_pick_input_new_for_column(_("Right Column"), _("Right"), session, RF_SIDE_SECOND);
    default:
        return NULL;
    }
}

static void lay_out(RfEntryEditor *self)
{
    GtkWidget *pair = g_object_new(GTK_TYPE_BOX, "spacing", 6, "homogeneous", TRUE, NULL);
    self->line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 3);
    self->fault = rf_paragraph_new(NULL, "fault");
    gtk_box_append(GTK_BOX(pair), GTK_WIDGET(self->name));
    gtk_box_append(GTK_BOX(self->line), pair);
    gtk_box_append(GTK_BOX(self), self->line);
    if (self->value)
        gtk_box_append(rf_setting_holds_formulas(self->setting) ? GTK_BOX(self) : GTK_BOX(pair),
                       GTK_WIDGET(self->value));
    gtk_box_append(GTK_BOX(self), self->fault);
    rf_widget_set_class(self, "named-formula", rf_setting_holds_formulas(self->setting));
}

static void show_entry(RfEntryEditor *self, const RfEntry *entry)
{
    const char *value = entry->value && *entry->value ? entry->value : NULL;
    if (self->setting->kind == RF_SETTING_SORT_KEYS)
        value = directions[entry->descending != FALSE].value;
    rf_input_set_value(self->name, entry->name);
    if (self->value)
        rf_input_set_value(self->value, value);
}

static void rf_entry_editor_finalize(GObject *object)
{
    g_free(RF_ENTRY_EDITOR(object)->last_name);
    G_OBJECT_CLASS(rf_entry_editor_parent_class)->finalize(object);
}

static void rf_entry_editor_class_init(RfEntryEditorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_entry_editor_finalize;
}

static void rf_entry_editor_init(RfEntryEditor *self)
{
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, NULL);
}

GtkWidget *rf_entry_editor_new(RfSettingRow *row, const RfEntry *entry, const char *name)
{
    RfEntryEditor *self = g_object_new(RF_TYPE_ENTRY_EDITOR, NULL);
    self->row = row;
    self->setting = rf_setting_row_slot(row)->setting;
    self->name = new_name_input(self);
    self->value = new_value_input(self);
    lay_out(self);
    show_entry(self, entry ? entry : &(RfEntry){NULL});

    g_autofree char *own_name = entry && entry->value ? rf_total_name(entry->value) : NULL;
    keep_name(self, entry ? entry->name : name);
    self->is_stored = entry != NULL;
    self->names_itself =
        rf_setting_holds_formulas(self->setting) && (!entry || g_strcmp0(own_name, entry->name) == 0);

    g_signal_connect_swapped(self->name, "changed", G_CALLBACK(on_name_changed), self);
    if (self->value)
        g_signal_connect_swapped(self->value, "changed", G_CALLBACK(on_value_changed), self);
    return GTK_WIDGET(self);
}

void rf_entry_editor_add_button(RfEntryEditor *self, GtkWidget *button)
{
    gtk_box_append(GTK_BOX(self->line), button);
}

void rf_entry_editor_show_fault(RfEntryEditor *self, const char *message)
{
    gboolean unfinished = message && self->value && !rf_input_value(self->value);
    rf_label_show(self->fault, unfinished ? _("This is not filled in yet") : rf_translated(message));
    if (self->value)
        rf_input_mark_fault(self->value, message);
}
