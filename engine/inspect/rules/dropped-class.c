#include "inspect/rule.h"
#include "steps/measures.h"

static void check_step(const RfInspected *at)
{
    RF_FOR_MEASURES (classes, at, RF_MEASURE_CLASSES) {
        guint64 n_dropped = rf_measured(at, RF_MEASURE_DROPPED_CLASSES, classes->column);
        guint64 n_short = rf_measured(at, RF_MEASURE_SHORT_CLASSES, classes->column);
        if (at->evidence->partial || (!n_dropped && !n_short))
            continue;
        RfFinding *finding = rf_find(at, classes->column, "Of %s of “%s”, %s got %s.",
                                     rf_counted(at, classes->count, "class", "classes"), classes->column,
                                     rf_keep(at, rf_format_count(n_dropped ? n_dropped : n_short)),
                                     n_dropped ? "no rows" : "less than an equal share");
        rf_finding_quote(finding, classes->example);
        rf_finding_show(finding, at->inspection, at->linked->inputs[0],
                        rf_where_example(classes->column, classes->example));
    }
}

const RfInspectionRule rf_rule_dropped_class = {
    .name = "dropped-class",
    .severity = RF_SEVERITY_MINOR,
    .type = RF_STRUCTURE,
    .when = "A stratified or weighted sample leaves a class with no rows, or short of its equal share.",
    .why = "Small classes are missing from the sample, or weigh less in it than the others.",
    .suggestion = "Choose another fraction, or combine the small classes first.",
    .measured = TRUE,
    .check_step = check_step,
};
