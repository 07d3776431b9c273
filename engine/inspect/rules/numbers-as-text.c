#include "inspect/rule.h"
#include "steps/measures.h"
#include "table/watch.h"

static char *where_not_number(const char *column)
{
    g_autofree char *name = rf_formula_quote_column(column);
    return g_strdup_printf("%s is not null and not regex_matches(%s, '^-?(0|[1-9][0-9]*)([.][0-9]+)?$')",
                           name, name);
}

static void check_step(const RfInspected *at)
{
    RF_FOR_MEASURES (uneven, at, RF_MEASURE_UNEVEN_NUMBERS) {
        guint64 n_texts = rf_measured(at, RF_MEASURE_ORDERED_TEXTS, uneven->column);
        guint64 n_numbers = rf_measured(at, RF_MEASURE_ORDERED_NUMBERS, uneven->column);
        if (2 * n_numbers <= n_texts)
            continue;
        RfFinding *finding =
            rf_find(at, uneven->column, "Column “%s” is %s as text, though %s of %s looked at are numbers.",
                    uneven->column, rf_is(at, "sort") ? "sorted" : "compared",
                    rf_keep(at, rf_format_count(n_numbers)), rf_counted(at, n_texts, "cell", "cells"));
        rf_finding_quote(finding, uneven->example);
        rf_finding_show(finding, at->inspection, at->linked->inputs[0],
                        n_numbers < n_texts ? where_not_number(uneven->column) : NULL);
    }
    RF_FOR_MEASURES (made, at, RF_MEASURE_NUMBERS_MADE_TEXT) {
        RfFinding *finding =
            rf_find(at, made->column,
                    "Column “%s” is not a number in every input, so its numbers in %s%s became text.",
                    made->column, rf_rows(at, made->count), rf_in_sample(at));
        rf_finding_show(finding, at->inspection, (RfSource){at->index}, where_not_number(made->column));
    }
}

const RfInspectionRule rf_rule_numbers_as_text = {
    .name = "numbers-as-text",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_STRUCTURE,
    .when = "Text that is mostly numbers of different widths is sorted or compared, or a union turns numbers "
            "into text.",
    .why = "Text is ordered character by character, so 10 comes before 9.",
    .suggestion = "Make the column a number with the source's types or a Convert step, and deal with the "
                  "cells that are not numbers.",
    .measured = TRUE,
    .check_step = check_step,
};
