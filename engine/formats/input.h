#pragma once

#include "base/shared.h"
#include "base/text.h"

#include <gio/gio.h>

/* The bytes of a source as UTF-8, which any thread may read at any offset. What can only be read in order (a
 * pipe, another encoding) is copied to a temporary file as far as it is asked for. Shared: rf_ref(). */
typedef struct RfInput RfInput;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfInput, rf_unref)

/* "-" is standard input. `encoding` and `temp_dir` may be NULL. Where the bytes stop being valid in the
 * encoding, the input ends with one that is not UTF-8, so that its reader can name the line. */
RfInput *rf_input_open(const char *path, const char *encoding, const char *temp_dir,
                       GCancellable *cancellable, GError **error);
RfInput *rf_input_new_text(const char *name, RfText text);

/* For messages. */
const char *rf_input_name(const RfInput *input);
const char *rf_input_encoding(const RfInput *input);
/* As stored; 0 if that is not known. */
guint64 rf_input_size(const RfInput *input);

/* Fewer bytes than `length` only at the end; -1 on error. */
gssize rf_input_read(RfInput *input, guint64 offset, char *bytes, gsize length, GError **error);

/* Fails if the file was written to since it was opened: the rows read may then be of two versions. */
gboolean rf_input_check_unchanged(RfInput *input, GError **error);
