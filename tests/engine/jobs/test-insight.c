#include "../flow/flows.h"
#include "jobs/changes.h"
#include "jobs/full-check.h"

#define STEPS \
    "'settings': {'sample_size': '12'}, 'steps': [{'id': 'in', 'type': 'table', 'csv': " \
    "'n,s\\n1,a\\n2,B\\n0,c\\n4,d'}," \
    "{'id': 'small', 'type': 'filter', 'from': 'in', 'where': 'n < 4'}," \
    "{'id': 'more', 'type': 'formula', 'from': 'small', 'columns': [{'name': 's', 'expr': 'upper(s)'}, " \
    "{'name': 'q', 'expr': '1 / n'}]}," \
    "{'id': 'name', 'type': 'rename', 'from': 'more', 'columns': {'s': 't'}}," \
    "{'id': 'all', 'type': 'group', 'from': 'name', 'columns': [{'name': 'rows', 'expr': 'count(*)'}]}," \
    "{'id': 'out', 'type': 'write-csv', 'from': 'small.rest', 'path': 'never/written.csv'}," \
    "{'id': 'broken', 'type': 'filter', 'from': 'in', 'where': 'n >'}]"

static RfChanges *changes_at(const char *step)
{
    g_autoptr(RfFlow) flow = flow_of(STEPS);
    rf_flow_set_setting(flow, "sample_size", NULL, NULL);
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfPreview) preview =
        rf_previewer_request(previewer, &(RfPreviewRequest){flow, .step = step}, NULL, NULL);
    return rf_find_changes(preview, NULL);
}

static void test_what_a_step_did(void)
{
    g_assert_null(changes_at("in"));
    g_autoptr(RfChanges) filtered = changes_at("small");
    g_assert_true(filtered->rows_removed == 1 && !filtered->rows_added && !filtered->cells_changed);

    g_autoptr(RfChanges) computed = changes_at("more");
    g_assert_true(computed->cells_changed == 2 && computed->columns_added == 1 && !computed->columns_removed);
    g_assert_true(rf_changes_cell_is_changed(computed, 0, 1) && !rf_changes_cell_is_changed(computed, 1, 1));
    g_assert_true(rf_changes_column_is_added(computed, 2));

    g_autoptr(RfChanges) renamed = changes_at("name");
    g_assert_true(!renamed->columns_added && !renamed->columns_removed);
    g_autoptr(RfChanges) totals = changes_at("all");
    g_assert_true(!totals->rows_known && totals->columns_removed == 3);
}

static void on_checked(GObject *source, GAsyncResult *result, gpointer check)
{
    *(RfFullCheck **)check = rf_full_check_finish(result, NULL);
}

static void test_the_full_data_is_checked_beyond_the_sample(void)
{
    g_autoptr(RfFlow) flow = flow_of(STEPS);
    g_autoptr(RfFullCheck) check = NULL;
    rf_full_check_async(&(RfPreviewRequest){flow}, NULL, on_checked, &check);
    while (!check)
        g_main_context_iteration(NULL, TRUE);
    guint64 rows = 0;
    g_assert_true(rf_full_check_count(check, "more", RF_PORT_MAIN, &rows) && rows == 3);
    g_assert_true(rf_full_check_count(check, "small", RF_PORT_EXTRA, &rows) && rows == 1);
    g_assert_false(rf_full_check_count(check, "broken", RF_PORT_MAIN, &rows));
    g_assert_false(check->complete);
    g_assert_cmpuint(check->record.n_steps, ==, rf_flow_n_steps(flow));
    assert_contains(rf_run_record_step(&check->record, "more")->warning, "line 4");
    g_assert_cmpint(rf_run_record_step(&check->record, "out")->status, ==, RF_STATUS_SKIPPED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/insight/what-a-step-did", test_what_a_step_did);
    g_test_add_func("/insight/full-check", test_the_full_data_is_checked_beyond_the_sample);
    return g_test_run();
}
