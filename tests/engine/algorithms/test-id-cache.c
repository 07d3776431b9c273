#include "algorithms/id-cache.h"
#include "algorithms/key-table.h"
#include "table/spelling.h"

enum {
    BATCH = 300,
    N_BATCHES = 100
};

/* Numbers around `middle`. With `odd`, some are empty, mismatched, long, far off or of another scale. */
static RfBatch *random_batch(int middle, gboolean odd)
{
    static const char *const oddities[] = {"",
                                           "",
                                           "oops",
                                           "0",
                                           "7.0",
                                           "0.7",
                                           "-999999999999999999",
                                           "999999999999999999",
                                           "7.000000000000000000001",
                                           "7.000000000000000000002"};
    g_autoptr(RfColumn) texts = rf_column_new(RF_TYPE_TEXT, BATCH);
    for (guint row = 0; row < BATCH; row++) {
        char digits[16];
        g_snprintf(digits, sizeof digits, "%d", middle + g_test_rand_int_range(-200, 200));
        gboolean usual = !odd || g_test_rand_int_range(0, 200);
        const char *cell = usual ? digits : oddities[g_test_rand_int_range(0, G_N_ELEMENTS(oddities))];
        rf_column_set_text(texts, row, rf_arena_copy(&texts->arena, rf_text(cell)));
    }
    RfBatch *batch = rf_batch_new(BATCH, 1);
    rf_batch_set(batch, 0, rf_column_read(rf_column_seal(texts), RF_TYPE_NUMBER, RF_READ_DECLARED));
    return batch;
}

static void add_to_table(RfKeyTable *table, RfBatch *batch, guint32 *ids)
{
    g_autoptr(RfColumn) keys = rf_keys_encode(batch, &(RfKeyPart){0}, 1);
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    rf_key_table_add(table, keys, hashes, ids);
}

static void check_against_table(int drift, gboolean odd)
{
    g_autoptr(RfKeyTable) table = rf_key_table_new();
    g_autoptr(RfKeyTable) plain = rf_key_table_new();
    RfIdCache cache = {0};
    guint n_missed = 0;
    for (int i = 0; i < N_BATCHES; i++) {
        g_autoptr(RfBatch) batch = random_batch(i * drift, odd && i);
        guint32 ids[BATCH], expected[BATCH], before = rf_key_table_length(table);
        g_auto(RfMisses) misses = rf_id_cache_find(&cache, batch, (RfKeyPart){0}, ids);
        add_to_table(table, misses.batch, misses.ids);
        rf_misses_fill_in(&misses);
        rf_id_cache_learn(&cache, &misses, rf_key_table_length(table) - before);
        n_missed += misses.batch->n_rows;
        add_to_table(plain, batch, expected);
        g_assert_cmpmem(ids, sizeof ids, expected, sizeof expected);
        g_assert_cmpuint(rf_id_cache_footprint(&cache), <=,
                         16 * rf_key_table_length(table) + 4 * BATCH * (i + 1));
    }
    g_assert_cmpuint(n_missed, <, BATCH * N_BATCHES / 2);
    rf_id_cache_clear(&cache);
}

static void test_moving(void)
{
    for (int drift = -20; drift <= 20; drift += 20)
        check_against_table(drift, FALSE);
}

static void test_odd_cells(void)
{
    check_against_table(0, TRUE);
}

static void test_dates_are_not_numbers(void)
{
    RfIdCache cache = {0};
    for (int i = 0; i < 3; i++) {
        guint32 ids[BATCH] = {0};
        RfValue value = rf_value_of(i < 2 ? RF_TYPE_NUMBER : RF_TYPE_DATE, 5, 0);
        g_autoptr(RfBatch) batch = rf_batch_new(BATCH, 1);
        rf_batch_set(batch, 0, rf_column_new_repeated(&value, BATCH));
        g_auto(RfMisses) misses = rf_id_cache_find(&cache, batch, (RfKeyPart){0}, ids);
        g_assert_cmpuint(misses.batch->n_rows, ==, i == 1 ? 0 : BATCH);
        rf_id_cache_learn(&cache, &misses, i != 1);
    }
    rf_id_cache_clear(&cache);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/id-cache/moving", test_moving);
    g_test_add_func("/id-cache/odd-cells", test_odd_cells);
    g_test_add_func("/id-cache/dates-are-not-numbers", test_dates_are_not_numbers);
    return g_test_run();
}
