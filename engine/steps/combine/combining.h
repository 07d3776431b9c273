#pragma once

#include "base/error.h"
#include "table/batch.h"

/* Gives `batch` a column of `from` that has `from_type`, as the `type` that rf_field_combine() chose. */
static inline void rf_share_combined(RfBatch *batch, guint index, RfType type, RfBatch *from,
                                     guint from_index, RfType from_type)
{
    if (type == from_type)
        rf_batch_share(batch, index, from, from_index);
    else
        rf_batch_set(batch, index, rf_column_convert(rf_batch_column(from, from_index), type));
}
