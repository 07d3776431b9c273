#include "formats/postgres.h"

#include "base/error.h"
#include "formats/database-url.h"
#include "formats/keyring.h"
#include "formats/library.h"

#include <errno.h>
#include <libpq-fe.h>
#include <poll.h>
#include <unistd.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(PQconnectStartParams) X(PQconnectPoll) X(PQstatus) X(PQsocket) X(PQfinish) X(PQerrorMessage) \
    X(PQconnectionNeedsPassword) X(PQconnectionUsedPassword) X(PQconninfo) X(PQconninfoParse) X(PQconndefaults) \
    X(PQconninfoFree) X(PQsetnonblocking) X(PQsetNoticeProcessor) X(PQsendQuery) X(PQsendQueryParams) \
    X(PQsendPrepare) X(PQsendDescribePrepared) X(PQflush) X(PQconsumeInput) X(PQisBusy) X(PQgetResult) \
    X(PQresultStatus) X(PQresultErrorField) X(PQclear) X(PQntuples) X(PQnfields) X(PQfname) X(PQftype) X(PQfmod) \
    X(PQgetvalue) X(PQgetCopyData) X(PQputCopyData) X(PQputCopyEnd) X(PQfreemem) X(PQtransactionStatus) \
    X(PQgetCancel) X(PQcancel) X(PQfreeCancel)
/* clang-format on */

static struct {
    FUNCTIONS(RF_LIBRARY_POINTER)
} pq;

static RfLibrary library = {"libpq.so.5", (const char *const[]){FUNCTIONS(RF_LIBRARY_NAME) NULL}, &pq};

enum {
    CONNECT_SECONDS = 30,
};

struct RfPostgres {
    PGconn *connection;
    GCancellable *cancellable;
    int cancel_fd;
    PGresult *result; /* the last one */
};

static const char *find_option(const PQconninfoOption *options, const char *keyword)
{
    for (; options && options->keyword; options++)
        if (g_str_equal(options->keyword, keyword) && options->val && *options->val)
            return options->val;
    return NULL;
}

static gboolean fail_with(GError **error, const char *start, const char *message)
{
    g_autofree char *valid = g_strstrip(g_utf8_make_valid(message, -1));
    return rf_fail(error, RF_ERROR_FILE, "%s: %s", start, valid);
}

static gboolean fail(RfPostgres *self, GError **error)
{
    const char *message = pq.PQresultErrorField(self->result, PG_DIAG_MESSAGE_PRIMARY);
    g_autoptr(GString) whole = g_string_new(message ? message : pq.PQerrorMessage(self->connection));
    for (const char *field = (const char[]){PG_DIAG_MESSAGE_DETAIL, PG_DIAG_MESSAGE_HINT, PG_DIAG_CONTEXT, 0};
         message && *field; field++)
        if (pq.PQresultErrorField(self->result, *field))
            g_string_append_printf(whole, "\n%s", pq.PQresultErrorField(self->result, *field));
    const char *severity = pq.PQresultErrorField(self->result, PG_DIAG_SEVERITY_NONLOCALIZED);
    gboolean lost = pq.PQstatus(self->connection) == CONNECTION_BAD || g_strcmp0(severity, "FATAL") == 0;
    return fail_with(error, lost ? "The connection to PostgreSQL was lost" : "PostgreSQL", whole->str);
}

/* `deadline` is on the monotonic clock; 0 for none. */
static gboolean wait_for(RfPostgres *self, short events, gint64 deadline, GError **error)
{
    struct pollfd fds[] = {{pq.PQsocket(self->connection), events}, {self->cancel_fd, POLLIN}};
    if (fds[0].fd < 0)
        return fail(self, error);
    int ready = -1;
    do
        ready = poll(fds, G_N_ELEMENTS(fds),
                     deadline ? (int)MAX((deadline - g_get_monotonic_time()) / 1000, 0) : -1);
    while (ready < 0 && errno == EINTR);
    return !g_cancellable_set_error_if_cancelled(self->cancellable, error) &&
           (ready > 0 ||
            rf_fail(error, RF_ERROR_FILE, "Could not connect to PostgreSQL: it did not answer in time"));
}

static gboolean receive(RfPostgres *self, short also, GError **error)
{
    return wait_for(self, (short)(POLLIN | also), 0, error) &&
           (pq.PQconsumeInput(self->connection) || fail(self, error));
}

static gboolean flush(RfPostgres *self, GError **error)
{
    for (int left = 0; (left = pq.PQflush(self->connection));)
        if (left < 0 ? !fail(self, error) : !receive(self, POLLOUT, error))
            return FALSE;
    return TRUE;
}

/* Waits for the results of what was sent, if it was, and keeps the last or the first failure. */
static gboolean conclude(RfPostgres *self, gboolean sent, GError **error)
{
    g_clear_pointer(&self->result, pq.PQclear);
    if (!sent || !flush(self, error))
        return sent ? FALSE : fail(self, error);
    for (;;) {
        while (pq.PQisBusy(self->connection))
            if (!receive(self, 0, error))
                return FALSE;
        PGresult *result = pq.PQgetResult(self->connection);
        if (!result)
            return TRUE;
        pq.PQclear(self->result);
        self->result = result;
        ExecStatusType status = pq.PQresultStatus(result);
        if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT)
            return TRUE;
        if (status == PGRES_FATAL_ERROR)
            return fail(self, error);
    }
}

