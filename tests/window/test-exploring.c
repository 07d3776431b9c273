#include "../engine/jobs/typed-rows.h"
#include "model/offers.h"
#include "model/table-part.h"

static RfTable *rows_after(RfFlow *flow, const RfOffer *offer)
{
    g_autoptr(RfFlow) copy = rf_flow_freeze(flow);
    RfStep *step = rf_offer_take(offer, copy, (RfPlace){rf_flow_find(copy, "in")}, NULL, NULL);
    return rows_at(copy, rf_step_id(step));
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

static void test_an_offered_sort_ignores_case(void)
{
    g_autoptr(RfFlow) flow = flow_with("x\nZoo\napple\n", "text");
    g_autoptr(RfOffer) offer = rf_offer_new(RF_OFFER_SORT, "", "x", NULL);
    g_autoptr(RfTable) sorted = rows_after(flow, offer);
    g_assert_true(rf_text_equal(rf_table_cell(sorted, 0, 0, NULL), rf_text("apple")));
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
    g_test_add_func("/exploring/search", test_a_search_wraps_around);
    g_test_add_func("/exploring/bars", test_a_bar_filters_the_rows_that_it_counts);
    g_test_add_func("/exploring/offers", test_every_offer_makes_a_working_step);
    g_test_add_func("/exploring/sort", test_an_offered_sort_ignores_case);
    return g_test_run();
}
