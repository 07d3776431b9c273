#include "sql/step.h"
#include "steps/flows/subflow.h"

const RfStepType rf_step_flow_input = {
    .name = "input",
    .label = "Sub-flow Input",
    .help =
        "Where rows enter this flow when another one uses it as a sub-flow. The first input step gets the "
        "first link, and so on.",
    .keywords = "subflow entry start",
    .category = RF_CATEGORY_FLOWS,
    .flags = RF_STEP_TRANSPARENT | RF_STEP_ROW_WISE,
    .bind = rf_bind_passing,
    .translate = rf_sql_translate_passing,
};
