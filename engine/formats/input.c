#include "formats/input.h"

#include "base/error.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    COPIED_AT_ONCE = 256 << 10
};

struct RfInput {
    RfShared shared;
    char *name;
    char *encoding;
    GBytes *text; /* or else the file */
    int fd;
    struct stat opened;

    int copy_fd; /* -1 if the file is read directly */
    GCancellable *cancellable;
    pthread_mutex_t lock; /* guards the rest */
    GInputStream *stream; /* NULL once it has ended */
    guint64 copied;
    GError *failure;
};

static void clear_input(gpointer data)
{
    RfInput *self = data;
    g_clear_object(&self->stream);
    g_clear_object(&self->cancellable);
    g_clear_error(&self->failure);
    g_clear_pointer(&self->text, g_bytes_unref);
    if (self->fd >= 0)
        close(self->fd);
    if (self->copy_fd >= 0)
        close(self->copy_fd);
    pthread_mutex_destroy(&self->lock);
    g_free(self->name);
    g_free(self->encoding);
}

static RfInput *new_input(char *name, const char *encoding)
{
    RfInput *self = rf_shared_new(sizeof *self, clear_input);
    self->name = name;
    self->encoding = g_strdup(encoding ? encoding : "UTF-8");
    self->fd = self->copy_fd = -1;
    pthread_mutex_init(&self->lock, NULL);
    return self;
}

RfInput *rf_input_new_text(const char *name, RfText text)
{
    RfInput *self = new_input(g_strdup(name), NULL);
    self->text = g_bytes_new(text.bytes, text.length);
    return self;
}

static gboolean convert_stream(RfInput *self, GError **error)
{
    g_autoptr(GCharsetConverter) converter = g_charset_converter_new("UTF-8", self->encoding, NULL);
    if (!converter)
        return rf_fail(error, RF_ERROR_FLOW,
                       "The encoding “%s” is not known; try UTF-8, windows-1252 or UTF-16", self->encoding);
    g_autoptr(GInputStream) encoded = self->stream;
    self->stream = g_converter_input_stream_new(encoded, G_CONVERTER(converter));
    return TRUE;
}

RfInput *rf_input_open(const char *path, const char *encoding, const char *temp_dir,
                       GCancellable *cancellable, GError **error)
{
    gboolean standard = g_str_equal(path, "-");
    g_autoptr(RfInput) self =
        new_input(standard ? g_strdup("standard input") : g_filename_display_basename(path), encoding);
    self->fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (self->fd < 0 || fstat(self->fd, &self->opened) != 0 ||
        (S_ISDIR(self->opened.st_mode) && (errno = EISDIR))) {
        rf_fail_errno(error, "read", path);
        return NULL;
    }
    gboolean encoded = g_ascii_strcasecmp(self->encoding, "UTF-8") != 0;
    if (!encoded && !standard && S_ISREG(self->opened.st_mode))
        return g_steal_pointer(&self);

    g_set_object(&self->cancellable, cancellable);
    self->stream = g_unix_input_stream_new(self->fd, FALSE);
    if ((encoded && !convert_stream(self, error)) || (self->copy_fd = rf_temporary_file(temp_dir, error)) < 0)
        return NULL;
    return g_steal_pointer(&self);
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

static void copy_more_locked(RfInput *self)
{
    g_autofree char *bytes = g_malloc(COPIED_AT_ONCE + 1);
    gsize count = 0;
    g_input_stream_read_all(self->stream, bytes, COPIED_AT_ONCE, &count, self->cancellable, &self->failure);
    if (count < COPIED_AT_ONCE)
        g_clear_object(&self->stream);
    if (g_error_matches(self->failure, G_IO_ERROR, G_IO_ERROR_INVALID_DATA) ||
        g_error_matches(self->failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT)) {
        g_clear_error(&self->failure);
        bytes[count++] = (char)0xff;
    }
    if (!self->failure && !rf_write_at(self->copy_fd, bytes, count, self->copied))
        rf_fail_errno(&self->failure, "write a temporary copy of", self->name);
    self->copied += count;
}

static gboolean copy_up_to(RfInput *self, guint64 end, GError **error)
{
    pthread_mutex_lock(&self->lock);
    while (self->stream && !self->failure && self->copied < end)
        copy_more_locked(self);
    gboolean failed = self->failure != NULL;
    if (failed)
        g_propagate_error(error, g_error_copy(self->failure));
    pthread_mutex_unlock(&self->lock);
    return !failed;
}

gssize rf_input_read(RfInput *self, guint64 offset, char *bytes, gsize length, GError **error)
{
    if (self->text) {
        gsize size = 0;
        const char *text = g_bytes_get_data(self->text, &size);
        if (offset >= size)
            return 0;
        memcpy(bytes, text + offset, MIN(length, size - offset));
        return (gssize)MIN(length, size - offset);
    }
    if (self->copy_fd >= 0 && !copy_up_to(self, offset + length, error))
        return -1;
    gssize count = rf_read_at(self->copy_fd >= 0 ? self->copy_fd : self->fd, bytes, length, offset);
    if (count < 0)
        rf_fail_errno(error, "read", self->name);
    return count;
}

gboolean rf_input_check_unchanged(RfInput *self, GError **error)
{
    struct stat now;
    if (self->text || !S_ISREG(self->opened.st_mode) || fstat(self->fd, &now) != 0)
        return TRUE;
    if (now.st_size == self->opened.st_size && now.st_mtim.tv_sec == self->opened.st_mtim.tv_sec &&
        now.st_mtim.tv_nsec == self->opened.st_mtim.tv_nsec)
        return TRUE;
    return rf_fail(error, RF_ERROR_DATA, "%s changed while it was being read; try again once it is complete",
                   self->name);
}
