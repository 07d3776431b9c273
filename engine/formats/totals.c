#include "formats/totals.h"

#include "base/utf8.h"
#include "formula/decimal.h"

#include <math.h>

enum {
    LONGEST_LABEL = 80,
    LABEL_PLACES = 3,
    FEWEST_ROUNDED_PLACES = 2
};

/* What adding up in binary floats, as spreadsheets do, may be off by. */
#define FLOAT_ERROR 1e-13

static const char *const labels[] = {
    "total",  "totals",    "subtotal", "subtotals",   "sum",           "summe",
    "gesamt", "insgesamt", "totale",   "gesamtsumme", "zwischensumme", "totaal",
    "totalt", "totaux",    "suma",     "summa",       "razem",         "gesamtergebnis",
};

static gboolean is_letter(char byte)
{
    return g_ascii_isalpha(byte) || (guint8)byte >= 0x80;
}

static gboolean is_label_word(const char *word, gsize length)
{
    for (guint i = 0; length && i < G_N_ELEMENTS(labels); i++)
        if ((*word | 0x20) == labels[i][0] && strlen(labels[i]) == length &&
            g_ascii_strncasecmp(word, labels[i], length) == 0)
            return TRUE;
    return FALSE;
}

gboolean rf_is_total_label(RfText text)
{
    for (gsize at = 0; text.length <= LONGEST_LABEL && at < text.length; at++) {
        gsize start = at;
        while (at < text.length && is_letter(text.bytes[at]))
            at++;
        if (is_label_word(text.bytes + start, at - start))
            return TRUE;
    }
    return FALSE;
}

gboolean rf_row_has_total_label(RfTextRow row)
{
    for (guint i = 0, seen = 0; i < row.n_cells && seen < LABEL_PLACES; i++) {
        if (rf_is_total_label(row.cells[i]))
            return TRUE;
        seen += row.cells[i].length > 0;
    }
    return FALSE;
}

gboolean rf_row_repeats_header(RfTextRow row, const GPtrArray *names)
{
    gboolean named = FALSE;
    for (guint i = 0; i < names->len; i++) {
        RfText cell = i < row.n_cells ? row.cells[i] : RF_NO_TEXT;
        /* Files that were joined end to end keep their marks. */
        if (!i && cell.length >= strlen(RF_BYTE_ORDER_MARK) &&
            memcmp(cell.bytes, RF_BYTE_ORDER_MARK, strlen(RF_BYTE_ORDER_MARK)) == 0)
            cell =
                (RfText){cell.bytes + strlen(RF_BYTE_ORDER_MARK), cell.length - strlen(RF_BYTE_ORDER_MARK)};
        if (!rf_text_equal(cell, rf_text(names->pdata[i])))
            return FALSE;
        named |= cell.length > 0;
    }
    return named;
}

struct RfTotals {
    guint n_columns;
    RfSum sums[];
};

RfTotals *rf_totals_new(guint n_columns)
{
    RfTotals *totals = g_malloc0(sizeof *totals + sizeof(RfSum) * n_columns);
    totals->n_columns = n_columns;
    return totals;
}

void rf_totals_free(RfTotals *totals)
{
    for (guint column = 0; column < totals->n_columns; column++)
        rf_sum_clear(&totals->sums[column]);
    g_free(totals);
}

static gboolean is_number(const RfValue *value)
{
    return value->type == RF_TYPE_NUMBER && value->state == RF_VALID;
}

void rf_totals_add_value(RfTotals *totals, guint column, const RfValue *value)
{
    if (is_number(value))
        rf_sum_add(&totals->sums[column], (RfNumber){value->value, value->detail});
}

void rf_totals_add(RfTotals *totals, guint column, const RfColumn *values)
{
    for (guint row = 0; row < values->length; row++) {
        RfValue value = rf_column_get(values, row);
        rf_totals_add_value(totals, column, &value);
    }
}

static long double approximate(gint64 coefficient, gint32 scale)
{
    return (long double)coefficient / powl(10, scale);
}

/* A total may show fewer places than its sum has, but 4 is not taken for 4.3. */
static gboolean shows_sum(const RfValue *value, const RfSum *sum)
{
    RfNumber total;
    if (!rf_sum_total(sum, &total))
        return FALSE;
    if (value->detail <= 0 || total.scale <= 0)
        return rf_number_compare(total, (RfNumber){value->value, value->detail}) == 0;
    long double shown = approximate(value->value, value->detail);
    long double rounding = value->detail >= FEWEST_ROUNDED_PLACES ? approximate(5, value->detail + 1) : 0;
    return fabsl(shown - approximate(total.coefficient, total.scale)) <=
           rounding + fabsl(shown) * FLOAT_ERROR;
}

RfTotalsMatch rf_totals_match(RfTotals *totals, const RfValue *row)
{
    gboolean some = FALSE, all = TRUE;
    for (guint column = 0; column < totals->n_columns; column++) {
        if (!is_number(&row[column]))
            continue;
        gboolean equal = shows_sum(&row[column], &totals->sums[column]);
        some |= equal && row[column].value;
        all &= equal;
    }
    return !some ? RF_TOTALS_DIFFER : all ? RF_TOTALS_EQUAL : RF_TOTALS_PARTLY;
}
