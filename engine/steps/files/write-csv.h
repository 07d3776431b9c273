#pragma once

#include "exec/operator.h"

/* The operator of a write-csv step, for commands that print rows without one. */
RfOperator *rf_csv_writer_new(RfSchema *schema, const char *path, char delimiter);
