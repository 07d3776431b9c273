#include "inspect/rule.h"
#include "steps/measures.h"

enum {
    MOST_COLUMNS_SEARCHED = 20
};

static char *where_any_column_has(const RfSchema *schema, const char *example)
{
    GString *where = g_string_new(NULL);
    for (guint i = 0; schema && example && i < MIN(rf_schema_length(schema), MOST_COLUMNS_SEARCHED); i++) {
        g_autofree char *one = rf_where_example(rf_schema_field(schema, i)->name, example);
        g_string_append_printf(where, "%s%s", i ? " or " : "", one);
    }
    return g_string_free(where, !where->len);
}

static void check_step(const RfInspected *at)
{
    const RfMeasure *rows = rf_measure(at, RF_MEASURE_NOT_DATA_ROWS, NULL);
    if (!rows || !rows->count)
        return;
    RfFinding *finding = rf_find(at, NULL, "The source has %s%s with a subtotal or the header again.",
                                 rf_rows(at, rows->count), rf_in_sample(at));
    rf_finding_quote(finding, rows->example);
    rf_finding_show(finding, at->inspection, (RfSource){at->index},
                    where_any_column_has(at->evidence->schema, rows->example));
}

const RfInspectionRule rf_rule_not_data_rows = {
    .name = "not-data-rows",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_STRUCTURE,
    .when = "Subtotals or a repeated header are among a source's rows.",
    .why = "They are read as data, so counts and sums include them.",
    .suggestion = "Remove them with a Filter step right after the source.",
    .measured = TRUE,
    .check_step = check_step,
};
