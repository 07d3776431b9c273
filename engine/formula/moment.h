#pragma once

#include "table/calendar.h"
#include "table/value.h"

/* A date or a datetime as its own clock shows it. */
typedef struct {
    gint64 days;
    gint64 time; /* microseconds since midnight */
} RfMoment;

static inline RfMoment rf_moment_of(const RfValue *value)
{
    if (value->type == RF_TYPE_DATE)
        return (RfMoment){value->value, 0};
    gint64 clock = rf_datetime_clock(value->value, value->detail);
    gint64 days = rf_clock_days(clock);
    return (RfMoment){days, clock - days * RF_DAY};
}

/* For a datetime, `detail` gives the zone of the clock. */
static inline RfValue rf_moment_value(RfMoment moment, RfType type, gint32 detail)
{
    if (type == RF_TYPE_DATE)
        return rf_value_of(type, moment.days, 0);
    return rf_value_of(type, moment.days * RF_DAY + moment.time - rf_offset_minutes(detail) * RF_MINUTE,
                       detail);
}

static inline gint64 rf_floor_divide(gint64 dividend, gint64 divisor)
{
    return dividend / divisor - (dividend % divisor < 0);
}

static inline gboolean rf_day_is_valid(gint64 days)
{
    return days >= RF_FIRST_DAY && days <= RF_LAST_DAY;
}

/* Monday is 1. */
static inline int rf_weekday(gint64 days)
{
    return (int)(days + 3 - rf_floor_divide(days + 3, 7) * 7) + 1;
}

/* From 1. */
static inline int rf_day_of_year(gint64 days)
{
    return (int)(days - rf_date_to_days((RfDate){rf_date_from_days(days).year, 1, 1})) + 1;
}

/* An ISO week belongs to the year of its Thursday. */
static inline gint64 rf_thursday_of_week(gint64 days)
{
    return days + 4 - rf_weekday(days);
}

static inline int rf_iso_week(gint64 days)
{
    return (rf_day_of_year(rf_thursday_of_week(days)) + 6) / 7;
}
