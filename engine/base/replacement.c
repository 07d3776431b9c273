#include "base/replacement.h"

#include "base/direct-writer.h"
#include "base/error.h"
#include "base/file.h"
#include "base/unfinished.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/xattr.h>
#include <unistd.h>

/* Write-back starts this often, so that the disk works while the run does and the final sync is short. */
#define WRITE_BACK_BYTES ((guint64)4 << 20)
/* What comes after so much is written past the page cache. */
#define CACHED_BYTES (4 * RF_DIRECT_BLOCK)
#define ACCESS_LIST "system.posix_acl_access"

struct RfReplacement {
    char *path;      /* as given, for messages */
    char *target;    /* NULL when writing in place */
    char *temporary; /* the new file's name, while it has one of its own */
    int fd;
    guint64 length;
    guint64 written_back;
    gboolean synced;
    gboolean never_synced;
    RfDirectWriter *direct; /* may be NULL */
};

char *rf_nearest_folder(const char *path)
{
    char *folder = g_path_get_dirname(path);
    while (access(folder, F_OK) != 0 && errno == ENOENT) {
        g_autofree char *missing = folder;
        folder = g_path_get_dirname(missing);
    }
    return folder;
}

/* Missing folders are made only on commit, so the new file starts in the nearest one that exists. */
static int open_beside(RfReplacement *self, mode_t mode)
{
    g_autofree char *folder = rf_nearest_folder(self->target);
    rf_remove_abandoned(folder, RF_UNFINISHED);
    int fd = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    if (fd >= 0 || (errno != EOPNOTSUPP && errno != EISDIR))
        return fd;
    return rf_unfinished_new(folder, RF_UNFINISHED, mode, &self->temporary);
}

void rf_keep_permissions(int fd, const char *path, const struct stat *old)
{
    mode_t mode = old->st_mode & (S_ISDIR(old->st_mode) ? 07777 : 0777);
    /* What the old group was allowed is not for another one. */
    if (fchown(fd, old->st_uid, old->st_gid) != 0 && fchown(fd, (uid_t)-1, old->st_gid) != 0)
        mode &= ~(mode_t)070 | (mode << 3);
    char list[4096];
    gssize length = getxattr(path, ACCESS_LIST, list, sizeof list);
    if (length > 0)
        fsetxattr(fd, ACCESS_LIST, list, (gsize)length, 0);
    else
        fremovexattr(fd, ACCESS_LIST);
    fchmod(fd, mode);
}

static void open_new(RfReplacement *self, mode_t mode)
{
    struct stat old;
    gboolean exists = stat(self->path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        self->fd = S_ISFIFO(old.st_mode) ? rf_open_pipe(self->path) : open(self->path, O_WRONLY | O_CLOEXEC);
    } else if (exists ? access(self->path, W_OK) == 0 : errno == ENOENT) {
        self->target = rf_file_resolve(self->path);
        self->fd = open_beside(self, exists ? 0600 : mode);
        if (exists && self->fd >= 0)
            rf_keep_permissions(self->fd, self->target, &old);
    }
}

/* A pipe is opened anew, as making the shared one not block would change it for other programs too. */
static int open_standard_output(void)
{
    struct stat status;
    int fd = fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode)
                 ? open("/proc/self/fd/1", O_WRONLY | O_NONBLOCK | O_CLOEXEC)
                 : -1;
    return fd >= 0 ? fd : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
}

static RfReplacement *new_replacement(const char *path, mode_t mode, GError **error)
{
    g_autoptr(RfReplacement) self = g_new0(RfReplacement, 1);
    gboolean standard = g_str_equal(path, "-") || g_str_equal(path, "/dev/stdout");
    self->path = g_strdup(standard ? "to standard output" : path);
    self->fd = -1;
    if (standard)
        self->fd = open_standard_output();
    else
        open_new(self, mode);
    if (self->fd < 0) {
        rf_fail_errno(error, "write", self->path);
        return NULL;
    }
    return g_steal_pointer(&self);
}

RfReplacement *rf_replacement_new(const char *path, GError **error)
{
    return new_replacement(path, 0666, error);
}

RfReplacement *rf_replacement_new_private(const char *path, GError **error)
{
    return new_replacement(path, 0600, error);
}

void rf_replacement_skip_syncing(RfReplacement *self)
{
    self->never_synced = TRUE;
}

static void advance(RfReplacement *self, gsize length)
{
    self->length += length;
    self->synced = FALSE;
    guint64 whole = self->length / WRITE_BACK_BYTES * WRITE_BACK_BYTES;
    if (self->target && whole > self->written_back) {
        sync_file_range(self->fd, (off_t)self->written_back, (off_t)(whole - self->written_back),
                        SYNC_FILE_RANGE_WRITE);
        self->written_back = whole;
    }
}

