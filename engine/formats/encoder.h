#pragma once

#include "base/buffer.h"
#include "table/batch.h"
#include "table/schema.h"

#include <gio/gio.h>

/* Turns a file's text into another encoding, from its start on. One thread at a time. */
typedef struct RfEncoder RfEncoder;

/* `encoding` may be NULL for UTF-8. With `marked`, the file starts with a byte-order mark if the encoding has
 * one. */
RfEncoder *rf_encoder_new(const char *encoding, gboolean marked, GError **error);
void rf_encoder_free(RfEncoder *encoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfEncoder, rf_encoder_free)

/* For the start of another file. */
void rf_encoder_reset(RfEncoder *encoder);
/* Replaces whole lines with their encoding, which lasts until the next call. FALSE if a character does not
 * fit. */
gboolean rf_encoder_encode(RfEncoder *encoder, RfText *text);
/* After that: names the first value of `batch` (NULL: the first column name) that is to blame. Returns FALSE.
 */
gboolean rf_encoder_fail(const RfEncoder *encoder, const RfSchema *schema, RfBatch *batch, GError **error);
