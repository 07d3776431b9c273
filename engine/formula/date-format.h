#pragma once

#include "base/buffer.h"
#include "table/value.h"

/* Formats such as "%d/%m/%Y", with English names whatever the locale. docs/formulas.md lists the codes. */

/* Refuses an unknown code; for `reading`, also a format that lacks a year or seems to be a slip. */
gboolean rf_date_format_check(RfText format, gboolean reading, GError **error);

/* For both, `format` has passed the check. Reading gives a datetime, or FALSE if `text` does not fit. */
gboolean rf_date_format_read(RfText format, RfText text, RfValue *datetime);
/* Appends a valid date or datetime to `to`. */
void rf_date_format_write(RfText format, const RfValue *value, RfBuffer *to);
