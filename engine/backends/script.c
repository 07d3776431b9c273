#include "backends/script.h"

#include "algorithms/draw.h"
#include "backends/translation.h"
#include "flow/mentions.h"

static const char *const settings[] = {
    "spark.sql.variable.substitute=false",
    "spark.sql.ansi.enabled=true",
    "spark.sql.session.timeZone=UTC",
    "spark.sql.legacy.timeParserPolicy=CORRECTED",
    "spark.sql.parser.escapedStringLiterals=false",
    /* With these two, a number that does not fit is an error, and loses no places. */
    "spark.sql.decimalOperations.allowPrecisionLoss=false",
    "spark.sql.legacy.decimal.retainFractionDigitsOnTruncate=true",
    /* Each view is analyzed once, however many follow it. */
    "spark.sql.legacy.storeAnalyzedPlanForView=true",
    "spark.sql.analyzer.maxIterations=10000",
    /* These would copy named expressions into each other, which doubles their size at every level. */
    "spark.sql.constraintPropagation.enabled=false",
    ("spark.sql.optimizer.excludedRules=org.apache.spark.sql.catalyst.optimizer.PushDownPredicates,"
     "org.apache.spark.sql.catalyst.optimizer.PushPredicateThroughNonJoin"),
};

/* The rows at a port. Their view is made only once someone wants it. */
typedef struct {
    RfSqlPort *port;
    gboolean told;
} View;

struct RfSqlScript {
    RfLinks *links;
    RfSqlSession session;
    GPtrArray *translations; /* of RfSqlStep, which own the views' ports */
    GHashTable *views;       /* by port_key() */
    GHashTable *errors;      /* by step */
    guint n_views;
};

static gpointer port_key(RfSource port)
{
    return GSIZE_TO_POINTER((gsize)port.port * RF_MAX_STEPS * 2 + port.step);
}

static void tell(const RfSqlScript *self, const char *statement)
{
    if (self->session.tell)
        self->session.tell(statement, self->session.data);
}

RfSqlScript *rf_sql_script_new(RfLinks *links, const RfSqlSession *session)
{
    RfSqlScript *self = g_new(RfSqlScript, 1);
    *self = (RfSqlScript){links, session ? *session : (RfSqlSession){0},
                          g_ptr_array_new_with_free_func((GDestroyNotify)rf_sql_step_free),
                          g_hash_table_new_full(NULL, NULL, NULL, g_free), g_hash_table_new(NULL, NULL)};
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autofree char *statement = g_strconcat("SET ", settings[i], NULL);
        tell(self, statement);
    }
    return self;
}

void rf_sql_script_free(RfSqlScript *self)
{
    g_hash_table_unref(self->errors);
    g_hash_table_unref(self->views);
    g_ptr_array_unref(self->translations);
    g_free(self);
}

static RfSqlStep *adopt(RfSqlScript *self, RfSqlStep *sql)
{
    sql->writer.ask = self->session.ask;
    sql->writer.ask_data = self->session.data;
    g_ptr_array_add(self->translations, sql);
    return sql;
}

/* For rows that are no step's work. They are emitted at the main port. */
static RfSqlStep *start_own(RfSqlScript *self)
{
    static const RfOperatorClass class = {.size = sizeof(RfOperator)};
    g_autoptr(RfOperator) op = rf_operator_new(&class, NULL, 0, 0);
    return adopt(self, rf_sql_step_new(&rf_sql_spark_exact, op, NULL));
}

static void name_view(RfSqlScript *self, RfSqlStep *sql, guint port)
{
    sql->ports[port].relation.name = RF_SQL_PRINT(&sql->writer, "v%u", ++self->n_views);
}

static const RfSqlRelation *create_view(const RfSqlScript *self, const RfSqlPort *port)
{
    g_autofree char *query = rf_sql_lay_out(port->query, NULL, TRUE);
    g_autofree char *statement =
        g_strdup_printf("CREATE OR REPLACE TEMPORARY VIEW %s AS %s", port->relation.name, query);
    tell(self, statement);
    return &port->relation;
}

static void put_view(RfSqlScript *self, RfSource port, View view)
{
    g_hash_table_insert(self->views, port_key(port), g_memdup2(&view, sizeof view));
}

