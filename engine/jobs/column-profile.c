#include "jobs/column-profile.h"

#include "jobs/tally.h"
#include "table/calendar.h"
#include "table/number.h"

#include <math.h>

#define BARS 14

static void clear_bar(gpointer data)
{
    RfBar *bar = data;
    g_free(bar->low);
    g_free(bar->high);
}

static void clear_profile(gpointer data)
{
    RfColumnProfile *self = data;
    g_free(self->least);
    g_free(self->middle);
    g_free(self->most);
    g_array_unref(self->bars);
}

static void add_bar(RfColumnProfile *self, RfBar bar)
{
    self->tallest = MAX(self->tallest, bar.count);
    g_array_append_val(self->bars, bar);
}

static char *dup_written(const RfValue *value)
{
    char scratch[RF_WRITTEN_MAX];
    RfText text = rf_value_written(value, scratch);
    return g_strndup(text.bytes, text.length);
}

static int compare_values(gconstpointer a, gconstpointer b)
{
    const RfValue *first = a;
    const RfValue *second = b;
    if (first->detail == second->detail && !first->text.length && !second->text.length)
        return (first->value > second->value) - (first->value < second->value);
    return rf_value_compare(first, second);
}

static long double approximate(const RfValue *number)
{
    gboolean is_usual = number->detail >= 0 && number->detail <= RF_NUMBER_DIGITS;
    return number->value / (is_usual ? rf_powers_of_ten[number->detail] : powl(10, number->detail));
}

static void measure_spread(RfColumnProfile *self, const RfValue *values)
{
    long double sum = 0;
    long double squares = 0;
    for (guint64 i = 0; i < self->valid; i++)
        sum += approximate(&values[i]);
    long double mean = sum / self->valid;
    for (guint64 i = 0; i < self->valid; i++)
        squares += (approximate(&values[i]) - mean) * (approximate(&values[i]) - mean);
    self->mean = (double)mean;
    self->deviation = self->valid > 1 ? (double)sqrtl(squares / (self->valid - 1)) : 0;
}

/* The edges of bins are `first`, and every `step` after it. They are values of the column's type, so that a
 * filter by them finds exactly the rows that were counted. */
typedef struct {
    RfValue first;
    gint64 step;
} Bins;

static Bins bins_of_numbers(const RfValue *least, const RfValue *most)
{
    long double low = approximate(least);
    long double high = approximate(most);
    /* An edge must fit the digits of a number, however close together the values are. */
    long double width = MAX((high - low) / BARS, MAX(fabsl(low), fabsl(high)) * 1e-15L);
    int exponent = (int)floorl(log10l(width));
    long double unit = powl(10, exponent);
    gint64 step = width <= unit ? 1 : width <= 2 * unit ? 2 : width <= 5 * unit ? 5 : 10;
    if (step == 10) {
        step = 1;
        unit = powl(10, ++exponent);
    }
    gint64 first = ((gint64)floorl(low / unit / step) - 1) * step;
    return (Bins){rf_value_of(RF_TYPE_NUMBER, first, -exponent), step};
}

static Bins bins_of_times(const RfValue *least, const RfValue *most)
{
    static const gint64 units[] = {RF_SECOND, RF_MINUTE, RF_HOUR, RF_DAY};
    gint64 width = (most->value - least->value) / BARS + 1;
    gint64 unit = 1;
    for (guint i = 0; least->type == RF_TYPE_DATETIME && i < G_N_ELEMENTS(units); i++)
        unit = units[i] <= width ? units[i] : unit;
    gint64 first = least->value - (least->value % unit + unit) % unit;
    gint32 zone = least->detail & ~RF_NANOSECONDS_MASK ? RF_ZONE_UTC : 0;
    return (Bins){rf_value_of(least->type, first, zone), (width + unit - 1) / unit * unit};
}

