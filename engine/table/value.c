#include "table/value.h"

#include "table/calendar.h"
#include "table/number.h"

static const char *const type_names[RF_N_TYPES] = {"text", "number", "boolean", "date", "datetime"};

const char *rf_type_name(RfType type)
{
    return type_names[type];
}

gboolean rf_type_from_name(const char *name, RfType *type)
{
    for (RfType each = 0; each < RF_N_TYPES; each++) {
        if (g_strcmp0(name, type_names[each]) == 0) {
            *type = each;
            return TRUE;
        }
    }
    return FALSE;
}

RfText rf_value_written(const RfValue *value, char scratch[RF_WRITTEN_MAX])
{
    if (value->text.length)
        return value->text;
    if (value->state != RF_VALID)
        return RF_NO_TEXT;
    switch (value->type) {
    case RF_TYPE_NUMBER:
        return (RfText){scratch, rf_number_write((RfNumber){value->value, value->detail}, scratch)};
    case RF_TYPE_BOOLEAN:
        return (RfText){scratch, g_strlcpy(scratch, value->value ? "true" : "false", RF_WRITTEN_MAX)};
    case RF_TYPE_DATE:
        return (RfText){scratch, rf_date_write(value->value, scratch)};
    case RF_TYPE_DATETIME:
        return (RfText){scratch, rf_datetime_write(value->value, value->detail, scratch)};
    default:
        return RF_NO_TEXT;
    }
}

static inline gboolean is_word(RfText text, const char *word)
{
    return text.length == strlen(word) && g_ascii_strncasecmp(text.bytes, word, text.length) == 0;
}

gboolean rf_text_is_marker(RfText text)
{
    if (text.length < 2 || text.length > 4 || ((text.bytes[0] | 0x20) != 'n' && text.bytes[0] != '#'))
        return FALSE;
    return is_word(text, "NA") || is_word(text, "N/A") || is_word(text, "NULL") || is_word(text, "NaN") ||
           is_word(text, "#N/A");
}

static gboolean read_number(RfText text, RfReading reading, RfArena *arena, RfValue *value)
{
    RfNumber number;
    RfNumberSpelling spelling = rf_number_read(text, &number);
    if (!spelling || (reading == RF_READ_STRICTLY && (spelling & RF_NUMBER_CODE)))
        return FALSE;
    value->value = number.coefficient;
    value->detail = number.scale;
    if (spelling & RF_NUMBER_ROUNDED)
        value->text = rf_number_respell(text, arena);
    return TRUE;
}

static gboolean read_typed(RfText text, RfReading reading, RfArena *arena, RfValue *value)
{
    gint64 other = 0;
    gint32 detail = 0;
    switch (value->type) {
    case RF_TYPE_NUMBER:
        return read_number(text, reading, arena, value);
    case RF_TYPE_BOOLEAN:
        value->value = is_word(text, "true");
        return value->value || is_word(text, "false");
    case RF_TYPE_DATE:
        if (rf_date_read(text, &value->value))
            return TRUE;
        if (reading != RF_READ_DECLARED || !rf_datetime_read(text, &other, &detail))
            return FALSE;
        value->value = other / RF_DAY;
        return detail == 0 && other % RF_DAY == 0;
    default:
        if (!rf_date_read(text, &other))
            return rf_datetime_read(text, &value->value, &value->detail);
        value->value = other * RF_DAY;
        return TRUE;
    }
}

RfValue rf_value_read(RfText text, RfType type, RfReading reading, RfArena *arena)
{
    if (type == RF_TYPE_TEXT)
        return text.length ? rf_value_of_text(text) : rf_value_empty(type);
    RfText trimmed = rf_text_trim(text);
    if (!trimmed.length || rf_text_is_marker(trimmed))
        return rf_value_empty(type);
    RfValue value = rf_value_of(type, 0, 0);
    return read_typed(trimmed, reading, arena, &value) ? value : (RfValue){type, RF_MISMATCHED, 0, 0, text};
}

/* Orders two numbers by their written forms, which differ only in digits that the values do not hold. */
static int compare_digits(const RfValue *a, const RfValue *b)
{
    char scratch[2][RF_WRITTEN_MAX];
    RfText texts[2] = {rf_value_written(a, scratch[0]), rf_value_written(b, scratch[1])};
    int signs[2];
    gsize points[2];
    for (int i = 0; i < 2; i++) {
        const char *point = memchr(texts[i].bytes, '.', texts[i].length);
        points[i] = point ? (gsize)(point - texts[i].bytes) : texts[i].length;
        signs[i] = texts[i].bytes[0] == '-' ? -1 : 1;
    }
    if (signs[0] != signs[1])
        return signs[0];
    if (points[0] != points[1])
        return points[0] > points[1] ? signs[0] : -signs[0];
    for (gsize i = 0; i < MAX(texts[0].length, texts[1].length); i++) {
        int left = i < texts[0].length ? texts[0].bytes[i] : '0';
        int right = i < texts[1].length ? texts[1].bytes[i] : '0';
        if (i != points[0] && left != right)
            return left > right ? signs[0] : -signs[0];
    }
    return 0;
}

int rf_value_compare(const RfValue *a, const RfValue *b)
{
    if (a->type == RF_TYPE_TEXT)
        return rf_text_compare(a->text, b->text);
    if (a->type == RF_TYPE_NUMBER) {
        int order = rf_number_compare((RfNumber){a->value, a->detail}, (RfNumber){b->value, b->detail});
        return order || !(a->text.length || b->text.length) ? order : compare_digits(a, b);
    }
    if (a->value != b->value)
        return a->value > b->value ? 1 : -1;
    return (a->detail & RF_NANOSECONDS_MASK) - (b->detail & RF_NANOSECONDS_MASK);
}
