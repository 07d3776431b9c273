#include "base/error.h"
#include "base/vector.h"
#include "formats/postgres.h"

typedef struct {
    RfDatabase database;
    RfPostgres *postgres;
} Source;

static RfPostgres *postgres_of(RfDatabase *database)
{
    return ((Source *)database)->postgres;
}

static void close_source(RfDatabase *database)
{
    rf_postgres_close(postgres_of(database));
    g_free(database);
}

static GStrv ask(RfDatabase *database, const char *sql, GError **error)
{
    return rf_postgres_ask(postgres_of(database), sql, NULL, error);
}

static GStrv list_tables(RfDatabase *database, GError **error)
{
    return ask(
        database,
        "SELECT CASE WHEN pg_table_is_visible(c.oid) THEN relname::text ELSE nspname || '.' || relname END "
        "FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace "
        "WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition AND nspname !~ '^pg_' "
        "AND nspname <> 'information_schema' ORDER BY 1",
        error);
}

/* Only one whole statement can be prepared, so the query cannot end the transaction or the COPY around it. */
static gboolean describe_query(RfDatabase *database, const char *query, RfRelation *relation, GError **error)
{
    gsize length = strlen(query);
    while (length && strchr("; \t\r\n", query[length - 1]))
        length--;
    relation->sql = g_strndup(query, length);
    g_autofree RfPostgresColumn *columns = NULL;
    relation->schema = rf_postgres_describe(postgres_of(database), relation->sql, &columns, error);
    return relation->schema &&
           (rf_schema_length(relation->schema) ||
            rf_fail(error, RF_ERROR_FLOW, "The query must be one SELECT, which only reads"));
}

/* `loose` is for a collation that takes different texts for equal. */
static RfTableColumn describe_column(const RfField *field, RfPostgresType type, gboolean utf8, gboolean loose)
{
    RfTableColumn column = {rf_sql_name(&rf_sql_postgres, field->name)};
    const char *name = column.name;
    gboolean is_float = type == RF_PG_REAL || type == RF_PG_DOUBLE;
    if (field->type != RF_TYPE_TEXT)
        column.compared = is_float ? g_strconcat(name, "::text::numeric", NULL) : g_strdup(name);
    else if (utf8 && (type == RF_PG_TEXT || type == RF_PG_VARCHAR))
        column.compared = g_strconcat(name, loose ? " COLLATE \"C\"" : "", NULL);
    else if (utf8)
        column.compared = g_strdup_printf("format('%%s', %s) COLLATE \"C\"", name);

    /* NaN is greater than every number. */
    if (is_float || type == RF_PG_NUMERIC)
        column.odd = g_strdup_printf("%s < -1e308 OR %s > 1e308", name, name);
    else if (field->type == RF_TYPE_DATE || field->type == RF_TYPE_DATETIME)
        column.odd = g_strdup_printf("%s < '0001-01-01' OR %s >= '10000-01-01'", name, name);
    return column;
}

static gboolean describe_table(RfDatabase *database, const char *name, RfRelation *relation, GError **error)
{
    RfPostgres *postgres = postgres_of(database);
    g_auto(GStrv) table = rf_postgres_find_table(postgres, name, error);
    if (!table || !*table)
        return table && rf_database_fail_no_table(database, name, error);
    relation->sql = g_strdup(table[1]);
    g_autofree char *everything = g_strconcat("SELECT * FROM ", relation->sql, NULL);
    g_autofree RfPostgresColumn *columns = NULL;
    relation->schema = rf_postgres_describe(postgres, everything, &columns, error);
    g_auto(GStrv) facts =
        relation->schema
            ? rf_postgres_ask(
                  postgres,
                  "SELECT (SELECT string_agg(quote_ident(attname), ', ' ORDER BY place) "
                  "FROM pg_constraint, unnest(conkey) WITH ORDINALITY AS key (number, place), pg_attribute "
                  "WHERE conrelid = $1 AND contype = 'p' AND attrelid = conrelid AND attnum = number), "
                  "current_setting('server_encoding'), "
                  "EXISTS (SELECT FROM pg_attribute JOIN pg_collation c ON c.oid = attcollation "
                  "WHERE attrelid = $1 AND NOT collisdeterministic)",
                  table[0], error)
            : NULL;
    if (!facts)
        return FALSE;
    relation->order = g_strdup(facts[0]);
    for (guint i = 0; i < rf_schema_length(relation->schema); i++)
        rf_relation_add_column(relation,
                               describe_column(rf_schema_field(relation->schema, i), columns[i].type,
                                               g_str_equal(facts[1], "UTF8"), *facts[2] == 't'));
    /* Without a key, rows come as they are stored, whichever filter is sent. */
    return *relation->order || *table[2] == 'v' ||
           rf_postgres_run(postgres, error,
                           "SET LOCAL enable_indexscan = off; SET LOCAL enable_indexonlyscan = off; "
                           "SET LOCAL max_parallel_workers_per_gather = 0");
}