static void ignore_notice(void *data, const char *message)
{
}

/* libpq leaves connect_timeout to those who connect without blocking. */
static gint64 find_deadline(PGconn *connection)
{
    PQconninfoOption *options = pq.PQconninfo(connection);
    const char *timeout = find_option(options, "connect_timeout");
    gint64 seconds = timeout ? g_ascii_strtoll(timeout, NULL, 10) : CONNECT_SECONDS;
    pq.PQconninfoFree(options);
    return seconds > 0 ? g_get_monotonic_time() + MIN(seconds, G_MAXINT / 1000) * G_USEC_PER_SEC : 0;
}

static gboolean try_connecting(RfPostgres *self, const RfSplitUrl *split, gint64 job, GError **error)
{
    g_autofree char *name = g_strdup_printf("riffle %d.%" G_GINT64_FORMAT, getpid(), job);
    const char *keywords[] = {"dbname",          "password",         "sslpassword",
                              "client_encoding", "application_name", NULL};
    const char *values[] = {split->url, split->password, split->key_password, "UTF8", name, NULL};
    pq.PQfinish(self->connection);
    self->connection = pq.PQconnectStartParams(keywords, values, TRUE);
    pq.PQsetNoticeProcessor(self->connection, ignore_notice, NULL);
    gint64 deadline = find_deadline(self->connection);
    PostgresPollingStatusType status = PGRES_POLLING_WRITING;
    while (pq.PQstatus(self->connection) != CONNECTION_BAD && status != PGRES_POLLING_FAILED) {
        if (!wait_for(self, status == PGRES_POLLING_READING ? POLLIN : POLLOUT, deadline, error))
            return FALSE;
        status = pq.PQconnectPoll(self->connection);
        if (status == PGRES_POLLING_OK)
            return TRUE;
    }
    fail_with(error, "Could not connect to PostgreSQL", pq.PQerrorMessage(self->connection));
    return FALSE;
}

