#include "inspect/rule.h"

/* For such rows, none is good news. */
static gboolean takes_leftovers(const RfInspected *at, gconstpointer data)
{
    for (guint input = 0; input < at->linked->n_inputs; input++) {
        guint port = at->linked->inputs[input].port;
        if (port == RF_PORT_ERRORS ||
            (port != RF_PORT_MAIN && (rf_input(at, input)->linked->flags & RF_STEP_MATCHES)))
            return TRUE;
    }
    return g_strcmp0(rf_step_get_text(at->step, "kind"), "anti") == 0;
}

static void check_step(const RfInspected *at)
{
    const RfEvidence *evidence = at->evidence;
    if ((at->linked->flags & RF_STEP_OUTPUT) && evidence->counted && !evidence->rows_out &&
        !evidence->partial && !rf_any_before(at, takes_leftovers, NULL))
        rf_find(at, NULL, "This output got no rows.");
}

const RfInspectionRule rf_rule_empty_output = {
    .name = "empty-output",
    .severity = RF_SEVERITY_MINOR,
    .type = RF_STRUCTURE,
    .when = "An output gets no rows, unless it collects errors or unmatched rows.",
    .why = "Whatever reads it finds no data, though the run succeeds.",
    .suggestion = "Look for the filter or join where the row counts fall to zero.",
    .measured = TRUE,
    .check_step = check_step,
};
