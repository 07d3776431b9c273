/* What the editor asks of database and script steps: trust, tables, and URLs that follow the flow. */
#include "../flow/flows.h"
#include "formats/database-url.h"
#include "formats/shortest.h"
#include "formats/sqlite.h"
#include "jobs/databases.h"
#include "jobs/trust.h"

#include <ftw.h>
#include <stdio.h>

static char *root;

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    return remove(path);
}

static char *write_file(const char *name, const char *text)
{
    char *path = g_build_filename(root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *contents = g_strdelimit(g_strdup(text), "'", '"');
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    g_assert_true(g_file_set_contents(path, contents, -1, NULL));
    return path;
}

static void save(RfFlow *flow, const char *name)
{
    g_autofree char *path = write_file(name, "");
    g_assert_true(rf_flow_save(flow, path, NULL));
}

static void assert_asks(RfWorkspace *workspace, RfFlow *flow, const char *expected)
{
    g_autoptr(GPtrArray) requests = rf_trust_missing(workspace, flow, NULL);
    g_autoptr(GString) asked = g_string_new(NULL);
    for (guint i = 0; i < requests->len; i++) {
        const RfTrustRequest *request = requests->pdata[i];
        g_autofree char *parts = g_strjoinv("|", request->parts);
        g_string_append_printf(asked, "%s: %s;", request->step, parts);
    }
    g_assert_cmpstr(asked->str, ==, expected);
    g_assert_true(rf_trust_grant(workspace, flow, requests, NULL));
}

#define INNER(url) \
    "{'riffle': 1, 'steps': [{'id': 'db', 'type': 'read-database', 'url': '" url "', 'table': 't'}," \
    "{'id': 'out', 'type': 'output', 'from': 'db'}]}"

static void test_trust_follows_what_would_run(void)
{
    g_autofree char *folder = g_build_filename(root, "workspace", NULL);
    g_autoptr(RfWorkspace) workspace = rf_workspace_new(folder);
    g_free(write_file("inner.riffle", INNER("postgresql://me:secret@/a")));
    g_free(write_file("clean.py", "one"));
    g_autofree char *path =
        write_file("flow.riffle",
                   "{'riffle': 1, 'steps': [{'id': 'sub', 'type': 'subflow', 'path': 'inner.riffle'},"
                   "{'id': 's', 'type': 'script', 'from': 'sub', 'command': ['python3', 'clean.py', 'a b']},"
                   "{'id': 'w', 'type': 'write-database', 'from': 's', 'url': 'sqlite:x', 'table': 't'}]}");
    g_autoptr(RfFlow) flow = rf_flow_load(path, rf_step_types(), NULL);
    const char *script = "s: Runs this command|python3 clean.py 'a b';";
    g_autofree char *both = g_strconcat(script, "sub/db: Reads from|postgresql://me@/a|Table|t;", NULL);
    assert_asks(workspace, flow, both);
    set(flow, "s", "label", "'Clean'");
    set(flow, "w", "table", "'other'");
    assert_asks(workspace, flow, "");

    g_free(write_file("clean.py", "two"));
    assert_asks(workspace, flow, script);
    g_free(write_file("inner.riffle", INNER("postgresql:///b")));
    assert_asks(workspace, flow, "sub/db: Reads from|postgresql:///b|Table|t;");
    g_free(write_file("inner.riffle", INNER("postgresql://me@/a")));
    assert_asks(workspace, flow, "");
    save(flow, "copy.riffle");
    assert_asks(workspace, flow, both);
}

static void keep_result(GObject *source, GAsyncResult *result, gpointer place)
{
    *(GAsyncResult **)place = g_object_ref(result);
}

static void test_tables_are_found_after_saving_elsewhere(void)
{
    g_autofree char *file = write_file("shop.db", "");
    g_autoptr(RfSqlite) sqlite = rf_sqlite_open(file, TRUE, NULL, NULL, NULL);
    g_assert_true(rf_sqlite_run(sqlite, NULL, "CREATE TABLE orders (id INTEGER PRIMARY KEY AUTOINCREMENT)"));
    g_assert_true(rf_sqlite_run(sqlite, NULL, "CREATE VIEW \"big ones\" AS SELECT 1"));
    g_autofree char *path = write_file("flow.riffle", INNER("sqlite:shop.db"));
    g_autoptr(RfFlow) flow = rf_flow_load(path, rf_step_types(), NULL);
    save(flow, "deeper/flow.riffle");
    g_assert_cmpstr(rf_step_get_text(rf_flow_find(flow, "db"), "url"), ==, "sqlite:../shop.db");

    g_autoptr(GAsyncResult) result = NULL;
    rf_list_tables_async(flow, rf_flow_find(flow, "db"), NULL, keep_result, &result);
    while (!result)
        g_main_context_iteration(NULL, TRUE);
    g_auto(GStrv) tables = rf_list_tables_finish(result, NULL);
    g_assert_cmpstrv(tables, ((const char *[]){"big ones", "orders", NULL}));
}

static void test_passwords_are_split_off(void)
{
    static const char *const cases[][3] = {
        {"postgresql://me:a%20b@db:5433/x", "postgresql://me@db:5433/x", "a b"},
        {"postgresql://me:a@b/c?d@db/x", "postgresql://me@db/x", "a@b/c?d"},
        {"postgresql://db/x?p%61ssword=a&sslmode=require", "postgresql://db/x?sslmode=require", "a"},
        {"postgresql://db:5433/x?user=me@example", "postgresql://db:5433/x?user=me@example", NULL},
        {"host=db password = a", "host=db ", " a"},
        {"sqlite:a:b@c", "sqlite:a:b@c", NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(RfSplitUrl) split = rf_url_split(cases[i][0]);
        g_assert_cmpstr(split.url, ==, cases[i][1]);
        g_assert_cmpstr(split.password, ==, cases[i][2]);
        g_assert_cmpint(rf_url_has_password(cases[i][0]), ==, cases[i][2] != NULL);
    }
    g_assert_false(rf_url_has_password("postgresql://me:${secret}@db/x"));
}

static void test_floats_read_back(void)
{
    char text[RF_DOUBLE_MAX + 1];
    for (int i = 0; i < 20000; i++) {
        g_autofree char *decimal = g_strdup_printf("%d.%03d1", g_test_rand_int(), i % 1000);
        text[rf_double_write(g_ascii_strtod(decimal, NULL), text)] = 0;
        g_assert_cmpstr(text, ==, decimal);
        double any = g_test_rand_double() / (i + 1);
        text[rf_double_write(any, text)] = 0;
        g_assert_cmpfloat(g_ascii_strtod(text, NULL), ==, any);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    root = g_dir_make_tmp("riffle-XXXXXX", NULL);
    g_test_add_func("/databases/trust", test_trust_follows_what_would_run);
    g_test_add_func("/databases/tables", test_tables_are_found_after_saving_elsewhere);
    g_test_add_func("/databases/passwords", test_passwords_are_split_off);
    g_test_add_func("/databases/floats", test_floats_read_back);
    int status = g_test_run();
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return status;
}
