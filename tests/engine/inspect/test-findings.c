#include "../flow/flows.h"
#include "inspect/fix.h"
#include "inspect/report-files.h"
#include "jobs/inspection.h"
#include "store/known-workspaces.h"

#include <ftw.h>
#include <stdio.h>

#define DIRTY_FLOW \
    "'name': '<R&D>', 'steps': [{'id': 'in', 'type': 'table', 'csv': 'n\\n1\\n2\\n<oops>', 'types': {'n': " \
    "'number'}}," \
    "{'id': 'next', 'from': 'in', "

static RfReport *inspect(RfPreviewer *previewer, RfFlow *flow, const RfFullCheck *check)
{
    g_autoptr(RfPreview) preview =
        rf_previewer_request(previewer, &(RfPreviewRequest){flow, .step = "next"}, NULL, NULL);
    g_assert_nonnull(preview);
    return rf_inspect(previewer, &(RfPreviewRequest){flow}, check, NULL, NULL);
}

static RfFinding *only_finding(RfReport *report, const char *rule)
{
    g_assert_cmpuint(g_list_model_get_n_items(G_LIST_MODEL(report)), ==, 1);
    g_assert_cmpstr(RF_FINDING(report->findings->pdata[0])->rule, ==, rule);
    return report->findings->pdata[0];
}

static void test_fix_and_dismiss(void)
{
    g_autoptr(RfFlow) flow = flow_of(DIRTY_FLOW "'type': 'sort', 'by': ['n']}]");
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfReport) report = inspect(previewer, flow, NULL);
    RfFinding *finding = only_finding(report, "mismatched-values");
    g_assert_cmpstr(finding->rows.step, ==, "in");
    g_assert_cmpstr(finding->rows.where, ==, "is_mismatched(n)");

    g_assert_true(rf_finding_fix(finding, flow, NULL));
    g_autoptr(RfReport) fixed = inspect(previewer, flow, NULL);
    g_assert_cmpuint(rf_report_count(fixed, RF_SEVERITY_MAJOR), ==, 0);
    rf_flow_undo(flow);
    g_assert_false(rf_flow_can_undo(flow));
    g_assert_cmpuint(rf_flow_n_steps(flow), ==, 2);

    g_assert_false(rf_finding_dismiss(finding, flow, " ", NULL));
    g_assert_true(rf_finding_dismiss(finding, flow, "Known", NULL));
    g_autoptr(RfReport) quiet = inspect(previewer, flow, NULL);
    g_assert_cmpuint(quiet->findings->len, ==, 0);
    g_assert_cmpstr(RF_FINDING(quiet->dismissed->pdata[0])->dismissal, ==, "Known");

    g_autofree char *page = rf_report_to_html(report, quiet, FALSE);
    g_autofree char *with_values = rf_report_to_html(quiet, report, TRUE);
    g_assert_true(strstr(page, "&lt;R&amp;D&gt;") && strstr(page, "New") && !strstr(page, "oops"));
    g_assert_true(strstr(with_values, "Gone") && strstr(with_values, "&lt;oops&gt;"));
}

static void on_checked(GObject *source, GAsyncResult *result, gpointer check)
{
    *(RfFullCheck **)check = rf_full_check_finish(result, NULL);
    g_assert_nonnull(*(RfFullCheck **)check);
}

static RfFullCheck *check_fully(RfFlow *flow)
{
    RfFullCheck *check = NULL;
    rf_full_check_async(&(RfPreviewRequest){flow}, NULL, on_checked, &check);
    while (!check)
        g_main_context_iteration(NULL, TRUE);
    return check;
}

static RfReport *inspect_join(const char *right_keys)
{
    g_autofree char *json =
        g_strdup_printf("'steps': [{'id': 'a', 'type': 'table', 'csv': 'n\\n1\\n2\\n3'},"
                        "{'id': 'b', 'type': 'table', 'csv': 'n\\n%s'},"
                        "{'id': 'next', 'type': 'join', 'from': ['a', 'b'], 'on': ['n'], 'kind': 'left'}]",
                        right_keys);
    g_autoptr(RfFlow) flow = flow_of(json);
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfFullCheck) check = check_fully(flow);
    return inspect(previewer, flow, check);
}

