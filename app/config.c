#include "command.h"
#include "flow/setting.h"
#include "store/workspace.h"

static char *workspace_folder;
static gboolean json;
static gboolean reset;

/* Of one setting or, with NULL, of all. */
static RfExit show(const RfWorkspace *workspace, const RfSetting *only)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(JsonNode) all = NULL;
    for (const RfSetting *setting = rf_workspace_settings(); setting->name; setting++) {
        if (only && setting != only)
            continue;
        g_autoptr(GError) error = NULL;
        g_autoptr(JsonNode) value = rf_workspace_dup_setting(workspace, setting->name, &error);
        if (!value)
            return rf_exit_error(error);
        g_autofree char *written = rf_json_written(value);
        g_string_append_printf(lines, "%s%s%s\n", only ? "" : setting->name, only ? "" : " ", written);
        g_autoptr(JsonNode) before = all;
        all = rf_json_with_member(before, setting->name, value);
    }
    g_autofree char *text = json ? rf_json_to_text(all) : NULL;
    return rf_print_result(json ? text : lines->str);
}

static RfExit execute(char **operands, GCancellable *interrupt)
{
    g_autoptr(RfWorkspace) workspace = rf_workspace_new(workspace_folder);
    const char *name = operands ? operands[0] : NULL;
    const char *typed = name ? operands[1] : NULL;
    const RfSetting *setting = name ? rf_setting_find(rf_workspace_settings(), name) : NULL;
    g_autoptr(GError) error = NULL;
    if (name && !setting) {
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        rf_settings_add_names(rf_workspace_settings(), known);
        rf_fail_unknown(&error, "workspace setting", name, known);
        return rf_exit_usage(&rf_command_config, "%s", error->message);
    }
    if (reset && (!name || typed))
        return rf_exit_usage(&rf_command_config, "--reset takes a NAME and no VALUE");
    if (!typed && !reset)
        return show(workspace, setting);

    JsonNode *value = NULL;
    if (typed) {
        g_autofree char *valid = g_utf8_make_valid(typed, -1);
        value = setting->kind == RF_SETTING_TEXT ? rf_json_new_text(valid) : rf_json_from_typed(valid);
    }
    return rf_workspace_set_setting(workspace, name, value, &error) ? RF_EXIT_OK : rf_exit_error(error);
}

static const GOptionEntry entries[] = {
    {"reset", 0, 0, G_OPTION_ARG_NONE, &reset, "Restore the setting's default"},
    RF_OPTION_WORKSPACE(&workspace_folder),
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the settings as JSON"},
    {NULL},
};

const RfCommand rf_command_config = {
    .name = "config",
    .operands = "[NAME] [VALUE]",
    .help = "Show or change a workspace's settings. Without a NAME, it shows them all.",
    .options = entries,
    .execute = execute,
};
