#pragma once

#include "flow/binding.h"
#include "formats/csv.h"

#define RF_TYPES_SETTING \
    { \
        "types", RF_SETTING_TYPES, "Column types", \
            "Types to use instead of the detected ones. In a column declared a number, 007 is 7.", \
            RF_SETTING_OWN_COLUMNS \
    }

extern const RfChoice rf_delimiter_choices[];

/* A setting that is one ASCII character; `*character` stays as it is if the setting is absent or empty. */
gboolean rf_character_setting(RfStep *step, const char *setting, char *character, GError **error);

/* The operator that reads `input` as CSV, with `options` and the step's `types`. */
RfOperator *rf_csv_source_new(RfBinding *binding, RfInput *input, RfCsvOptions options, GError **error);

/* How an operator of rf_csv_source_new() reads its file. */
const RfCsvLayout *rf_csv_source_layout(RfOperator *op);