const RfSqlRelation *rf_sql_script_relation(RfSqlScript *self, RfSource port)
{
    View *view = g_hash_table_lookup(self->views, port_key(port));
    if (view && !view->told) {
        create_view(self, view->port);
        view->told = TRUE;
    }
    return view ? &view->port->relation : NULL;
}

const char *rf_sql_script_errors(RfSqlScript *self, guint step)
{
    return g_hash_table_lookup(self->errors, GUINT_TO_POINTER(step));
}

/* Each answer is a column's index, a space, and the shape of some of its cells. */
static void measure(RfSqlWriter *writer, const char *view, RfSqlCell *cells, const char *const *valid,
                    guint count)
{
    GPtrArray *shapes = rf_sql_list(writer);
    for (guint i = 0; i < count; i++) {
        if (cells[i].type != RF_TYPE_NUMBER && cells[i].type != RF_TYPE_DATETIME)
            continue;
        const char *shape = rf_sql_shape(writer, cells[i].type, cells[i].value);
        rf_sql_add(shapes,
                   RF_SQL_PRINT(writer, "CASE WHEN %s THEN concat('%u ', %s) END", valid[i], i, shape));
    }
    if (!shapes->len)
        return;
    const char *query = RF_SQL(writer,
                               "SELECT DISTINCT shape FROM (SELECT explode(array($1)) AS shape FROM $2) AS t "
                               "WHERE shape IS NOT NULL",
                               rf_sql_join(writer, shapes, ", "), view);
    for (const char *const *answer = rf_sql_ask(writer, query); *answer; answer++) {
        char *shape;
        guint64 column = g_ascii_strtoull(*answer, &shape, 10);
        if (column < count && *shape)
            rf_sql_cell_admit(&cells[column], rf_text(shape + 1));
    }
}

gboolean rf_sql_script_read(RfSqlScript *self, RfSource port, const RfSqlTexts *texts, GError **error)
{
    RfSqlStep *sql = start_own(self);
    RfSqlWriter *writer = &sql->writer;
    guint count = rf_schema_length(texts->schema);
    RfSqlCell *cells = RF_SQL_NEW(writer, RfSqlCell, count);
    const char **valid = RF_SQL_NEW(writer, const char *, count);
    for (guint i = 0; i < count; i++) {
        RfType type = rf_schema_field(texts->schema, i)->type;
        gboolean typed = type != RF_TYPE_TEXT;
        cells[i] = (RfSqlCell){type, RF_SQL_PRINT(writer, typed ? "nullif(t%u, '')" : "t%u", i),
                               .may_mismatch = typed && texts->may_mismatch && texts->may_mismatch[i]};
        valid[i] = cells[i].may_mismatch ? RF_SQL_PRINT(writer, "NOT m%u", i) : "true";
    }
    measure(writer, texts->view, cells, valid, count);

    RfSqlRows rows = {writer, texts->view, .order = RF_SQL_ORDER,
                      .origin = texts->has_origin ? RF_SQL_ORIGIN : NULL};
    for (guint i = 0; i < count; i++)
        rf_sql_rows_add(
            &rows, rf_sql_parse(writer, cells[i], cells[i].value, cells[i].may_mismatch ? valid[i] : NULL),
            NULL);
    rf_sql_emit_as(sql, RF_PORT_MAIN, &rows, texts->schema);
    if (!rf_translation_succeeded(sql, error))
        return FALSE;
    name_view(self, sql, RF_PORT_MAIN);
    put_view(self, port, (View){sql->ports});
    return TRUE;
}

gboolean rf_sql_script_restore(RfSqlScript *self, RfSource port, const char *view, JsonNode *description,
                               GError **error)
{
    RfSqlStep *sql = start_own(self);
    if (!rf_sql_relation_from_json(&sql->ports->relation, &sql->writer, description))
        return rf_fail(error, RF_ERROR_DATA, "The description of its stored result is damaged");
    sql->ports->relation.name = rf_sql_keep(&sql->writer, g_strdup(view));
    put_view(self, port, (View){sql->ports, TRUE});
    return TRUE;
}

static const char *add_mention(const char *name, guint input, gpointer schema)
{
    if (rf_schema_find_exact(schema, name) < 0)
        rf_schema_add(schema, &(RfField){name, RF_TYPE_TEXT, .untyped = TRUE});
    return NULL;
}

