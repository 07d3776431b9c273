#include "formats/excel-cell.h"

#include "formats/grid.h"
#include "formats/shortest.h"
#include "table/calendar.h"
#include "table/number.h"
#include "table/spelling.h"

#include <float.h>
#include <math.h>

enum {
    SERIAL_OF_1970 = 25569,
    SERIAL_OF_1904 = 1462,
    FALSE_LEAP_DAY = 60, /* Excel counts a 29th of February 1900, so the days before it are one off */
    DAY_MILLISECONDS = 86400000,
    ESCAPE_LENGTH = sizeof "_x0000_" - 1,
};

static RfShows own_format_shows(guint id)
{
    if (id == 22 || id == 77)
        return RF_SHOWS_DATE | RF_SHOWS_TIME;
    if (id == 46 || id == 79)
        return RF_SHOWS_ELAPSED;
    if ((id >= 18 && id <= 21) || id == 32 || id == 33 || id == 45 || id == 47 || (id >= 75 && id <= 80))
        return RF_SHOWS_TIME;
    gboolean regional = (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
    return (id >= 14 && id <= 17) || regional ? RF_SHOWS_DATE : RF_SHOWS_NUMBER;
}

RfShows rf_excel_format_shows(guint id, const char *code)
{
    if (!code)
        return own_format_shows(id);
    g_autofree char *lower = g_ascii_strdown(code, -1);
    RfShows shows = RF_SHOWS_NUMBER;
    gboolean month_or_minute = FALSE;
    for (const char *at = lower; *at && *at != ';'; at += *at != '\0') {
        if (*at == '"' || *at == '[') {
            const char *end = strchrnul(at + 1, *at == '"' ? '"' : ']');
            if (*at == '[' && end > at + 1 && at + 1 + strspn(at + 1, "hms") == end)
                return RF_SHOWS_ELAPSED;
            at = end;
        } else if (strchr("\\_*", *at)) {
            at++;
        } else if (*at == '#' || *at == '?' || (*at == '0' && !(shows & RF_SHOWS_TIME))) {
            /* Letters beside digits are a unit that was left unquoted. */
            return RF_SHOWS_NUMBER;
        } else {
            shows |= *at == 'y' || *at == 'd' ? RF_SHOWS_DATE : *at == 'h' || *at == 's' ? RF_SHOWS_TIME : 0;
            month_or_minute |= *at == 'm';
        }
    }
    return !shows && month_or_minute ? RF_SHOWS_DATE : shows;
}

static guint append_duration(RfBuffer *to, gint64 milliseconds)
{
    gint64 size = ABS(milliseconds);
    char *start = rf_buffer_reserve(to, RF_WRITTEN_MAX);
    int length = g_snprintf(start, RF_WRITTEN_MAX, "%s%02" G_GINT64_FORMAT ":%02d:%02d.%03d",
                            milliseconds < 0 ? "-" : "", size / 3600000, (int)(size / 60000 % 60),
                            (int)(size / 1000 % 60), (int)(size % 1000));
    while (start[length - 1] == '0')
        length--;
    to->length += (gsize)length - (start[length - 1] == '.');
    return RF_CELL_ODD;
}

/* A time that the format hides is kept. */
static guint append_moment(RfBuffer *to, gint64 instant, gint32 detail, RfShows shows)
{
    char *start = rf_buffer_reserve(to, RF_WRITTEN_MAX);
    gboolean whole = !(instant % RF_DAY) && !detail && !(shows & RF_SHOWS_TIME);
    to->length += whole ? rf_date_write(instant / RF_DAY, start) : rf_datetime_write(instant, detail, start);
    return whole ? RF_TYPE_DATE : RF_TYPE_DATETIME;
}

/* Excel keeps times to the millisecond. Returns RF_TYPE_NUMBER, having appended nothing, if there is no such
 * date. */
static guint append_serial(RfBuffer *to, double serial, RfShows shows, gboolean from_1904)
{
    if (fabs(serial) > RF_LAST_DAY + SERIAL_OF_1970 + 1)
        return RF_TYPE_NUMBER;
    gint64 milliseconds = llround(serial * DAY_MILLISECONDS);
    gint64 day = rf_clock_days(milliseconds * 1000);
    gboolean dayless = shows & RF_SHOWS_DATE ? !day && !from_1904 : day <= FALSE_LEAP_DAY;
    if (shows == RF_SHOWS_ELAPSED || (dayless && (shows & RF_SHOWS_TIME)))
        return append_duration(to, milliseconds);
    if (!from_1904 && (!day || day == FALSE_LEAP_DAY)) {
        rf_buffer_append(to, day ? "1900-02-29" : "1900-01-00", strlen("1900-02-29"));
        return RF_CELL_ODD;
    }
    gint64 shift = (from_1904 ? SERIAL_OF_1904 : day > 0 && day < FALSE_LEAP_DAY) - SERIAL_OF_1970;
    if (day + shift < RF_FIRST_DAY || day + shift > RF_LAST_DAY)
        return RF_TYPE_NUMBER;
    return append_moment(to, milliseconds * 1000 + shift * RF_DAY, 0, shows);
}

static void append_shortest(RfBuffer *to, double number)
{
    char *start = rf_buffer_reserve(to, RF_WRITTEN_MAX);
    RfText text = {start, rf_double_write(number, start)};
    RfNumber decimal;
    if (memchr(start, 'e', text.length) && rf_number_read(text, &decimal))
        text.length = rf_number_write(decimal, start);
    to->length += text.length;
}

guint rf_excel_read_number(RfBuffer *to, RfText stored, RfShows shows, gboolean from_1904)
{
    guint point = 0;
    if (!shows && stored.length <= DBL_DIG && rf_is_short_number(stored, '.', &point) &&
        (point == stored.length || stored.bytes[stored.length - 1] != '0')) {
        rf_buffer_append(to, stored.bytes, stored.length);
        return RF_TYPE_NUMBER;
    }
    char *end = NULL;
    double number = g_ascii_strtod(stored.bytes, &end);
    if (end != stored.bytes + stored.length || !isfinite(number)) {
        rf_buffer_append(to, stored.bytes, stored.length);
        return RF_CELL_ODD;
    }
    guint kind = shows ? append_serial(to, number, shows, from_1904) : RF_TYPE_NUMBER;
    if (kind == RF_TYPE_NUMBER)
        append_shortest(to, number);
    return kind;
}

guint rf_excel_read_date(RfBuffer *to, RfText stored, RfShows shows)
{
    gint64 instant = 0;
    gint32 detail = 0;
    if (rf_date_read(stored, &instant))
        return append_moment(to, instant * RF_DAY, 0, shows);
    if (rf_datetime_read(stored, &instant, &detail))
        return append_moment(to, instant, detail, shows);
    rf_buffer_append(to, stored.bytes, stored.length);
    return RF_CELL_ODD;
}

static gboolean float_of(const RfValue *value, double *number)
{
    gint64 coefficient = value->value;
    gint32 scale = value->detail;
    for (; ABS(coefficient) >= rf_powers_of_ten[DBL_DIG]; coefficient /= 10, scale--)
        if (coefficient % 10)
            return FALSE;
    if (scale >= 0 && scale <= RF_NUMBER_DIGITS) {
        *number = (double)coefficient / (double)rf_powers_of_ten[scale];
        return TRUE;
    }
    char text[RF_DOUBLE_MAX];
    g_snprintf(text, sizeof text, "%" G_GINT64_FORMAT "e%d", coefficient, -scale);
    *number = g_ascii_strtod(text, NULL);
    return !coefficient || (isnormal(*number) && fabs(*number) < 1e308);
}

gboolean rf_excel_number_of(const RfValue *value, double *number)
{
    if (value->type == RF_TYPE_NUMBER)
        return !value->text.length && float_of(value, number);
    gint64 instant = value->type == RF_TYPE_DATE ? value->value * RF_DAY : value->value;
    gint64 day = rf_clock_days(instant) + SERIAL_OF_1970;
    gint64 milliseconds =
        instant / 1000 + (gint64)(SERIAL_OF_1970 - (day <= FALSE_LEAP_DAY)) * DAY_MILLISECONDS;
    *number = (double)milliseconds / DAY_MILLISECONDS;
    return day > 1 && !value->detail && !(instant % 1000);
}

/* -1 unless an escape starts at `at`. */
static int escaped_unit(const char *at, const char *end)
{
    if (end - at < ESCAPE_LENGTH || at[0] != '_' || at[1] != 'x' || at[ESCAPE_LENGTH - 1] != '_')
        return -1;
    int unit = 0;
    for (int i = 2; i < ESCAPE_LENGTH - 1; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit << 4 | g_ascii_xdigit_value(at[i]);
    }
    return unit;
}

gsize rf_excel_unescape(char *bytes, gsize length)
{
    const char *end = bytes + length;
    char *to = length >= ESCAPE_LENGTH ? memchr(bytes, '_', length) : NULL;
    if (!to)
        return length;
    for (const char *at = to; at < end;) {
        int unit = escaped_unit(at, end);
        int second = unit >> 10 == 0xd800 >> 10 ? escaped_unit(at + ESCAPE_LENGTH, end) : -1;
        if (second >> 10 == 0xdc00 >> 10) {
            unit = 0x10000 + ((unit & 0x3ff) << 10 | (second & 0x3ff));
            at += ESCAPE_LENGTH;
        }
        if (unit > 0 && g_unichar_validate((gunichar)unit)) {
            to += g_unichar_to_utf8((gunichar)unit, to);
            at += ESCAPE_LENGTH;
        } else {
            *to++ = *at++;
        }
    }
    return (gsize)(to - bytes);
}

/* The character after the digits does not matter, since it may become an escape itself. */
static gboolean looks_escaped(const char *at, const char *end)
{
    char ended[ESCAPE_LENGTH] = {[ESCAPE_LENGTH - 1] = '_'};
    return end - at >= ESCAPE_LENGTH &&
           escaped_unit(memcpy(ended, at, ESCAPE_LENGTH - 1), ended + ESCAPE_LENGTH) >= 0;
}

void rf_excel_escape(RfBuffer *buffer, RfText text)
{
    const char *end = text.bytes + text.length;
    char *to = rf_buffer_reserve(buffer, text.length * ESCAPE_LENGTH + 1);
    for (const char *at = text.bytes; at < end;) {
        guint8 byte = (guint8)*at;
        gboolean forbidden = byte == 0xef && (g_utf8_get_char(at) | 1) == 0xffff;
        if ((byte < ' ' && byte != '\t' && byte != '\n') || forbidden ||
            (byte == '_' && looks_escaped(at, end))) {
            to += g_snprintf(to, ESCAPE_LENGTH + 1, "_x%04X_", g_utf8_get_char(at));
            at = g_utf8_next_char(at);
        } else {
            *to++ = *at++;
        }
    }
    buffer->length = (gsize)(to - buffer->bytes);
}

const char *rf_excel_read_reference(const char *text, guint *row, guint *column)
{
    const char *at = text + (*text == '$');
    guint letters = 0, digits = 0;
    for (; g_ascii_isalpha(*at) && letters <= RF_EXCEL_COLUMNS; at++)
        letters = letters * 26 + (guint)((*at | 0x20) - 'a' + 1);
    const char *number = at += *at == '$';
    for (; g_ascii_isdigit(*at) && digits < G_MAXINT / 10; at++)
        digits = digits * 10 + (guint)(*at - '0');
    if (letters > RF_EXCEL_COLUMNS || (at > number ? !digits : !letters))
        return NULL;
    *column = letters ? letters - 1 : *column;
    *row = digits ? digits - 1 : *row;
    return at;
}

gboolean rf_range_parse(const char *text, RfRange *range)
{
    *range = RF_WHOLE_SHEET;
    const char *at = rf_excel_read_reference(text, &range->top, &range->left);
    if (at && *at == ':')
        at = rf_excel_read_reference(at + 1, &range->bottom, &range->right);
    return at && !*at && range->top <= range->bottom && range->left <= range->right;
}

char *rf_excel_reference(guint64 row, guint column)
{
    GString *text = g_string_new(NULL);
    for (column++; column; column = (column - 1) / 26)
        g_string_prepend_c(text, (char)('A' + (column - 1) % 26));
    g_string_append_printf(text, "%" G_GUINT64_FORMAT, row + 1);
    return g_string_free(text, FALSE);
}
