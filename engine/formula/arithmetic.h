#pragma once

#include "formula/evaluate.h"
#include "formula/wide.h"

/* What the operators and the number functions share. */

/* From a valid number, with all its digits. */
void rf_wide_init_value(RfWide *wide, const RfValue *value);
/* The result of a `cell` that keeps all these digits. */
RfValue rf_work_wide(RfWork *work, const RfWide *wide);
RfValue rf_work_negate(RfWork *work, const RfValue *value);
RfValue rf_work_fail_division(RfWork *work);

/* -1, 0 or 1, even for a long number that rounds to zero. */
int rf_value_sign(const RfValue *value);
