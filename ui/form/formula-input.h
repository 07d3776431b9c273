#pragma once

#include "form/input.h"

/* A formula, with lists of the columns and functions that it may use. */
#define RF_TYPE_FORMULA_INPUT (rf_formula_input_get_type())
G_DECLARE_FINAL_TYPE(RfFormulaInput, rf_formula_input, RF, FORMULA_INPUT, RfInput)

RfInput *rf_formula_input_new(const char *label, const RfSetting *setting, RfSession *session);
