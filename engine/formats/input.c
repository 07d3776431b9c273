#include "formats/input.h"

#include "base/error.h"
#include "base/file.h"
#include "formats/decoding.h"
#include "formats/unpacker.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct RfInput {
    RfShared shared;
    char *name;
    char *encoding;
    GBytes *text; /* or else the file */

    char *path; /* NULL unless it is a regular file */
    char *temp_dir;
    GCancellable *cancellable;
    struct stat opened;
    gboolean may_grow;
    gboolean decoded;
    guint64 length;

    int fd; /* -1 while it is suspended */
    RfDecoding *decoding;
};

static void close_file(RfInput *self)
{
    g_clear_pointer(&self->decoding, rf_decoding_free);
    if (self->fd >= 0)
        close(self->fd);
    self->fd = -1;
}

static void clear_input(gpointer data)
{
    RfInput *self = data;
    close_file(self);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->text, g_bytes_unref);
    g_free(self->temp_dir);
    g_free(self->path);
    g_free(self->name);
    g_free(self->encoding);
}

static RfInput *new_input(const char *name, const char *encoding)
{
    RfInput *self = rf_shared_new(sizeof *self, clear_input);
    self->name = g_strdup(name);
    self->encoding = g_strdup(encoding && *encoding ? encoding : "UTF-8");
    self->fd = -1;
    return self;
}

RfInput *rf_input_new_text(const char *name, RfText text)
{
    RfInput *self = new_input(name, NULL);
    self->text = g_bytes_new(text.bytes, text.length);
    self->length = text.length;
    return self;
}

static gboolean is_converted(const RfInput *self)
{
    return g_ascii_strcasecmp(self->encoding, "UTF-8") != 0;
}

static gboolean start_decoding(RfInput *self, GError **error)
{
    if (!self->decoded)
        return TRUE;
    RfStoredBytes stored = {self->fd,       self->path ? rf_input_size(self) : G_MAXUINT64,
                            self->name,     is_converted(self) ? self->encoding : NULL,
                            self->temp_dir, self->cancellable};
    self->decoding = rf_decoding_new(&stored, error);
    return self->decoding != NULL;
}

RfInput *rf_input_open_named(const char *path, const char *name, const char *encoding, const char *temp_dir,
                             GCancellable *cancellable, GError **error)
{
    gboolean standard = g_str_equal(path, "-");
    g_autoptr(RfInput) self = new_input(name, encoding);
    /* Opening a named pipe would wait for its writer, past any cancel; reading it waits instead. */
    int waiting = stat(path, &self->opened) == 0 && S_ISFIFO(self->opened.st_mode) ? O_NONBLOCK : 0;
    self->fd =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC | waiting);
    if (self->fd < 0 || fstat(self->fd, &self->opened) != 0 ||
        (S_ISDIR(self->opened.st_mode) && (errno = EISDIR))) {
        rf_fail_errno(error, "read", path);
        return NULL;
    }
    self->path = !standard && S_ISREG(self->opened.st_mode) ? g_strdup(path) : NULL;
    self->temp_dir = g_strdup(temp_dir);
    g_set_object(&self->cancellable, cancellable);
    char start[8];
    gssize count = self->path ? rf_read_at(self->fd, start, sizeof start, 0) : 0;
    if (count < 0) {
        rf_fail_errno(error, "read", path);
        return NULL;
    }
    self->decoded = !self->path || is_converted(self) || (count && rf_is_compressed(start, (gsize)count));
    self->length = self->decoded ? RF_UNKNOWN_LENGTH : rf_input_size(self);
    return start_decoding(self, error) ? g_steal_pointer(&self) : NULL;
}

RfInput *rf_input_open(const char *path, const char *encoding, const char *temp_dir,
                       GCancellable *cancellable, GError **error)
{
    g_autofree char *name =
        g_str_equal(path, "-") ? g_strdup("standard input") : g_filename_display_basename(path);
    return rf_input_open_named(path, name, encoding, temp_dir, cancellable, error);
}

const char *rf_input_name(const RfInput *input)
{
    return input->name;
}

const char *rf_input_encoding(const RfInput *input)
{
    return input->encoding;
}

guint64 rf_input_size(const RfInput *input)
{
    return input->text ? g_bytes_get_size(input->text) : (guint64)input->opened.st_size;
}

guint64 rf_input_length(RfInput *self)
{
    return self->decoding ? MIN(self->length, rf_decoding_length(self->decoding)) : self->length;
}

guint64 rf_input_progress(RfInput *self, guint64 offset)
{
    return self->decoding && self->path ? rf_decoding_taken(self->decoding) : offset;
}

gssize rf_input_read(RfInput *self, guint64 offset, char *bytes, gsize length, GError **error)
{
    if (offset >= self->length)
        return 0;
    length = MIN(length, self->length - offset);
    if (self->decoding)
        return rf_decoding_read(self->decoding, offset, bytes, length, error);
    if (self->text) {
        memcpy(bytes, (const char *)g_bytes_get_data(self->text, NULL) + offset, length);
        return (gssize)length;
    }
    gssize count = rf_read_at(self->fd, bytes, length, offset);
    if (count < 0)
        rf_fail_errno(error, "read", self->name);
    return count;
}

void rf_input_release(RfInput *self, guint64 offset)
{
    if (self->decoding)
        rf_decoding_release(self->decoding, offset);
}

gboolean rf_input_is_file(const RfInput *self)
{
    return self->path != NULL;
}

int rf_input_descriptor(const RfInput *self)
{
    return self->path ? self->fd : -1;
}

void rf_input_suspend(RfInput *self)
{
    if (!self->path)
        return;
    self->length = rf_input_length(self);
    close_file(self);
}

gboolean rf_input_resume(RfInput *self, GError **error)
{
    if (!self->path || self->fd >= 0)
        return TRUE;
    self->fd = open(self->path, O_RDONLY | O_CLOEXEC);
    if (self->fd < 0)
        return rf_fail_errno(error, "read", self->path);
    return rf_input_check_unchanged(self, error) && start_decoding(self, error);
}

gboolean rf_input_check_unchanged(RfInput *self, GError **error)
{
    struct stat now;
    const struct stat *then = &self->opened;
    if (self->text || !S_ISREG(then->st_mode) || fstat(self->fd, &now) != 0)
        return TRUE;
    gboolean untouched = now.st_size == then->st_size && now.st_mtim.tv_sec == then->st_mtim.tv_sec &&
                         now.st_mtim.tv_nsec == then->st_mtim.tv_nsec;
    /* A write that is under way shows in the time before it shows in the size. */
    if (now.st_ino == then->st_ino && (untouched || (self->may_grow && now.st_size >= then->st_size)))
        return TRUE;
    return rf_fail(error, RF_ERROR_DATA, "%s changed while it was being read; try again once it is complete",
                   self->name);
}

void rf_input_allow_growth(RfInput *self)
{
    self->may_grow = TRUE;
}