static gboolean start(RfDatabase *database, const char *sql, const RfPacking *packing, GError **error)
{
    return rf_postgres_run(postgres_of(database), error, "COPY (%s\n) TO STDOUT", sql);
}

static RfTextRows *fetch(RfDatabase *database, gboolean *ended, GError **error)
{
    g_autoptr(RfTextRows) lines = rf_text_rows_new();
    return rf_postgres_copy_out(postgres_of(database), lines, ended, error) ? g_steal_pointer(&lines) : NULL;
}

/* The first tab, line end or backslash of padded bytes that have one. */
static inline const char *find_special(const char *at)
{
    for (;; at += sizeof(RfVector)) {
        RfVector bytes = rf_vector_load(at);
        guint found = rf_vector_bits((RfVector)((bytes == '\t') | (bytes == '\n') | (bytes == '\\')));
        if (found)
            return at + __builtin_ctz(found);
    }
}

/* Returns the end of the field. */
static const char *unescape(const char *at, RfBuffer *to)
{
    static const char letters[] = "bfnrtv";
    to->length = 0;
    for (;;) {
        const char *special = find_special(at);
        rf_buffer_append(to, at, (gsize)(special - at));
        if (*special != '\\')
            return special;
        const char *letter = strchr(letters, special[1]);
        rf_buffer_append(to, letter ? &"\b\f\n\r\t\v"[letter - letters] : special + 1, 1);
        at = special + 2;
    }
}

static RfTextRows *decode(const RfTextRows *lines, const RfPacking *packing)
{
    RfTextRows *rows = rf_text_rows_new();
    g_auto(RfBuffer) scratch = {0};
    rf_buffer_reserve(&rows->bytes, lines->bytes.length + lines->bytes.length / 8);
    for (guint row = 0; row < lines->ends->len; row++) {
        const char *at = lines->bytes.bytes + (row ? g_array_index(lines->ends, gsize, row - 1) : 0);
        for (guint cell = 0; cell < packing->n_cells; cell++) {
            const char *end = find_special(at);
            RfText text = {at, (gsize)(end - at)};
            RfState state = text.length ? RF_VALID : RF_BLANK;
            if (*end == '\\' && end[1] == 'N') {
                state = RF_MISSING;
                end += 2;
            } else if (*end == '\\') {
                end = unescape(at, &scratch);
                text = (RfText){scratch.bytes, scratch.length};
                state = RF_VALID;
            } else if (packing->types[cell] == RF_TYPE_BOOLEAN) {
                text = rf_text(*at == 't' ? "true" : "false");
            }
            rf_text_row_add(&rows->bytes, state, text);
            at = end + (*end == '\t');
        }
        g_array_append_val(rows->ends, rows->bytes.length);
    }
    return rows;
}

RfDatabase *rf_postgres_source_open(const RfConnecting *connecting, GError **error)
{
    static const RfDatabaseClass class = {
        &rf_sql_postgres, "quote_literal", list_tables, describe_table, describe_query, ask, start, fetch,
        decode,           close_source};
    g_autoptr(RfPostgres) postgres = rf_postgres_connect(connecting, error);
    if (!postgres || !rf_postgres_run(postgres, error,
                                      "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; "
                                      "SET LOCAL synchronize_seqscans = off"))
        return NULL;
    Source *self = g_new(Source, 1);
    *self = (Source){{&class}, g_steal_pointer(&postgres)};
    return &self->database;
}
