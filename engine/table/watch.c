#include "table/watch.h"

enum {
    CELLS_LOOKED_AT = 32
};

typedef struct {
    guint index;
    guint count;
    char *example;
} Mismatches;

static _Thread_local RfWatch *current;

char *rf_example_new(RfText text)
{
    const char *end = NULL;
    g_utf8_validate_len(text.bytes, MIN(text.length, RF_EXAMPLE_BYTES), &end);
    return g_strndup(text.bytes, end - text.bytes);
}

void rf_watch_begin(RfWatch *watch)
{
    watch->outer = current;
    current = watch;
}

void rf_watch_end(RfWatch *watch)
{
    current = watch->outer;
    if (!watch->mismatches)
        return;
    for (guint i = 0; i < watch->mismatches->len; i++) {
        const Mismatches *found = &g_array_index(watch->mismatches, Mismatches, i);
        watch->measure(watch->task, watch->input ? RF_MEASURE_MISMATCHED_RIGHT : RF_MEASURE_MISMATCHED,
                       rf_schema_field(watch->schema, found->index)->name, found->count, found->example);
        g_free(found->example);
    }
    g_array_unref(watch->mismatches);
}

RfBatch *rf_watched_batch(void)
{
    return current ? current->batch : NULL;
}

static Mismatches *mismatches_of(guint index)
{
    if (!current->mismatches)
        current->mismatches = g_array_new(FALSE, FALSE, sizeof(Mismatches));
    GArray *all = current->mismatches;
    guint i = 0;
    while (i < all->len && g_array_index(all, Mismatches, i).index != index)
        i++;
    if (i == all->len)
        g_array_append_vals(all, &(Mismatches){index}, 1);
    return &g_array_index(all, Mismatches, i);
}

/* A step may read a column several times, so only its widest reading counts. */
void rf_watch_values(guint index, const RfColumn *cells)
{
    const guint8 *states = cells->states;
    const guint8 *first = memchr(states, RF_MISMATCHED, cells->length);
    if (!first || !current->schema || index >= rf_schema_length(current->schema))
        return;
    guint count = 0;
    for (guint row = 0, length = cells->length; row < length; row++)
        count += states[row] == RF_MISMATCHED;
    Mismatches *found = mismatches_of(index);
    found->count = MAX(found->count, count);
    if (!found->example)
        found->example = rf_example_new(cells->texts[first - states]);
}

/* How many characters come before the point; 0 unless the text is a plain decimal. */
static gsize whole_width(RfText text)
{
    gsize start = text.bytes[0] == '-';
    gsize point = text.length;
    for (gsize at = start; at < text.length; at++) {
        if (text.bytes[at] == '.' && point == text.length)
            point = at;
        else if (!g_ascii_isdigit(text.bytes[at]))
            return 0;
    }
    return point > start ? point : 0;
}

void rf_watch_order(const char *name, const RfColumn *cells)
{
    if (!current || cells->type != RF_TYPE_TEXT)
        return;
    guint n_texts = 0, n_numbers = 0;
    gsize narrowest = G_MAXSIZE, widest = 0;
    RfText example = RF_NO_TEXT;
    guint stride = (cells->length / CELLS_LOOKED_AT) | 1;
    for (guint row = 0; row < cells->length; row += stride) {
        if (cells->states[row] != RF_VALID)
            continue;
        n_texts++;
        gsize width = whole_width(cells->texts[row]);
        if (!width)
            continue;
        n_numbers++;
        example = width > widest ? cells->texts[row] : example;
        narrowest = MIN(narrowest, width);
        widest = MAX(widest, width);
    }
    current->measure(current->task, RF_MEASURE_ORDERED_TEXTS, name, n_texts, NULL);
    if (n_numbers)
        current->measure(current->task, RF_MEASURE_ORDERED_NUMBERS, name, n_numbers, NULL);
    if (narrowest < widest) {
        g_autofree char *text = rf_example_new(example);
        current->measure(current->task, RF_MEASURE_UNEVEN_NUMBERS, name, 1, text);
    }
}
