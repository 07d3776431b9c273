#include "base/utf8.h"

static void test_agrees_with_glib(void)
{
    static const char *const characters[] = {
        "é", "日", "😀", "\xe0\xa0\x80", "\xed\x9f\xbf", "\xf0\x90\x80\x80", "\xf4\x8f\xbf\xbf"};
    static const guint8 edges[] = {0,    'a',  0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc0, 0xc1,
                                   0xc2, 0xdf, 0xe0, 0xed, 0xef, 0xf0, 0xf4, 0xf5, 0xff};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint n_valid = 0;
    for (int round = 0; round < 60000; round++) {
        gboolean long_and_plain = round % 100 == 0;
        gsize length = (gsize)g_rand_int_range(random, 1, long_and_plain ? 5000 : 140);
        g_autoptr(GString) text = g_string_new(NULL);
        while (text->len < length)
            g_string_append(text, g_rand_int_range(random, 0, long_and_plain ? 3000 : 3)
                                      ? "a"
                                      : characters[g_rand_int_range(random, 0, G_N_ELEMENTS(characters))]);
        for (int changes = g_rand_int_range(random, 0, 3); changes; changes--)
            text->str[g_rand_int_range(random, 0, (gint32)length)] =
                (char)edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))];
        g_autofree char *exact = g_memdup2(text->str, length);
        gboolean valid = g_utf8_validate_len(exact, length, NULL);
        g_assert_cmpint(rf_is_text(exact, length), ==, valid);
        n_valid += valid;
    }
    g_assert_cmpuint(n_valid, >, 10000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/utf8/agrees-with-glib", test_agrees_with_glib);
    return g_test_run();
}
