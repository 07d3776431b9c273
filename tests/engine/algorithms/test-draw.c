#include "algorithms/draw.h"

static guint64 share_of(gint64 coefficient, gint32 scale, guint64 n_rows)
{
    RfDraw draw = rf_draw_new(0, (RfNumber){coefficient, scale});
    return rf_draw_share(&draw, n_rows);
}

static void test_shares_are_exact(void)
{
    g_assert_cmpuint(share_of(29, 2, 100), ==, 29);
    g_assert_cmpuint(share_of(5, 1, 103), ==, 51);
    g_assert_cmpuint(share_of(0, 0, 103), ==, 0);
    g_assert_cmpuint(share_of(1, 0, G_MAXUINT64), ==, G_MAXUINT64);
    g_assert_cmpuint(share_of(999999999999999999, 18, 1000), ==, 999);
    g_assert_cmpuint(share_of(1, 300, G_MAXUINT64), ==, 0);
}

static void test_bounds(void)
{
    static const guint64 sizes[] = {0, 1, 2, 7, 100, 5000, 300000};
    static const gint64 thousandths[] = {0, 1, 10, 290, 999, 1000};

    for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
        for (guint j = 0; j < G_N_ELEMENTS(thousandths); j++) {
            RfDraw draw = rf_draw_new(i + j, (RfNumber){thousandths[j], 3});
            RfBound bound = rf_draw_exact_bound(&draw, sizes[i]);
            guint64 admitted = 0;

            for (guint64 position = 0; position < sizes[i]; position++)
                admitted += rf_draw_priority(&draw, position) < bound;
            g_assert_cmpuint(admitted, ==, sizes[i] * thousandths[j] / 1000);
            g_assert_true(bound <= rf_draw_safe_bound(&draw, sizes[i]));
        }
    }
}

/* Chi-squared with 9 degrees of freedom is above 28 one time in a thousand. */
static void test_every_position_has_the_same_chance_over_seeds(void)
{
    guint counts[10] = {0};
    double chi_squared = 0;

    for (guint64 seed = 0; seed < 20000; seed++) {
        RfDraw draw = rf_draw_new(seed, (RfNumber){1, 1});
        RfBound bound = rf_draw_exact_bound(&draw, G_N_ELEMENTS(counts));
        for (guint position = 0; position < G_N_ELEMENTS(counts); position++)
            counts[position] += rf_draw_priority(&draw, position) < bound;
    }
    for (guint position = 0; position < G_N_ELEMENTS(counts); position++)
        chi_squared += (counts[position] - 2000.0) * (counts[position] - 2000.0) / 2000;
    g_assert_cmpfloat(chi_squared, <, 28);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/draw/shares-are-exact", test_shares_are_exact);
    g_test_add_func("/draw/bounds", test_bounds);
    g_test_add_func("/draw/same-chance", test_every_position_has_the_same_chance_over_seeds);
    return g_test_run();
}
