#pragma once

#include "formula/evaluate.h"

/* One "month", "days" and so on, in any case; NULL if it is no unit. */
const RfInterval *rf_unit_find(RfText name);
/* Reads "7 days" or "1 year -2 months". */
gboolean rf_interval_read(const char *text, RfInterval *interval);

/* The result of a `cell` that moves a date or datetime by an interval, `times` times. */
RfValue rf_work_move(RfWork *work, const RfValue *from, RfInterval interval, gint64 times);
RfValue rf_work_fail_outside_calendar(RfWork *work);

/* Binds a + or - that has a date, a datetime or an interval on one side. */
RfNode *rf_bind_date_arithmetic(RfBinder *binder, RfNode *node, gboolean subtracts);
