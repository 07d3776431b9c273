#include "inspect/rule.h"
#include "steps/measures.h"

static void check_step(const RfInspected *at)
{
    RF_FOR_MEASURES (repeats, at, RF_MEASURE_REPEATED_KEYS) {
        guint64 n_left = rf_measured(at, RF_MEASURE_LEFT_ROWS, NULL);
        RfFinding *finding =
            at->evidence->counted && n_left && at->evidence->rows_out > n_left
                ? rf_find(at, repeats->column, "Keys repeat on both sides: this join turned %s into %s%s.",
                          rf_rows(at, n_left), rf_keep(at, rf_format_count(at->evidence->rows_out)),
                          rf_in_sample(at))
                : rf_find(
                      at, repeats->column,
                      "Keys repeat on both sides: %s%s had the key of an earlier one, and several matches.",
                      rf_counted(at, repeats->count, "left row", "left rows"), rf_in_sample(at));
        rf_finding_quote(finding, repeats->example);
        rf_finding_show(finding, at->inspection, (RfSource){at->index},
                        rf_where_example(repeats->column, repeats->example));
    }
}

const RfInspectionRule rf_rule_join_multiplies = {
    .name = "join-multiplies",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_STRUCTURE,
    .when = "A join's keys repeat on both sides.",
    .why = "Every left row of such a key is paired with every right row of it, so later counts and sums are "
           "too high.",
    .suggestion = "Match on more columns, remove the duplicates from one side, or use a Lookup step.",
    .measured = TRUE,
    .check_step = check_step,
};
