#include "steps/databases/sql.h"

#include "formats/sqlite-load.h"

enum {
    /* SQLite also sorts this much at a time, which is far quicker while it fits the processor's cache. Its
     * sorter threads stay off: they reorder equal keys, and so change sums of floats. */
    CACHE = 2 << 20,
    MOST_PREVIEWED = 64 << 20,
    CACHES = 4 /* the tables', and those of a sort and of the indexes that SQLite makes for itself */
};

typedef struct {
    RfOperator op;
    RfEnvironment *environment;
    char *query;
    GStrv names;
    guint8 **read; /* by input: a flag for each column that the query reads */
    RfSqliteLoad **loads;
    RfLateRows own, *late;
} Query;

static void clear(RfOperator *op)
{
    Query *self = (Query *)op;
    for (guint input = 0; input < op->n_inputs; input++) {
        rf_sqlite_load_free(self->loads[input]);
        g_free(self->read[input]);
    }
    g_free(self->loads);
    g_free(self->read);
    g_free(self->query);
    g_strfreev(self->names);
    rf_unref(self->environment);
    rf_late_rows_clear(&self->own);
}

static void need(RfOperator *op, guint8 **inputs)
{
    for (guint input = 0; input < op->n_inputs; input++)
        memcpy(inputs[input], ((Query *)op)->read[input], rf_schema_length(op->inputs[input]));
}

static void new_loads(Query *self)
{
    for (guint input = 0; input < self->op.n_inputs; input++) {
        rf_sqlite_load_free(self->loads[input]);
        self->loads[input] = rf_sqlite_load_new(self->op.inputs[input], self->read[input], RF_LOAD_FOR_QUERY,
                                                self->op.account);
    }
}

static gboolean start(RfOperator *op, GError **error)
{
    new_loads((Query *)op);
    return TRUE;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    RfSqliteLoad *load = ((Query *)op)->loads[input];
    g_autoptr(RfColumn) packed = rf_sqlite_load_pack(load, batch);
    rf_task_enter(task);
    return rf_sqlite_load_add(load, packed, error);
}

static RfSqlite *make_tables(Query *self, GError **error)
{
    g_autoptr(RfSqlite) sqlite =
        rf_sqlite_open(NULL, TRUE, self->environment->temp_dir, self->environment->cancellable, error);
    /* The JSON tables declare themselves at their first use, which a query is not allowed to do. */
    if (sqlite)
        rf_sqlite_run(sqlite, NULL, "SELECT * FROM json_each('[]'), json_tree('[]')");
    for (guint input = 0; sqlite && input < self->op.n_inputs; input++)
        if (!rf_sqlite_load_create(self->loads[input], sqlite, self->names[input], NULL, error))
            return NULL;
    return g_steal_pointer(&sqlite);
}

static sqlite3_stmt *prepare_query(Query *self, RfSqlite *sqlite, GError **error)
{
    sqlite->tables = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_hash_table_unref);
    for (GStrv name = self->names; *name; name++)
        g_hash_table_insert(sqlite->tables, *name,
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL));
    g_autoptr(GError) failure = NULL;
    sqlite3_stmt *statement =
        rf_sqlite_prepare_query(sqlite, self->query, self->environment->parameters, &failure);
    if (!statement && strstr(failure->message, "no such table")) {
        g_autofree char *names = g_strjoinv("\", \"", self->names);
        g_set_error(error, failure->domain, failure->code, "%s. It can read \"%s\"", failure->message, names);
    } else if (!statement) {
        g_propagate_error(error, g_steal_pointer(&failure));
    }
    return statement;
}

static gboolean fill_tables(Query *self, RfSqlite *sqlite, RfTask *task, GError **error)
{
    if (!rf_sqlite_run(sqlite, error, "BEGIN"))
        return FALSE;
    for (guint input = 0; input < self->op.n_inputs; input++) {
        if (!rf_sqlite_load_insert(self->loads[input], sqlite, self->names[input], "", 0, error))
            return FALSE;
        rf_task_remark(task, "number rounded to SQLite's precision", "numbers rounded to SQLite's precision",
                       rf_sqlite_load_count_long(self->loads[input]));
        g_clear_pointer(&self->loads[input], rf_sqlite_load_free);
    }
    return TRUE;
}

