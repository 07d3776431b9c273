#pragma once

#include "base/buffer.h"
#include "table/batch.h"
#include "table/schema.h"

/* Appends an object for each row, between `before` and `after`. */
void rf_json_write_rows(RfBuffer *to, const RfSchema *schema, RfBatch *batch, const char *before,
                        const char *after);
