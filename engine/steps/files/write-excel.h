#pragma once

#include "flow/step-type.h"

extern const RfStepType rf_step_write_excel;

/* Makes one workbook of the sheets of `writers`, all the operators that write to its file, once they have
 * their rows. The commit of any of them then puts it in place. */
gboolean rf_excel_writers_gather(const GPtrArray *writers, GError **error);
