#include "table/spelling.h"

#include "table/calendar.h"
#include "table/number.h"

/* `rule` is NULL where only written forms and their like are read. */
typedef struct {
    const RfRule *rule;
    RfReading reading;
} Reader;

static void read_cell(RfColumn *column, const RfColumn *texts, guint row, Reader reader)
{
    RfValue value = {column->type, texts->states[row], 0, 0, texts->texts[row]};
    if (value.state == RF_VALID && reader.rule)
        value = rf_rule_read(reader.rule, value.text, &column->arena);
    else if (value.state == RF_VALID)
        value = rf_value_read(value.text, column->type, reader.reading, &column->arena);
    else if (value.state == RF_BLANK)
        value.state = RF_MISSING;
    rf_column_set_view(column, row, &value);
}

static void read_numbers(RfColumn *column, const RfColumn *texts, char mark, Reader reader)
{
    g_autofree guint32 *missed = g_new(guint32, column->length);
    for (guint i = 0, count = rf_plain_numbers_read(column, texts->texts, mark, missed); i < count; i++)
        read_cell(column, texts, missed[i], reader);
}

static void read_dates(RfColumn *column, const RfColumn *texts, Reader reader)
{
    RfDateOrder order = reader.rule ? reader.rule->date_order : RF_DATE_ORDER_UNKNOWN;
    RfType type = column->type;
    char written[RF_PADDING];
    for (guint row = 0; row < column->length; row++) {
        RfText text = texts->texts[row];
        if (order && rf_reorder_date(text, type, order, written))
            text.bytes = written;
        if (type == RF_TYPE_DATE ? !rf_date_read(text, &column->values[row])
                                 : !rf_datetime_read(text, &column->values[row], &column->details[row]))
            read_cell(column, texts, row, reader);
    }
}

static RfColumn *read_column(RfColumn *texts, RfType type, Reader reader)
{
    if (type == RF_TYPE_TEXT)
        return rf_ref(texts);
    RfColumn *column = rf_column_new(type, texts->length);
    char mark = (char)(reader.rule ? rf_rule_plain_mark(reader.rule) : '.');
    /* A mismatched cell can look like written form: 1.5 among decimal commas. */
    if (type == RF_TYPE_BOOLEAN || !mark || memchr(texts->states, RF_MISMATCHED, texts->length)) {
        for (guint row = 0; row < column->length; row++)
            read_cell(column, texts, row, reader);
    } else if (type == RF_TYPE_NUMBER) {
        read_numbers(column, texts, mark, reader);
    } else {
        read_dates(column, texts, reader);
    }
    if (column->texts)
        rf_column_borrow(column, texts);
    return rf_column_seal(column);
}

RfColumn *rf_column_read(RfColumn *texts, RfType type, RfReading reading)
{
    return read_column(texts, type, (Reader){NULL, reading});
}

RfColumn *rf_column_read_by(RfColumn *texts, const RfRule *rule)
{
    return read_column(texts, rule->type, (Reader){rule});
}

static inline void set_written(RfColumn *written, guint row, const RfValue *value)
{
    char *scratch = rf_arena_reserve(&written->arena, RF_WRITTEN_MAX);
    RfText text = rf_value_written(value, scratch);
    written->texts[row] = text.bytes == scratch ? rf_arena_keep(&written->arena, text.length) : text;
    written->states[row] = value->state;
}

static void respell_cell(RfColumn *texts, guint row, const RfRule *rule)
{
    RfText text = texts->texts[row];
    if (rule->date_order &&
        rf_reorder_date(text, rule->type, rule->date_order, rf_arena_reserve(&texts->arena, RF_PADDING))) {
        texts->texts[row] = rf_arena_keep(&texts->arena, text.length);
    } else {
        RfValue value = rf_rule_read(rule, text, &texts->arena);
        set_written(texts, row, &value);
    }
}

static inline __attribute__((always_inline)) void respell(RfColumn *texts, RfType type, const RfRule *rule)
{
    const RfText *cells = texts->texts;
    for (guint row = 0, count = texts->length; row < count; row++)
        if (G_UNLIKELY(!rf_is_written(cells[row], type) && cells[row].length))
            respell_cell(texts, row, rule);
}

static void respell_numbers(RfColumn *texts, const RfRule *rule)
{
    for (guint row = 0; (row = rf_plain_numbers_skip(texts->texts, row, texts->length, '.')) < texts->length;)
        respell_cell(texts, row++, rule);
}

