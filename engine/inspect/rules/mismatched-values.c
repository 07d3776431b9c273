#include "inspect/mentions.h"
#include "inspect/remedies.h"
#include "inspect/rule.h"
#include "table/watch.h"

/* These are the ways to look at such cells or repair them, or they only pass them on. */
static gboolean expects_them(const RfInspected *at)
{
    static const char *const types[] = {"profile", "clean",   "convert", "fill",   "split",
                                        "union",   "unpivot", "sql",     "script", NULL};
    return rf_is_any(at, types) || (at->linked->flags & RF_STEP_OUTPUT) ||
           rf_step_on_error(at->step) == RF_ON_ERROR_REJECT || rf_step_calls(at->step, "is_mismatched");
}

static gboolean reports(const RfInspected *at, gconstpointer column)
{
    return rf_measure(at, RF_MEASURE_MISMATCHED, column) && !expects_them(at);
}

static void report(const RfInspected *at, guint input, const RfMeasure *cells)
{
    if (input >= at->linked->n_inputs || expects_them(at) ||
        rf_any_before(rf_input(at, input), reports, cells->column))
        return;
    RfFinding *finding =
        rf_find(at, cells->column, "Column “%s” has %s%s that could not be read as its type.", cells->column,
                rf_counted(at, cells->count, "cell", "cells"), rf_in_sample(at));
    g_autofree char *name = rf_formula_quote_column(cells->column);
    rf_finding_quote(finding, cells->example);
    rf_finding_show(finding, at->inspection, at->linked->inputs[input],
                    g_strdup_printf("is_mismatched(%s)", name));
    if (input == 0)
        rf_offer_setting_aside(finding, rf_keep(at, g_strdup_printf("not is_mismatched(%s)", name)));
}

static void check_step(const RfInspected *at)
{
    RF_FOR_MEASURES (cells, at, RF_MEASURE_MISMATCHED)
        report(at, 0, cells);
    RF_FOR_MEASURES (cells, at, RF_MEASURE_MISMATCHED_RIGHT)
        report(at, 1, cells);
}

const RfInspectionRule rf_rule_mismatched_values = {
    .name = "mismatched-values",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_STRUCTURE,
    .when = "A column that a step reads as values has cells that are not of its type.",
    .why = "Such cells equal no valid value, sort last, and are row errors in a calculation.",
    .suggestion =
        "Correct them with a Clean step, list them in the source's empty_values, or set those rows aside.",
    .measured = TRUE,
    .check_step = check_step,
};
