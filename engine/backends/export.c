#include "backends/export.h"

#include "backends/peek.h"
#include "backends/translation.h"
#include "plan/clash.h"

typedef struct {
    RfSqlStep *sql;
    guint8 *wanted;   /* a flag for each port */
    gboolean ordered; /* something depends on the order of its rows */
} Exported;

typedef struct {
    const RfSqlExport *request;
    GCancellable *cancellable;
    RfLinks *links;
    Exported *steps;
    GHashTable *names; /* of the tables and the expressions so far, in small letters */
    GString *queries;  /* those of the sources, in small letters */
    GHashTable *homes; /* a table that is read, to the database or the source that it is of */
    guint current;     /* the step being translated */
} Export;

static void clear_export(Export *self)
{
    for (guint i = 0; self->steps && i < self->links->n_steps; i++) {
        rf_sql_step_free(self->steps[i].sql);
        g_free(self->steps[i].wanted);
    }
    g_free(self->steps);
    g_hash_table_unref(self->names);
    g_string_free(self->queries, TRUE);
    g_hash_table_unref(self->homes);
    g_clear_pointer(&self->links, rf_links_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Export, clear_export)

const RfSqlDialect *rf_sql_dialect_find(const char *name)
{
    if (g_strcmp0(name, "sqlite") == 0)
        return &rf_sql_sqlite;
    if (g_strcmp0(name, "postgresql") == 0)
        return &rf_sql_postgres;
    return g_strcmp0(name, "spark") == 0 ? &rf_sql_spark : NULL;
}

static RfEnvironment *new_environment(const Export *self, GError **error)
{
    RfEnvironment *environment =
        rf_environment_new(self->request->flow, self->request->assignments, self->cancellable, error);
    if (environment)
        environment->trusted = self->request->trusted;
    return environment;
}

static gboolean peek(const Export *self, RfSource source, RfPeek *found, GError **error)
{
    g_autoptr(RfEnvironment) environment = new_environment(self, error);
    g_autoptr(RfLinks) links = environment ? rf_links_new(environment, self->request->edited) : NULL;
    return links && rf_peek(links, source, found, error);
}

static RfColumn *list_cells(guint column, gpointer data, GError **error)
{
    const Export *self = data;
    g_auto(RfPeek) found = {.column = (int)column};
    return peek(self, self->links->steps[self->current].inputs[0], &found, error) ? rf_ref(found.cells)
                                                                                  : NULL;
}

static gboolean is_left_out(const Export *self, RfSource source)
{
    return self->links->steps[source.step].presence != RF_PRESENT;
}

static void want(Export *self, RfSource source)
{
    Exported *step = &self->steps[source.step];
    if (!step->wanted)
        step->wanted = g_new0(guint8, self->links->steps[source.step].n_ports);
    step->wanted[source.port] = TRUE;
}

static void want_inputs(Export *self)
{
    for (guint i = self->links->n_steps; i-- > 0;) {
        const RfLinkedStep *linked = &self->links->steps[self->links->order[i]];
        for (guint input = 0; self->steps[self->links->order[i]].wanted && input < linked->n_inputs; input++)
            if (!is_left_out(self, linked->inputs[input]))
                want(self, linked->inputs[input]);
    }
}

/* An expression with the name of a table would take that table's place. */
static void reserve_names(Export *self, const RfLinkedStep *source)
{
    g_hash_table_add(self->names, g_ascii_strdown(source->id, -1));
    for (const RfSetting *setting = rf_step_type(source->step)->settings; setting && setting->name;
         setting++) {
        const char *text = rf_step_get_text(source->step, setting->name);
        g_autofree char *small = text ? g_ascii_strdown(text, -1) : NULL;
        if (small && (setting->flags & RF_SETTING_SQL))
            g_string_append_printf(self->queries, "%s\n", small);
        else if (small && (setting->flags & RF_SETTING_TABLE))
            g_hash_table_add(self->names, g_steal_pointer(&small));
    }
}

static gboolean claim_name(Export *self, const char *name)
{
    g_autofree char *small = g_ascii_strdown(name, -1);
    g_autofree char *escaped = g_regex_escape_string(small, -1);
    g_autofree char *word = g_strdup_printf("(?<!\\w)%s(?!\\w)", escaped);
    return !(strstr(self->queries->str, small) && g_regex_match_simple(word, self->queries->str, 0, 0)) &&
           g_hash_table_add(self->names, g_steal_pointer(&small));
}

static const char *name_port(Export *self, guint index, guint port)
{
    /* Leaves room for a number within PostgreSQL's limit. */
    const int longest = 54;
    const RfLinkedStep *linked = &self->links->steps[index];
    const char *suffix = port ? rf_step_port_name(linked->step, port) : linked->n_inputs ? NULL : "rows";
    g_autofree char *whole = g_strdelimit(g_strjoin("_", linked->id, suffix, NULL), "/${", '_');
    g_autofree char *stem = g_utf8_make_valid(whole, MIN((int)strlen(whole), longest));
    for (guint number = 1;; number++) {
        g_autofree char *name = number > 1 ? g_strdup_printf("%s_%u", stem, number) : g_strdup(stem);
        if (claim_name(self, name))
            return rf_sql_keep(&self->steps[index].sql->writer, rf_sql_name(self->request->dialect, name));
    }
}

/* The query runs in one database, where two sources' tables of one name would be the same rows. */
static gboolean claim_tables(Export *self, const RfLinkedStep *source, gboolean own, GError **error)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *home =
        own ? rf_find_home_of_parts(source, tables) : g_strconcat("step ", source->id, NULL);
    if (!own)
        g_ptr_array_add(tables, self->request->dialect->names_ignore_case ? g_ascii_strdown(source->id, -1)
                                                                          : g_strdup(source->id));
    for (guint i = 0; i < tables->len; i++) {
        const char *other = g_hash_table_lookup(self->homes, tables->pdata[i]);
        if (other && g_strcmp0(other, home) != 0)
            return rf_fail(
                error, RF_ERROR_UNTRANSLATABLE,
                "Its table “%s” has the name of another source's, and one query cannot tell them apart",
                (char *)tables->pdata[i]);
        g_hash_table_insert(self->homes, g_strdup(tables->pdata[i]), g_strdup(home));
    }
    return TRUE;
}

