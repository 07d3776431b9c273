#include "model/translation.h"

#include <glib/gstdio.h>
#include <unistd.h>

static const char catalogue[] = "msgid \"\" msgstr \"Content-Type: text/plain; charset=UTF-8\\n"
                                "Plural-Forms: nplurals=3; plural=n == 1 ? 0 : n == 2 ? 1 : 2;\\n\"\n"
                                "msgid \"First Rows\" msgstr \"FIRST ROWS\"\n"
                                "msgid \"Step “%s”: %s\" msgstr \"%2$s, AT «%1$s»\"\n"
                                "msgid \"There is no column “%s”\" msgstr \"NO COLUMN «%s»\"\n"
                                "msgid \"%s. Did you mean “%s”?\" msgstr \"%s. PERHAPS «%s»?\"\n"
                                "msgid \"This step gives %s.\" msgstr \"GIVES %s.\"\n"
                                "msgid \"%s row\" msgid_plural \"%s rows\" msgstr[0] \"%s ONE\" msgstr[1] "
                                "\"%s TWO\" msgstr[2] \"%s MANY\"\n"
                                "msgid \"%s to %s\" msgstr \"%s TO %s\"\n"
                                "msgid \"about %s%% at random\" msgstr \"ABOUT %s %%\"\n"
                                "msgid \"Line %u is bad\" msgstr \"%s %s %n BAD\"\n";

static void test_messages(void)
{
    static const char *const cases[][2] = {
        {"First Rows", "FIRST ROWS"},
        {"There is no column “First Rows”", "NO COLUMN «First Rows»"},
        {"Step “a: b”: There is no column “%s”. Did you mean “x”?",
         "NO COLUMN «%s». PERHAPS «x»?, AT «a: b»"},
        {"Step “a”: Disk on fire", "Disk on fire, AT «a»"},
        {"There is no column “a”.", "NO COLUMN «a»."},
        {"First Rows.", "FIRST ROWS."},
        {".", "."},
        {"This step gives 1 row.", "GIVES 1 ONE."},
        {"This step gives 2 rows.", "GIVES 2 TWO."},
        {"This step gives 1,002 rows.", "GIVES 1,002 MANY."},
        {"about 5% at random", "ABOUT 5 %"},
        {"date to text", "date TO text"},
        /* Other programs' sentences, and the user's, only look like the engine's. */
        {"could not connect to server", "could not connect to server"},
        {"“a to b”", "“a to b”"},
        {"many rows", "many rows"},
        /* A translator's mistake loses words, and no more. */
        {"Line 7 is bad", "7   BAD"},
        {"not \xff text", "not \xff text"},
        {"", ""},
        {NULL, NULL},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(rf_translated(cases[i][0]), ==, cases[i][1]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
    g_assert_cmpint(g_mkdir_with_parents("qq/LC_MESSAGES", 0700), ==, 0);
    g_assert_true(g_file_set_contents("qq.po", catalogue, -1, NULL));
    g_assert_true(
        g_spawn_command_line_sync("msgfmt -o qq/LC_MESSAGES/riffle.mo qq.po", NULL, NULL, NULL, NULL));
    /* gettext translates nothing in the C locale, so that goes under another name. */
    g_assert_cmpint(symlink("/usr/lib/locale/C.utf8", "qq_QQ.UTF-8"), ==, 0);
    g_setenv("LOCPATH", folder, TRUE);
    g_setenv("LC_ALL", "qq_QQ.UTF-8", TRUE);
    g_setenv("LANGUAGE", "qq", TRUE);
    rf_translation_init(folder);

    g_test_add_func("/translation/messages", test_messages);
    int status = g_test_run();
    const char *const made[] = {
        "qq/LC_MESSAGES/riffle.mo", "qq/LC_MESSAGES", "qq", "qq.po", "qq_QQ.UTF-8", folder};
    for (gsize i = 0; i < G_N_ELEMENTS(made); i++)
        g_remove(made[i]);
    return status;
}