static void test_unmatched_keys(void)
{
    g_autoptr(RfReport) some = inspect_join("1\\n2");
    g_assert_cmpint(only_finding(some, "unmatched-keys")->severity, ==, RF_SEVERITY_INFO);
    g_autoptr(RfReport) all = inspect_join("1\\n2\\n3\\n4");
    g_assert_cmpuint(all->findings->len, ==, 0);
}

static void test_row_errors(void)
{
    g_autoptr(RfFlow) flow = flow_of(DIRTY_FLOW "'type': 'check', 'expect': 'not is_mismatched(n)'}]");
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfFullCheck) check = check_fully(flow);
    g_autoptr(RfReport) report = inspect(previewer, flow, check);
    g_assert_true(rf_finding_fix(only_finding(report, "row-errors"), flow, NULL));
    g_autoptr(RfReport) fixed = inspect(previewer, flow, check);
    g_assert_cmpuint(fixed->findings->len, ==, 0);
}

static void put_report(RfWorkspace *workspace, const char *name, const char *issues)
{
    g_autofree char *path = rf_workspace_path(workspace, "errors", name);
    g_autofree char *whole =
        g_strdup_printf("{'flowIssues': [{'flowId': 6, 'flowName': 'A b', 'issues': [%s]}]}", issues);
    g_autofree char *json = quote(whole);
    g_assert_true(rf_workspace_prepare(path, NULL) && g_file_set_contents(path, json, -1, NULL));
}

static void test_report_files(void)
{
    g_autoptr(RfWorkspace) workspace = rf_workspace_new("");
    put_report(workspace, "6_A_b_info_20240101000000000.json", "{'severity': 'INFO', 'description': 'Old'}");
    put_report(workspace, "6_A_b_minor_20240102000000000.json", "{");
    put_report(workspace, "6_A_b_major_20240103000000500.json",
               "{'severity': 'MAJOR', 'description': 'Fresh'}");
    g_autoptr(GPtrArray) files = rf_report_files_list(workspace);
    RfReportFile *newest = files->pdata[0];
    g_assert_cmpstr(newest->flow_name, ==, "A b");
    g_assert_cmpint(newest->created, ==, 1704240000500000);

    g_autoptr(GError) error = NULL;
    g_assert_null(rf_report_load(RF_REPORT_FILE(files->pdata[1])->path, &error));
    g_assert_nonnull(strstr(error->message, "6_A_b_minor"));

    g_autoptr(RfReport) report = rf_report_load(newest->path, NULL);
    g_autoptr(RfReport) previous = rf_report_files_previous(files, newest, report);
    g_autoptr(GPtrArray) gone = rf_report_difference(previous, report);
    g_assert_cmpstr(RF_FINDING(gone->pdata[0])->description, ==, "Old");

    g_autoptr(GPtrArray) found = rf_report_files_search(files, "fresh  2024", NULL);
    g_assert_true(found->len == 1 && found->pdata[0] == newest);
}

static void test_known_workspaces(void)
{
    g_unsetenv("RIFFLE_WORKSPACE");
    g_autoptr(RfWorkspace) client = rf_known_workspaces_add("Client", NULL, NULL);
    g_assert_null(rf_known_workspaces_add("Client", NULL, NULL));
    g_assert_null(rf_known_workspaces_add("Again", rf_workspace_folder(client), NULL));
    g_assert_true(rf_known_workspaces_use(client, NULL));
    g_autoptr(RfWorkspace) last = rf_known_workspaces_last();
    g_assert_cmpstr(rf_workspace_folder(last), ==, rf_workspace_folder(client));
    g_autoptr(GPtrArray) all = rf_known_workspaces_list();
    g_assert_cmpuint(all->len, ==, 2);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

int main(int argc, char **argv)
{
    /* Not G_TEST_OPTION_ISOLATE_DIRS, which leaks inside GLib. */
    g_autofree char *home = g_dir_make_tmp("riffle-test-XXXXXX", NULL);
    g_assert_nonnull(home);
    g_setenv("XDG_CONFIG_HOME", home, TRUE);
    g_setenv("XDG_DATA_HOME", home, TRUE);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/inspect/known-workspaces", test_known_workspaces);
    g_test_add_func("/inspect/fix-and-dismiss", test_fix_and_dismiss);
    g_test_add_func("/inspect/row-errors", test_row_errors);
    g_test_add_func("/inspect/unmatched-keys", test_unmatched_keys);
    g_test_add_func("/inspect/report-files", test_report_files);
    int status = g_test_run();
    nftw(home, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return status;
}
