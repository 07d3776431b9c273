#include "inspect/rule.h"

static void check_step(const RfInspected *at)
{
    if (rf_is(at, "read-csv") && !rf_json_is_empty(rf_step_get(at->step, "query")))
        rf_find(at, NULL, "This source runs a SQL query over a flat file.");
}

const RfInspectionRule rf_rule_source_query = {
    .name = "source-query",
    .severity = RF_SEVERITY_CRITICAL,
    .type = RF_PERFORMANCE,
    .when = "A file source has a `query`.",
    .why = "A file cannot be queried as it is read. All of it is first copied into a temporary database, and "
           "no row moves on until that is done.",
    .suggestion = "Remove the query, and do its work with Filter, Select and Group steps, which stream.",
    .check_step = check_step,
};
