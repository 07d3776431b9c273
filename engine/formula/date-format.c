/* strptime() and g_date_time_format() follow the locale, and the first takes "24" for a year and 31 February
 * for a date. */

#include "formula/date-format.h"
#include "table/number.h"

#include "base/error.h"
#include "formula/characters.h"
#include "formula/moment.h"

/* Two-digit years from here on are 19xx. */
#define CENTURY_TURN 69
#define NOT_GIVEN (-1)

typedef enum {
    YEAR,
    SHORT_YEAR,
    MONTH,
    DAY,
    DAY_OF_YEAR,
    WEEKDAY,
    HOUR,
    SHORT_HOUR,
    AFTERNOON,
    MINUTE,
    SECOND,
    NANOSECOND,
    ZONE,
    /* From here on, only written. */
    WEEK,
    WEEK_YEAR,
    QUARTER,
    N_FIELDS,
} Field;

typedef struct {
    Field field;
    int width;                /* in digits; for names, 3 if they are cut short and else 0 */
    int first, last;          /* its range */
    const char *const *names; /* from `first` on */
} Code;

static const char *const months[] = {"January", "February", "March",     "April",   "May",      "June",
                                     "July",    "August",   "September", "October", "November", "December"};
static const char *const weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday"};
static const char *const halves[] = {"AM", "PM"};

/* By letter; one with no range is not a code. */
static const Code codes[128] = {
    ['Y'] = {YEAR, 4, 1, 9999},
    ['y'] = {SHORT_YEAR, 2, 0, 99},
    ['m'] = {MONTH, 2, 1, 12},
    ['b'] = {MONTH, 3, 1, 12, months},
    ['B'] = {MONTH, 0, 1, 12, months},
    ['d'] = {DAY, 2, 1, 31},
    ['j'] = {DAY_OF_YEAR, 3, 1, 366},
    ['u'] = {WEEKDAY, 1, 1, 7},
    ['a'] = {WEEKDAY, 3, 1, 7, weekdays},
    ['A'] = {WEEKDAY, 0, 1, 7, weekdays},
    ['H'] = {HOUR, 2, 0, 23},
    ['I'] = {SHORT_HOUR, 2, 1, 12},
    ['p'] = {AFTERNOON, 0, 0, 1, halves},
    ['M'] = {MINUTE, 2, 0, 59},
    ['S'] = {SECOND, 2, 0, 59},
    ['f'] = {NANOSECOND, 9, 0, 999999999},
    ['z'] = {ZONE, 0, 0, 1},
    ['V'] = {WEEK, 2, 1, 53},
    ['G'] = {WEEK_YEAR, 4, 1, 9999},
    ['q'] = {QUARTER, 1, 1, 4},
};

/* A code, or else one byte that stands for itself. */
typedef struct {
    const Code *code;
    gboolean unpadded; /* as in %-d */
    char byte;
} Piece;

/* Takes the next piece off `format`. An unknown code gives one with no range. */
static Piece take_piece(RfText *format)
{
    const char *at = format->bytes;
    const char *end = at + format->length;
    Piece piece = {.byte = *at++};
    if (piece.byte == '%') {
        piece.unpadded = at < end && *at == '-';
        at += piece.unpadded;
        guint8 letter = at < end ? (guint8)*at++ : 0;
        if (letter != '%')
            piece.code = &codes[letter < G_N_ELEMENTS(codes) ? letter : 0];
    }
    *format = (RfText){at, (gsize)(end - at)};
    return piece;
}

/* What keeps a format with these fields from reading a date that can be trusted, or NULL. */
static const char *find_reading_fault(const gboolean *has)
{
    if (has[WEEK] || has[WEEK_YEAR] || has[QUARTER])
        return "has %V, %G or %q, which can be written but not read";
    if (!has[YEAR] && !has[SHORT_YEAR])
        return "needs a year (%Y or %y)";
    if (has[MINUTE] && !has[HOUR] && !has[SHORT_HOUR])
        return "has minutes (%M) but no hour; the month is %m";
    if (has[DAY] && !has[MONTH])
        return "has a day but no month (%m, %b or %B)";
    if (has[SHORT_HOUR] != has[AFTERNOON])
        return "needs %I and %p together; the hour from 0 to 23 is %H";
    return NULL;
}

