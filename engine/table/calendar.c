#include "table/calendar.h"

enum {
    DATE_LENGTH = 10,
    LARGEST_OFFSET_HOURS = 23
};

int rf_days_in_month(int year, int month)
{
    static const guint8 days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

/* Far too large for any field if they are not two digits. */
static inline int two_digits(const char *at)
{
    guint high = (guint8)at[0] - (guint)'0';
    guint low = (guint8)at[1] - (guint)'0';
    return high > 9 || low > 9 ? 100000 : (int)(high * 10 + low);
}

static inline gboolean read_date(const char *at, gint64 *days)
{
    RfDate date = {two_digits(at) * 100 + two_digits(at + 2), two_digits(at + 5), two_digits(at + 8)};
    if (at[4] != '-' || at[7] != '-' || !rf_date_is_valid(date))
        return FALSE;
    *days = rf_date_to_days(date);
    return TRUE;
}

gboolean rf_date_read(RfText text, gint64 *days)
{
    return text.length == DATE_LENGTH && read_date(text.bytes, days);
}

/* "Z", "+02", "+0200" or "+02:00", perhaps after a space. */
static gboolean read_zone(const char *at, const char *end, gint32 *zone)
{
    at += *at == ' ';
    gssize length = end - at;
    if (length == 1 && (*at == 'Z' || *at == 'z')) {
        *zone = RF_ZONE_UTC;
        return TRUE;
    }
    if (!(length == 3 || length == 5 || (length == 6 && at[3] == ':')) || (*at != '+' && *at != '-'))
        return FALSE;
    int hours = two_digits(at + 1);
    int minutes = length > 3 ? two_digits(end - 2) : 0;
    if (hours > LARGEST_OFFSET_HOURS || minutes > 59)
        return FALSE;
    *zone = rf_zone_of_offset((*at == '-' ? -1 : 1) * (hours * 60 + minutes));
    return TRUE;
}

gboolean rf_datetime_read(RfText text, gint64 *instant, gint32 *detail)
{
    const char *at = text.bytes;
    const char *end = at + text.length;
    gint64 days = 0;
    if (text.length < 16 || !read_date(at, &days) || (at[10] != ' ' && at[10] != 'T') || at[13] != ':')
        return FALSE;
    int hour = two_digits(at + 11);
    int minute = two_digits(at + 14);
    int second = 0;
    int nanoseconds = 0;
    at += 16;
    if (end - at >= 3 && *at == ':') {
        second = two_digits(at + 1);
        at += 3;
        if (end - at >= 2 && *at == '.' && g_ascii_isdigit(at[1])) {
            at++;
            for (int unit = 100000000; unit && at < end && g_ascii_isdigit(*at); unit /= 10)
                nanoseconds += (*at++ - '0') * unit;
        }
    }
    gint32 zone = 0;
    if (hour > 23 || minute > 59 || second > 59 || (at < end && !read_zone(at, end, &zone)))
        return FALSE;
    *instant = days * RF_DAY + ((hour * 60 + minute - rf_offset_minutes(zone)) * 60 + second) * RF_SECOND +
               nanoseconds / 1000;
    *detail = zone | nanoseconds % 1000;
    return TRUE;
}

static inline char *put_two(char *to, guint number)
{
#define TENS(tens) tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
    static const char pairs[] =
        TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5") TENS("6") TENS("7") TENS("8") TENS("9");
    memcpy(to, pairs + (gsize)2 * MIN(number, 99), 2);
    return to + 2;
}

static inline char *put_field(char *to, char before, guint number)
{
    *to = before;
    return put_two(to + 1, number);
}

gsize rf_date_write(gint64 days, char *to)
{
    RfDate date = rf_date_from_days(days);
    to = put_two(put_two(to, (guint)date.year / 100), (guint)date.year % 100);
    put_field(put_field(to, '-', (guint)date.month), '-', (guint)date.day);
    return DATE_LENGTH;
}

gsize rf_datetime_write(gint64 instant, gint32 detail, char *to)
{
    gint64 clock = rf_datetime_clock(instant, detail);
    gint64 days = rf_clock_days(clock);
    guint64 time = (guint64)(clock - days * RF_DAY);
    guint seconds = (guint)(time / RF_SECOND);
    gint32 zone = detail & ~RF_NANOSECONDS_MASK;
    char *at = put_field(to + rf_date_write(days, to), zone ? 'T' : ' ', seconds / 3600);
    at = put_field(put_field(at, ':', seconds / 60 % 60), ':', seconds % 60);

    guint nanoseconds = (guint)(time % RF_SECOND) * 1000 + (detail & RF_NANOSECONDS_MASK);
    if (nanoseconds)
        *at++ = '.';
    for (guint unit = 100000000; nanoseconds; nanoseconds %= unit, unit /= 10)
        *at++ = (char)('0' + nanoseconds / unit);

    int offset = rf_offset_minutes(detail);
    if (zone == RF_ZONE_UTC)
        *at++ = 'Z';
    else if (zone)
        at = put_field(put_field(at, offset < 0 ? '-' : '+', (guint)ABS(offset) / 60), ':',
                       (guint)ABS(offset) % 60);
    return (gsize)(at - to);
}