gboolean rf_replacement_write(RfReplacement *self, const char *bytes, gsize length, GError **error)
{
    while (length && !self->direct) {
        guint64 boundary = MAX(CACHED_BYTES, (self->length / RF_DIRECT_BLOCK + 1) * RF_DIRECT_BLOCK);
        gsize count = MIN(length, boundary - self->length);
        if (rf_write_all(self->fd, bytes, count) < count)
            return rf_fail_errno(error, "write", self->path);
        advance(self, count);
        bytes += count;
        length -= count;
        if (self->target && self->length == boundary)
            self->direct = rf_direct_writer_new(self->fd, !self->never_synced);
    }
    self->length += length;
    return !length || rf_direct_writer_add(self->direct, bytes, length) ||
           rf_fail_errno(error, "write", self->path);
}

static gboolean end_direct(RfReplacement *self, GError **error)
{
    return !self->direct || rf_direct_writer_end(g_steal_pointer(&self->direct)) ||
           rf_fail_errno(error, "write", self->path);
}

static gboolean copy_from(RfReplacement *self, int old, GCancellable *cancellable, GError **error)
{
    for (;;) {
        gssize count = copy_file_range(old, NULL, self->fd, NULL, WRITE_BACK_BYTES, 0);
        if (count < 0 && (errno == EXDEV || errno == EOPNOTSUPP || errno == ENOSYS || errno == EINVAL))
            count = sendfile(self->fd, old, NULL, WRITE_BACK_BYTES);
        if (count == 0)
            return TRUE;
        if (count < 0 && errno != EINTR)
            return rf_fail_errno(error, "write", self->path);
        advance(self, (gsize)MAX(count, 0));
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
    }
}

gboolean rf_replacement_copy(RfReplacement *self, const char *path, GCancellable *cancellable, GError **error)
{
    if (!end_direct(self, error))
        return FALSE;
    int old = open(path, O_RDONLY | O_CLOEXEC);
    if (old < 0)
        return rf_fail_errno(error, "read", path);
    gboolean copied = copy_from(self, old, cancellable, error);
    close(old);
    return copied;
}

gboolean rf_replacement_copy_old(RfReplacement *self, GCancellable *cancellable, GError **error)
{
    return !self->target || rf_replacement_copy(self, self->target, cancellable, error);
}

gboolean rf_replacement_sync(RfReplacement *self, GError **error)
{
    if (!end_direct(self, error))
        return FALSE;
    if (self->target && !self->synced && !self->never_synced && fsync(self->fd) != 0)
        return rf_fail_errno(error, "write", self->path);
    self->synced = TRUE;
    return TRUE;
}

static gboolean put_in_place(RfReplacement *self, const char *folder)
{
    if (!self->temporary) {
        g_autofree char *unnamed = g_strdup_printf("/proc/self/fd/%d", self->fd);
        if (linkat(AT_FDCWD, unnamed, AT_FDCWD, self->target, AT_SYMLINK_FOLLOW) == 0)
            return TRUE;
        flock(self->fd, LOCK_EX);
        self->temporary = rf_unfinished_path(folder, RF_UNFINISHED);
        if (linkat(AT_FDCWD, unnamed, AT_FDCWD, self->temporary, AT_SYMLINK_FOLLOW) != 0)
            return FALSE;
    }
    if (rename(self->temporary, self->target) != 0)
        return FALSE;
    g_clear_pointer(&self->temporary, g_free);
    flock(self->fd, LOCK_UN);
    return TRUE;
}

void rf_sync_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0) {
        fsync(fd);
        close(fd);
    }
}

gboolean rf_replacement_commit(RfReplacement *self, GError **error)
{
    if (!rf_replacement_sync(self, error))
        return FALSE;
    if (!self->target)
        return TRUE;
    g_autofree char *folder = g_path_get_dirname(self->target);
    if (g_mkdir_with_parents(folder, 0777) != 0 || !put_in_place(self, folder))
        return rf_fail_errno(error, "write", self->path);
    if (!self->never_synced)
        rf_sync_folder(folder);
    return TRUE;
}

void rf_replacement_free(RfReplacement *self)
{
    if (!self)
        return;
    end_direct(self, NULL);
    if (self->fd >= 0)
        close(self->fd);
    if (self->temporary)
        unlink(self->temporary);
    g_free(self->temporary);
    g_free(self->target);
    g_free(self->path);
    g_free(self);
}

gboolean rf_replace_file(const char *path, const char *bytes, gsize length, GError **error)
{
    g_autoptr(RfReplacement) replacement = rf_replacement_new(path, error);
    return replacement && rf_replacement_write(replacement, bytes, length, error) &&
           rf_replacement_commit(replacement, error);
}