gboolean rf_date_format_check(RfText format, gboolean reading, GError **error)
{
    gboolean has[N_FIELDS] = {0};
    const char *fault = NULL;
    guint n_codes = 0;
    for (RfText rest = format; rest.length && !fault;) {
        const Code *code = take_piece(&rest).code;
        if (!code)
            continue;
        if (!code->last)
            fault = "has an unknown code; the codes are %Y %y %m %b %B %d %j %a %A %u %H %I %p %M %S %f %z "
                    "%V %G %q and %%";
        else if (reading && has[code->field])
            fault = "gives one part twice; the month is %m and minutes are %M";
        has[code->field] = TRUE;
        n_codes++;
    }
    if (!fault && !n_codes)
        fault = "has no codes; write one like %d/%m/%Y";
    if (!fault && reading)
        fault = find_reading_fault(has);
    if (!fault)
        return TRUE;
    g_autofree char *shown = rf_text_quote(format);
    return rf_fail(error, RF_ERROR_FORMULA, "The format %s %s", shown, fault);
}

static gboolean take_byte(RfText *text, char byte)
{
    gboolean found = text->length && g_ascii_tolower(text->bytes[0]) == g_ascii_tolower(byte);
    *text = rf_text_skip(*text, found);
    return found;
}

/* Returns how many digits it took. */
static int take_digits(RfText *text, int most, int *number)
{
    int count = 0;
    for (*number = 0; count < most && (gsize)count < text->length && g_ascii_isdigit(text->bytes[count]);
         count++)
        *number = *number * 10 + (text->bytes[count] - '0');
    *text = rf_text_skip(*text, (gsize)count);
    return count;
}

/* A whole name, its first three letters, or "Sept". */
static gboolean take_name(RfText *text, const Code *code, int *number)
{
    for (*number = code->first; *number <= code->last; ++*number) {
        const char *name = code->names[*number - code->first];
        RfText rest = *text;
        gsize same = 0;
        while (name[same] && take_byte(&rest, name[same]))
            same++;
        if (!name[same] || same >= 3) {
            *text = !name[same] || (same == 4 && name == months[8]) ? rest : rf_text_skip(*text, 3);
            return TRUE;
        }
    }
    return FALSE;
}

/* Z, +02, +0200 or +02:00. */
static gboolean take_zone(RfText *text, int *zone)
{
    *zone = RF_ZONE_UTC;
    if (take_byte(text, 'Z'))
        return TRUE;
    int sign = take_byte(text, '-') ? -1 : take_byte(text, '+');
    int hours, minutes;
    if (!sign || take_digits(text, 2, &hours) != 2)
        return FALSE;
    gboolean colon = take_byte(text, ':');
    int digits = take_digits(text, 2, &minutes);
    *zone = rf_zone_of_offset(sign * (hours * 60 + minutes));
    return (digits == 2 || (!digits && !colon)) && hours < 24 && minutes < 60;
}

static gboolean take_field(RfText *text, const Code *code, int *number)
{
    if (code->names)
        return take_name(text, code, number);
    if (code->field == ZONE)
        return take_zone(text, number);
    int digits = take_digits(text, code->width, number);
    for (int place = digits; code->field == NANOSECOND && place < code->width; place++)
        *number *= 10;
    /* Else %Y would read "24" as the year 24. */
    int fewest = code->field == YEAR || code->field == SHORT_YEAR ? code->width : 1;
    return digits >= fewest && *number >= code->first && *number <= code->last;
}

static int given_or(int field, int otherwise)
{
    return field == NOT_GIVEN ? otherwise : field;
}

static gboolean assemble_days(const int *fields, gint64 *days)
{
    int short_year = fields[SHORT_YEAR] + (fields[SHORT_YEAR] < CENTURY_TURN ? 2000 : 1900);
    RfDate date = {given_or(fields[YEAR], short_year), given_or(fields[MONTH], 1), given_or(fields[DAY], 1)};
    if (!rf_date_is_valid(date))
        return FALSE;
    *days = rf_date_to_days(date);
    if (fields[DAY_OF_YEAR] != NOT_GIVEN) {
        *days = rf_date_to_days((RfDate){date.year, 1, 1}) + fields[DAY_OF_YEAR] - 1;
        RfDate found = rf_date_from_days(*days);
        if (found.year != date.year || given_or(fields[MONTH], found.month) != found.month ||
            given_or(fields[DAY], found.day) != found.day)
            return FALSE;
    }
    return fields[WEEKDAY] == NOT_GIVEN || fields[WEEKDAY] == rf_weekday(*days);
}

