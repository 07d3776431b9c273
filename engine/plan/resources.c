#include "plan/resources.h"

#include "base/size.h"
#include "flow/json.h"

/* What a worker has in flight is outside the budget, so a small budget has room for only so many. */
#define MEMORY_A_WORKER ((guint64)12 << 20)

RfExecutorOptions rf_resources_for(RfEnvironment *environment, guint workers, guint64 memory)
{
    RfFlow *flow = environment->flow;
    if (!memory) {
        g_autofree char *size = rf_json_written(rf_flow_get_setting(flow, "max_memory"));
        rf_memory_limit_parse(size, &memory, NULL);
    }
    JsonNode *most_workers = rf_flow_get_setting(flow, "max_workers");
    if (!workers && rf_json_is_integer(most_workers))
        workers = (guint)json_node_get_int(most_workers);
    if (!workers)
        workers = g_get_num_processors();
    return (RfExecutorOptions){
        .budget = rf_budget_new(memory, environment->temp_dir),
        .n_workers = (guint)MIN(workers, MAX(memory, RF_LEAST_MEMORY) / MEMORY_A_WORKER),
        .cancellable = environment->cancellable,
    };
}
