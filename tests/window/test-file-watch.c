#include "../engine/flow/flows.h"
#include "model/file-watch.h"
#include "waiting.h"

#include <glib/gstdio.h>

static void count(guint *changes)
{
    ++*changes;
}

static void write_file(const char *path, const char *text)
{
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

/* Each edit comes in the pause after a look, and each change at the moment that the rows arrive. */
static void test_a_change_right_after_the_first_read_is_noticed(void)
{
    const char *folder = g_get_user_cache_dir();
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_autoptr(RfSession) session = rf_session_new();
    g_autoptr(RfFlow) flow = flow_of("'steps': [{'id': 'in', 'type': 'read-csv'}]");
    guint changes = 0;
    g_signal_connect_swapped(rf_file_watch_of(session), "changed", G_CALLBACK(count), &changes);
    rf_session_set_flow(session, flow);
    rf_session_select(session, rf_flow_find(flow, "in"), RF_PORT_MAIN);

    for (guint round = 0; round < 3; round++) {
        g_autofree char *path = g_strdup_printf("%s/%u.csv", folder, round);
        write_file(path, "n\n1\n");
        rf_flow_set(flow, rf_flow_find(flow, "in"), "path", rf_json_new_text(path), NULL);
        WAIT_UNTIL(shows(session, 1));
        g_assert_cmpuint(changes, ==, round);
        if (round < 2)
            write_file(path, "n\n1\n2\n");
        else
            g_assert_cmpint(g_remove(path), ==, 0);
        WAIT_UNTIL(changes > round);
        WAIT_UNTIL(round < 2 ? shows(session, 2) : !rf_session_is_busy(session));
    }
    g_assert_nonnull(rf_session_preview(session)->error);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_unsetenv("RIFFLE_WORKSPACE");
    g_test_add_func("/file-watch/first-read", test_a_change_right_after_the_first_read_is_noticed);
    return g_test_run();
}
