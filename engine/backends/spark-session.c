/* Statements go through a file that spark-sql is told to `source`, so that its line editor never sees them.
 * Its prompt says that it is through with them, and the echo of a last SET that none of them failed. */
#include "backends/spark-session.h"

#include "backends/spark-launch.h"
#include "base/scratch.h"
#include "formula/sql-cell.h"
#include "steps/databases/process.h"

#include <unistd.h>

#define STATEMENTS "next.sql"
#define ROW_MARK "riffle:"
#define SUCCESS "riffle.done\tyes\n"

enum {
    KEPT_MESSAGES = 256 << 10,
    /* A cluster must be told that the application has ended; on this computer nothing is lost by a kill. */
    REMOTE_END_MILLISECONDS = 15000,
    LOCAL_END_MILLISECONDS = 5000,
    CANCEL_MILLISECONDS = 1200,
};

struct RfSparkSession {
    RfShared shared;
    RfSparkProfile *profile;
    RfSparkProgress *progress;
    GCancellable *cancellable;
    RfScratch *scratch;
    RfProcess *process;
    GString *told, *output, *messages;
    GError *end; /* why it is over */
};

static void clear_session(gpointer data)
{
    RfSparkSession *self = data;
    if (self->process)
        rf_process_terminate(self->process,
                             g_cancellable_is_cancelled(self->cancellable) ? CANCEL_MILLISECONDS
                             : rf_spark_profile_is_remote(self->profile)   ? REMOTE_END_MILLISECONDS
                                                                           : LOCAL_END_MILLISECONDS);
    rf_process_free(self->process);
    rf_scratch_free(self->scratch);
    rf_unref(self->profile);
    g_clear_object(&self->cancellable);
    g_string_free(self->told, TRUE);
    g_string_free(self->output, TRUE);
    g_string_free(self->messages, TRUE);
    g_clear_error(&self->end);
}

static gboolean take_output(gpointer data, RfText bytes, GError **error)
{
    g_string_append_len(((RfSparkSession *)data)->output, bytes.bytes, (gssize)bytes.length);
    return TRUE;
}

/* Spark's progress bar ends in "(done + running) / all]". */
static void read_progress(RfSparkSession *self, RfText bytes)
{
    const char *bar = memrchr(bytes.bytes, '(', bytes.length);
    g_autofree char *text = bar ? g_strndup(bar + 1, bytes.length - (gsize)(bar + 1 - bytes.bytes)) : NULL;
    const char *all = text ? strstr(text, ") / ") : NULL;
    if (!all)
        return;
    self->progress->n_tasks = (guint)g_ascii_strtoull(all + strlen(") / "), NULL, 10);
    self->progress->tasks_done = (guint)g_ascii_strtoull(text, NULL, 10);
}

static gboolean take_messages(gpointer data, RfText bytes, GError **error)
{
    RfSparkSession *self = data;
    read_progress(self, bytes);
    g_string_append_len(self->messages, bytes.bytes, (gssize)bytes.length);
    if (self->messages->len > (gsize)2 * KEPT_MESSAGES)
        g_string_erase(self->messages, 0, KEPT_MESSAGES);
    return TRUE;
}

static gboolean fail_with_messages(RfSparkSession *self, const char *what, GError **error)
{
    rf_process_drain_messages(self->process);
    g_autofree char *cause = rf_spark_explain(self->profile, self->messages->str);
    return rf_fail(error, RF_ERROR_DATA, "%s: %s", what, cause);
}

static gboolean cut_prompt(GString *output)
{
    const char *end = memrchr(output->str, '\n', output->len);
    const char *line = end ? end + 1 : output->str;
    if (!g_str_has_prefix(line, "spark-sql") || !g_str_has_suffix(line, "> "))
        return FALSE;
    g_string_truncate(output, (gsize)(line - output->str));
    return TRUE;
}