static gboolean answer(Query *self, RfTask *task, GError **error)
{
    g_autoptr(RfSqlite) sqlite = make_tables(self, error);
    if (!sqlite || !rf_sqlite_run(sqlite, error, "PRAGMA cache_size = -%d", CACHE >> 10) ||
        !fill_tables(self, sqlite, task, error))
        return FALSE;
    g_autoptr(RfSqliteCursor) cursor = rf_sqlite_cursor_new(sqlite, prepare_query(self, sqlite, error));
    if (!cursor)
        return FALSE;
    /* A preview could not show the end of an endless query, and must not fill the disk with it. */
    guint64 most = self->op.previewing && self->environment->source_bytes ? MOST_PREVIEWED : G_MAXUINT64;
    for (guint64 size = 0; !cursor->ended && size < most;) {
        g_autoptr(RfTextRows) rows = rf_sqlite_cursor_read(cursor, error);
        if (!rows || !rf_task_check(task, error) || !rf_late_rows_add(self->late, &self->op, rows, error))
            return FALSE;
        size += rows->bytes.length;
    }
    self->op.partial = !cursor->ended;
    return rf_late_rows_close(self->late, &self->op, rf_sqlite_cursor_schema(cursor), error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Query *self = (Query *)op;
    if (!rf_sqlite_load_close(self->loads[input], error))
        return FALSE;
    if (input + 1 < op->n_inputs)
        return TRUE;
    gsize held = 0;
    rf_account_insist(op->account, &held, (gsize)CACHES * CACHE);
    gboolean answered = answer(self, task, error);
    rf_account_insist(op->account, &held, 0);
    return answered;
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    return rf_late_rows_produce(&((Query *)op)->own, task, error);
}

static gboolean mentions(const char *query, const char *words)
{
    return query && g_regex_match_simple(words, query, G_REGEX_CASELESS, 0);
}

/* Checks the query against empty tables, and learns which of their columns it reads. */
static gboolean rehearse(Query *self, GError **error)
{
    new_loads(self);
    g_autoptr(RfSqlite) sqlite = make_tables(self, error);
    g_autoptr(sqlite3_stmt) statement = sqlite ? prepare_query(self, sqlite, error) : NULL;
    if (!statement)
        return FALSE;
    /* SQLite does not report the columns that such joins compare. */
    gboolean all = mentions(self->query, "using|natural");
    for (guint input = 0; input < self->op.n_inputs; input++) {
        const RfSchema *schema = self->op.inputs[input];
        GHashTable *columns = g_hash_table_lookup(sqlite->tables, self->names[input]);
        self->read[input] = g_new0(guint8, rf_schema_length(schema) + 1);
        for (guint i = 0; i < rf_schema_length(schema); i++)
            self->read[input][i] = all || g_hash_table_contains(columns, rf_schema_field(schema, i)->name);
    }
    return TRUE;
}

RfOperator *rf_query_new(RfBinding *binding, RfSchema *const *inputs, const char *const *names,
                         guint n_inputs, RfLateRows *late, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(Query),
                                          .replays = TRUE,
                                          .need = need,
                                          .start = start,
                                          .push = push,
                                          .end_input = end_input,
                                          .produce = produce,
                                          .clear = clear};
    g_autoptr(RfOperator) op = rf_operator_new(&class, inputs, n_inputs, 0);
    Query *self = (Query *)op;
    self->environment = rf_ref(binding->environment);
    self->query = g_strdup(rf_step_get_text(binding->step, "query"));
    self->names = g_strdupv((GStrv)names);
    self->read = g_new0(guint8 *, n_inputs + 1);
    self->loads = g_new0(RfSqliteLoad *, n_inputs + 1);
    self->late = late ? late : &self->own;
    rf_operator_set_schema(op, RF_PORT_MAIN, rf_schema_new());
    return rehearse(self, error) ? g_steal_pointer(&op) : NULL;
}

/* Where one step feeds several inputs, its extra ports are "step.port". */
static char *name_input(RfBinding *binding, guint input)
{
    const char *id = binding->input_ids[input];
    const char *port =
        input < rf_step_n_inputs(binding->step) ? rf_step_input(binding->step, input).port : NULL;
    for (guint other = 0; port && other < binding->n_inputs; other++)
        if (other != input && g_str_equal(binding->input_ids[other], id))
            return g_strconcat(id, ".", port, NULL);
    return g_strdup(id);
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    g_auto(GStrv) names = g_new0(char *, binding->n_inputs + 1);
    for (guint input = 0; input < binding->n_inputs; input++)
        names[input] = name_input(binding, input);
    return rf_query_new(binding, binding->inputs, (const char *const *)names, binding->n_inputs, NULL, error);
}

RfStepFlags rf_query_flags(RfStep *step)
{
    return mentions(rf_step_get_text(step, "query"),
                    "\\brandom|'now'|\\bcurrent_(date|time)|(date|time|julianday|unixepoch)\\s*\\(\\s*\\)|"
                    "strftime\\s*\\(\\s*('[^']*'|\\$\\w+)\\s*\\)")
               ? RF_STEP_VOLATILE
               : 0;
}

static char *summarize(RfStep *step)
{
    const char *query = rf_step_get_text(step, "query");
    if (!query)
        return NULL;
    query += strspn(query, " \t\r\n");
    return g_strndup(query, strcspn(query, "\r\n"));
}

const RfStepType rf_step_sql = {
    .name = "sql",
    .label = "SQL",
    .help = "Runs a SQLite query over its inputs. Each is a table named by its step's id, and the query can "
            "reach nothing else. SQLite's arithmetic and limits apply.",
    .keywords = "query select sqlite code",
    .category = RF_CATEGORY_COMBINE,
    .flags = RF_STEP_LATE_COLUMNS,
    .n_inputs = RF_ANY_INPUTS,
    .settings =
        (const RfSetting[]){
            {"query", RF_SETTING_LONG_TEXT, "Query",
             "One SELECT. Each input is a table named by its step's id. $name is a parameter of the flow.",
             RF_SETTING_REQUIRED | RF_SETTING_SQL},
            {NULL},
        },
    .more_flags = rf_query_flags,
    .summarize = summarize,
    .bind = bind_step,
};
