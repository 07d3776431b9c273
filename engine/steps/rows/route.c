#include "flow/binding.h"
#include "sql/step.h"
#include "steps/rows/deal.h"

typedef struct {
    RfOperator parent;
    GPtrArray *conditions;
} Route;

static void need(RfOperator *op, guint8 **inputs)
{
    Route *self = (Route *)op;
    rf_deal_need(op, inputs);
    for (guint i = 0; i < self->conditions->len; i++)
        rf_formula_need(self->conditions->pdata[i], inputs[0]);
}

/* A condition sees only the rows that no earlier one took, so it raises no error for those. */
static void choose_ports(Route *self, RfBatch *batch, guint32 *ports, RfRowErrors *errors)
{
    guint n_left = batch->n_rows;
    g_autofree guint32 *left = g_new(guint32, n_left);
    for (guint row = 0; row < n_left; row++) {
        left[row] = row;
        ports[row] = RF_PORT_EXTRA + self->conditions->len;
    }

    for (guint route = 0; route < self->conditions->len && n_left > 0; route++) {
        g_autoptr(RfBatch) rows =
            n_left == batch->n_rows ? rf_ref(batch) : rf_batch_take(batch, left, n_left);
        g_auto(RfRowErrors) met = {.n_rows = n_left};
        g_autoptr(RfColumn) truth = rf_formula_evaluate(self->conditions->pdata[route], rows, NULL, &met);
        guint n_tried = n_left;
        n_left = 0;
        for (guint i = 0; i < n_tried; i++) {
            if (rf_row_errors_has(&met, i))
                rf_row_errors_add(errors, left[i], "%s", met.messages[i]);
            if (truth->values[i])
                ports[left[i]] = RF_PORT_EXTRA + route;
            else
                left[n_left++] = left[i];
        }
    }
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    g_autofree guint32 *ports = g_new0(guint32, batch->n_rows);
    g_auto(RfRowErrors) errors = {.n_rows = batch->n_rows};
    choose_ports((Route *)op, batch, ports, &errors);
    if (!rf_deal_errors(op, task, batch, &errors, ports, error))
        return FALSE;

    guint rest = op->n_ports - 1;
    for (guint port = RF_PORT_EXTRA; port <= rest; port++)
        rf_deal_rows(op, task, port, batch, ports, port);
    for (guint row = 0; row < batch->n_rows; row++) {
        if (ports[row] >= RF_PORT_EXTRA && ports[row] < rest)
            ports[row] = RF_PORT_MAIN;
    }
    rf_deal_rows(op, task, RF_PORT_MAIN, batch, ports, RF_PORT_MAIN);
    return TRUE;
}

static void clear(RfOperator *op)
{
    g_ptr_array_unref(((Route *)op)->conditions);
}

static const RfOperatorClass route_class = {
    .size = sizeof(Route),
    .need = need,
    .trace = rf_operator_trace_same,
    .push = push,
    .clear = clear,
};

static gboolean add_route(Route *self, const RfEntry *route, GHashTable *names, const RfScope *scope,
                          GError **error)
{
    if (!*route->name)
        return rf_fail(error, RF_ERROR_FLOW, "Route %u has no name", self->conditions->len + 1);
    if (!g_hash_table_add(names, (gpointer)route->name))
        return rf_fail(error, RF_ERROR_FLOW, "A route cannot be called “%s”: another port has that name",
                       route->name);
    RfFormula *condition = rf_formula_new_condition(route->value, scope, error);
    if (!condition) {
        g_prefix_error(error, "Route “%s”: ", route->name);
        return FALSE;
    }
    g_ptr_array_add(self->conditions, condition);
    return TRUE;
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    g_autoptr(RfOperator) op = rf_binding_new_operator(binding, &route_class);
    Route *self = (Route *)op;
    self->conditions = g_ptr_array_new_with_free_func(rf_unref);

    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_add(names, "rest");
    g_hash_table_add(names, "errors");
    RfScope scope = rf_binding_scope(binding, binding->inputs[0]);
    g_autoptr(GArray) routes = rf_step_get_entries(binding->step, "routes");
    for (guint i = 0; i < routes->len; i++) {
        if (!add_route(self, &g_array_index(routes, RfEntry, i), names, &scope, error))
            return NULL;
    }
    return g_steal_pointer(&op);
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    const GPtrArray *conditions = ((Route *)op)->conditions;
    RfSqlWriter *writer = &sql->writer;
    RfSqlRows rows = rf_sql_input(sql, 0);
    GPtrArray *taken = rf_sql_list(writer);
    const char *left = NULL;
    for (guint i = 0; i < conditions->len; i++) {
        const char *met = rf_sql_rows_condition(&rows, conditions->pdata[i], left);
        rf_sql_add(taken, rf_sql_and(writer, left, met));
        left = rf_sql_share(writer, rf_sql_and(writer, left, RF_SQL(writer, "$1 IS NOT TRUE", met)));
    }
    rf_sql_add(taken, left);
    rows.where = rf_sql_settle(sql, &rows);
    for (guint i = 0; i < taken->len; i++) {
        RfSqlRows routed = rf_sql_rows_where(&rows, taken->pdata[i]);
        rf_sql_emit(sql, RF_PORT_EXTRA + i, &routed);
    }
    RfSqlRows routed = rf_sql_rows_where(&rows, RF_SQL(writer, "NOT ($1)", left));
    rf_sql_emit(sql, RF_PORT_MAIN, &routed);
}

static char *summarize(RfStep *step)
{
    return rf_step_list_names(step, "routes");
}

static const RfSetting settings[] = {
    {.name = "routes",
     .kind = RF_SETTING_ROUTES,
     .label = "Routes",
     .help = "A name and a condition for each route, such as large and amount > 1000. They are tried from "
             "the top.",
     .flags = RF_SETTING_REQUIRED},
    {NULL},
};

static const RfPort own_ports[] = {
    {"rest", "Rest", "The rows that meet none of the conditions."},
    {NULL},
};

const RfStepType rf_step_route = {
    .name = "route",
    .label = "Route",
    .help = "Sends each row down the first route whose condition it meets. Every route is a port of its own; "
            "the step's result has the rows of all the routes together.",
    .keywords = "branch switch case divide separate split rows conditions",
    .category = RF_CATEGORY_ROWS,
    .flags = RF_STEP_ROW_ERRORS | RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .ports = own_ports,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
