#pragma once

#include "flow/binding.h"
#include "formats/csv-write.h"

/* The operator of a write-csv step with `partition_by`. It copies what it is given. */
RfOperator *rf_csv_parts_new(RfBinding *binding, const char *folder, const RfCsvStyle *style, GError **error);
