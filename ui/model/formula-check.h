#pragma once

#include "flow/flow.h"
#include "formula/functions.h"

/* Finds which of a setting's formulas is at fault, so that the form can show the error beside it. `formulas`
 * is an array of RfEntry. Returns its index, or -1 if each makes sense over `columns`. */
int rf_formula_check(RfFlow *flow, const RfSetting *setting, GArray *formulas, RfSchema *columns,
                     GError **error);

/* The function whose arguments the start of a formula ends among, or NULL. */
const RfFunctionInfo *rf_formula_open_call(const char *start);
