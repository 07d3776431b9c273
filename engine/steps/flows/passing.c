#include "steps/flows/subflow.h"

#include "steps/rows/deal.h"

RfOperator *rf_bind_passing(RfBinding *binding, GError **error)
{
    return rf_binding_new_operator(binding, &rf_passing_class);
}
