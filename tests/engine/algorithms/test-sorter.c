#include "algorithms/sorter.h"
#include "base/error.h"

typedef struct {
    const char *name;
    gsize limit;
    guint n_records;
    guint n_workers;
    guint shared_prefix;
    guint longest_key; /* beyond the prefix */
    guint longest_payload;
    gboolean shuffled; /* the sequence numbers */
} Case;

static const Case cases[] = {
    {"/sorter/nothing", 1 << 30, 0, 2},
    {"/sorter/one", 1 << 30, 1, 3, 0, 5, 5},
    {"/sorter/one-run", 1 << 30, 60000, 1, 0, 20, 30},
    {"/sorter/many-ties", 1 << 20, 40000, 3, 0, 2, 10},
    {"/sorter/ties-out-of-sequence", 1 << 20, 40000, 3, 6, 3, 10, TRUE},
    {"/sorter/sequence-alone", 1 << 20, 40000, 2, 0, 0, 10, TRUE},
    {"/sorter/long-keys", 1 << 22, 5000, 2, 300, 9, 0},
    {"/sorter/several-merge-levels", 1 << 14, 20000, 4, 0, 16, 40, TRUE},
    {"/sorter/records-larger-than-the-budget", 1 << 14, 40, 2, 0, 8, 200000},
};

/* Few distinct bytes make many keys that are equal, or prefixes of each other. */
static RfText random_text(GRand *random, RfArena *arena, guint prefix, guint longest)
{
    gsize length = prefix + g_rand_int_range(random, 0, (gint32)longest + 1);
    char *bytes = rf_arena_reserve(arena, length);

    for (gsize i = 0; i < length; i++)
        bytes[i] = (char)(i < prefix ? 'p' : "\0\1a\377"[g_rand_int(random) % 4]);
    return rf_arena_keep(arena, length);
}

static int compare_records(gconstpointer a, gconstpointer b)
{
    const RfRecord *first = a;
    const RfRecord *second = b;
    int order = rf_text_compare(first->key, second->key);
    return order ? order : (first->sequence > second->sequence) - (first->sequence < second->sequence);
}

static void assert_same(const RfRecord *record, const RfRecord *expected)
{
    g_assert_nonnull(record);
    g_assert_cmpuint(record->sequence, ==, expected->sequence);
    g_assert_true(rf_text_equal(record->key, expected->key));
    g_assert_true(rf_text_equal(record->payload, expected->payload));
}

static void assert_sorted(RfSorter *sorter, const GArray *expected)
{
    g_autoptr(RfCursor) singly = rf_cursor_new(sorter);
    g_autoptr(RfCursor) in_bulk = rf_cursor_new(sorter);
    g_autoptr(GError) error = NULL;
    guint done = 0;

    for (guint count = 1; count;) {
        g_autoptr(RfRecords) records = rf_cursor_take(in_bulk, 97, &error);
        g_assert_no_error(error);
        count = records->count;
        for (guint i = 0; i < count; i++, done++) {
            g_assert_cmpuint(done, <, expected->len);
            assert_same(&records->records[i], &g_array_index(expected, RfRecord, done));
            assert_same(rf_cursor_next(singly, &error), &g_array_index(expected, RfRecord, done));
            g_assert_true(records->payloads[i] == records->records[i].payload.bytes);
        }
    }
    g_assert_cmpuint(done, ==, expected->len);
    g_assert_null(rf_cursor_next(singly, &error));
    g_assert_null(rf_cursor_next(singly, &error));
    g_assert_no_error(error);
}

static void test_case(gconstpointer data)
{
    const Case *self = data;
    g_autoptr(RfBudget) budget = rf_budget_new(self->limit, NULL);
    g_autoptr(RfAccount) account = rf_account_new(budget);
    g_autoptr(RfSorter) sorter = rf_sorter_new(account, self->n_workers, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GArray) records = g_array_new(FALSE, FALSE, sizeof(RfRecord));
    g_auto(RfArena) arena = {0};
    g_autoptr(GError) error = NULL;

    for (guint64 i = 0; i < self->n_records; i++) {
        RfRecord record = {.sequence = self->shuffled ? i * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) : i};
        record.key = random_text(random, &arena, self->shared_prefix, self->longest_key);
        record.payload = random_text(random, &arena, 0, self->longest_payload);
        g_array_append_val(records, record);
        rf_sorter_add(sorter, g_rand_int(random) % self->n_workers, &record, &error);
        g_assert_no_error(error);
    }
    rf_sorter_close(sorter, &error);
    g_assert_no_error(error);

    g_array_sort(records, compare_records);
    assert_sorted(sorter, records);
    if (arena.size > 4 * self->limit)
        g_assert_cmpuint(account->spilled_bytes, >, 0);

    gsize held = 0;
    g_clear_pointer(&sorter, rf_sorter_free);
    g_assert_true(rf_account_reserve(account, &held, self->limit / 4 * 3));
}

static gboolean fill(RfSorter *sorter, GError **error)
{
    for (guint64 i = 0; i < 20000; i++)
        if (!rf_sorter_add(sorter, 0, &(RfRecord){RF_NO_TEXT, i, RF_NO_TEXT}, error))
            return FALSE;
    return rf_sorter_close(sorter, error);
}

static void test_cancelling_stops_a_merge(void)
{
    g_autoptr(RfBudget) budget = rf_budget_new(1 << 14, NULL);
    g_autoptr(RfAccount) account = rf_account_new(budget);
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(RfSorter) sorter = rf_sorter_new(account, 1, cancellable);
    g_autoptr(GError) error = NULL;

    g_cancellable_cancel(cancellable);
    g_assert_false(fill(sorter, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void test_nowhere_to_spill(void)
{
    g_autoptr(RfBudget) budget = rf_budget_new(1 << 14, "/dev/null/spill");
    g_autoptr(RfAccount) account = rf_account_new(budget);
    g_autoptr(RfSorter) sorter = rf_sorter_new(account, 1, NULL);
    g_autoptr(GError) error = NULL;

    g_assert_false(fill(sorter, &error));
    g_assert_error(error, RF_ERROR, RF_ERROR_FILE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].name, &cases[i], test_case);
    g_test_add_func("/sorter/cancelling-stops-a-merge", test_cancelling_stops_a_merge);
    g_test_add_func("/sorter/nowhere-to-spill", test_nowhere_to_spill);
    return g_test_run();
}
