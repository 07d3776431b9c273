/* The files of a source that Spark reads itself, and the order of their rows. */
#include "backends/spark-job.h"
#include "flow/paths.h"
#include "steps/files/file-source.h"

static char *address_of(const RfSparkJob *job, guint index, GError **error)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    g_autofree char *path = rf_environment_path(linked->environment, linked->step, "path", error);
    return path ? rf_spark_address(path) : NULL;
}

static gboolean refuse_setting(RfStep *step, const char *name, const char *why, GError **error)
{
    rf_fail(error, RF_ERROR_UNTRANSLATABLE, "%s", why);
    return rf_step_prefix_error(step, name, error);
}

static gboolean check_csv(RfStep *step, GError **error)
{
    if (!rf_json_is_empty(rf_step_get(step, "query")))
        return refuse_setting(step, "query", "Spark cannot run SQLite's queries. Use steps instead", error);
    if (rf_step_reads_increments(step))
        return refuse_setting(step, "incremental", "Spark reads every row. Turn it off", error);
    /* Those in which a byte below 128 is always the ASCII character. */
    return g_regex_match_simple(
               "(?i)^(utf-?8|(windows-|cp)125\\d|iso-?8859-\\d+|latin-?\\d|(us-)?ascii|macintosh)$",
               rf_step_get_text(step, "encoding"), 0, 0) ||
           refuse_setting(step, "encoding", "Spark reads only UTF-8, and encodings of one byte a character",
                          error);
}

gboolean rf_spark_check_files(const RfSparkJob *job, guint index, GError **error)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    const RfStepType *type = rf_step_type(linked->step);
    g_autofree char *address = address_of(job, index, error);
    if (!address)
        return FALSE;
    if (linked->environment->source_bytes)
        return rf_fail(error, RF_ERROR_UNTRANSLATABLE,
                       "Spark reads its files whole, so it cannot make a quick scan");
    if (linked->files && rf_spark_profile_is_remote(job->profile))
        return rf_fail(
            error, RF_ERROR_UNTRANSLATABLE,
            "The cluster cannot reach files on this computer. Give an address that it can read, which "
            "for a shared folder starts with file://");
    if (type->flags & RF_STEP_NEEDS_SPARK)
        return TRUE;
    return g_str_equal(type->name, "read-csv")
               ? check_csv(linked->step, error)
               : rf_fail(error, RF_ERROR_UNTRANSLATABLE, "Spark reads only CSV and Parquet from an address");
}

gboolean rf_spark_open_files(RfSparkJob *job, const char *view, const char *format, const char *literal,
                             GError **error)
{
    rf_spark_tell(job->session,
                  "CREATE TEMPORARY VIEW %s USING %s OPTIONS (path %s, recursiveFileLookup 'true', "
                  "mergeSchema 'true', lineSep '\\n')",
                  view, format, literal);
    g_autoptr(GError) failure = NULL;
    if (!rf_spark_flush(job->session, &failure) && !strstr(failure->message, "[PATH_NOT_FOUND]"))
        g_propagate_error(error, g_error_copy(failure));
    return !failure;
}

static gboolean open_source(RfSparkJob *job, guint index, const char *view, const char *format,
                            GError **error)
{
    const RfLinkedStep *linked = &job->links->steps[index];
    g_autofree char *address = address_of(job, index, error);
    gboolean pattern = !linked->files || !g_file_test(rf_path_past_server(address), G_FILE_TEST_EXISTS);
    g_autofree char *literal = address ? rf_spark_path_literal(address, pattern) : NULL;
    return literal && rf_spark_open_files(job, view, format, literal, error);
}

static void free_remote_file(gpointer data)
{
    RfRemoteFile *file = data;
    g_free(file->path);
    g_free(file->excerpt);
    rf_unref(file->schema);
    g_free(file);
}

