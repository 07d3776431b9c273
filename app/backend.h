#pragma once

#include "backends/spark.h"
#include "command.h"

/* The --backend and --profile options. */
#define RF_OPTIONS_BACKEND(backend, profile) \
    {"backend", 0, \
     0,         G_OPTION_ARG_FILENAME, \
     backend,   "Do the work on local or on spark (default: the flow's setting)", \
     "NAME"}, \
    { \
        "profile", 0, 0, G_OPTION_ARG_FILENAME, profile, \
            "Use Spark with this profile in place of the flow's", "NAME" \
    }
RfExit rf_read_backend(const RfCommand *command, const char *name, const char *profile, RfBackend *backend);
