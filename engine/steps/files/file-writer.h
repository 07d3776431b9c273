#pragma once

#include "base/replacement.h"
#include "exec/operator.h"

/* The start of an operator that writes one file from top to bottom. All but `op` is touched in turn. */
typedef struct {
    RfOperator op;
    char *path;
    gboolean adds; /* to what the file has, which stays untouched unless something is written */
    RfReplacement *file;
    gboolean begun; /* something is written */
} RfFileWriter;

/* For its class. */
gboolean rf_file_writer_start(RfOperator *op, GError **error);
gboolean rf_file_writer_commit(RfOperator *op, GError **error);
void rf_file_writer_clear(RfOperator *op);

gboolean rf_file_writer_write(RfFileWriter *writer, RfText bytes, GError **error);
/* For `end_input`, after the last write. */
gboolean rf_file_writer_end(RfFileWriter *writer, GError **error);
