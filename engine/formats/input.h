#pragma once

#include "base/shared.h"
#include "base/text.h"

#include <gio/gio.h>

/* The bytes of a source as UTF-8, which any thread may read at any offset. A file that is compressed or in
 * another encoding is decoded as far as it is asked for, and is quick to read only in roughly rising order.
 * Shared: rf_ref(). */
typedef struct RfInput RfInput;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfInput, rf_unref)

#define RF_UNKNOWN_LENGTH G_MAXUINT64

/* "-" is standard input. `encoding` and `temp_dir` may be NULL. Where the bytes stop being valid in the
 * encoding, the input ends with one that is not UTF-8, so that its reader can name the line. A file is read
 * up to the size that it has now. */
RfInput *rf_input_open(const char *path, const char *encoding, const char *temp_dir,
                       GCancellable *cancellable, GError **error);
/* The same with another name than the file's own. */
RfInput *rf_input_open_named(const char *path, const char *name, const char *encoding, const char *temp_dir,
                             GCancellable *cancellable, GError **error);
RfInput *rf_input_new_text(const char *name, RfText text);

/* For messages. */
const char *rf_input_name(const RfInput *input);
const char *rf_input_encoding(const RfInput *input);
/* As stored; 0 if that is not known. */
guint64 rf_input_size(const RfInput *input);
/* As read. For what has to be decoded it is RF_UNKNOWN_LENGTH until the end has been met. */
guint64 rf_input_length(RfInput *input);
/* Roughly how much of rf_input_size() is used up once all before `offset` is read. */
guint64 rf_input_progress(RfInput *input, guint64 offset);

/* Fewer bytes than `length` only at the end; -1 on error. */
gssize rf_input_read(RfInput *input, guint64 offset, char *bytes, gsize length, GError **error);
/* A hint that the bytes before `offset` are done with. */
void rf_input_release(RfInput *input, guint64 offset);

/* Whether it is a regular file, and not a pipe or a text. */
gboolean rf_input_is_file(const RfInput *input);
/* The descriptor that such a file's stored bytes can be read from, unless it is suspended; else -1. */
int rf_input_descriptor(const RfInput *input);

/* Between these two, a regular file holds neither a descriptor nor memory, and must not be read. Resuming
 * fails if the file has changed. Both are for one thread at a time. */
void rf_input_suspend(RfInput *input);
gboolean rf_input_resume(RfInput *input, GError **error);

/* Fails if the file was written to since it was opened: the rows read may then be of two versions. */
gboolean rf_input_check_unchanged(RfInput *input, GError **error);
/* For a log: from now on, a file that has become longer passes that check. */
void rf_input_allow_growth(RfInput *input);
