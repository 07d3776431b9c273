#include "base/file.h"

#include "base/cancel.h"
#include "base/error.h"
#include "base/unfinished.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdint.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    WAIT_MILLISECONDS = 20,
    MOST_LINKS = 40,
    LONGEST_TICK = 11000
};

gssize rf_read_at(int fd, char *bytes, gsize length, guint64 offset)
{
    gsize done = 0;
    while (done < length) {
        gssize count = pread(fd, bytes + done, length - done, (off_t)(offset + done));
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return -1;
        done += MAX(count, 0);
    }
    return (gssize)done;
}

gboolean rf_write_at(int fd, const char *bytes, gsize length, guint64 offset)
{
    for (gsize done = 0; done < length;) {
        gssize count = pwrite(fd, bytes + done, length - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            return FALSE;
        done += MAX(count, 0);
    }
    return TRUE;
}

void rf_unlock(RfLock lock)
{
    if (lock >= 0)
        close(lock);
}

RfLock rf_lock_folder(const char *folder)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (fd >= 0 && flock(fd, LOCK_EX) != 0 && errno == EINTR)
        ;
    return fd;
}

const char *rf_temporary_folder(const char *folder)
{
    /* Not /tmp, which is memory on many systems: spilling there would free none. */
    if (folder)
        return folder;
    return g_getenv("TMPDIR") || access("/var/tmp", W_OK) != 0 ? g_get_tmp_dir() : "/var/tmp";
}

int rf_temporary_file(const char *folder, GError **error)
{
    folder = rf_temporary_folder(folder);
    g_autofree char *path = NULL;
    int fd = -1;
    if (g_mkdir_with_parents(folder, 0700) == 0 &&
        (fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600)) < 0) {
        rf_remove_abandoned(folder, RF_UNFINISHED);
        if ((fd = rf_unfinished_new(folder, RF_UNFINISHED, 0600, &path)) >= 0)
            unlink(path);
    }
    if (fd < 0)
        rf_fail_errno(error, "make a temporary file in", folder);
    return fd;
}

char *rf_file_resolve(const char *path)
{
    g_autofree char *current = g_get_current_dir();
    g_autofree char *rest = g_strdup(path);
    char *resolved = g_strdup(g_path_is_absolute(path) ? "/" : current);
    int links = 0;
    for (char *at = rest; *(at += strspn(at, "/"));) {
        gsize length = strcspn(at, "/");
        g_autofree char *name = g_strndup(at, length);
        g_autofree char *next = g_canonicalize_filename(name, resolved);
        g_autofree char *target = links < MOST_LINKS ? g_file_read_link(next, NULL) : NULL;
        at += length;
        if (target) {
            links++;
            at = g_strconcat(target, at, NULL);
            g_free(rest);
            rest = at;
        }
        if (!target || g_path_is_absolute(target)) {
            g_free(resolved);
            resolved = target ? g_strdup("/") : g_steal_pointer(&next);
        }
    }
    return resolved;
}

char *rf_file_identity(const char *path)
{
    /* A path through a folder that is yet to be made may still lead to a file: new/../old.csv */
    struct stat status;
    g_autofree char *resolved = stat(path, &status) == 0 ? NULL : rf_file_resolve(path);
    if (resolved && stat(resolved, &status) != 0)
        return g_steal_pointer(&resolved);
    return g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

char *rf_file_version(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return g_strdup("missing");
    /* The clock for files ticks coarsely: a write within the tick of the last one would not show. */
    gint64 age = g_get_real_time() - (status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000);
    if (age >= 0 && age < LONGEST_TICK) {
        g_usleep((gulong)(LONGEST_TICK - age));
        stat(path, &status);
    }
    return g_strdup_printf("%ju:%ju:%jd:%jd.%ld:%jd.%ld", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino,
                           (intmax_t)status.st_size, (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                           (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/* Waits a little, or until `fd` (-1 for none) has room. */
static gboolean wait_for_pipe(int fd)
{
    poll(&(struct pollfd){fd, POLLOUT}, 1, WAIT_MILLISECONDS);
    errno = ECANCELED;
    return !rf_thread_is_cancelled();
}

int rf_open_pipe(const char *path)
{
    int fd = -1;
    do
        fd = open(path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    while (fd < 0 && errno == ENXIO && wait_for_pipe(-1));
    return fd;
}

gsize rf_write_all(int fd, const char *bytes, gsize length)
{
    gsize done = 0;
    while (done < length) {
        gssize count = write(fd, bytes + done, length - done);
        if (count < 0 && errno != EINTR && !(errno == EAGAIN && wait_for_pipe(fd)))
            break;
        done += MAX(count, 0);
    }
    return done;
}