static gboolean translate_source(Export *self, guint index, GError **error)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    RfSqlStep *sql = self->steps[index].sql;
    if (self->steps[index].wanted[RF_PORT_ERRORS])
        return rf_fail(error, RF_ERROR_UNTRANSLATABLE,
                       "A table has no rows that could not be read, so its errors port has no translation");
    gboolean own = sql->ports[RF_PORT_MAIN].query != NULL;
    if (!claim_tables(self, linked, own, error))
        return FALSE;
    if (own)
        return TRUE;
    g_auto(RfPeek) found = {.column = -1};
    if ((linked->flags & RF_STEP_LATE_COLUMNS) && !peek(self, (RfSource){index}, &found, error))
        return FALSE;
    if (sql->writer.dialect->escapes_backslash && strstr(linked->id, "${"))
        rf_sql_refuse(&sql->writer, "a table with ${ in its name");
    rf_sql_emit_table(sql, rf_sql_keep(&sql->writer, rf_sql_name(sql->writer.dialect, linked->id)),
                      found.schema ? found.schema : sql->op->schemas[RF_PORT_MAIN], NULL, FALSE);
    return TRUE;
}

static gboolean translate_step(Export *self, guint index, GError **error)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    const RfSqlDialect *dialect = self->request->dialect;
    if ((linked->n_inputs || linked->problem) && !rf_translation_check(linked, dialect, error))
        return FALSE;
    g_autofree const RfSqlRelation **inputs = g_new0(const RfSqlRelation *, linked->n_inputs + 1);
    for (guint i = 0; i < linked->n_inputs; i++)
        if (!is_left_out(self, linked->inputs[i]))
            inputs[i] = &self->steps[linked->inputs[i].step].sql->ports[linked->inputs[i].port].relation;
    RfSqlStep *sql = self->steps[index].sql = rf_translation_bind(linked, dialect, inputs, error);
    if (!sql)
        return FALSE;
    sql->list_cells = list_cells;
    sql->data = self;
    self->current = index;
    if (rf_step_type(linked->step)->translate)
        rf_step_type(linked->step)->translate(sql->op, sql);
    if (!linked->n_inputs && !translate_source(self, index, error))
        return FALSE;
    rf_sql_step_finish(sql);
    for (guint port = 0; port < linked->n_ports; port++)
        if (self->steps[index].wanted[port])
            sql->ports[port].relation.name = name_port(self, index, port);
    return rf_translation_succeeded(sql, error);
}

static gboolean translate_all(Export *self, GError **error)
{
    for (guint i = 0; i < self->links->n_steps; i++)
        if (!self->links->steps[i].n_inputs)
            reserve_names(self, &self->links->steps[i]);
    /* What is broken comes first: a step in a cycle has no place in the order. */
    for (guint pass = 0; pass < 2; pass++) {
        for (guint i = 0; i < self->links->n_steps; i++) {
            guint index = self->links->order[i];
            if (self->steps[index].wanted && (pass || self->links->steps[index].problem) &&
                !translate_step(self, index, error)) {
                g_prefix_error(error, "Step %s: ", self->links->steps[index].described);
                return FALSE;
            }
        }
    }
    return TRUE;
}

static gboolean depends_on_order(const char *query)
{
    g_autofree char *unordered = rf_sql_lay_out(query, NULL, FALSE);
    return g_regex_match_simple("(?<![\\w\"`])" RF_SQL_ORDER "\\b", unordered, 0, 0);
}

