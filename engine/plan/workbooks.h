#pragma once

#include "plan/plan-private.h"

/* A workbook is replaced whole, so the steps that write its sheets run, fail and land together. */

/* Makes goals of all the steps that write to a workbook that is a goal. */
void rf_plan_add_sheet_goals(RfPlan *plan);
/* Before the commit: makes each workbook whose steps all have their rows, and fails the others' steps. */
void rf_plan_gather_sheets(RfPlan *plan);
