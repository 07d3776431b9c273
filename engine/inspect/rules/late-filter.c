#include "inspect/mentions.h"
#include "inspect/rule.h"

static gboolean runs_code(const RfInspected *at)
{
    return rf_is(at, "script") || rf_is(at, "sql");
}

static gboolean groups_by(const RfInspected *at, const char *column)
{
    g_autoptr(GArray) keys = rf_is(at, "group") ? rf_step_get_entries(at->step, "by") : NULL;
    for (guint i = 0; keys && i < keys->len; i++)
        if (g_str_equal(g_array_index(keys, RfEntry, i).name, column))
            return TRUE;
    return FALSE;
}

static gboolean may_move_above(const RfInspected *at, const char *column)
{
    if (runs_code(at) || groups_by(at, column) || (at->linked->flags & RF_STEP_TRANSPARENT))
        return TRUE;
    if (at->linked->flags & RF_STEP_MATCHES)
        return (at->linked->flags & RF_STEP_ROW_WISE) != 0;
    return rf_step_leaves_column(at->step, column);
}

static gboolean is_given(const RfInspected *at, const char *column)
{
    for (guint input = 0; input < (runs_code(at) ? at->linked->n_inputs : 1); input++) {
        const RfSchema *schema = rf_input(at, input)->evidence->schema;
        if (schema && rf_schema_find(schema, column, NULL) >= 0)
            return TRUE;
    }
    return FALSE;
}

/* The filter can take the rows away from `at` only if it is the first one that all of them reach. */
static const RfInspected *find_filter(const RfInspected *at)
{
    const RfInspected *next = at->reader;
    while (next && !rf_is(next, "filter") && !runs_code(next) && !next->linked->persist)
        next = next->reader;
    return next && rf_is(next, "filter") && next->linked->presence == RF_PRESENT ? next : NULL;
}

static gboolean could_precede(const RfInspected *filter, const RfInspected *at, const char *column)
{
    for (const RfInspected *step = at; step != filter; step = step->reader)
        if (!may_move_above(step, column) || rf_input(step->reader, 0) != step)
            return FALSE;
    return is_given(at, column);
}

static gboolean has_rest_linked(const RfInspected *filter)
{
    for (const RfInspected *at = filter->inspection->steps; !filter->reader && at->step; at++)
        for (guint input = 0; input < at->linked->n_inputs; input++)
            if (rf_input(at, input) == filter && at->linked->inputs[input].port != RF_PORT_MAIN)
                return TRUE;
    return FALSE;
}

static void check_step(const RfInspected *at)
{
    const RfInspected *filter =
        at->linked->n_inputs && (runs_code(at) || at->linked->persist) ? find_filter(at) : NULL;
    if (!filter || has_rest_linked(filter))
        return;
    g_autoptr(GPtrArray) columns = rf_formula_mentions(rf_step_get_text(filter->step, "where"));
    for (guint i = 0; i < columns->len; i++)
        if (!could_precede(filter, at, columns->pdata[i]))
            return;
    if (columns->len)
        rf_find(filter, columns->pdata[0],
                "This filter comes after the %s step %s, though “%s” was there before it.",
                runs_code(at) ? rf_step_type(at->step)->name : "persisted", rf_named(at),
                (char *)columns->pdata[0]);
}

const RfInspectionRule rf_rule_late_filter = {
    .name = "late-filter",
    .severity = RF_SEVERITY_MAJOR,
    .type = RF_PERFORMANCE,
    .when = "A filter follows a script, SQL or persisted step, on columns that were there before it.",
    .why = "Riffle cannot move a filter past such a step, which therefore handles rows that are then thrown "
           "away.",
    .suggestion = "If that step does not need those rows or change these columns, put the filter before it.",
    .check_step = check_step,
};
