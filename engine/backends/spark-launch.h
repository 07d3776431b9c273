#pragma once

#include "backends/spark-profiles.h"

/* How spark-sql is started, and how what it says is put into messages. */

/* The command line for a session in `folder`. Secrets go into a file there instead, as any user can list the
 * arguments of a process. */
GStrv rf_spark_arguments(const RfSparkProfile *profile, const char *title, const char *folder,
                         GError **error);
GStrv rf_spark_environment(const char *folder);

/* The part of its standard error that says what went wrong, without the profile's secrets. */
char *rf_spark_explain(const RfSparkProfile *profile, const char *messages);
