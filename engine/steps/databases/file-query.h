#pragma once

#include "flow/binding.h"

/* A file source's `query`. */
#define RF_FILE_QUERY_SETTING \
    { \
        "query", RF_SETTING_LONG_TEXT, "Query", \
            "A SQLite SELECT over the file as the table source. The whole file is first copied into a " \
            "temporary database, so a Filter or Group step is much faster.", \
            RF_SETTING_ADVANCED | RF_SETTING_SQL \
    }

/* The flags that it gives the step. */
RfStepFlags rf_file_query_flags(RfStep *step);

/* Takes over `source`, which may be NULL after an error, and returns it as it is if there is no query. */
RfOperator *rf_file_query_wrap(RfBinding *binding, RfOperator *source, GError **error);