gboolean rf_spark_list_files(RfSparkJob *job, guint index, GError **error)
{
    RfSparkStep *step = &job->steps[index];
    g_autofree char *view = g_strdup_printf("listing%u", index);
    g_autoptr(GError) failure = NULL;
    step->listed = g_ptr_array_new_with_free_func(free_remote_file);
    if (!open_source(job, index, view, "binaryFile", &failure)) {
        if (!failure)
            return TRUE;
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    rf_spark_tell(job->session,
                  "CACHE LAZY TABLE " RF_SPARK_FILES
                  " AS SELECT row_number() OVER (ORDER BY path) - 1 AS file, * "
                  "FROM (SELECT input_file_name() AS name, path, length, unix_millis(modificationTime) AS "
                  "time FROM %s)",
                  index, view);
    g_auto(GStrv) files = rf_spark_ask(
        job->session, error,
        "SELECT concat_ws(' ', hex(path), length, time) FROM " RF_SPARK_FILES " ORDER BY file", index);
    if (!files)
        return FALSE;
    g_autofree char *all = g_strjoinv("\n", files);
    step->version = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
    for (GStrv line = files; *line; line++) {
        g_autofree char *address = rf_spark_unhex(*line);
        /* Hadoop writes an address without a server as scheme:/path. */
        const char *path =
            rf_path_is_uri(address) ? rf_path_past_server(address) : address + strcspn(address, "/");
        RfRemoteFile file = {g_strdup(path), g_ascii_strtoull(*line + strcspn(*line, " "), NULL, 10)};
        g_ptr_array_add(step->listed, g_memdup2(&file, sizeof file));
    }
    return TRUE;
}

gboolean rf_spark_open_input(RfSparkJob *job, guint index, const char *format, GError **error)
{
    g_autofree char *view = g_strdup_printf(RF_SPARK_INPUT, index);
    return open_source(job, index, view, format, error) ||
           (!*error && rf_fail(error, RF_ERROR_FILE, "Its files were deleted while they were being read"));
}

/* A task reads a block of a file in order and numbers its rows on from wherever it was, so a row's number in
 * its file follows from the sizes of the blocks before. No row has to move for that. */
void rf_spark_number_rows(RfSparkJob *job, guint index, const char *columns)
{
    rf_spark_tell(
        job->session,
        "CACHE LAZY TABLE raw%u AS SELECT input_file_name() AS name, input_file_block_start() AS start, "
        "monotonically_increasing_id() AS id, * FROM " RF_SPARK_INPUT " AS input(%s)",
        index, index, columns);
    rf_spark_tell(
        job->session,
        "CACHE LAZY TABLE blocks%u AS SELECT name, start, file, sum(size) OVER (PARTITION BY name ORDER BY "
        "start) - size - lowest + 1 AS shift FROM (SELECT name, start, min(id) AS lowest, count(*) AS size "
        "FROM raw%u GROUP BY name, start) JOIN " RF_SPARK_FILES " USING (name)",
        index, index, index);
    rf_spark_tell(job->session,
                  "CREATE TEMPORARY VIEW " RF_SPARK_ROWS
                  " AS SELECT /*+ BROADCAST(blocks) */ file, id + shift AS n, %s "
                  "FROM raw%u JOIN blocks%u AS blocks USING (name, start)",
                  index, columns, index, index);
}

void rf_spark_tell_facts(RfSparkJob *job, const char *view, const GPtrArray *facts)
{
    g_autoptr(GString) all = g_string_new(NULL);
    for (guint i = 0; i < facts->len; i++)
        g_string_append_printf(all, "%s%s", i ? "," : "", (char *)facts->pdata[i]);
    rf_spark_tell(job->session,
                  "CREATE OR REPLACE TEMPORARY VIEW %s AS SELECT file, split(line, ' ') AS facts "
                  "FROM posexplode(split('%s', ',')) AS lines(file, line)",
                  view, all->str);
}

static void append_hex(GString *to, RfText text)
{
    for (gsize i = 0; i < text.length; i++)
        g_string_append_printf(to, "%02X", (guint8)text.bytes[i]);
}

static const RfFileSource *source_of(const RfSparkJob *job, guint index)
{
    return (const RfFileSource *)job->plan->steps[index].op;
}

void rf_spark_tell_constants(RfSparkJob *job, guint index, const char *view)
{
    const RfFileSource *source = source_of(job, index);
    g_autoptr(GPtrArray) facts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < source->files->len; i++) {
        GString *line = g_string_new(NULL);
        append_hex(line, rf_text(((RfSourceFile *)source->files->pdata[i])->name));
        for (guint column = 0; column < rf_schema_length(source->op.schemas[RF_PORT_MAIN]); column++) {
            const RfColumn *constants = rf_file_columns_constants(source, column);
            RfValue value = constants ? rf_column_get(constants, i) : rf_value_empty(RF_TYPE_TEXT);
            char scratch[RF_WRITTEN_MAX];
            if (constants)
                append_hex(g_string_append_c(line, ' '), rf_value_written(&value, scratch));
        }
        g_ptr_array_add(facts, g_string_free(line, FALSE));
    }
    rf_spark_tell_facts(job, view, facts);
}

char *rf_spark_constant(const RfSparkJob *job, guint index, guint column)
{
    guint place = 0;
    for (guint each = 0; each <= column; each++)
        place += rf_file_columns_constants(source_of(job, index), each) != NULL;
    return rf_file_columns_constants(source_of(job, index), column)
               ? g_strdup_printf("nullif(CAST(unhex(facts[%u]) AS STRING), '')", place)
               : g_strdup("CAST(NULL AS STRING)");
}
