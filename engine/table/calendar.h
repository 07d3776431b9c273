#pragma once

#include "base/text.h"

/* Dates and datetimes of the years 1 to 9999, in the Gregorian calendar. */
#define RF_FIRST_DAY (-719162)
#define RF_LAST_DAY 2932896
#define RF_SECOND G_GINT64_CONSTANT(1000000)
#define RF_MINUTE (60 * RF_SECOND)
#define RF_HOUR (60 * RF_MINUTE)
#define RF_DAY (24 * RF_HOUR)

typedef struct {
    int year, month, day;
} RfDate;

int rf_days_in_month(int year, int month);
gboolean rf_date_is_valid(RfDate date);
gint64 rf_date_to_days(RfDate date);
RfDate rf_date_from_days(gint64 days);

/* A datetime's detail is its nanoseconds below the microsecond, plus its zone: none (0; the instant is then
 * its clock read as UTC), "Z", or an offset. */
#define RF_NANOSECONDS_MASK 1023
#define RF_ZONE_UTC (1 << 10)

static inline gint32 rf_zone_of_offset(int minutes)
{
    return (minutes + 2048) << 10;
}

static inline int rf_offset_minutes(gint32 detail)
{
    return detail >> 10 > 1 ? (detail >> 10) - 2048 : 0;
}

/* Microseconds since 1970-01-01 00:00 by the datetime's own clock. */
static inline gint64 rf_datetime_clock(gint64 instant, gint32 detail)
{
    return instant + rf_offset_minutes(detail) * RF_MINUTE;
}

static inline gint64 rf_clock_days(gint64 clock)
{
    return clock / RF_DAY - (clock % RF_DAY < 0);
}

/* 2024-01-31, and the same with " 14:05", "T14:05:00.25", "Z" or "-05:00" after it. */
gboolean rf_date_read(RfText text, gint64 *days);
gboolean rf_datetime_read(RfText text, gint64 *instant, gint32 *detail);

/* Both return the length of the written form, at most 40 bytes. */
gsize rf_date_write(gint64 days, char *to);
gsize rf_datetime_write(gint64 instant, gint32 detail, char *to);
