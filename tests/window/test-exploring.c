#include "../engine/flow/flows.h"
#include "model/merges.h"
#include "model/table-part.h"

static RfFlow *flow_with(const char *csv, const char *type)
{
    RfFlow *flow = flow_of("'steps': [{'id': 'in', 'type': 'table', 'csv': 'x'}]");
    g_autofree char *types = g_strdup_printf("{'x': '%s'}", type);
    rf_flow_set(flow, rf_flow_find(flow, "in"), "csv", rf_json_new_text(csv), NULL);
    set(flow, "in", "types", types);
    return flow;
}

static RfTable *rows_at(RfFlow *flow, const char *step)
{
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfPreview) preview =
        rf_previewer_request(previewer, &(RfPreviewRequest){flow, .step = step}, NULL, NULL);
    g_assert_cmpstr(preview->error, ==, NULL);
    return rf_ref(preview->ports[RF_PORT_MAIN]);
}

static RfTable *rows_after(RfFlow *flow, const RfOffer *offer)
{
    g_autoptr(RfFlow) copy = rf_flow_freeze(flow);
    RfStep *step = rf_offer_take(offer, copy, (RfPlace){rf_flow_find(copy, "in")}, NULL, NULL);
    return rows_at(copy, rf_step_id(step));
}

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
    g_autofree char *bars = rf_word_bars(texts, 9);
    g_assert_cmpstr(bars, ==, "a: 3 rows (60%)\nb: 1 row (20%)");
}

static void test_a_bar_filters_the_rows_that_it_counts(void)
{
    static const char *const cases[][3] = {
        {"number", "0.", ""},
        {"number", "-", ".5"},
        {"number", "1234567890123456", ""},
        {"number", "", "e300"},
        {"number", "1.0000000000000000000000", ""},
        {"date", "99", "-12-31"},
        {"date", "00", "-01-01"},
        {"datetime", "2024-01-01 10:", ""},
        {"datetime", "20", "-03-01T00:30:00+02:00"},
        {"text", "it's ", ""},
    };
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) csv = g_string_new("x,y\n,a\noops,a\n");
        for (int number = 99; number > 0; number -= 4)
            g_string_append_printf(csv, "%s%02d%s,a\n", cases[i][1], number, cases[i][2]);
        g_autoptr(RfFlow) flow = flow_with(csv->str, cases[i][0]);
        g_autoptr(RfTable) table = rows_at(flow, "in");
        g_autoptr(RfColumnProfile) profile = rf_profile_column(table, 0);
        g_assert_true(profile->bars->len >= 1 && profile->bars->len <= 16);
        for (RfShare share = RF_SHARE_VALID; share < RF_SHARE_BAR + profile->bars->len; share++) {
            guint64 count = rf_share_count(profile, share);
            if (!count)
                continue;
            g_autoptr(GPtrArray) offers = rf_offers_at(&(RfSpot){RF_SPOT_SHARE, table, 0, 0, share, profile});
            g_test_message("%s", ((RfOffer *)offers->pdata[0])->argument);
            g_autoptr(RfTable) kept = rows_after(flow, offers->pdata[0]);
            g_autoptr(RfTable) left = rows_after(flow, offers->pdata[1]);
            g_assert_cmpuint(kept->n_rows, ==, count);
            g_assert_cmpuint(left->n_rows, ==, table->n_rows - count);
        }
    }
}

static void test_every_offer_makes_a_working_step(void)
{
    g_autoptr(RfFlow) flow = flow_with("x,\"a*\",ab\n1,p;q,1\n,r;s;t,2\n3,,3\n", "number");
    g_autoptr(RfTable) table = rows_at(flow, "in");
    for (guint column = 0; column < 2; column++) {
        g_autoptr(GPtrArray) offers = rf_offers_at(&(RfSpot){RF_SPOT_CELL, table, column});
        for (guint i = 0; i < offers->len; i++) {
            RfOffer *offer = offers->pdata[i];
            if (!rf_offer_is_ready(offer)) {
                g_free(offer->typed);
                offer->typed = g_strdup("7");
            }
            g_test_message("%s", offer->label);
            g_autoptr(RfTable) result = rows_after(flow, offer);
            guint expected = offer->kind == RF_OFFER_SPLIT                                   ? 5
                             : offer->kind == RF_OFFER_DROP || offer->kind == RF_OFFER_GROUP ? 2
                                                                                             : 3;
            g_assert_cmpuint(rf_schema_length(result->schema), ==, expected);
        }
    }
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

static void test_a_search_wraps_around(void)
{
    g_autoptr(RfFlow) flow = flow_with("x,Café\n1,tea\ncafe,CAFES\n", "number");
    g_autoptr(RfTable) table = rows_at(flow, "in");
    static const int expected[][2] = {{-1, 1}, {1, 0}, {1, 1}, {-1, 1}};
    for (guint i = 1; i < G_N_ELEMENTS(expected); i++) {
        g_autoptr(RfTablePart) from = rf_table_part_new(table, expected[i - 1][1] + 1);
        from->row = expected[i - 1][0];
        from->text = g_strdup("cafe");
        g_autoptr(RfTablePart) found = rf_table_part_find(from, NULL, NULL);
        g_assert_cmpint(found->row, ==, expected[i][0]);
        g_assert_cmpint(rf_table_part_column(found), ==, expected[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/exploring/statistics", test_statistics);
    g_test_add_func("/exploring/groups", test_alike_values_are_grouped);
    g_test_add_func("/exploring/many-values", test_a_misspelling_is_found_among_many_values);
    g_test_add_func("/exploring/search", test_a_search_wraps_around);
    g_test_add_func("/exploring/bars", test_a_bar_filters_the_rows_that_it_counts);
    g_test_add_func("/exploring/offers", test_every_offer_makes_a_working_step);
    return g_test_run();
}