/* `failure` is for when it ends instead. */
static gboolean await_prompt(RfSparkSession *self, const char *failure, GError **error)
{
    while (!self->end && !cut_prompt(self->output))
        if (!g_cancellable_set_error_if_cancelled(self->cancellable, &self->end) &&
            (!rf_process_poll(self->process, NULL) || rf_process_has_ended(self->process)))
            fail_with_messages(self, failure, &self->end);
    self->progress->n_tasks = 0;
    if (self->end)
        g_propagate_error(error, g_error_copy(self->end));
    return !self->end;
}

RfSparkSession *rf_spark_session_new(RfSparkProfile *profile, const char *title, RfEnvironment *environment,
                                     RfSparkProgress *progress, GError **error)
{
    g_autoptr(RfSparkSession) self = rf_shared_new(sizeof *self, clear_session);
    self->profile = rf_ref(profile);
    self->progress = progress;
    g_set_object(&self->cancellable, environment->cancellable);
    self->told = g_string_new(NULL);
    self->output = g_string_new(NULL);
    self->messages = g_string_new(NULL);
    self->scratch = rf_scratch_new(environment->temp_dir, "riffle-spark-", error);
    if (!self->scratch)
        return NULL;
    const char *folder = rf_spark_session_folder(self);
    g_auto(GStrv) arguments = rf_spark_arguments(profile, title, folder, error);
    g_auto(GStrv) variables = rf_spark_environment(folder);
    if (arguments)
        self->process =
            rf_process_start((const char *const *)arguments, folder, variables, take_output, self, error);
    if (!self->process)
        return NULL;
    rf_process_listen(self->process, take_messages);
    return await_prompt(self, "Spark did not start", error) ? g_steal_pointer(&self) : NULL;
}

const char *rf_spark_session_folder(const RfSparkSession *self)
{
    return rf_scratch_path(self->scratch);
}

gboolean rf_spark_session_is_over(const RfSparkSession *self)
{
    return self->end != NULL;
}

void rf_spark_tell(RfSparkSession *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(self->told, format, arguments);
    va_end(arguments);
    g_string_append(self->told, ";\n");
}

gboolean rf_spark_flush(RfSparkSession *self, GError **error)
{
    g_string_truncate(self->output, 0);
    g_string_truncate(self->messages, 0);
    if (!self->told->len)
        return TRUE;
    rf_spark_tell(self, "SET riffle.done=yes");
    g_debug("%s", self->told->str);
    g_autofree char *path = g_build_filename(rf_spark_session_folder(self), STATEMENTS, NULL);
    /* Written in place, a longer file would keep its end. */
    unlink(path);
    gboolean written = g_file_set_contents_full(path, self->told->str, (gssize)self->told->len,
                                                G_FILE_SET_CONTENTS_NONE, 0600, error);
    g_string_truncate(self->told, 0);
    if (!written)
        return FALSE;
    if (!self->end)
        rf_process_feed(self->process, rf_text("source " STATEMENTS ";\n"), NULL, NULL);
    return await_prompt(self, "Spark ended before its job was done", error) &&
           (g_strrstr(self->output->str, SUCCESS) || fail_with_messages(self, "It failed on Spark", error));
}

GStrv rf_spark_ask(RfSparkSession *self, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *query = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* The mark tells the rows from whatever else a site has Spark print. */
    rf_spark_tell(self, "SELECT concat('" ROW_MARK "', answer) FROM (%s) AS asked(answer)", query);
    if (!rf_spark_flush(self, error))
        return NULL;
    GPtrArray *rows = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    for (const char *line = self->output->str, *end; (end = strchr(line, '\n')); line = end + 1)
        if (strncmp(line, ROW_MARK, strlen(ROW_MARK)) == 0)
            g_ptr_array_add(rows, g_strndup(line + strlen(ROW_MARK), (gsize)(end - line) - strlen(ROW_MARK)));
    return (GStrv)g_ptr_array_free(rows, FALSE);
}

char *rf_spark_command(RfSparkSession *self, const char *command, GError **error)
{
    rf_spark_tell(self, "%s", command);
    return rf_spark_flush(self, error) ? g_strdup(self->output->str) : NULL;
}

char *rf_spark_unhex(const char *digits)
{
    g_autoptr(GString) bytes = rf_sql_decode_hex(digits);
    return g_utf8_make_valid(bytes->str, (gssize)bytes->len);
}
