#include "formula/convert.h"

#include "formula/binder.h"
#include "formula/date-format.h"
#include "formula/evaluate.h"
#include "formula/moment.h"
#include "formula/operators.h"
#include "table/number.h"
#include "table/spelling.h"

static RfColumn *write_dates(RfColumn *dates, RfText format)
{
    RfColumn *texts = rf_column_new(RF_TYPE_TEXT, dates->length);
    g_auto(RfBuffer) buffer = {0};
    for (guint row = 0; row < dates->length; row++) {
        RfValue value = rf_column_get(dates, row);
        if (value.state == RF_VALID) {
            buffer.length = 0;
            rf_date_format_write(format, &value, &buffer);
            value.text = buffer.length ? (RfText){buffer.bytes, buffer.length} : RF_NO_TEXT;
        }
        if (!rf_state_is_empty(value.state))
            value = rf_value_of_text(value.text);
        rf_column_set(texts, row, &value);
    }
    return rf_column_seal(texts);
}

/* A cell as a date or a datetime, or else mismatched with a view of its written form. `format` may be NULL.
 */
static RfValue read_date(const RfValue *cell, RfType type, const char *format, char scratch[RF_WRITTEN_MAX])
{
    RfText text = rf_value_written(cell, scratch);
    RfValue value;
    if (!format || !rf_date_format_read(rf_text(format), text, &value)) {
        /* A cell that its column's rule has refused does not get another. */
        RfRule rule = rf_conversion_rule(RF_TYPE_DATETIME);
        value = cell->type == RF_TYPE_TEXT ? rf_rule_read(&rule, text, NULL)
                                           : rf_value_read(text, RF_TYPE_DATETIME, RF_READ_DECLARED, NULL);
        if (rf_state_is_empty(value.state))
            return rf_value_empty(type);
        /* A cell that is a date already needs no format, but text must keep to it. */
        if (value.state != RF_VALID || (format && !rf_type_is_time(cell->type)))
            return (RfValue){type, RF_MISMATCHED, 0, 0, text};
    }
    return rf_moment_value(rf_moment_of(&value), type, value.detail);
}

static RfColumn *read_dates(RfColumn *cells, RfType type, const char *format)
{
    RfColumn *dates = rf_column_new(type, cells->length);
    char scratch[RF_WRITTEN_MAX];
    for (guint row = 0; row < cells->length; row++) {
        RfValue cell = rf_column_get(cells, row);
        RfValue date = read_date(&cell, type, format, scratch);
        rf_column_set(dates, row, &date);
    }
    return rf_column_seal(dates);
}

char *rf_describe_mismatch(const RfValue *value, const char *format, RfText name)
{
    static const char *const wanted[RF_N_TYPES] = {
        [RF_TYPE_NUMBER] = "a number",
        [RF_TYPE_BOOLEAN] = "true or false",
        [RF_TYPE_DATE] = "a date",
        [RF_TYPE_DATETIME] = "a date or datetime",
    };
    g_autofree char *place = rf_text_quote(name);
    g_autofree char *spelling = format ? rf_text_quote(rf_text(format)) : NULL;
    const char *form = format ? spelling : "2024-01-31; to_date() with a format reads others";
    gboolean dated = rf_type_is_time(value->type);
    const char *advice = format ? NULL : rf_ambiguity_advice(value->text, value->type);
    if (advice)
        return g_strdup_printf("in %s is not read as %s: %s", place, wanted[value->type], advice);
    return g_strdup_printf("in %s is not %s%s%s", place, wanted[value->type], dated ? " of the form " : "",
                           dated ? form : "");
}

static void add_mismatch(RfRowErrors *errors, guint row, const RfValue *value, const char *format,
                         RfText name)
{
    g_autofree char *shown = rf_text_quote(value->text);
    g_autofree char *fault = rf_describe_mismatch(value, format, name);
    rf_row_errors_add(errors, row, "The value %s %s", shown, fault);
}

/* Takes over `column`, and returns it with each mismatched cell reported and emptied. */
static RfColumn *refuse_mismatched(RfColumn *column, const char *format, RfText name, RfRowErrors *errors)
{
    if (column->all_valid || !memchr(column->states, RF_MISMATCHED, column->length))
        return column;
    RfColumn *cleared = rf_column_new(column->type, column->length);
    for (guint row = 0; row < column->length; row++) {
        RfValue value = rf_column_get(column, row);
        if (value.state == RF_MISMATCHED) {
            add_mismatch(errors, row, &value, format, name);
            value = rf_value_empty(column->type);
        }
        rf_column_set(cleared, row, &value);
    }
    rf_unref(column);
    return rf_column_seal(cleared);
}

/* Text is read in every spelling that can mean only one thing. */
static RfColumn *read_as(RfColumn *cells, RfType type)
{
    RfRule rule = rf_conversion_rule(type);
    return cells->type == RF_TYPE_TEXT ? rf_column_read_by(cells, &rule) : rf_column_convert(cells, type);
}

