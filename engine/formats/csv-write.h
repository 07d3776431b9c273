#pragma once

#include "base/buffer.h"
#include "table/batch.h"
#include "table/schema.h"

/* Both append lines of CSV, quoted only where reading them back needs it. */
void rf_csv_write_header(RfBuffer *to, const RfSchema *schema, char delimiter);
void rf_csv_write_rows(RfBuffer *to, const RfSchema *schema, RfBatch *batch, char delimiter);

typedef struct {
    char delimiter;
    gboolean decimal_comma;
    const char *date_format; /* one that passed rf_date_format_check(), or NULL */
    gboolean for_excel;      /* CRLF, and an apostrophe before text that would start a formula */
} RfCsvStyle;

/* The same in any style. `ends` (may be NULL) is given the length of `to` after each row. */
void rf_csv_write_styled_header(RfBuffer *to, const RfSchema *schema, const RfCsvStyle *style);
void rf_csv_write_styled_rows(RfBuffer *to, const RfSchema *schema, RfBatch *batch, const RfCsvStyle *style,
                              gsize *ends);