static void respell_marked(RfColumn *texts, const RfRule *rule)
{
    RfText *cells = texts->texts;
    char mark = rf_rule_plain_mark(rule);
    for (guint row = 0, count = texts->length; row < count; row++) {
        guint point = 0;
        if (G_UNLIKELY(!mark || !rf_is_plain_number(cells[row], mark, &point))) {
            if (cells[row].length)
                respell_cell(texts, row, rule);
        } else if (point < cells[row].length) {
            char *to = rf_arena_reserve(&texts->arena, RF_LONGEST_PLAIN_NUMBER);
            memcpy(to, cells[row].bytes, RF_LONGEST_PLAIN_NUMBER);
            to[point] = '.';
            cells[row] = rf_arena_keep(&texts->arena, cells[row].length);
        }
    }
}

void rf_column_respell(RfColumn *texts, const RfRule *rule)
{
    /* Only text can be blank. */
    guint8 *states = texts->states;
    for (guint row = 0, count = rule->type == RF_TYPE_TEXT ? 0 : texts->length; row < count; row++)
        states[row] = states[row] == RF_BLANK ? RF_MISSING : states[row];
    /* The common types each get a loop of their own. */
    if (!rf_rule_keeps_written(rule))
        respell_marked(texts, rule);
    else if (rule->type == RF_TYPE_NUMBER)
        respell_numbers(texts, rule);
    else if (rule->type == RF_TYPE_DATETIME)
        respell(texts, RF_TYPE_DATETIME, rule);
    else if (rule->type != RF_TYPE_TEXT)
        respell(texts, rule->type, rule);
}

/* An empty cell is written as a zero and then not kept, which spares a branch. */
static void write_numbers(RfColumn *written, const RfColumn *column)
{
    const guint8 *states = memcpy(written->states, column->states, column->length);
    RfText *texts = written->texts;
    rf_numbers_write(column->values, column->details, column->length, texts, &written->arena);
    for (guint row = 0, count = column->all_valid ? 0 : column->length; row < count; row++)
        texts[row].length &= -(gsize)(states[row] == RF_VALID);
}

static void write_booleans(RfColumn *written, const RfColumn *column)
{
    RfText words[] = {rf_arena_copy(&written->arena, rf_text("false")),
                      rf_arena_copy(&written->arena, rf_text("true")), RF_NO_TEXT};
    memcpy(written->states, column->states, column->length);
    for (guint row = 0; row < column->length; row++)
        written->texts[row] = words[column->states[row] == RF_VALID ? column->values[row] : 2];
}

RfColumn *rf_column_write(RfColumn *column)
{
    if (column->type == RF_TYPE_TEXT)
        return rf_ref(column);
    RfColumn *written = rf_column_new(RF_TYPE_TEXT, column->length);
    rf_arena_reserve(&written->arena, (gsize)column->length * 10 + RF_WRITTEN_MAX);
    if (column->type == RF_TYPE_NUMBER && !column->texts) {
        write_numbers(written, column);
    } else if (column->type == RF_TYPE_BOOLEAN && !column->texts) {
        write_booleans(written, column);
    } else {
        for (guint row = 0; row < column->length; row++) {
            RfValue value = rf_column_get(column, row);
            set_written(written, row, &value);
        }
    }
    if (column->texts)
        rf_column_borrow(written, column);
    return rf_column_seal(written);
}

RfColumn *rf_column_to_text(RfColumn *column)
{
    RfColumn *written = rf_column_write(column);
    if (written->all_valid || !memchr(written->states, RF_MISMATCHED, written->length))
        return written;
    RfColumn *texts = rf_column_new(RF_TYPE_TEXT, written->length);
    memcpy(texts->texts, written->texts, sizeof(RfText) * written->length);
    for (guint row = 0; row < texts->length; row++)
        texts->states[row] = written->states[row] == RF_MISMATCHED ? RF_VALID : written->states[row];
    rf_column_borrow(texts, written);
    rf_unref(written);
    return rf_column_seal(texts);
}

static RfColumn *datetimes_to_dates(RfColumn *column)
{
    RfColumn *dates = rf_column_new(RF_TYPE_DATE, column->length);
    for (guint row = 0; row < column->length; row++) {
        RfValue value = rf_column_get(column, row);
        if (value.state == RF_VALID)
            value = rf_value_of(RF_TYPE_DATE, rf_clock_days(rf_datetime_clock(value.value, value.detail)), 0);
        rf_column_set(dates, row, &value);
    }
    return rf_column_seal(dates);
}

RfColumn *rf_column_convert(RfColumn *column, RfType type)
{
    if (column->type == type && type != RF_TYPE_TEXT)
        return rf_ref(column);
    if (column->type == RF_TYPE_DATETIME && type == RF_TYPE_DATE)
        return datetimes_to_dates(column);
    g_autoptr(RfColumn) texts = rf_column_to_text(column);
    return rf_column_read(texts, type, RF_READ_DECLARED);
}
