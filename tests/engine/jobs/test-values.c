#include "jobs/column-profile.h"
#include "jobs/value-groups.h"
#include "typed-rows.h"

static void test_statistics(void)
{
    g_autoptr(RfFlow) flow = flow_with("x,y,z\n1.0,a,1\n1,a,1\n4,b,1\n,,1\noops,a,1\n", "number");
    g_autoptr(RfTable) table = rows_at(flow, "in");
    g_autoptr(RfColumnProfile) numbers = rf_profile_column(table, 0);
    g_assert_true(numbers->valid == 3 && numbers->empty == 1 && numbers->mismatched == 1 &&
                  numbers->distinct == 2);
    g_assert_cmpstr(numbers->most, ==, "4");
    g_assert_cmpfloat_with_epsilon(numbers->mean, 2, 1e-12);
    g_assert_cmpfloat_with_epsilon(numbers->deviation, 1.7320508, 1e-6);
    g_autoptr(RfColumnProfile) texts = rf_profile_column(table, 1);
    RfBar top = g_array_index(texts->bars, RfBar, 0);
    g_assert_true(texts->distinct == 2 && top.count == 3 && g_str_equal(top.low, "a"));
}

static void test_alike_values_are_grouped(void)
{
    g_autoptr(RfFlow) flow =
        flow_with("x,y\nSão Paulo,\nSão Paulo,\nSÃO PAULO,\nSao-Paulo,\nSao Pualo,\nSao Paul,\n"
                  "Iran,\nIraq,\nRoom 101,\nRoom 102,\n1.5,\n15,\n-15,\nC++,\nC#,\n?,\n-,\n",
                  "text");
    g_autoptr(RfTable) table = rows_at(flow, "in");
    g_autoptr(RfValueGroups) groups = rf_group_values(table, 0);
    g_autoptr(GString) merged = g_string_new(NULL);
    for (guint i = 0; i < groups->values->len; i++) {
        RfGroupedValue found = g_array_index(groups->values, RfGroupedValue, i);
        if (found.target) {
            g_assert_cmpstr(found.target, ==, "São Paulo");
            g_string_append_printf(merged, "%s %d;", found.text, found.likeness);
        }
    }
    g_assert_cmpstr(merged->str, ==, "Sao Paul 3;Sao Pualo 3;Sao-Paulo 2;SÃO PAULO 1;");
}

static void test_a_misspelling_is_found_among_many_values(void)
{
    g_autoptr(GString) csv = g_string_new("x,y\nMississippi,\nMississippi,\nMissisippi,\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint row = 0; row < 100000; row++) {
        for (guint letter = 0; letter < 14; letter++)
            g_string_append_c(csv, (char)g_rand_int_range(random, 'a', 'z'));
        g_string_append(csv, ",\n");
    }
    g_autoptr(RfFlow) flow = flow_with(csv->str, "text");
    g_autoptr(RfTable) table = rows_at(flow, "in");
    g_autoptr(RfValueGroups) groups = rf_group_values(table, 0);
    g_assert_cmpuint(groups->values->len, ==, 100002);
    g_assert_cmpstr(g_array_index(groups->values, RfGroupedValue, 1).target, ==, "Mississippi");
    g_assert_null(g_array_index(groups->values, RfGroupedValue, 3).target);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/values/statistics", test_statistics);
    g_test_add_func("/values/groups", test_alike_values_are_grouped);
    g_test_add_func("/values/many-values", test_a_misspelling_is_found_among_many_values);
    return g_test_run();
}
