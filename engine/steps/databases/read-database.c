#include "flow/json.h"
#include "sql/step.h"
#include "steps/databases/connection.h"

enum {
    MOST_CONDITIONS = 100
};

typedef struct {
    RfOperator op;
    RfDatabase *database;
    RfRelation relation;
    GPtrArray *conditions;
    char *rising_order; /* for an incremental source, as is the mark */
    char *mark;
    guint64 most_bytes;
    RfPacking *packing;

    /* In turn. */
    gboolean started, ended;
    guint64 bytes_read;
} Reader;

static void clear(RfOperator *op)
{
    Reader *self = (Reader *)op;
    rf_database_close(self->database);
    rf_relation_clear(&self->relation);
    g_ptr_array_unref(self->conditions);
    g_free(self->rising_order);
    g_free(self->mark);
    rf_unref(self->packing);
}

static const RfTableColumn *column_at(const Reader *self, guint index)
{
    g_assert(self->relation.columns);
    return &g_array_index(self->relation.columns, RfTableColumn, index);
}

/* Rows with an odd cell always come, so that the filter decides about them, or raises. */
static void take_guard(RfOperator *op, RfGuard *guard)
{
    Reader *self = (Reader *)op;
    if (!self->relation.columns || self->conditions->len >= MOST_CONDITIONS)
        return;
    g_autofree const char **columns = g_new0(const char *, guard->n_filter_columns + 1);
    g_autoptr(GString) odd = g_string_new(NULL);
    for (guint i = 0; i < guard->columns->len; i++) {
        RfGuardColumn place = g_array_index(guard->columns, RfGuardColumn, i);
        columns[place.in_filter] = column_at(self, place.here)->compared;
        if (column_at(self, place.here)->odd)
            g_string_append_printf(odd, " OR %s", column_at(self, place.here)->odd);
    }
    const char *difference = NULL;
    g_autofree char *sql = rf_formula_to_sql(
        guard->formula, &(RfSqlScope){self->database->class->dialect, columns}, &difference, NULL);
    if (sql && !difference && guard->columns->len < MOST_CONDITIONS)
        g_ptr_array_add(
            self->conditions,
            g_strdup_printf(guard->removes ? "(NOT coalesce(%s, false)%s)" : "(%s%s)", sql, odd->str));
}

static char *write_query(const Reader *self)
{
    GString *sql = g_string_new(self->packing->n_cells ? "SELECT " : "SELECT NULL");
    for (guint cell = 0; cell < self->packing->n_cells; cell++)
        g_string_append_printf(sql, "%s%s", cell ? ", " : "",
                               column_at(self, self->packing->columns[cell])->name);
    g_string_append_printf(sql, " FROM %s", self->relation.sql);
    for (guint i = 0; i < self->conditions->len; i++)
        g_string_append_printf(sql, " %s %s", i ? "AND" : "WHERE", (const char *)self->conditions->pdata[i]);
    const char *key = self->relation.order && *self->relation.order ? self->relation.order : NULL;
    if (self->rising_order)
        g_string_append_printf(sql, " ORDER BY %s", self->rising_order);
    if (key)
        g_string_append_printf(sql, "%s%s", self->rising_order ? ", " : " ORDER BY ", key);
    return g_string_free(sql, FALSE);
}

static gboolean start(RfOperator *op, GError **error)
{
    Reader *self = (Reader *)op;
    gboolean is_table = self->relation.columns != NULL;
    self->packing = rf_packing_new(self->relation.schema, is_table ? op->needed[RF_PORT_MAIN] : NULL, FALSE);
    op->query = is_table ? write_query(self) : g_strdup(self->relation.sql);
    return TRUE;
}

static RfTextRows *fetch(Reader *self, GError **error)
{
    const RfDatabaseClass *class = self->database->class;
    gboolean started = self->started || class->start(self->database, self->op.query, self->packing, error);
    self->started = TRUE;
    RfTextRows *rows = started ? class->fetch(self->database, &self->ended, error) : NULL;
    self->bytes_read += rows ? rows->bytes.length : 0;
    self->op.partial = !self->ended;
    self->ended |= !rows || (self->most_bytes && self->bytes_read >= self->most_bytes);
    return rows;
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    Reader *self = (Reader *)op;
    rf_task_enter(task);
    if (self->ended)
        return RF_PRODUCE_DONE;
    g_autoptr(RfTextRows) rows = fetch(self, error);
    rf_task_leave(task);
    if (!rows)
        return RF_PRODUCE_FAILED;
    const RfDatabaseClass *class = self->database->class;
    g_autoptr(RfTextRows) decoded = class->decode ? class->decode(rows, self->packing) : rf_ref(rows);
    rf_task_emit(task, RF_PORT_MAIN, rf_text_rows_batch(decoded, self->packing));
    return RF_PRODUCE_MORE;
}

static char *mark(RfOperator *op, GError **error)
{
    return g_strdup(((Reader *)op)->mark);
}

/* The rows up to a value of the rising column, which is "" for none. Empty cells come first. */
static char *write_up_to(const char *column, const char *value)
{
    return *value ? g_strdup_printf("(%s <= %s OR %s IS NULL)", column, value, column)
                  : g_strdup_printf("%s IS NULL", column);
}

/* A mark is "COUNT VALUE": the highest value, and how many rows there were. Counting the rows up to that
 * value again shows one that came late, with a value that was already passed. */
