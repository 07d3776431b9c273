#pragma once

#include "table/column.h"

typedef enum {
    RF_CASE_UPPER,
    RF_CASE_LOWER,
    RF_CASE_PROPER,
} RfCase;

/* Both take a text column and return a new sealed one. Neither depends on the locale. */
RfColumn *rf_texts_recase(RfColumn *texts, RfCase wanted);
/* Without the white space around each cell, no-break spaces and line ends included. */
RfColumn *rf_texts_trim(RfColumn *texts);