/* The keyring may have to be unlocked, so it is asked only once the server wants a password. */
static gboolean log_in(RfPostgres *self, const RfConnecting *connecting, GError **error)
{
    g_auto(RfSplitUrl) split = rf_url_split(connecting->url);
    g_autoptr(GError) failure = NULL;
    if (try_connecting(self, &split, connecting->job, &failure))
        return TRUE;
    gboolean needs_one = pq.PQconnectionNeedsPassword(self->connection);
    if (!split.password && (needs_one || pq.PQconnectionUsedPassword(self->connection)) &&
        (split.password = rf_keyring_find(split.url, self->cancellable)))
        return try_connecting(self, &split, connecting->job, error);
    if (needs_one)
        return rf_fail(
            error, RF_ERROR_FILE,
            "PostgreSQL asks for a password. Store one in the step's form, or put it in ~/.pgpass or "
            "PGPASSWORD");
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

RfPostgres *rf_postgres_connect(const RfConnecting *connecting, GError **error)
{
    if (!rf_library_load(&library, error))
        return NULL;
    g_autoptr(RfPostgres) self = g_new0(RfPostgres, 1);
    g_set_object(&self->cancellable, connecting->cancellable);
    self->cancel_fd = g_cancellable_get_fd(self->cancellable);
    if (!log_in(self, connecting, error))
        return NULL;
    pq.PQsetnonblocking(self->connection, TRUE);
    return rf_postgres_run(self, error,
                           "BEGIN; SET LOCAL DateStyle = 'ISO, YMD'; SET LOCAL TimeZone = 'UTC'; "
                           "SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 1; "
                           "SET LOCAL bytea_output = hex; SET LOCAL standard_conforming_strings = on")
               ? g_steal_pointer(&self)
               : NULL;
}

void rf_postgres_close(RfPostgres *self)
{
    if (!self)
        return;
    /* A server that is busy would not notice that its client has gone. */
    PGcancel *cancel =
        pq.PQtransactionStatus(self->connection) == PQTRANS_ACTIVE ? pq.PQgetCancel(self->connection) : NULL;
    if (cancel) {
        char ignored[256];
        pq.PQcancel(cancel, ignored, sizeof ignored);
        pq.PQfreeCancel(cancel);
    }
    pq.PQclear(self->result);
    pq.PQfinish(self->connection);
    if (self->cancel_fd >= 0)
        g_cancellable_release_fd(self->cancellable);
    g_clear_object(&self->cancellable);
    g_free(self);
}

static const char *choose_option(const PQconninfoOption *given, const PQconninfoOption *defaults,
                                 const char *keyword, const char *otherwise)
{
    const char *value = find_option(given, keyword);
    value = value ? value : find_option(defaults, keyword);
    return value ? value : otherwise;
}

char *rf_postgres_address(const char *url)
{
    g_autofree char *bare = rf_url_without_password(url);
    PQconninfoOption *given = rf_library_load(&library, NULL) ? pq.PQconninfoParse(bare, NULL) : NULL;
    if (!given)
        return NULL;
    PQconninfoOption *defaults = pq.PQconndefaults();
    g_autofree char *host = g_ascii_strdown(choose_option(given, defaults, "host", "localhost"), -1);
    gboolean local = g_str_equal(host, "127.0.0.1") || g_str_equal(host, "::1") ||
                     g_str_equal(host, "/var/run/postgresql");
    char *address =
        g_strjoin("\n", choose_option(given, defaults, "service", ""), local ? "localhost" : host,
                  choose_option(given, defaults, "hostaddr", ""), choose_option(given, defaults, "port", ""),
                  choose_option(given, defaults, "options", ""),
                  choose_option(given, defaults, "dbname", choose_option(given, defaults, "user", "")), NULL);
    pq.PQconninfoFree(given);
    pq.PQconninfoFree(defaults);
    return address;
}

gboolean rf_postgres_run(RfPostgres *self, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return conclude(self, pq.PQsendQuery(self->connection, sql), error);
}

GStrv rf_postgres_ask(RfPostgres *self, const char *sql, const char *parameter, GError **error)
{
    if (!conclude(
            self,
            pq.PQsendQueryParams(self->connection, sql, parameter != NULL, NULL, &parameter, NULL, NULL, 0),
            error))
        return NULL;
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    for (int row = 0; row < pq.PQntuples(self->result); row++)
        for (int column = 0; column < pq.PQnfields(self->result); column++)
            g_strv_builder_add(cells, pq.PQgetvalue(self->result, row, column));
    return g_strv_builder_end(cells);
}

static RfType type_of(RfPostgresType type)
{
    switch (type) {
    case RF_PG_BOOLEAN:
        return RF_TYPE_BOOLEAN;
    case RF_PG_SMALLINT:
    case RF_PG_INTEGER:
    case RF_PG_BIGINT:
    case RF_PG_REAL:
    case RF_PG_DOUBLE:
    case RF_PG_NUMERIC:
        return RF_TYPE_NUMBER;
    case RF_PG_DATE:
        return RF_TYPE_DATE;
    case RF_PG_TIMESTAMP:
    case RF_PG_TIMESTAMPTZ:
        return RF_TYPE_DATETIME;
    default:
        return RF_TYPE_TEXT;
    }
}

RfSchema *rf_postgres_describe(RfPostgres *self, const char *sql, RfPostgresColumn **columns, GError **error)
{
    if (!conclude(self, pq.PQsendPrepare(self->connection, "", sql, 0, NULL), error) ||
        !conclude(self, pq.PQsendDescribePrepared(self->connection, ""), error))
        return NULL;
    RfSchema *schema = rf_schema_new();
    *columns = g_new(RfPostgresColumn, pq.PQnfields(self->result) + 1);
    for (int i = 0; i < pq.PQnfields(self->result); i++) {
        (*columns)[i] = (RfPostgresColumn){pq.PQftype(self->result, i), pq.PQfmod(self->result, i)};
        rf_schema_add(schema, &(RfField){pq.PQfname(self->result, i), type_of((*columns)[i].type)});
    }
    return schema;
}

GStrv rf_postgres_find_table(RfPostgres *self, const char *name, GError **error)
{
    return rf_postgres_ask(
        self,
        "SELECT c.oid, c.oid::regclass, relkind "
        "FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace, "
        "(VALUES (1, $1::text), (2, lower($1::text))) AS wanted (rank, name) "
        "WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND (nspname || '.' || relname = name OR "
        "relname = name AND pg_table_is_visible(c.oid)) ORDER BY rank, relname = name DESC LIMIT 1",
        name, error);
}

gboolean rf_postgres_copy_out(RfPostgres *self, RfTextRows *rows, gboolean *ended, GError **error)
{
    while (!rf_text_rows_are_full(rows)) {
        char *line = NULL;
        int length = pq.PQgetCopyData(self->connection, &line, TRUE);
        *ended = length < 0;
        if (*ended)
            return conclude(self, length == -1, error);
        if (length) {
            rf_buffer_append(&rows->bytes, line, (gsize)length);
            pq.PQfreemem(line);
        }
        if (length ? !rf_text_rows_end(rows, error) : !receive(self, 0, error))
            return FALSE;
    }
    return TRUE;
}

gboolean rf_postgres_copy_in(RfPostgres *self, RfText lines, GError **error)
{
    /* With nothing left to send before it, libpq always has room. */
    return (pq.PQputCopyData(self->connection, lines.bytes, (int)lines.length) > 0 || fail(self, error)) &&
           flush(self, error);
}

gboolean rf_postgres_end_copy_in(RfPostgres *self, GError **error)
{
    return conclude(self, pq.PQputCopyEnd(self->connection, NULL) > 0, error);
}