/* Tries a step on the columns that it mentions, with no types. Only a refusal means anything then. */
static gboolean rehearse_blindly(const RfLinkedStep *linked, GError **error)
{
    g_autoptr(RfSchema) schema = rf_schema_new();
    rf_step_visit_mentions(linked->step, add_mention, schema);
    g_autofree RfSqlCell *cells = g_new(RfSqlCell, rf_schema_length(schema) + 1);
    for (guint i = 0; i < rf_schema_length(schema); i++)
        cells[i] = rf_sql_of(RF_TYPE_TEXT, "unknown");
    RfSqlRelation unknown = {"unknown", schema, cells};
    g_autofree const RfSqlRelation **inputs = g_new(const RfSqlRelation *, linked->n_inputs + 1);
    for (guint i = 0; i < linked->n_inputs; i++)
        inputs[i] = &unknown;
    g_autoptr(RfSqlStep) sql =
        rf_schema_length(schema) ? rf_translation_bind(linked, &rf_sql_spark_exact, inputs, NULL) : NULL;
    if (sql)
        rf_step_type(linked->step)->translate(sql->op, sql);
    return !sql || rf_translation_succeeded(sql, error);
}

gboolean rf_sql_script_add(RfSqlScript *self, guint step, GError **error)
{
    const RfLinkedStep *linked = &self->links->steps[step];
    if (linked->is_subflow && !linked->problem)
        return TRUE;
    if (!rf_translation_check(linked, &rf_sql_spark_exact, error))
        return FALSE;
    g_autofree const RfSqlRelation **inputs = g_new0(const RfSqlRelation *, linked->n_inputs + 1);
    for (guint i = 0; i < linked->n_inputs; i++) {
        if (self->links->steps[linked->inputs[i].step].presence != RF_PRESENT)
            continue;
        inputs[i] = rf_sql_script_relation(self, linked->inputs[i]);
        if (!inputs[i])
            return self->session.ask ? rf_fail(error, RF_ERROR_FLOW, "Its input has no rows on Spark")
                                     : rehearse_blindly(linked, error);
    }
    RfSqlStep *sql = rf_translation_bind(linked, &rf_sql_spark_exact, inputs, error);
    if (!sql)
        return FALSE;
    rf_step_type(linked->step)->translate(sql->op, adopt(self, sql));
    const char *errors = rf_sql_step_finish(sql);
    if (!rf_translation_succeeded(sql, error))
        return FALSE;
    g_hash_table_insert(self->errors, GUINT_TO_POINTER(step), (gpointer)errors);
    for (guint port = 0; port < sql->op->n_ports; port++) {
        if (!sql->ports[port].query || (!self->session.ask && (linked->flags & RF_STEP_LATE_COLUMNS)))
            continue;
        name_view(self, sql, port);
        put_view(self, (RfSource){step, port}, (View){&sql->ports[port]});
    }
    return TRUE;
}

static const RfSqlRelation *finish_own(RfSqlScript *self, RfSqlStep *sql, const RfSqlRows *rows,
                                       RfSchema *schema, GError **error)
{
    rf_sql_emit_as(sql, RF_PORT_MAIN, rows, schema);
    name_view(self, sql, RF_PORT_MAIN);
    return rf_translation_succeeded(sql, error) ? create_view(self, sql->ports) : NULL;
}

const RfSqlRelation *rf_sql_script_filter(RfSqlScript *self, const RfSqlRelation *relation,
                                          const RfFormula *condition, GError **error)
{
    RfSqlStep *sql = start_own(self);
    RfSqlRows rows = rf_sql_rows_of(&sql->writer, relation);
    rows.where = rf_sql_rows_condition(&rows, condition, NULL);
    return finish_own(self, sql, &rows, relation->schema, error);
}

const RfSqlRelation *rf_sql_script_draw(RfSqlScript *self, const RfSqlRelation *relation, guint64 seed,
                                        GError **error)
{
    RfSqlStep *sql = start_own(self);
    RfSqlRows rows = rf_sql_rows_of(&sql->writer, relation);
    const char *number = rf_sql_rows_number(&rows, NULL);
    rows.draw = rf_sql_draw(&sql->writer, rf_draw_new(seed, (RfNumber){0}).start, number);
    rows.order = RF_SQL(&sql->writer, "CAST($1 - 1 AS BIGINT)", number);
    rows.order_is_list = FALSE;
    return finish_own(self, sql, &rows, relation->schema, error);
}
