#pragma once

#include "exec/operator.h"
#include "formats/text-rows.h"

/* The result of a step that must see all of it to know its columns' types. Starts zeroed. */
typedef struct {
    RfSpool *spool;
    RfPacking *packing;
} RfLateRows;

gboolean rf_late_rows_add(RfLateRows *late, RfOperator *op, RfTextRows *rows, GError **error);
/* Takes over `schema`, for the operator's main port. */
gboolean rf_late_rows_close(RfLateRows *late, RfOperator *op, RfSchema *schema, GError **error);
RfProduce rf_late_rows_produce(RfLateRows *late, RfTask *task, GError **error);
void rf_late_rows_clear(RfLateRows *late);
