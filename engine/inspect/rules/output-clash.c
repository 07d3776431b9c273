#include "inspect/rule.h"
#include "plan/clash.h"

static void check_flow(RfInspection *inspection)
{
    g_autoptr(GPtrArray) clashes = rf_find_clashes(inspection->links);
    for (guint i = 0; i < inspection->links->n_steps; i++)
        if (clashes->pdata[i])
            rf_find(&inspection->steps[i], NULL, "%s.", (char *)clashes->pdata[i]);
}

const RfInspectionRule rf_rule_output_clash = {
    .name = "output-clash",
    .severity = RF_SEVERITY_CRITICAL,
    .type = RF_STRUCTURE,
    .when = "An output is also a source, or another output.",
    .why = "The run would destroy data that it needs or has just written, so it does not start.",
    .suggestion = "Give each output a file or table of its own.",
    .check_flow = check_flow,
};
