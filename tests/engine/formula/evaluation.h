#pragma once

#include "formula/formula.h"

/* A small table to try formulas on, and their results as one line of text. */

#define N_ROWS 4

static const struct {
    RfField field;
    const char *cells[N_ROWS];
} sample_columns[] = {
    {{"n", RF_TYPE_NUMBER}, {"1", "2.50", "", "-3"}},
    {{"zero", RF_TYPE_NUMBER}, {"0", "2", "0", ""}},
    {{"amount", RF_TYPE_NUMBER}, {"10", "oops", "", "007"}},
    {{"long", RF_TYPE_NUMBER}, {"0.4999999999999999999999", "0.5", "", "-1.00000000000000000001"}},
    {{"s", RF_TYPE_TEXT}, {"paid", "Émile van Dyk", "", "NA"}},
    {{"code", RF_TYPE_TEXT}, {"007", "2.5", "", "-3"}},
    {{"flag", RF_TYPE_BOOLEAN}, {"true", "false", "", "maybe"}},
    {{"d", RF_TYPE_DATE}, {"2024-02-29", "2023-12-31", "", "1969-12-31"}},
    {{"t", RF_TYPE_DATETIME},
     {"2024-02-29 23:05:09", "2024-01-31T23:30:00-05:00", "", "1969-12-31 12:00:00.25"}},
    {{"none", RF_TYPE_TEXT, TRUE}, {"", "NA", "", ""}},
    {{"Unit price", RF_TYPE_NUMBER}, {"1.10", "2.20", "3.30", "4.40"}},
    {{"end", RF_TYPE_NUMBER}, {"1", "2", "3", "4"}},
};

static inline RfSchema *sample_schema(void)
{
    RfSchema *schema = rf_schema_new();
    for (gsize i = 0; i < G_N_ELEMENTS(sample_columns); i++)
        rf_schema_add(schema, &sample_columns[i].field);
    return schema;
}

/* Some rows of the sample, with only the columns that the formula says it needs. */
static inline RfBatch *sample_batch(const RfFormula *formula, guint first, guint count)
{
    guint8 needed[G_N_ELEMENTS(sample_columns)] = {0};
    rf_formula_need(formula, needed);
    RfBatch *batch = rf_batch_new(count, G_N_ELEMENTS(sample_columns));
    for (guint i = 0; i < batch->n_columns; i++) {
        if (!needed[i])
            continue;
        RfColumn *column = rf_column_new(sample_columns[i].field.type, count);
        for (guint row = 0; row < count; row++) {
            RfValue value = rf_value_read(rf_text(sample_columns[i].cells[first + row]), column->type,
                                          RF_READ_STRICTLY, &column->arena);
            rf_column_set(column, row, &value);
        }
        rf_batch_set(batch, i, rf_column_seal(column));
    }
    return batch;
}

/* Appends each cell and a bar. A row error is "!", and a mismatched cell has "?" in front. */
static inline void append_cells(GString *line, const RfColumn *column, const RfRowErrors *errors)
{
    for (guint row = 0; row < column->length; row++) {
        char scratch[RF_WRITTEN_MAX];
        RfValue value = rf_column_get(column, row);
        RfText written = rf_value_written(&value, scratch);
        g_assert_true(value.state == RF_VALID || (!value.value && !value.detail));
        g_assert_true(rf_state_is_empty(value.state) == !written.length);
        g_string_append(line, rf_row_errors_has(errors, row) ? "!" : value.state == RF_MISMATCHED ? "?" : "");
        g_string_append_len(line, written.bytes, (gssize)written.length);
        g_string_append_c(line, '|');
    }
}

static inline RfFormula *sample_formula(const char *text, GError **error)
{
    g_autoptr(RfSchema) schema = sample_schema();
    g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
    RfValue least = rf_value_of(RF_TYPE_NUMBER, 2, 0);
    RfValue who = rf_value_of_text(rf_text("all"));
    g_hash_table_insert(parameters, "least", &least);
    g_hash_table_insert(parameters, "who", &who);
    return rf_formula_new(
        text, &(RfScope){.schema = schema, .parameters = parameters, .now = g_get_real_time()}, error);
}

static inline char *evaluate_in_batches(const RfFormula *formula, guint size)
{
    GString *line = g_string_new(NULL);
    for (guint first = 0; first < N_ROWS; first += size) {
        g_auto(RfRowErrors) errors = {.n_rows = size};
        RfBatch *batch = sample_batch(formula, first, size);
        g_autoptr(RfColumn) column = rf_formula_evaluate(formula, batch, NULL, &errors);
        rf_unref(batch);
        g_assert_cmpuint(column->length, ==, size);
        g_assert_cmpint(column->type, ==, rf_formula_field(formula).type);
        append_cells(line, column, &errors);
    }
    return g_string_free(g_string_truncate(line, line->len - 1), FALSE);
}

/* `expected` has each row's result with bars between them, or one result for all rows. */
static inline void check(const char *text, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFormula) formula = sample_formula(text, &error);
    g_autofree char *rows = strchr(expected, '|')
                                ? g_strdup(expected)
                                : g_strjoin("|", expected, expected, expected, expected, NULL);
    for (guint size = N_ROWS; size; size /= 2) {
        g_autofree char *line = formula ? evaluate_in_batches(formula, size) : g_strdup(error->message);
        if (!g_str_equal(line, rows)) {
            g_test_fail();
            g_test_message("%.200s gives %s, not %s", text, line, rows);
            return;
        }
    }
}

static inline void check_message(const char *text, const char *message, const char *part)
{
    if (!message || !strstr(message, part)) {
        g_test_message("%.200s says \"%s\", without \"%s\"", text, message ? message : "", part);
        g_test_fail();
    }
}

static inline void check_refused(const char *text, const char *part)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFormula) formula = sample_formula(text, &error);
    g_assert_true(!formula != !error);
    check_message(text, error ? error->message : NULL, part);
}

static inline void check_row_error(const char *text, guint row, const char *part)
{
    g_autoptr(RfFormula) formula = sample_formula(text, NULL);
    g_assert_nonnull(formula);
    g_autoptr(RfBatch) batch = sample_batch(formula, 0, N_ROWS);
    g_auto(RfRowErrors) errors = {.n_rows = N_ROWS};
    rf_unref(rf_formula_evaluate(formula, batch, NULL, &errors));
    check_message(text, errors.count ? errors.messages[row] : NULL, part);
}
