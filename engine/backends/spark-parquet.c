/* Parquet's values in written form. */
#include "backends/spark-job.h"
#include "steps/files/file-source.h"

/* Each is an expression over the cell, which it calls @. */
typedef struct {
    const char *names; /* of Spark's types, each between spaces */
    RfType type;
    const char *written;
    const char *mismatched; /* may be NULL */
} Reading;

#define AS_TEXT "CAST(@ AS STRING)"
#define BEYOND_CALENDAR "year(@) NOT BETWEEN 1 AND 9999"
#define IS_INFINITE "abs(@) = double('Infinity')"
#define READS_BACK(format, type) \
    "WHEN CAST(format_string('" format "', double(@)) AS " type ") = @ THEN format_string('" format \
    "', double(@)) "
/* From the fewest digits that give the same float again, as 1.250e+02, to a plain decimal. */
#define PLAIN_DECIMAL(scientific) \
    "CASE WHEN isnan(@) THEN NULL WHEN " IS_INFINITE " THEN " AS_TEXT " WHEN @ = 0 THEN '0' ELSE " \
    "transform(transform(array(CASE " scientific " END), s -> named_struct('digits', regexp_replace(s, " \
    "'[-.]|0*e.*', ''), 'point', int(substring_index(s, 'e', -1)) + 1)), p -> concat(if(@ < 0, '-', ''), " \
    "CASE WHEN " \
    "p.point <= 0 THEN concat('0.', repeat('0', -p.point), p.digits) WHEN p.point >= length(p.digits) THEN " \
    "rpad(p.digits, p.point, '0') ELSE concat(left(p.digits, p.point), '.', substr(p.digits, p.point + 1)) " \
    "END))[0] END"

static const Reading readings[] = {
    {" string varchar char ", RF_TYPE_TEXT, "validate_utf8(@)"},
    {" tinyint smallint int bigint ", RF_TYPE_NUMBER, AS_TEXT},
    {" decimal ", RF_TYPE_NUMBER, AS_TEXT},
    {" double ", RF_TYPE_NUMBER,
     PLAIN_DECIMAL(READS_BACK("%.14e", "DOUBLE")
                       READS_BACK("%.15e", "DOUBLE") "ELSE format_string('%.16e', @)"),
     IS_INFINITE},
    {" float ", RF_TYPE_NUMBER,
     PLAIN_DECIMAL(READS_BACK("%.5e", "FLOAT") READS_BACK("%.6e", "FLOAT")
                       READS_BACK("%.7e", "FLOAT") "ELSE format_string('%.8e', double(@))"),
     IS_INFINITE},
    {" boolean ", RF_TYPE_BOOLEAN, AS_TEXT},
    {" date ", RF_TYPE_DATE, AS_TEXT, BEYOND_CALENDAR},
    {" timestamp_ntz ", RF_TYPE_DATETIME, AS_TEXT, BEYOND_CALENDAR},
    {" timestamp_ltz ", RF_TYPE_DATETIME, "concat(replace(" AS_TEXT ", ' ', 'T'), 'Z')", BEYOND_CALENDAR},
    {" binary ", RF_TYPE_TEXT, "hex(@)"},
    {" array map struct variant ", RF_TYPE_TEXT, "to_json(@)"},
    {NULL, RF_TYPE_TEXT, AS_TEXT},
};

static const Reading *find_reading(JsonNode *column)
{
    g_autofree char *name =
        g_strconcat(" ", rf_json_get_text(rf_json_member(column, "type"), "name"), " ", NULL);
    const Reading *reading = readings;
    while (reading->names && !strstr(reading->names, name))
        reading++;
    return reading;
}

static JsonNode *describe(RfSparkJob *job, guint index, GError **error)
{
    g_autofree char *command = g_strdup_printf("DESCRIBE EXTENDED " RF_SPARK_INPUT " AS JSON", index);
    g_autofree char *said = rf_spark_open_input(job, index, "parquet", error)
                                ? rf_spark_command(job->session, command, error)
                                : NULL;
    if (!said)
        return NULL;
    const char *json = strstr(said, "{\"");
    g_autoptr(JsonNode) table = json ? rf_json_parse(json, strcspn(json, "\n"), NULL) : NULL;
    JsonNode *columns = rf_json_member(table, "columns");
    if (rf_json_length(columns))
        return json_node_ref(columns);
    rf_fail(error, RF_ERROR_DATA, "Spark finds no columns in its files");
    return NULL;
}

static void append_over(GString *query, const char *expression, int column)
{
    g_autoptr(GString) text = g_string_new(expression);
    g_autofree char *name = g_strdup_printf("c%d", column);
    g_string_replace(text, "@", name, 0);
    g_string_append(query, text->str);
}

static char *make_query(RfSparkJob *job, guint index, JsonNode *columns, const char *facts,
                        guint8 *mismatches)
{
    const RfFileSource *source = (const RfFileSource *)job->plan->steps[index].op;
    GString *query = g_string_new(NULL);
    g_string_printf(query, "SELECT /*+ BROADCAST(%s) */ " RF_SPARK_PLACE, facts, "row");
    for (guint column = 0; column < rf_schema_length(source->op.schemas[RF_PORT_MAIN]); column++) {
        int own = rf_source_file_column(source->files->pdata[0], column);
        const Reading *reading = own >= 0 ? find_reading(rf_json_element(columns, (guint)own)) : NULL;
        g_autofree char *constant = rf_spark_constant(job, index, column);
        mismatches[column] = reading && reading->mismatched;
        append_over(g_string_append(query, ", "), reading ? reading->written : constant, own);
        g_string_append_printf(query, " AS t%u, coalesce(", column);
        append_over(query, reading && reading->mismatched ? reading->mismatched : "false", own);
        g_string_append_printf(query, ", false) AS m%u", column);
    }
    g_string_append_printf(query, " FROM " RF_SPARK_ROWS " JOIN %s USING (file)", index, facts);
    return g_string_free(query, FALSE);
}

gboolean rf_spark_read_parquet(RfSparkJob *job, guint index)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(JsonNode) columns = describe(job, index, &error);
    if (!columns)
        return rf_spark_job_fail(job, index, error);
    g_autoptr(RfSchema) schema = rf_schema_new();
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < rf_json_length(columns); i++) {
        JsonNode *column = rf_json_element(columns, i);
        const char *name = rf_json_get_text(column, "name");
        rf_schema_add(schema, &(RfField){name ? name : "", find_reading(column)->type});
        g_string_append_printf(names, "%sc%u", i ? ", " : "", i);
    }
    const GPtrArray *files = job->steps[index].listed;
    for (guint i = 0; i < files->len; i++)
        ((RfRemoteFile *)files->pdata[i])->schema = rf_ref(schema);
    if (!rf_spark_bind_source(job, index, files))
        return FALSE;

    g_autofree char *facts = g_strdup_printf("constants%u", index);
    g_autofree guint8 *mismatches =
        g_new0(guint8, rf_schema_length(job->plan->steps[index].op->schemas[RF_PORT_MAIN]));
    g_autofree char *query = make_query(job, index, columns, facts, mismatches);
    rf_spark_number_rows(job, index, names->str);
    rf_spark_tell_constants(job, index, facts);
    job->plan->record->steps[index].files_read = files->len;
    return rf_spark_add_source(job, index, &(RfSparkOwnRows){query, mismatches});
}
