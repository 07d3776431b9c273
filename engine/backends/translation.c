#include "backends/translation.h"

gboolean rf_translation_check(const RfLinkedStep *linked, const RfSqlDialect *dialect, GError **error)
{
    if (linked->problem)
        return rf_fail(error, RF_ERROR_FLOW, "%s", linked->problem);
    const RfStepType *type = rf_step_type(linked->step);
    return type->translate ||
           rf_fail(error, RF_ERROR_UNTRANSLATABLE, "%s has no translation for a %s step (%s)", dialect->label,
                   type->label, type->name);
}

RfSqlStep *rf_translation_bind(const RfLinkedStep *linked, const RfSqlDialect *dialect,
                               const RfSqlRelation *const *inputs, GError **error)
{
    g_autofree RfSchema **schemas = g_new0(RfSchema *, linked->n_inputs + 1);
    g_autofree const char **ids = g_new0(const char *, linked->n_inputs + 1);
    RfBinding binding = {linked->environment, linked->step, 0, schemas, ids};
    for (guint i = 0; i < linked->n_inputs; i++) {
        if (inputs[i]) {
            schemas[binding.n_inputs] = inputs[i]->schema;
            ids[binding.n_inputs++] = linked->input_ids[i];
        }
    }
    g_autoptr(RfOperator) op = rf_binding_bind(&binding, error);
    if (!op)
        return NULL;
    RfSqlStep *sql = rf_sql_step_new(dialect, op, linked->described);
    for (guint i = 0, count = 0; i < linked->n_inputs; i++)
        if (inputs[i])
            sql->inputs[count++] = inputs[i];
    return sql;
}

gboolean rf_translation_succeeded(RfSqlStep *sql, GError **error)
{
    if (!sql->writer.error)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&sql->writer.error));
    return FALSE;
}
