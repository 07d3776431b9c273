#include "sql/step.h"
#include "steps/flows/subflow.h"

const RfStepType rf_step_flow_output = {
    .name = "output",
    .label = "Sub-flow Output",
    .help = "Where rows leave this flow when another one uses it as a sub-flow. The first output step is the "
            "result, and each further one is a port named by its id.",
    .keywords = "subflow exit return",
    .category = RF_CATEGORY_FLOWS,
    .flags = RF_STEP_TRANSPARENT | RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .bind = rf_bind_passing,
    .translate = rf_sql_translate_passing,
};
