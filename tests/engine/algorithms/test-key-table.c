#include "algorithms/key-table.h"
#include "base/cancel.h"

/* Key number n is n zero bytes up to 40, and then its digits, padded to lengths on both sides of inline. */
static RfColumn *keys_of(const guint *numbers, guint count)
{
    RfColumn *keys = rf_column_new(RF_TYPE_TEXT, count);

    for (guint row = 0; row < count; row++) {
        char bytes[48] = {0};
        guint number = numbers[row];
        gsize length =
            number <= 40 ? number : (gsize)g_snprintf(bytes, sizeof bytes, "%*u", number % 24, number);
        keys->texts[row] = rf_arena_copy(&keys->arena, (RfText){bytes, length});
    }
    return rf_column_seal(keys);
}

/* With `hash_mask`, hashes collide as no real ones would. */
static void check_against_array(guint n_distinct, guint64 hash_mask)
{
    enum {
        BATCH = 500
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(RfKeyTable) table = rf_key_table_new();
    g_autofree guint32 *expected = g_new(guint32, n_distinct);
    guint32 length = 0;

    for (guint i = 0; i < n_distinct; i++)
        expected[i] = RF_NO_KEY;
    for (guint added = 0; added < 3 * n_distinct; added += BATCH) {
        guint numbers[BATCH];
        guint32 ids[BATCH];
        for (guint row = 0; row < BATCH; row++)
            numbers[row] = g_rand_int_range(random, 0, (gint32)n_distinct);
        g_autoptr(RfColumn) keys = keys_of(numbers, BATCH);
        g_autofree guint64 *hashes = rf_keys_hash(keys);
        for (guint row = 0; row < BATCH; row++)
            hashes[row] |= hash_mask;

        rf_key_table_find(table, keys, hashes, ids);
        for (guint row = 0; row < BATCH; row++)
            g_assert_cmpuint(ids[row], ==, expected[numbers[row]]);

        rf_key_table_add(table, keys, hashes, ids);
        for (guint row = 0; row < BATCH; row++) {
            if (expected[numbers[row]] == RF_NO_KEY)
                expected[numbers[row]] = length++;
            g_assert_cmpuint(ids[row], ==, expected[numbers[row]]);
            g_assert_true(rf_text_equal(rf_key_table_key(table, ids[row]), keys->texts[row]));
        }
        g_assert_cmpuint(rf_key_table_length(table), ==, length);
    }
    g_assert_cmpuint(rf_key_table_footprint(table, NULL), >=, (gsize)length * 32);
}

static void test_few(void)
{
    check_against_array(45, 0);
}

static void test_many(void)
{
    check_against_array(200000, 0);
}

static void test_equal_hashes(void)
{
    check_against_array(700, G_MAXUINT64);
    /* A large table, which first guesses a key by its hash. */
    check_against_array(30000, G_MAXUINT64 >> 12);
}

/* The table outgrows its slots at 262,144 keys, and can do without more until 458,752. */
static void test_cancelled(void)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_cancellable_cancel(cancellable);
    rf_thread_set_cancellable(cancellable);
    check_against_array(520000, 0);
    rf_thread_set_cancellable(NULL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/key-table/few", test_few);
    g_test_add_func("/key-table/many", test_many);
    g_test_add_func("/key-table/equal-hashes", test_equal_hashes);
    g_test_add_func("/key-table/cancelled", test_cancelled);
    return g_test_run();
}
