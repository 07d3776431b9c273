#include "aggregates/medians.h"

#include "algorithms/select.h"
#include "base/allocate.h"
#include "base/parallel.h"

/* So many numbers fill a huge page. The first block grows to that. */
#define BLOCK ((gsize)1 << 17)

typedef struct {
    gint64 coefficient;
    gint32 scale;
    guint32 place; /* its group; once closed, its rank by arrival */
} Number;

struct RfMedians {
    GPtrArray *blocks; /* of Number, until it is closed */
    gsize count, first_capacity;
    Number *
        numbers; /* once closed: by group, with each one's middle in its place and the one below that first */
    guint32 *ends; /* of each group's numbers */
    gsize n_groups, n_shares;
};

/* Closing makes a copy, and notes where each group ends. */
G_STATIC_ASSERT(2 * sizeof(Number) + sizeof(guint32) == RF_MEDIAN_BYTES);

RfMedians *rf_medians_new(void)
{
    RfMedians *self = g_new0(RfMedians, 1);
    self->blocks = g_ptr_array_new();
    g_ptr_array_add(self->blocks, NULL);
    return self;
}

static void free_block(RfMedians *self, gsize index)
{
    rf_free_large(g_steal_pointer(&self->blocks->pdata[index]),
                  (index ? BLOCK : self->first_capacity) * sizeof(Number));
}

void rf_medians_free(RfMedians *self)
{
    for (guint i = 0; i < self->blocks->len; i++)
        free_block(self, i);
    g_ptr_array_unref(self->blocks);
    rf_free_large(self->numbers, self->count * sizeof(Number));
    g_free(self->ends);
    g_free(self);
}

static inline Number *number_at(const RfMedians *self, gsize index)
{
    return (Number *)self->blocks->pdata[index / BLOCK] + index % BLOCK;
}

void rf_medians_add(RfMedians *self, const RfColumn *cells, const guint32 *ids)
{
    gsize count = self->count, most = count + cells->length;
    if (self->first_capacity < MIN(most, BLOCK)) {
        gsize capacity = MIN(2 * most, BLOCK);
        self->blocks->pdata[0] = rf_reallocate_large(
            self->blocks->pdata[0], self->first_capacity * sizeof(Number), capacity * sizeof(Number));
        self->first_capacity = capacity;
    }
    while (self->blocks->len * BLOCK < most)
        g_ptr_array_add(self->blocks, rf_allocate_large(BLOCK * sizeof(Number)));
    for (guint row = 0; row < cells->length; row++) {
        *number_at(self, count) = (Number){cells->values[row], cells->details[row], ids[row]};
        count += cells->states[row] == RF_VALID;
    }
    self->count = count;
}

gboolean rf_medians_hand_over(const RfMedians *self, RfLists *lists, guint index, guint worker,
                              GCancellable *cancellable, GError **error)
{
    for (gsize first = 0, count = 0; first < self->count; first += count) {
        count = MIN(self->count - first, rf_batch_rows_for(1));
        RfColumn *cells = rf_column_new(RF_TYPE_NUMBER, (guint)count);
        g_autofree guint32 *ids = g_new(guint32, count);
        for (guint row = 0; row < count; row++) {
            cells->values[row] = number_at(self, first + row)->coefficient;
            cells->details[row] = number_at(self, first + row)->scale;
            ids[row] = number_at(self, first + row)->place;
        }
        g_autoptr(RfBatch) batch = rf_batch_new((guint)count, 1);
        rf_batch_set(batch, 0, rf_column_seal(cells));
        g_autoptr(RfColumn) order = rf_lists_order(&(RfAggregate){RF_CALL_MEDIAN}, batch);
        if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
            !rf_lists_add(lists, worker, &(RfListed){index, cells, order, ids, first}, error))
            return FALSE;
    }
    return TRUE;
}

/* Of 1.0 and 1, the earlier comes first. */
static inline int compare_numbers(gconstpointer first, gconstpointer second)
{
    Number a, b;
    memcpy(&a, first, sizeof a);
    memcpy(&b, second, sizeof b);
    if (G_LIKELY(a.scale == b.scale && a.coefficient != b.coefficient))
        return a.coefficient < b.coefficient ? -1 : 1;
    int order = rf_number_compare((RfNumber){a.coefficient, a.scale}, (RfNumber){b.coefficient, b.scale});
    return order ? order : (a.place > b.place) - (a.place < b.place);
}

static guint32 start_of(const RfMedians *self, guint32 id)
{
    return id ? self->ends[id - 1] : 0;
}

static gboolean select_middles(gpointer data, gsize share, GError **error)
{
    const RfMedians *self = data;
    for (gsize id = self->n_groups * share / self->n_shares;
         id < self->n_groups * (share + 1) / self->n_shares; id++) {
        Number *numbers = self->numbers + start_of(self, id);
        gssize count = self->ends[id] - start_of(self, id);
        rf_select(numbers, sizeof *numbers, count, count / 2, compare_numbers);
        for (gssize i = 1; count % 2 == 0 && i < count / 2; i++)
            if (compare_numbers(&numbers[i], numbers) > 0)
                numbers[0] = numbers[i];
    }
    return TRUE;
}

void rf_medians_close(RfMedians *self, guint32 n_groups)
{
    guint32 *next = self->ends = g_new0(guint32, (gsize)n_groups + 1);
    for (gsize i = 0; i < self->count; i++)
        next[number_at(self, i)->place + 1]++;
    for (guint32 id = 0; id < n_groups; id++)
        next[id + 1] += next[id];
    self->numbers = rf_allocate_large(self->count * sizeof(Number));
    for (gsize i = 0; i < self->count; i++) {
        Number number = *number_at(self, i);
        self->numbers[next[number.place]++] = (Number){number.coefficient, number.scale, (guint32)i};
        if ((i + 1) % BLOCK == 0)
            free_block(self, i / BLOCK);
    }
    self->n_groups = n_groups;
    self->n_shares = self->count / BLOCK + 1;
    rf_parallel_for(self->n_shares, select_middles, self, NULL);
}

static RfValue find_median(const Number *numbers, gssize count)
{
    if (!count)
        return rf_value_empty(RF_TYPE_NUMBER);
    const Number *upper = &numbers[count / 2], *lower = numbers;
    if (count % 2)
        return rf_value_of(RF_TYPE_NUMBER, upper->coefficient, upper->scale);
    g_auto(RfSum) sum = {0};
    RfNumber mean;
    rf_sum_add(&sum, (RfNumber){lower->coefficient, lower->scale});
    rf_sum_add(&sum, (RfNumber){upper->coefficient, upper->scale});
    return rf_aggregate_number(rf_sum_mean(&sum, 2, &mean), &mean);
}

RfColumn *rf_medians_finish(const RfMedians *self, guint32 first, guint count)
{
    RfColumn *column = rf_column_new(RF_TYPE_NUMBER, count);
    for (guint row = 0; row < count; row++) {
        guint32 id = first + row, start = start_of(self, id);
        RfValue median = find_median(self->numbers + start, self->ends[id] - start);
        rf_column_set(column, row, &median);
    }
    return rf_column_seal(column);
}
