#include "plan/workbooks.h"

#include "base/file.h"
#include "steps/files/write-excel.h"

/* For each workbook, an array of the indexes of its steps. */
static GPtrArray *find_workbooks(const RfPlan *plan)
{
    GPtrArray *workbooks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_file = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < plan->n_steps; i++) {
        const RfLinkedStep *linked = &plan->links->steps[i];
        if (!linked->step || rf_step_type(linked->step) != &rf_step_write_excel ||
            linked->presence != RF_PRESENT || !linked->output_file)
            continue;
        g_autofree char *identity = rf_file_identity(linked->output_file);
        GArray *steps = g_hash_table_lookup(by_file, identity);
        if (!steps) {
            g_ptr_array_add(workbooks, steps = g_array_new(FALSE, FALSE, sizeof(guint)));
            g_hash_table_insert(by_file, g_steal_pointer(&identity), steps);
        }
        g_array_append_val(steps, i);
    }
    return workbooks;
}

void rf_plan_add_sheet_goals(RfPlan *plan)
{
    g_autoptr(GPtrArray) workbooks = find_workbooks(plan);
    for (guint i = 0; i < workbooks->len; i++) {
        const GArray *steps = workbooks->pdata[i];
        gboolean wanted = FALSE;
        for (guint j = 0; j < steps->len; j++)
            wanted |= plan->goals[g_array_index(steps, guint, j)];
        for (guint j = 0; j < steps->len; j++)
            plan->goals[g_array_index(steps, guint, j)] = (guint8)wanted;
    }
}

static gboolean is_ready(const RfPlan *plan, guint index)
{
    return plan->steps[index].op && plan->steps[index].complete && !plan->lost[index];
}

static void gather(RfPlan *plan, const GArray *steps)
{
    g_autoptr(GPtrArray) writers = g_ptr_array_new();
    g_autoptr(GError) error = NULL;
    for (guint i = 0; i < steps->len && !error; i++) {
        guint index = g_array_index(steps, guint, i);
        g_ptr_array_add(writers, plan->steps[index].op);
        if (!is_ready(plan, index))
            rf_fail(&error, RF_ERROR_FLOW,
                    "The workbook stays as it was, since the step %s could not write its sheet",
                    plan->links->steps[index].described);
    }
    gint64 start = g_get_monotonic_time();
    if (!error)
        rf_excel_writers_gather(writers, &error);
    double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    for (guint i = 0; i < steps->len; i++) {
        guint index = g_array_index(steps, guint, i);
        if (!is_ready(plan, index))
            continue;
        plan->record->steps[index].seconds += seconds / steps->len;
        if (error)
            rf_plan_fail_step(plan, index, error->message);
    }
}

void rf_plan_gather_sheets(RfPlan *plan)
{
    g_autoptr(GPtrArray) workbooks = find_workbooks(plan);
    for (guint i = 0; i < workbooks->len && !(plan->failed && plan->options->executor.all_or_nothing); i++)
        gather(plan, workbooks->pdata[i]);
}
