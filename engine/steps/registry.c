#include "steps/registry.h"

#include "steps/step-list.h"

#define DECLARE(name) extern const RfStepType rf_step_##name;
#define ADDRESS(name) &rf_step_##name,

RF_STEP_LIST(DECLARE)

const RfStepType *const *rf_step_types(void)
{
    static const RfStepType *const types[] = {RF_STEP_LIST(ADDRESS) NULL};
    return types;
}
