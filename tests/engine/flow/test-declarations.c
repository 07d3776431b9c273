/* What the form, the file format and the reference count on in every type of step. */
#include "flow/binding.h"
#include "flow/setting.h"
#include "flows.h"

static void check_setting(RfStep *step, const RfSetting *setting)
{
    g_assert_nonnull(setting->label);
    g_assert_true(g_str_has_suffix(setting->help, "."));
    g_assert_true(setting->kind != RF_SETTING_CHOICE || setting->choices);
    g_assert_true(rf_step_type_find_setting(rf_step_type(step), setting->name) == setting);
    g_assert_false(g_strv_contains((const char *const[]){"id", "type", "from", NULL}, setting->name));
    g_assert_true(!setting->fallback || rf_setting_check(setting, rf_setting_default(setting), NULL));
    g_assert_true(setting->when || rf_step_setting_applies(step, setting));
    if (setting->when) {
        g_autofree char *other = g_strndup(setting->when, strcspn(setting->when, "="));
        g_assert_nonnull(rf_setting_find(rf_step_type(step)->settings, other));
    }
}

static void test_type(gconstpointer data)
{
    const RfStepType *type = data;
    g_assert_true(g_str_has_suffix(type->help, "."));
    g_autoptr(RfFlow) flow = rf_flow_new(rf_step_types());
    RfStep *step = rf_flow_add_step(flow, type, 0, 0);
    g_assert_cmpstr(rf_step_title(step), ==, type->label);
    for (const RfSetting *setting = type->settings; setting && setting->name; setting++)
        check_setting(step, setting);

    /* The editor summarizes and binds a step before any of its settings is filled in. */
    if (type->summarize)
        g_free(type->summarize(step));
    g_autoptr(RfEnvironment) environment = rf_environment_new(flow, NULL, NULL, NULL);
    g_autoptr(RfSchema) schema = rf_schema_new();
    rf_schema_add(schema, &(RfField){"a", RF_TYPE_TEXT});
    RfBinding binding = {environment, step, MIN(type->n_inputs, 2), (RfSchema *[]){schema, schema}};
    g_autoptr(GError) error = NULL;
    g_autoptr(RfOperator) op = rf_binding_bind(&binding, &error);
    g_assert_true((op == NULL) == (error != NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const RfStepType *const *type = rf_step_types(); *type; type++) {
        g_autofree char *path = g_strconcat("/declarations/", (*type)->name, NULL);
        g_test_add_data_func(path, *type, test_type);
    }
    return g_test_run();
}
