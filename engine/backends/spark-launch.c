#include "backends/spark-launch.h"

#include "backends/spark.h"

#define PROGRAM "spark-sql"
#define RAISED "[USER_RAISED_EXCEPTION] "

enum {
    MOST_LINES = 4,
    MOST_CHARACTERS = 600
};

/* A profile may override these. */
static const char *const defaults[] = {
    "spark.ui.showConsoleProgress=true",
    "spark.sql.ui.explainMode=simple",
    "spark.sql.maxPlanStringLength=4096",
    "spark.sql.execution.topKSortFallbackThreshold=10000",
    "spark.sql.optimizer.canChangeCachedPlanOutputPartitioning=true",
    NULL,
};

/* Nothing is served to the network where all runs on this computer. */
static const char *const local_defaults[] = {
    "spark.ui.enabled=false",
    "spark.driver.host=127.0.0.1",
    "spark.driver.bindAddress=127.0.0.1",
    NULL,
};

/* Results depend on these, or the session's dialogue does. */
static const char *const fixed[] = {
    "spark.sql.catalogImplementation=in-memory",
    "spark.sql.variable.substitute=false",
    "spark.sql.error.messageFormat=PRETTY",
    "spark.sql.files.ignoreCorruptFiles=false",
    "spark.sql.files.ignoreMissingFiles=false",
    "spark.sql.legacy.storeAnalyzedPlanForView=true",
    "spark.sql.legacy.allowNonEmptyLocationInCTAS=true",
    NULL,
};

/* The commands that move files want a metastore, though they put nothing in it. They get an empty one in
 * memory. */
static const char *const hive_settings[] = {
    "javax.jdo.option.ConnectionURL=jdbc:derby:memory:riffle;create=true",
    "javax.jdo.option.ConnectionDriverName=org.apache.derby.iapi.jdbc.AutoloadedDriver",
    "datanucleus.schema.autoCreateAll=true",
    "hive.metastore.schema.verification=false",
    "hive.metastore.uris=",
    "hive.cli.errors.ignore=false",
    "hive.cli.print.header=false",
    NULL,
};

gboolean rf_spark_check_installed(GError **error)
{
    g_autofree char *program = g_find_program_in_path(PROGRAM);
    return program ||
           rf_fail(
               error, RF_ERROR_FILE,
               "Apache Spark is not installed: there is no spark-sql on PATH. Install Spark 4 or later and "
               "Java 17, for example with “conda install -c conda-forge pyspark openjdk=17”, and put the "
               "folder that holds spark-sql on PATH");
}

static void add_each(GStrvBuilder *builder, const char *option, const char *const *values)
{
    for (; *values; values++)
        g_strv_builder_add_many(builder, option, *values, NULL);
}

G_GNUC_PRINTF(3, 4)
static void add_option(GStrvBuilder *builder, const char *option, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *value = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_strv_builder_add_many(builder, option, value, NULL);
}

static gboolean add_pairs(GStrvBuilder *builder, const GPtrArray *pairs, const char *folder, GError **error)
{
    g_autoptr(GString) secrets = g_string_new(NULL);
    for (guint i = 0; i < pairs->len; i++) {
        if (rf_spark_pair_is_secret(pairs->pdata[i]))
            g_string_append_printf(secrets, "%s\n", (char *)pairs->pdata[i]);
        else
            g_strv_builder_add_many(builder, "--conf", pairs->pdata[i], NULL);
    }
    if (!secrets->len)
        return TRUE;
    g_string_replace(secrets, "\\", "\\\\", 0);
    g_autofree char *path = g_build_filename(folder, "secrets.properties", NULL);
    g_strv_builder_add_many(builder, "--properties-file", path, "--load-spark-defaults", NULL);
    return g_file_set_contents_full(path, secrets->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, error);
}

