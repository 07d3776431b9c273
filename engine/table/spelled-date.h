#pragma once

#include "table/calendar.h"
#include "table/rule.h"

/* A date as people write it, perhaps with a time: 31/01/2024 2:05 PM, 31-Jan-24, Wed, Jan 31, 2024. */
typedef struct {
    RfType type; /* a date or a datetime */
    /* What it is with the day first and with the month first; mismatched where that is no date. */
    RfValue dmy, mdy;
    gboolean needs_setting; /* 24-01-31 may as well have the year first, so it shows no order */
    RfDate year_first;      /* what the like of 24/01/31 would be that way; else 0 */
} RfSpelledDate;

/* FALSE if trimmed `text` is a date in neither order. */
gboolean rf_spelled_date_read(RfText text, RfSpelledDate *date);

/* Whether text that starts with three letters starts like the name of a month or a weekday. */
gboolean rf_spelled_date_may_start(const char *letters);

/* Whether it is not a date without an order to read it in. */
static inline gboolean rf_spelled_date_is_ambiguous(const RfSpelledDate *date)
{
    return date->needs_setting || (date->dmy.state == date->mdy.state && date->dmy.value != date->mdy.value);
}
