#pragma once

#include "table/column.h"
#include "table/row-errors.h"

/* The cells as another type, in a new sealed column. A cell that does not convert, or stays mismatched, is a
 * row error and comes out empty; the message calls the column `name`.
 *
 * `format` (may be NULL) has passed rf_date_format_check(). It says how the cells spell their dates when
 * `type` is a date or a datetime, and how to spell dates that become text. It is ignored otherwise. */
RfColumn *rf_convert(RfColumn *column, RfType type, const char *format, const char *name,
                     RfRowErrors *errors);

/* What a message says after "The value “…” " of a mismatched cell of the column `name`. */
char *rf_describe_mismatch(const RfValue *value, const char *format, RfText name);