/* Returns whether any step has the column for the order. */
static gboolean find_ordered(Export *self)
{
    gboolean any = FALSE;
    for (guint i = self->links->n_steps; i-- > 0;) {
        const RfLinkedStep *linked = &self->links->steps[self->links->order[i]];
        Exported *step = &self->steps[self->links->order[i]];
        gboolean depends = step->ordered;
        for (guint port = 0; step->wanted && port < linked->n_ports; port++)
            depends |= step->wanted[port] && depends_on_order(step->sql->ports[port].query);
        for (guint input = 0; input < linked->n_inputs; input++)
            self->steps[linked->inputs[input].step].ordered |= depends;
        any |= step->ordered = depends;
    }
    return any;
}

static void write_differences(const Export *self, GString *text)
{
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < self->links->n_steps; i++) {
        const RfSqlStep *sql = self->steps[self->links->order[i]].sql;
        for (guint j = 0; sql && j < sql->writer.differences->len; j++) {
            const char *difference = sql->writer.differences->pdata[j];
            if (*difference && g_hash_table_add(told, (gpointer)difference))
                g_string_append_printf(text, "-- Unlike in Riffle, %s.\n", difference);
        }
    }
}

static void write_steps(const Export *self, GString *text)
{
    const char *before = "WITH ";
    for (guint i = 0; i < self->links->n_steps; i++) {
        const Exported *step = &self->steps[self->links->order[i]];
        for (guint port = 0; step->wanted && port < self->links->steps[self->links->order[i]].n_ports;
             port++) {
            if (!step->wanted[port])
                continue;
            g_autofree char *query = rf_sql_lay_out(step->sql->ports[port].query, "    ", step->ordered);
            g_string_append_printf(text, "%s%s AS (\n    %s\n)", before, step->sql->ports[port].relation.name,
                                   query);
            before = ",\n\n";
        }
    }
}

static char *write_query(Export *self, RfSource target, GError **error)
{
    const RfSqlRelation *result = &self->steps[target.step].sql->ports[target.port].relation;
    self->steps[target.step].ordered = result->sorted;
    gboolean has_order = find_ordered(self);
    g_autoptr(GString) text = g_string_new(NULL);
    write_differences(self, text);
    write_steps(self, text);
    g_string_append(text, has_order ? "\n\nSELECT" : "\n\nSELECT *");
    for (guint i = 0; has_order && i < rf_schema_length(result->schema); i++)
        g_string_append_printf(text, "%s\n    %s", i ? "," : "", result->cells[i].value);
    g_string_append_printf(text, "\nFROM %s\n%s", result->name,
                           result->sorted ? "ORDER BY " RF_SQL_ORDER "\n" : "");

    /* dbt takes these for the start of a template. To a database, its marks for plain text are comments. */
    if (!g_regex_match_simple("\\{[{%#]", text->str, 0, 0))
        return g_string_free(g_steal_pointer(&text), FALSE);
    if (!strstr(text->str, "endraw"))
        return g_strconcat("-- {% raw %}\n", text->str, "-- {% endraw %}\n", NULL);
    rf_fail(error, RF_ERROR_UNTRANSLATABLE,
            "A name or a value has “endraw” in it, which dbt would not take for text");
    return NULL;
}

static gboolean find_target(const Export *self, RfSource *target, GError **error)
{
    int index = rf_links_find(self->links, self->request->step, error);
    if (index < 0)
        return FALSE;
    const RfLinkedStep *linked = &self->links->steps[index];
    int port = self->request->port ? rf_step_find_port(linked->step, self->request->port) : RF_PORT_MAIN;
    if (port < 0)
        return rf_fail(error, RF_ERROR_FLOW, "Step %s has no port “%s”", linked->described,
                       self->request->port);
    *target = rf_links_rows_at(self->links, (guint)index, (guint)port);
    if (self->links->steps[target->step].is_subflow && !self->links->steps[target->step].problem)
        return rf_fail(error, RF_ERROR_FLOW, "Step %s: Its flow has no output step", linked->described);
    return !is_left_out(self, *target) ||
           rf_fail(error, RF_ERROR_FLOW,
                   "Step %s is disabled, or follows a step that is or whose file is missing",
                   linked->described);
}

char *rf_sql_export(const RfSqlExport *request, GCancellable *cancellable, GError **error)
{
    g_auto(Export) self = {request, cancellable,
                           .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .queries = g_string_new(NULL),
                           .homes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autoptr(RfEnvironment) environment = new_environment(&self, error);
    if (!environment)
        return NULL;
    environment->now = RF_LIVE_CLOCK;
    self.links = rf_links_new(environment, request->edited);
    self.steps = g_new0(Exported, self.links->n_steps + 1);

    RfSource target = {0};
    if (!find_target(&self, &target, error))
        return NULL;
    want(&self, target);
    want_inputs(&self);
    return translate_all(&self, error) ? write_query(&self, target, error) : NULL;
}
