#pragma once

#include "base/buffer.h"
#include "table/batch.h"
#include "table/schema.h"

/* Both append lines of CSV, quoted only where reading them back needs it. */
void rf_csv_write_header(RfBuffer *to, const RfSchema *schema, char delimiter);
void rf_csv_write_rows(RfBuffer *to, const RfSchema *schema, RfBatch *batch, char delimiter);
