#pragma once

#include "exec/operator.h"
#include "flow/json.h"

/* The file of a sample or a persisted result: tables, one for each port, and a JSON object about them.
 *
 *   "RIFFLE ROWS 1\n"
 *   pages     each the lengths of its rows, as varints, and then the packed rows with their origins
 *   index     an RfStoredPage for each
 *   JSON      {"about": …, "files": {number: name}, "ports": [null or {"rows", "columns"}]}
 *   trailer   an RfStoredTrailer
 *
 * Numbers are little-endian, and checksums are XXH3. */
#define RF_STORED_MAGIC "RIFFLE ROWS 1\n"

typedef struct {
    guint64 offset, length, checksum, port, n_rows;
} RfStoredPage;

typedef struct {
    guint64 index_offset, json_offset;
    guint64 checksum; /* of the index and the JSON */
} RfStoredTrailer;

/* Shared: rf_ref(), rf_unref(). Without a commit, it leaves no trace. */
typedef struct RfRowsWriter RfRowsWriter;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfRowsWriter, rf_unref)

RfRowsWriter *rf_rows_writer_new(const char *path, guint n_ports, GError **error);
/* An operator that stores a port of `from`, which may learn its columns as it runs. It never fails the job:
 * what goes wrong is reported by the commit. */
RfOperator *rf_rows_writer_operator(RfRowsWriter *writer, guint port, RfOperator *from, guint from_port);
/* Fails unless each of those operators got to the end of its input. */
gboolean rf_rows_writer_commit(RfRowsWriter *writer, JsonNode *about, GError **error);

/* An open file, which stays as it is whatever happens at its path. Shared: rf_ref(), rf_unref(). */
typedef struct RfStoredRows RfStoredRows;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfStoredRows, rf_unref)

/* Checks all but the pages. */
RfStoredRows *rf_stored_rows_open(const char *path, GError **error);
/* Checks the pages too, for a caller that has to know before it starts; reading checks each page again. */
gboolean rf_stored_rows_verify(RfStoredRows *rows, GCancellable *cancellable, GError **error);

JsonNode *rf_stored_rows_about(const RfStoredRows *rows);
guint64 rf_stored_rows_size(const RfStoredRows *rows);
/* NULL for a port that is not stored. */
RfSchema *rf_stored_rows_schema(const RfStoredRows *rows, guint port);
guint64 rf_stored_rows_count(const RfStoredRows *rows, guint port);
/* A source of one port's rows. */
RfOperator *rf_stored_rows_operator(RfStoredRows *rows, guint port);