/* The cells of a number column that are mismatched only for being codes, such as 007, become numbers too. */
static RfColumn *read_numbers(RfColumn *cells)
{
    if (cells->type != RF_TYPE_NUMBER || !rf_keeps_text(cells))
        return read_as(cells, RF_TYPE_NUMBER);
    RfColumn *numbers = rf_column_new(RF_TYPE_NUMBER, cells->length);
    for (guint row = 0; row < cells->length; row++) {
        RfValue value = rf_column_get(cells, row);
        RfNumber number;
        if (value.state == RF_MISMATCHED &&
            rf_number_read(rf_text_trim(value.text), &number) & RF_NUMBER_CODE)
            value = rf_value_read(value.text, RF_TYPE_NUMBER, RF_READ_DECLARED, &numbers->arena);
        rf_column_set(numbers, row, &value);
    }
    return rf_column_seal(numbers);
}

static RfColumn *convert(RfColumn *column, RfType type, const char *format, RfText name, RfRowErrors *errors)
{
    if (type == RF_TYPE_TEXT)
        return format && rf_type_is_time(column->type) ? write_dates(column, rf_text(format))
                                                       : rf_column_to_text(column);
    if (!rf_type_is_time(type))
        return refuse_mismatched(type == RF_TYPE_NUMBER ? read_numbers(column)
                                                        : rf_column_convert(column, type),
                                 NULL, name, errors);
    gboolean plain = !format && rf_type_is_time(column->type) && !rf_keeps_text(column);
    return refuse_mismatched(plain ? rf_column_convert(column, type) : read_dates(column, type, format),
                             format, name, errors);
}

RfColumn *rf_convert(RfColumn *column, RfType type, const char *format, const char *name, RfRowErrors *errors)
{
    return convert(column, type, format, rf_text(name), errors);
}

static RfColumn *as_type(RfColumn *column, RfType type)
{
    return column->type == type ? rf_ref(column) : rf_column_convert(column, type);
}

static void blend_columns(RfWork *work)
{
    rf_work_replace(work, as_type(work->arguments[0], work->node->type));
}

/* The option says whether the user asked for the conversion; then it may drop a time or a code's zeros. */
static void convert_columns(RfWork *work)
{
    const RfNode *node = work->node;
    RfText name = rf_node_name(node->arguments[0]);
    g_autoptr(RfColumn) cells = rf_spread(work->arguments[0], work->n_rows);
    g_auto(RfRowErrors) errors = {.n_rows = work->n_rows};
    if (work->option)
        rf_work_replace(work, convert(cells, node->type, node->prepared, name, &errors));
    else
        rf_work_replace(work, refuse_mismatched(read_as(cells, node->type), NULL, name, &errors));
    rf_work_report(work, &errors);
}

static RfNode *bind_format(RfBinder *binder, RfNode *node)
{
    if (node->n_arguments == 1)
        return node->type == RF_TYPE_TEXT ||
                       rf_bind_check_doubt(binder, node->arguments[0], rf_field_check_values)
                   ? node
                   : NULL;
    const RfNode *format = node->arguments[1];
    g_autoptr(GError) error = NULL;
    if (format->kind != RF_NODE_CONSTANT)
        return rf_bind_fail(
            binder, format->source.bytes,
            "The format must be the same for all rows; choose between formats with if() or case");
    if (!rf_date_format_check(format->value.text, TRUE, &error))
        return rf_bind_fail_with(binder, format, error);
    node->prepared = g_strndup(format->value.text.bytes, format->value.text.length);
    node->free_prepared = g_free;
    return node;
}

const RfFunction rf_operator_require = {{"require"}, "v", .columns = convert_columns};
const RfFunction rf_operator_blend = {{"blend"}, "v", .columns = blend_columns};

#define CONVERTS(to) .type = (to), .option = TRUE, .bind = bind_format, .columns = convert_columns

const RfFunction rf_conversion_functions[] = {
    {{"to_number", "to_number(value)", "The value as a number. Leading zeros are dropped.",
      "to_number('007.50')", "7.50", "Conversion"},
     "v",
     CONVERTS(RF_TYPE_NUMBER)},
    {{"to_text", "to_text(value)", "The value as text, written as it would be in a file.", "to_text(1.50)",
      "1.50", "Conversion"},
     "v",
     CONVERTS(RF_TYPE_TEXT)},
    {{"to_date", "to_date(value[, format])",
      "The value as a date, without any time of day. The format has the codes of format_date; with no day in "
      "it, the day is the 1st.",
      "to_date('3.4.2021', '%d.%m.%Y')", "2021-04-03", "Conversion"},
     "vt",
     .optional = 1,
     CONVERTS(RF_TYPE_DATE)},
    {{"to_datetime", "to_datetime(value[, format])",
      "The value as a date with a time of day. The format has the codes of format_date.",
      "to_datetime('Jan 31, 2024 2:05 PM', '%b %d, %Y %I:%M %p')", "2024-01-31 14:05:00", "Conversion"},
     "vt",
     .optional = 1,
     CONVERTS(RF_TYPE_DATETIME)},
    {{0}},
};
