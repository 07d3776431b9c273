#include "inspect/remedies.h"
#include "inspect/rule.h"

static void check_step(const RfInspected *at)
{
    if (rf_is(at, "write-database") && rf_step_get_integer(at->step, "batch_size") == 1)
        rf_offer_setting(rf_find(at, NULL, "This output writes one row at a time."), "Write in Batches",
                         "batch_size", NULL, TRUE);
}

const RfInspectionRule rf_rule_batching_off = {
    .name = "batching-off",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_PERFORMANCE,
    .when = "A database output has `batch_size` 1.",
    .why = "Each row is a separate request to the database, which is many times slower than sending them in "
           "batches.",
    .suggestion = "Leave batch_size at its default. The rows are written in one transaction either way.",
    .check_step = check_step,
};
