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

static inline gboolean rf_date_is_valid(RfDate date)
{
    return date.year >= 1 && date.year <= 9999 && date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           (date.day <= 28 || date.day <= rf_days_in_month(date.year, date.month));
}

/* The arithmetic counts years from March, so that a leap day is the last of its year. */
#define RF_DAYS_IN_400_YEARS 146097
#define RF_DAYS_TO_1970 719468

static inline gint64 rf_date_to_days(RfDate date)
{
    guint early = date.month <= 2;
    guint year = (guint)date.year - early;
    guint month = (guint)date.month + 12 * early - 3;
    guint days =
        year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + (guint)date.day - 1;
    return (gint64)days - RF_DAYS_TO_1970;
}

static inline RfDate rf_date_from_days(gint64 days)
{
    guint quarters = (guint)(days + RF_DAYS_TO_1970) * 4 + 3;
    guint in_century = quarters % RF_DAYS_IN_400_YEARS | 3;
    guint year = quarters / RF_DAYS_IN_400_YEARS * 100 + in_century / 1461;
    guint in_year = in_century % 1461 / 4;
    guint month = (5 * in_year + 2) / 153;
    guint day = in_year - (153 * month + 2) / 5 + 1;
    guint early = month >= 10;
    return (RfDate){(int)(year + early), (int)(month + 3 - 12 * early), (int)day};
}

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
