#include "aggregates/medians.h"

#include "algorithms/select.h"
#include "base/allocate.h"

typedef struct {
    gint64 coefficient;
    gint32 scale;
    guint32 place; /* its group; once closed, its rank by arrival */
} Number;

struct RfMedians {
    Number *numbers; /* once closed, by group */
    gsize count, capacity;
    guint32 *ends; /* once closed: of each group's numbers */
};

/* Closing makes a copy, and notes where each group ends. */
G_STATIC_ASSERT(2 * sizeof(Number) + sizeof(guint32) == RF_MEDIAN_BYTES);

RfMedians *rf_medians_new(void)
{
    return g_new0(RfMedians, 1);
}

void rf_medians_free(RfMedians *self)
{
    rf_free_large(self->numbers, self->capacity * sizeof(Number));
    g_free(self->ends);
    g_free(self);
}

void rf_medians_add(RfMedians *self, const RfColumn *cells, const guint32 *ids)
{
    gsize most = self->count + cells->length;
    if (most > self->capacity) {
        self->numbers =
            rf_reallocate_large(self->numbers, self->capacity * sizeof(Number), 2 * most * sizeof(Number));
        self->capacity = 2 * most;
    }
    Number *next = self->numbers + self->count;
    for (guint row = 0; row < cells->length; row++) {
        *next = (Number){cells->values[row], cells->details[row], ids[row]};
        next += cells->states[row] == RF_VALID;
    }
    self->count = (gsize)(next - self->numbers);
}

gboolean rf_medians_hand_over(const RfMedians *self, RfLists *lists, guint index, guint worker,
                              GCancellable *cancellable, GError **error)
{
    for (gsize first = 0, count = 0; first < self->count; first += count) {
        count = MIN(self->count - first, rf_batch_rows_for(1));
        RfColumn *cells = rf_column_new(RF_TYPE_NUMBER, (guint)count);
        g_autofree guint32 *ids = g_new(guint32, count);
        for (guint row = 0; row < count; row++) {
            cells->values[row] = self->numbers[first + row].coefficient;
            cells->details[row] = self->numbers[first + row].scale;
            ids[row] = self->numbers[first + row].place;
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

void rf_medians_close(RfMedians *self, guint32 n_groups)
{
    guint32 *next = self->ends = g_new0(guint32, (gsize)n_groups + 1);
    for (gsize i = 0; i < self->count; i++)
        next[self->numbers[i].place + 1]++;
    for (guint32 id = 0; id < n_groups; id++)
        next[id + 1] += next[id];
    Number *grouped = rf_allocate_large(self->count * sizeof(Number));
    for (gsize i = 0; i < self->count; i++) {
        Number number = self->numbers[i];
        grouped[next[number.place]++] = (Number){number.coefficient, number.scale, (guint32)i};
    }
    rf_free_large(self->numbers, self->capacity * sizeof(Number));
    self->numbers = grouped;
    self->capacity = self->count;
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

static RfValue find_median(Number *numbers, gssize count)
{
    if (!count)
        return rf_value_empty(RF_TYPE_NUMBER);
    rf_select(numbers, sizeof *numbers, count, count / 2, compare_numbers);
    const Number *upper = &numbers[count / 2], *lower = numbers;
    if (count % 2)
        return rf_value_of(RF_TYPE_NUMBER, upper->coefficient, upper->scale);
    for (const Number *each = numbers + 1; each < upper; each++)
        lower = compare_numbers(each, lower) > 0 ? each : lower;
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
        guint32 id = first + row, start = id ? self->ends[id - 1] : 0;
        RfValue median = find_median(self->numbers + start, self->ends[id] - start);
        rf_column_set(column, row, &median);
    }
    return rf_column_seal(column);
}
