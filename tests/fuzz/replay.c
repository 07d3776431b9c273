/* Gives each target its seeds, which include whatever fuzzing has found, without libFuzzer. */
#include "targets.h"

static void replay(gconstpointer data)
{
    const FuzzTarget *target = data;
    g_autofree char *folder = g_test_build_filename(G_TEST_DIST, "seeds", target->name, NULL);
    g_autoptr(GDir) seeds = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(seeds);
    for (const char *name; (name = g_dir_read_name(seeds));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *bytes = NULL;
        gsize length = 0;
        g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
        g_test_message("%s", name);
        target->check((RfText){bytes, length});
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        g_autofree char *path = g_strconcat("/seeds/", target->name, NULL);
        g_test_add_data_func(path, target, replay);
    }
    return g_test_run();
}
