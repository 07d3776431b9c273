#include "base/unfinished.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 16
};

char *rf_unfinished_path(const char *folder, const char *prefix)
{
    g_autofree char *unique = g_uuid_string_random();
    return g_strconcat(folder, "/", prefix, unique, NULL);
}

gboolean rf_is_unfinished(const char *name, const char *prefix)
{
    return g_str_has_prefix(name, prefix) && g_uuid_string_is_valid(name + strlen(prefix));
}

int rf_unfinished_new(const char *folder, const char *prefix, mode_t mode, char **path)
{
    /* Until it is locked, another process may take it for abandoned. */
    for (;;) {
        g_autofree char *made = rf_unfinished_path(folder, prefix);
        if (S_ISDIR(mode) && mkdir(made, mode & ACCESSPERMS) != 0)
            return -1;
        int fd = open(made, O_CLOEXEC | (S_ISDIR(mode) ? O_DIRECTORY : O_CREAT | O_EXCL | O_RDWR), mode);
        if (fd < 0 && !(S_ISDIR(mode) && errno == ENOENT))
            return -1;
        flock(fd, LOCK_EX);
        if (access(made, F_OK) == 0) {
            *path = g_steal_pointer(&made);
            return fd;
        }
        rf_unlock(fd);
    }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)remove(path);
    return 0;
}

void rf_remove_whole(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* Returns how many other entries it has. */
static guint remove_abandoned_in(const char *folder, const char *prefix)
{
    guint n_others = 0;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        if (!rf_is_unfinished(name, prefix)) {
            n_others++;
            continue;
        }
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_auto(RfLock) lock = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        struct stat status;
        if (lock >= 0 && fstat(lock, &status) == 0 &&
            (status.st_uid == geteuid() || S_ISREG(status.st_mode)) && flock(lock, LOCK_SH | LOCK_NB) == 0)
            rf_remove_whole(path);
    }
    return entries ? n_others : G_MAXUINT;
}

/* A process that was killed while it made folders left its work above them, and they hold only each other. */
void rf_remove_abandoned(const char *folder, const char *prefix)
{
    g_autofree char *path = g_strdup(folder);
    for (guint most = 0; remove_abandoned_in(path, prefix) <= most && strrchr(path, '/') > path; most = 1)
        *strrchr(path, '/') = '\0';
}
