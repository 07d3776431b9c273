#pragma once

#include "formats/csv.h"
#include "steps/files/file-source.h"

extern const RfChoice rf_delimiter_choices[], rf_encoding_choices[];

/* A setting that is one ASCII character; `*character` stays as it is if the setting is absent or empty. */
gboolean rf_character_setting(RfStep *step, const char *setting, char *character, GError **error);

typedef struct {
    RfCsvOptions options; /* but for what the file source adds */
    const char *encoding; /* may be NULL */
    gboolean incremental;
    RfInput *input; /* what a step without a path reads */
} RfCsvReading;

/* The operator that reads the step's files as CSV, from the binding's mark on if it can. */
RfOperator *rf_csv_source_new(RfBinding *binding, const RfCsvReading *reading, GError **error);
