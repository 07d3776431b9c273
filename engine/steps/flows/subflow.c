#include "steps/flows/subflow.h"

const RfStepType rf_step_subflow = {
    .name = "subflow",
    .label = "Sub-flow",
    .help = "Runs another flow as one step. Its links feed that flow's input steps in order, and its ports "
            "are that "
            "flow's output steps.",
    .keywords = "nested include reuse call macro",
    .category = RF_CATEGORY_FLOWS,
    .n_inputs = RF_ANY_INPUTS,
    .settings =
        (const RfSetting[]){
            {"path", RF_SETTING_FLOW_PATH, "Flow", "The flow file to run.", RF_SETTING_REQUIRED},
            {"parameters", RF_SETTING_PARAMETERS, "Parameters",
             "Values for that flow's parameters. In text, ${name} is a parameter of this flow."},
            {NULL},
        },
};
