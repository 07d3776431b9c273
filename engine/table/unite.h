#pragma once

#include "table/schema.h"

/* Widens `schema` to hold the columns of `input` too, by name. Returns, of int, the column of `input` for
 * each column that `schema` now has, or -1. */
GArray *rf_schema_unite(RfSchema *schema, const RfSchema *input);
