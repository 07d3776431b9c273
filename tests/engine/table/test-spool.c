#include "table/spool.h"

enum {
    RECORDS = 5000,
    LONGEST = 700
};

static RfText record_for(guint number, char bytes[LONGEST + RF_PADDING])
{
    memset(bytes, 'a' + (int)(number % 26), LONGEST + RF_PADDING);
    return (RfText){bytes, number * 31 % LONGEST};
}

/* Returns how much was spilled. */
static guint64 write_and_read(gsize limit)
{
    g_autoptr(RfBudget) budget = rf_budget_new(limit, NULL);
    g_autoptr(RfAccount) account = rf_account_new(budget);
    g_autoptr(RfSpool) spool = rf_spool_new(account);
    g_autoptr(GError) error = NULL;
    char bytes[LONGEST + RF_PADDING];
    for (guint i = 0; i < RECORDS; i++) {
        RfText record = record_for(i, bytes);
        g_assert_true(rf_spool_add(spool, &record, 1, &error));
    }
    g_assert_true(rf_spool_close(spool, &error));

    g_auto(RfSpoolReader) reader = {spool};
    RfText record;
    guint count = 0;
    while (rf_spool_reader_next(&reader, &record, &error))
        g_assert_true(rf_text_equal(record, record_for(count++, bytes)));
    g_assert_no_error(error);
    g_assert_cmpuint(count, ==, RECORDS);
    return account->spilled_bytes;
}

static void test_spills_only_past_the_limit(void)
{
    g_assert_cmpuint(write_and_read((gsize)100 << 20), ==, 0);
    g_assert_cmpuint(write_and_read(200000), >, 1000000);
    g_assert_cmpuint(write_and_read(1), >, 1000000);
}

static void test_reservations_share_the_limit(void)
{
    g_autoptr(RfBudget) budget = rf_budget_new(1000, NULL);
    g_autoptr(RfAccount) account = rf_account_new(budget);
    gsize first = 0;
    gsize second = 0;
    g_assert_true(rf_account_reserve(account, &first, 500));
    g_assert_false(rf_account_reserve(account, &second, 500));
    g_assert_cmpuint(second, ==, 0);
    g_assert_true(rf_account_reserve(account, &first, 0));
    g_assert_true(rf_account_reserve(account, &second, 500));
}

static void test_a_folder_that_cannot_be_written_is_named(void)
{
    g_autoptr(RfBudget) budget = rf_budget_new(1, "/dev/null/spill");
    g_autoptr(RfAccount) account = rf_account_new(budget);
    g_autoptr(RfSpool) spool = rf_spool_new(account);
    g_autoptr(GError) error = NULL;
    char bytes[LONGEST + RF_PADDING];
    RfText record = record_for(20, bytes);
    g_assert_false(rf_spool_add(spool, &record, 1, &error));
    g_assert_nonnull(strstr(error->message, "/dev/null/spill"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/spool/spills-only-past-the-limit", test_spills_only_past_the_limit);
    g_test_add_func("/spool/reservations-share-the-limit", test_reservations_share_the_limit);
    g_test_add_func("/spool/a-folder-that-cannot-be-written-is-named",
                    test_a_folder_that_cannot_be_written_is_named);
    return g_test_run();
}