/* Empty if it is beyond what the type can hold. */
static RfValue edge_of(const Bins *bins, int index)
{
    RfValue edge = bins->first;
    edge.value += index * bins->step;
    if (edge.type != RF_TYPE_NUMBER) {
        gint64 day = edge.type == RF_TYPE_DATE ? edge.value : rf_clock_days(edge.value);
        return day > RF_LAST_DAY || day < RF_FIRST_DAY ? rf_value_empty(edge.type) : edge;
    }
    RfNumber number;
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT "e%d", edge.value, -edge.detail);
    return rf_number_read(rf_text(text), &number) ? rf_value_of(edge.type, number.coefficient, number.scale)
                                                  : rf_value_empty(edge.type);
}

static void add_ranges(RfColumnProfile *self, const RfValue *values)
{
    const RfValue *most = &values[self->valid - 1];
    Bins bins = self->type == RF_TYPE_NUMBER ? bins_of_numbers(values, most) : bins_of_times(values, most);
    guint64 next = 0;
    for (int index = 0; next < self->valid; index++) {
        RfValue low = edge_of(&bins, index);
        RfValue high = edge_of(&bins, index + 1);
        gboolean is_last = high.state != RF_VALID;
        guint64 start = next;
        while (next < self->valid && (is_last || compare_values(&values[next], &high) < 0))
            next++;
        if (next)
            add_bar(self, (RfBar){next - start, TRUE, dup_written(low.state == RF_VALID ? &low : values),
                                  is_last ? NULL : dup_written(&high)});
    }
}

static void add_values(RfColumnProfile *self, const RfValue *values)
{
    for (guint64 start = 0, next = 0; start < self->valid; start = next) {
        while (next < self->valid && compare_values(&values[start], &values[next]) == 0)
            next++;
        add_bar(self, (RfBar){next - start, FALSE, dup_written(&values[start])});
    }
}

static void profile_values(RfColumnProfile *self, RfTable *table, guint column)
{
    g_autofree RfValue *values = g_new(RfValue, table->n_rows + 1);
    for (guint i = 0; i < table->batches->len; i++) {
        RfColumn *cells = rf_batch_column(table->batches->pdata[i], column);
        for (guint row = 0; row < cells->length; row++) {
            self->mismatched += cells->states[row] == RF_MISMATCHED;
            if (cells->states[row] == RF_VALID)
                values[self->valid++] = rf_column_get(cells, row);
        }
    }
    if (!self->valid)
        return;

    qsort(values, self->valid, sizeof *values, compare_values);
    for (guint64 i = 0; i < self->valid; i++)
        self->distinct += !i || compare_values(&values[i - 1], &values[i]) != 0;
    self->least = dup_written(values);
    self->middle = dup_written(&values[(self->valid - 1) / 2]);
    self->most = dup_written(&values[self->valid - 1]);
    if (self->type == RF_TYPE_NUMBER)
        measure_spread(self, values);
    if (self->distinct > BARS)
        add_ranges(self, values);
    else
        add_values(self, values);
}

static void profile_texts(RfColumnProfile *self, RfTable *table, guint column)
{
    g_autoptr(GArray) tally = rf_tally_column(table, column);
    self->distinct = tally->len;
    for (guint i = 0; i < tally->len; i++) {
        RfTallied value = g_array_index(tally, RfTallied, i);
        self->valid += value.count;
        if (self->bars->len < BARS && !memchr(value.text.bytes, 0, value.text.length))
            add_bar(self, (RfBar){value.count, FALSE, g_strndup(value.text.bytes, value.text.length)});
    }
}

RfColumnProfile *rf_profile_column(RfTable *table, guint column)
{
    RfColumnProfile *self = rf_shared_new(sizeof *self, clear_profile);
    self->type = rf_schema_field(table->schema, column)->type;
    self->bars = g_array_new(FALSE, FALSE, sizeof(RfBar));
    g_array_set_clear_func(self->bars, clear_bar);
    if (self->type == RF_TYPE_TEXT)
        profile_texts(self, table, column);
    else
        profile_values(self, table, column);
    self->empty = table->n_rows - self->valid - self->mismatched;
    return self;
}
