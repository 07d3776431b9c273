#include "inspect/remedies.h"
#include "inspect/rule.h"
#include "steps/measures.h"

static void check_step(const RfInspected *at)
{
    RF_FOR_MEASURES (misses, at, RF_MEASURE_NEAR_MISSES) {
        gboolean only_case = rf_measured(at, RF_MEASURE_CASE_MISSES, misses->column) == misses->count;
        RfFinding *finding =
            rf_find(at, misses->column, "Of %s looked at, %s would match but for %s in column “%s”.",
                    rf_counted(at, rf_measured(at, RF_MEASURE_UNMATCHED_SEEN, NULL), "unmatched row",
                               "unmatched rows"),
                    rf_keep(at, rf_format_count(misses->count)),
                    only_case ? "case" : "case, spaces or leading zeros", misses->column);
        const RfMeasure *partner = rf_measure(at, RF_MEASURE_NEAR_PARTNER, misses->column);
        if (misses->example && partner && partner->example)
            finding->values =
                g_strdup_printf("%s does not match %s.", rf_keep(at, rf_text_quote(rf_text(misses->example))),
                                rf_keep(at, rf_text_quote(rf_text(partner->example))));
        int unmatched = rf_step_find_port(at->step, "left_only");
        if (unmatched >= 0)
            rf_finding_show(finding, at->inspection, (RfSource){at->index, (guint)unmatched}, NULL);
        else
            rf_finding_show(finding, at->inspection, at->linked->inputs[0],
                            rf_where_example(misses->column, misses->example));
        if (only_case && !rf_step_get_boolean(at->step, "ignore_case")) {
            rf_finding_suggest(finding, "Turn on “Ignore case” (ignore_case).");
            rf_offer_setting(finding, "Ignore Case", "ignore_case", "true", FALSE);
        }
    }
}

const RfInspectionRule rf_rule_near_miss_keys = {
    .name = "near-miss-keys",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_STRUCTURE,
    .when = "Unmatched keys would match but for case, spaces or leading zeros.",
    .why = "Rows that belong together are treated as having no match.",
    .suggestion = "Before this step, trim the keys of both sides and give them the same case and type.",
    .measured = TRUE,
    .check_step = check_step,
};
