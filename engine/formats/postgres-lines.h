#pragma once

#include "formats/postgres.h"

/* Appends the rows as COPY's lines. Fails for a value that its column would round or misread. The columns and
 * their types are the table's, one for each of `schema`. */
gboolean rf_postgres_write_lines(RfBuffer *to, const RfSchema *schema, RfBatch *batch,
                                 const RfPostgresColumn *columns, const RfType *types, GError **error);