static gboolean plan_increment(Reader *self, RfBinding *binding, GError **error)
{
    int index = rf_schema_find(self->relation.schema, rf_step_get_text(binding->step, "incremental"), error);
    if (index < 0)
        return rf_step_prefix_error(binding->step, "incremental", error);
    const char *column = column_at(self, (guint)index)->name;
    const char *table = self->relation.sql;
    const char *last = binding->mark ? strchr(binding->mark, ' ') : NULL;
    g_autofree char *old = write_up_to(column, last ? last + 1 : "");
    g_autofree char *sql = g_strdup_printf(
        "SELECT count(*), count(%s), count(CASE WHEN %s THEN 1 END), "
        "(SELECT %s(%s) FROM %s WHERE %s IS NOT NULL ORDER BY %s DESC LIMIT 1) FROM %s",
        column, old, self->database->class->quote_function, column, table, column, column, table);
    g_auto(GStrv) facts = self->database->class->ask(self->database, sql, error);
    if (!facts)
        return FALSE;

    self->mark = g_strconcat(facts[0], " ", facts[3], NULL);
    g_ptr_array_add(self->conditions, write_up_to(column, facts[3]));
    g_autofree char *recounted = g_strconcat(facts[2], last, NULL);
    gboolean resumes = last && g_str_equal(recounted, binding->mark);
    if (resumes)
        g_ptr_array_add(self->conditions, last[1] ? g_strdup_printf("%s >%s", column, last)
                                                  : g_strdup_printf("%s IS NOT NULL", column));
    else if (binding->mark)
        self->op.not_resumed = g_strdup_printf(
            "Rows were deleted, or added without a higher value of %s, since the last run", column);
    self->rising_order =
        g_strconcat(column, resumes || g_str_equal(facts[0], facts[1]) ? "" : " NULLS FIRST", NULL);
    return TRUE;
}

static gboolean has(RfStep *step, const char *setting)
{
    return !rf_json_is_empty(rf_step_get(step, setting));
}

static gboolean describe(Reader *self, RfBinding *binding, GError **error)
{
    RfStep *step = binding->step;
    if (has(step, "table") == has(step, "query"))
        return rf_fail(error, RF_ERROR_FLOW, "Fill in one of “Table” (table) and “Query” (query)");
    if (has(step, "query") && has(step, "incremental"))
        return rf_fail(error, RF_ERROR_FLOW, "Only a table can be read incrementally, not a query");
    g_autofree char *url = rf_environment_url(binding->environment, step, "url", error);
    RfConnecting connecting = rf_connecting_in(binding->environment, url);
    if (!url || !(self->database = rf_database_open(&connecting, error)))
        return FALSE;
    const RfDatabaseClass *class = self->database->class;
    if (has(step, "query"))
        return class->describe_query(self->database, rf_step_get_text(step, "query"), &self->relation, error);
    return class->describe_table(self->database, rf_step_get_text(step, "table"), &self->relation, error) &&
           (self->relation.columns || rf_fail(error, RF_ERROR_DATA, "The table has no columns")) &&
           (!has(step, "incremental") || plan_increment(self, binding, error));
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(Reader),
                                          .take_guard = take_guard,
                                          .mark = mark,
                                          .start = start,
                                          .produce = produce,
                                          .clear = clear};
    g_autoptr(RfOperator) op = rf_binding_new_operator(binding, &class);
    Reader *self = (Reader *)op;
    self->conditions = g_ptr_array_new_with_free_func(g_free);
    self->most_bytes = binding->environment->source_bytes;
    if (!describe(self, binding, error))
        return NULL;
    rf_operator_set_schema(op, RF_PORT_MAIN, rf_ref(self->relation.schema));
    return g_steal_pointer(&op);
}

/* In a database of another kind, it is a table named by the step's id, as a file is. */
static void translate(RfOperator *op, RfSqlStep *sql)
{
    const Reader *self = (Reader *)op;
    if (sql->writer.dialect != self->database->class->dialect)
        return;
    g_autofree char *query = g_strchomp(g_strdup(self->relation.sql));
    if (!self->relation.columns && g_str_has_suffix(query, ";"))
        query[strlen(query) - 1] = 0;
    rf_sql_emit_table(sql,
                      self->relation.columns ? self->relation.sql : rf_sql_subquery(&sql->writer, query, "t"),
                      op->schemas[RF_PORT_MAIN],
                      self->relation.order && *self->relation.order ? self->relation.order : NULL, TRUE);
}

const RfStepType rf_step_read_database = {
    .name = "read-database",
    .label = "Read Database",
    .help =
        "Reads a table or a query from SQLite or PostgreSQL. It never changes the database. A table comes in "
        "the order of its primary key, and is asked only for the columns and rows that the flow needs.",
    .keywords = "open import load source input sqlite postgresql postgres sql table",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_VOLATILE,
    .settings =
        (const RfSetting[]){
            RF_DATABASE_SETTING,
            {"table", RF_SETTING_TEXT, "Table", "A table or a view; schema.table for one in another schema.",
             RF_SETTING_TABLE},
            {"query", RF_SETTING_LONG_TEXT, "Query", "One SELECT, in place of a table.", RF_SETTING_SQL},
            {"incremental", RF_SETTING_COLUMN, "Read only rows with a higher",
             "A rising column of a table whose rows never change. Each run then reads only the new rows, and "
             "rows come in this column's order.",
             RF_SETTING_ADVANCED | RF_SETTING_OWN_COLUMNS, .empty_label = "Read all rows"},
            {NULL},
        },
    .more_flags = rf_database_flags,
    .summarize = rf_database_summarize,
    .bind = bind_step,
    .translate = translate,
    .find_parts = rf_database_find_parts,
};
