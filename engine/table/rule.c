#include "table/rule.h"

#include "table/calendar.h"
#include "table/numeral.h"
#include "table/spelled-date.h"

const char *rf_decimal_name(RfDecimal decimal)
{
    return decimal == RF_DECIMAL_POINT ? "." : decimal == RF_DECIMAL_COMMA ? "," : NULL;
}

RfDecimal rf_decimal_from_name(const char *name)
{
    return g_strcmp0(name, ".") == 0   ? RF_DECIMAL_POINT
           : g_strcmp0(name, ",") == 0 ? RF_DECIMAL_COMMA
                                       : RF_DECIMAL_UNKNOWN;
}

const char *rf_date_order_name(RfDateOrder order)
{
    return order == RF_DATE_ORDER_DMY ? "dmy" : order == RF_DATE_ORDER_MDY ? "mdy" : NULL;
}

RfDateOrder rf_date_order_from_name(const char *name)
{
    return g_strcmp0(name, "dmy") == 0   ? RF_DATE_ORDER_DMY
           : g_strcmp0(name, "mdy") == 0 ? RF_DATE_ORDER_MDY
                                         : RF_DATE_ORDER_UNKNOWN;
}

/* The decimal mark to read the numeral with, or 0 if there is none. */
static char choose_mark(RfDecimal decimal, const RfNumeral *numeral)
{
    if (rf_decimal_name(decimal))
        return *rf_decimal_name(decimal);
    RfMarks marks = rf_numeral_marks(numeral);
    if (marks == RF_MARKS_AMBIGUOUS)
        return 0;
    return decimal == RF_DECIMAL_EITHER && marks == RF_MARKS_COMMA ? ',' : '.';
}

static gboolean read_number(const RfRule *rule, RfText text, RfArena *arena, RfValue *value)
{
    RfNumeral numeral;
    char scratch[RF_WRITTEN_MAX];
    if (!rf_numeral_split(text, &numeral))
        return FALSE;
    char mark = choose_mark(rule->decimal, &numeral);
    RfText plain = mark ? rf_numeral_plain(&numeral, mark, scratch) : RF_NO_TEXT;
    *value = rf_value_read(plain, RF_TYPE_NUMBER, rule->reading, arena);
    if (value->state != RF_VALID)
        return FALSE;
    if (numeral.unit)
        return rule->unit == numeral.unit || rule->unit == RF_UNIT_ANY;
    return rule->unit != RF_UNIT_PERCENT || !value->value;
}

static gboolean read_date(const RfRule *rule, RfText text, RfValue *value)
{
    RfSpelledDate date;
    if (!rf_spelled_date_read(text, &date) || (!rule->date_order && rf_spelled_date_is_ambiguous(&date)))
        return FALSE;
    gboolean day_first =
        rule->date_order ? rule->date_order == RF_DATE_ORDER_DMY : date.dmy.state == RF_VALID;
    *value = day_first ? date.dmy : date.mdy;
    if (value->state != RF_VALID || date.type == rule->type)
        return value->state == RF_VALID;
    value->type = rule->type;
    if (rule->type == RF_TYPE_DATETIME) {
        value->value *= RF_DAY;
        return TRUE;
    }
    gboolean midnight = !value->detail && value->value % RF_DAY == 0;
    value->value /= RF_DAY;
    return midnight && rule->reading == RF_READ_DECLARED;
}

RfValue rf_rule_read(const RfRule *rule, RfText text, RfArena *arena)
{
    RfText trimmed = rf_text_trim(text);
    RfValue value;
    if (rf_rule_keeps_written(rule) || !trimmed.length || rf_text_is_marker(trimmed)) {
        value = rf_value_read(text, rule->type, rule->reading, arena);
        if (value.state != RF_MISMATCHED || rule->type == RF_TYPE_BOOLEAN)
            return value;
    }
    gboolean read = rule->type == RF_TYPE_NUMBER ? read_number(rule, trimmed, arena, &value)
                                                 : read_date(rule, trimmed, &value);
    return read ? value : (RfValue){rule->type, RF_MISMATCHED, 0, 0, text};
}

const char *rf_ambiguity_advice(RfText text, RfType type)
{
    RfNumeral numeral;
    RfSpelledDate date;
    text = rf_text_trim(text);
    if (type == RF_TYPE_NUMBER && rf_numeral_split(text, &numeral) &&
        rf_numeral_marks(&numeral) == RF_MARKS_AMBIGUOUS)
        return "its mark may be for decimals or for thousands; set decimal in the step that reads it";
    if ((type == RF_TYPE_DATE || type == RF_TYPE_DATETIME) && rf_spelled_date_read(text, &date) &&
        rf_spelled_date_is_ambiguous(&date))
        return "the day or the month may be first; set date_order in the step that reads it, or give a "
               "format";
    return NULL;
}
