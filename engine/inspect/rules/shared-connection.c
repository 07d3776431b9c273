#include "inspect/rule.h"
#include "plan/clash.h"

typedef struct {
    const RfInspected *writer;
    guint n_steps;
    double seconds;
} Use;

/* NULL for a step that used no database. */
static char *database_of(const RfInspected *at)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    return rf_ran(at) && rf_step_get_text(at->step, "url") ? rf_find_home_of_parts(at->linked, names) : NULL;
}

static void check_flow(RfInspection *inspection)
{
    g_autoptr(GHashTable) by_database = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) uses = g_ptr_array_new_with_free_func(g_free);
    for (const RfInspected *at = inspection->steps; at->step; at++) {
        g_autofree char *database = database_of(at);
        if (!database)
            continue;
        Use *use = g_hash_table_lookup(by_database, database);
        if (!use) {
            g_ptr_array_add(uses, use = g_new0(Use, 1));
            g_hash_table_insert(by_database, g_steal_pointer(&database), use);
        }
        use->n_steps++;
        use->seconds += rf_ran(at)->seconds;
        if (at->linked->flags & RF_STEP_OUTPUT)
            use->writer = at;
    }
    for (guint i = 0; i < uses->len; i++) {
        const Use *use = uses->pdata[i];
        if (use->writer && use->n_steps > 1 && use->seconds >= RF_NOTABLE_SECONDS)
            rf_find(use->writer, NULL, "This output is one of %u steps that spent %s on the same database.",
                    use->n_steps, rf_seconds(use->writer, use->seconds));
    }
}

const RfInspectionRule rf_rule_shared_connection = {
    .name = "shared-connection",
    .severity = RF_SEVERITY_MINOR,
    .type = RF_PERFORMANCE,
    .when = "Steps that use one database, one of them to write, spend a second or more on it.",
    .why = "They compete for that database, and a SQLite file takes only one writer at a time.",
    .suggestion = "Write to a database of its own, or persist what is read so that later runs leave the "
                  "database to the writer.",
    .measured = TRUE,
    .check_flow = check_flow,
};
