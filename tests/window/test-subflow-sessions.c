#include "../engine/flow/flows.h"
#include "base/unfinished.h"
#include "waiting.h"

static char *folder;

static char *path_of(const char *name)
{
    return g_build_filename(folder, name, NULL);
}

static RfFlow *saved_part(const char *name, guint rows)
{
    g_autofree char *keys = g_strdup_printf("'steps': [{'id': 'in', 'type': 'input'},"
                                            "{'id': 'few', 'type': 'limit', 'from': 'in', 'rows': %u},"
                                            "{'id': 'out', 'type': 'output', 'from': 'few'}]",
                                            rows);
    g_autofree char *path = path_of(name);
    RfFlow *flow = flow_of(keys);
    g_assert_true(rf_flow_save(flow, path, NULL));
    return flow;
}

static void use_part(RfFlow *flow, RfFlow *part)
{
    rf_flow_set(flow, rf_flow_find(flow, "part"), "path", rf_json_new_text(rf_flow_path(part)), NULL);
}

static void test_a_subflow_never_shows_the_rows_of_another_file(gconstpointer saves_elsewhere)
{
    g_autoptr(RfFlow) part = saved_part("part.riffle", 2);
    g_autoptr(RfFlow) flow = flow_of("'steps': [{'id': 'in', 'type': 'table', 'csv': 'n\\n1\\n2\\n3'},"
                                     "{'id': 'part', 'type': 'subflow', 'from': ['in']}]");
    g_autoptr(RfSession) outer = rf_session_new();
    g_autoptr(RfSession) inner = rf_session_new();
    use_part(flow, part);
    rf_session_set_flow(outer, flow);
    rf_session_set_subflow(inner, part, outer, "part");
    rf_session_select(inner, rf_flow_find(part, "few"), RF_PORT_MAIN);
    WAIT_UNTIL(shows(inner, 2));

    if (saves_elsewhere) {
        g_autofree char *path = path_of("copy.riffle");
        g_assert_true(rf_flow_save(part, path, NULL));
    } else {
        g_autoptr(RfFlow) other = saved_part("other.riffle", 1);
        use_part(flow, other);
    }
    WAIT_UNTIL(!rf_session_is_busy(inner));
    g_assert_null(rf_session_outer(inner));
    g_assert_null(rf_session_table(inner, RF_SIDE_OWN));
    assert_contains(rf_session_preview(inner)->error, "from a flow that uses this one");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    folder = g_dir_make_tmp(NULL, NULL);
    g_setenv("RIFFLE_WORKSPACE", folder, TRUE);
    g_test_add_data_func("/subflow-sessions/saved-elsewhere", GINT_TO_POINTER(TRUE),
                         test_a_subflow_never_shows_the_rows_of_another_file);
    g_test_add_data_func("/subflow-sessions/replaced", NULL,
                         test_a_subflow_never_shows_the_rows_of_another_file);
    int status = g_test_run();
    rf_remove_whole(folder);
    return status;
}
