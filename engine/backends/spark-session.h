#pragma once

#include "backends/spark.h"

/* One spark-sql, which takes statements until it is dropped, and the private folder that it runs in. It
 * belongs to the thread that started it. Shared: rf_ref(), rf_unref(). */
typedef struct RfSparkSession RfSparkSession;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSparkSession, rf_unref)

/* Returns once Spark takes statements. `title` names the application. */
RfSparkSession *rf_spark_session_new(RfSparkProfile *profile, const char *title, RfEnvironment *environment,
                                     RfSparkProgress *progress, GError **error);

/* Its folder, which is deleted with it or, after a kill, by the next session. */
const char *rf_spark_session_folder(const RfSparkSession *session);
/* Whether Spark has ended or the job was cancelled, so that nothing more can be run. */
gboolean rf_spark_session_is_over(const RfSparkSession *session);

/* A statement is one line without a semicolon. One that is told waits for the next of the calls below, which
 * stop at the first statement that fails. */
void rf_spark_tell(RfSparkSession *session, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean rf_spark_flush(RfSparkSession *session, GError **error);
/* The rows of a query with one STRING column, which holds no line ends. */
GStrv rf_spark_ask(RfSparkSession *session, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* All that a command such as DESCRIBE prints. */
char *rf_spark_command(RfSparkSession *session, const char *command, GError **error);

/* Text that was asked for as hex(…), made valid UTF-8. */
char *rf_spark_unhex(const char *digits);
