#include "inspect/rule.h"

/* clang-format off */
#define RULES(RULE) \
    RULE(broken_step) RULE(output_clash) RULE(stored_password) RULE(source_query) \
    RULE(join_multiplies) RULE(join_matches_nothing) RULE(mismatched_values) RULE(near_miss_keys) \
    RULE(numbers_as_text) RULE(not_data_rows) RULE(source_missing) RULE(source_changed) RULE(row_errors) \
    RULE(late_filter) RULE(repeated_work) RULE(batching_off) RULE(too_wide) \
    RULE(unused_step) RULE(dropped_class) RULE(empty_output) RULE(wasted_sort) RULE(spilled) \
    RULE(slow_script) RULE(should_persist) RULE(unpruned_partitions) RULE(shared_connection) \
    RULE(missing_file_fails) RULE(unseeded_sample) RULE(needs_sample) RULE(could_be_incremental) \
    RULE(split_outputs) RULE(unmatched_keys)
/* clang-format on */

#define DECLARE(name) extern const RfInspectionRule rf_rule_##name;
#define LIST(name) &rf_rule_##name,

RULES(DECLARE)

const RfInspectionRule *const *rf_rules(void)
{
    static const RfInspectionRule *const rules[] = {RULES(LIST) NULL};
    return rules;
}