gboolean rf_date_format_read(RfText format, RfText text, RfValue *datetime)
{
    int fields[N_FIELDS];
    for (Field field = 0; field < N_FIELDS; field++)
        fields[field] = NOT_GIVEN;
    text = rf_text_trim(text);
    while (format.length) {
        Piece piece = take_piece(&format);
        if (!piece.code && piece.byte == ' ')
            text = rf_text_trim(text);
        else if (piece.code ? !take_field(&text, piece.code, &fields[piece.code->field])
                            : !take_byte(&text, piece.byte))
            return FALSE;
    }
    RfMoment moment;
    if (text.length || !assemble_days(fields, &moment.days))
        return FALSE;

    int hour = fields[SHORT_HOUR] == NOT_GIVEN ? given_or(fields[HOUR], 0)
                                               : fields[SHORT_HOUR] % 12 + 12 * fields[AFTERNOON];
    int nanoseconds = given_or(fields[NANOSECOND], 0);
    moment.time = hour * RF_HOUR + given_or(fields[MINUTE], 0) * RF_MINUTE +
                  given_or(fields[SECOND], 0) * RF_SECOND + nanoseconds / 1000;
    *datetime = rf_moment_value(moment, RF_TYPE_DATETIME, given_or(fields[ZONE], 0) | nanoseconds % 1000);
    return TRUE;
}

static inline void append_digits(RfBuffer *to, int number, int width)
{
    if (width == 2 && (guint)number < 100) {
        guint16 both = GUINT16_TO_LE((guint16)(0x3030 + number / 10 + number % 10 * 256));
        rf_buffer_append(to, &both, sizeof both);
        return;
    }
    int count = MAX(width, rf_count_digits((guint)number));
    char *digits = rf_buffer_reserve(to, (gsize)count);
    to->length += (gsize)count;
    for (guint rest = (guint)number; count--; rest /= 10)
        digits[count] = (char)('0' + rest % 10);
}

static void append_zone(RfBuffer *to, gint32 detail)
{
    if (!(detail & ~RF_NANOSECONDS_MASK))
        return;
    int minutes = rf_offset_minutes(detail);
    rf_buffer_append(to, minutes < 0 ? "-" : "+", 1);
    append_digits(to, ABS(minutes) / 60 * 100 + ABS(minutes) % 60, 4);
}

static int field_of(Field field, RfMoment moment, RfDate date)
{
    int seconds = (int)(moment.time / RF_SECOND);
    switch (field) {
    case YEAR:
        return date.year;
    case SHORT_YEAR:
        return date.year % 100;
    case MONTH:
        return date.month;
    case DAY:
        return date.day;
    case DAY_OF_YEAR:
        return rf_day_of_year(moment.days);
    case WEEKDAY:
        return rf_weekday(moment.days);
    case HOUR:
        return seconds / 3600;
    case SHORT_HOUR:
        return (seconds / 3600 + 11) % 12 + 1;
    case AFTERNOON:
        return seconds / 3600 / 12;
    case MINUTE:
        return seconds / 60 % 60;
    case SECOND:
        return seconds % 60;
    case WEEK:
        return rf_iso_week(moment.days);
    case WEEK_YEAR:
        return rf_date_from_days(rf_thursday_of_week(moment.days)).year;
    default:
        return (date.month + 2) / 3;
    }
}

void rf_date_format_write(RfText format, const RfValue *value, RfBuffer *to)
{
    RfMoment moment = rf_moment_of(value);
    RfDate date = rf_date_from_days(moment.days);
    while (format.length) {
        Piece piece = take_piece(&format);
        const Code *code = piece.code;
        if (!code) {
            rf_buffer_append(to, &piece.byte, 1);
        } else if (code->field == ZONE) {
            append_zone(to, value->detail);
        } else if (code->field == NANOSECOND) {
            append_digits(to, (int)(moment.time % RF_SECOND), 6);
        } else if (code->names) {
            const char *name = code->names[field_of(code->field, moment, date) - code->first];
            rf_buffer_append(to, name, code->width ? (gsize)code->width : strlen(name));
        } else {
            append_digits(to, field_of(code->field, moment, date), piece.unpadded ? 1 : code->width);
        }
    }
}