GStrv rf_spark_arguments(const RfSparkProfile *profile, const char *title, const char *folder, GError **error)
{
    g_autofree char *program = g_find_program_in_path(PROGRAM);
    g_autofree char *name = g_strdelimit(g_str_to_ascii(title, "C"), "\n\r$", ' ');
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, program ? program : PROGRAM, "--master", profile->master, NULL);
    add_option(builder, "--name", "Riffle: %s", name);
    add_each(builder, "--conf", defaults);
    if (!rf_spark_profile_is_remote(profile)) {
        add_each(builder, "--conf", local_defaults);
        add_option(builder, "--conf", "spark.sql.shuffle.partitions=%u", 4 * g_get_num_processors());
    }
    if (profile->executors)
        add_option(builder, "--conf", "spark.executor.instances=%u", profile->executors);
    /* With a master of local, the driver is the one executor. */
    gboolean alone = !rf_spark_profile_is_remote(profile) && !strchr(profile->master, '-');
    if (profile->memory)
        add_option(builder, "--conf", "spark.%s.memory=%s", alone ? "driver" : "executor", profile->memory);
    if (!add_pairs(builder, profile->conf, folder, error))
        return NULL;
    add_each(builder, "--conf", fixed);
    add_option(builder, "--conf", "spark.sql.warehouse.dir=file:%s/warehouse", folder);
    g_strv_builder_add(builder, "--silent");
    add_each(builder, "--hiveconf", hive_settings);
    add_option(builder, "--hiveconf", "hive.exec.scratchdir=file:%s/hive", folder);
    return g_strv_builder_end(builder);
}

GStrv rf_spark_environment(const char *folder)
{
    g_autoptr(GString) escaped = g_string_new(folder);
    g_string_replace(escaped, "\\", "\\\\", 0);
    g_string_replace(escaped, "\"", "\\\"", 0);
    const char *given = g_getenv("SPARK_SUBMIT_OPTS");
    g_autofree char *options =
        g_strdup_printf("\"-Djava.io.tmpdir=%s\" %s", escaped->str, given ? given : "");
    GStrv environment = g_environ_setenv(g_get_environ(), "SPARK_SUBMIT_OPTS", options, TRUE);
    /* Without it, the executors of a local-cluster master do not start where Spark came as a Python package.
     */
    environment = g_environ_setenv(environment, "SPARK_SCALA_VERSION", "2.13", FALSE);
    return g_environ_setenv(environment, "LC_ALL", "C.UTF-8", TRUE);
}

static gboolean matches(const char *pattern, const char *line)
{
    return g_regex_match_simple(pattern, line, 0, 0);
}

/* Spark's own errors have a class in brackets. Of others, the first lines that are no log say the most. */
static char *find_cause(char **lines)
{
    g_autoptr(GString) others = g_string_new(NULL);
    const char *classed = NULL;
    const char *logged = "It gave no reason";
    for (guint n_others = 0; *lines; lines++) {
        if (matches("^\\[[A-Z_.0-9]+\\] ", *lines))
            classed = *lines;
        else if (matches("^[0-9/]{8} [0-9:]{8} ERROR ", *lines))
            logged = *lines;
        else if (matches("^(?![0-9/]{8} |WARNING: |Using Spark's |Setting |To adjust |Usage: )\\S", *lines) &&
                 n_others++ < MOST_LINES)
            g_string_append_printf(others, "%s%s", others->len ? "\n" : "", *lines);
    }
    if (!classed)
        return g_strdup(others->len ? others->str : logged);
    classed += g_str_has_prefix(classed, RAISED) ? strlen(RAISED) : 0;
    const char *state = g_strrstr(classed, " SQLSTATE: ");
    return g_strndup(classed, state ? (gsize)(state - classed) : strlen(classed));
}

char *rf_spark_explain(const RfSparkProfile *profile, const char *messages)
{
    g_autoptr(GString) text = g_string_new(messages);
    for (guint i = 0; i < profile->conf->len; i++) {
        const char *value = strchr(profile->conf->pdata[i], '=') + 1;
        if (*value && rf_spark_pair_is_secret(profile->conf->pdata[i]))
            g_string_replace(text, value, "(hidden)", 0);
    }
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    g_autoptr(GRegex) bars = g_regex_new("\r?\\[Stage [0-9]+:[^]]*\\]|\r *\r|\r", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(bars, valid, -1, 0, "", 0, NULL);
    g_auto(GStrv) lines = g_strsplit(plain ? plain : valid, "\n", -1);
    g_autofree char *cause = find_cause(lines);
    char *cut = g_utf8_substring(cause, 0, MIN(g_utf8_strlen(cause, -1), MOST_CHARACTERS));
    if (g_str_has_suffix(cut, "."))
        cut[strlen(cut) - 1] = '\0';
    return cut;
}
