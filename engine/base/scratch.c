#include "base/scratch.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 16
};

struct RfScratch {
    char *path;
    int lock;
};

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)remove(path);
    return 0;
}

void rf_remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* -1 unless it is a folder of this user's that nobody is using. */
static int take_lock(const char *path)
{
    struct stat status;
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd < 0 ||
        (fstat(fd, &status) == 0 && status.st_uid == geteuid() && flock(fd, LOCK_EX | LOCK_NB) == 0))
        return fd;
    close(fd);
    return -1;
}

static void remove_abandoned(const char *parent, const char *prefix)
{
    g_autoptr(GDir) entries = g_dir_open(parent, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
        if (!g_str_has_prefix(name, prefix) || !g_uuid_string_is_valid(name + strlen(prefix)))
            continue;
        g_autofree char *path = g_build_filename(parent, name, NULL);
        int lock = take_lock(path);
        if (lock >= 0) {
            rf_remove_tree(path);
            close(lock);
        }
    }
}

/* It gets its name only once it is locked, so that no other process takes it for abandoned. */
RfScratch *rf_scratch_new(const char *parent, const char *prefix, GError **error)
{
    g_autofree char *home = g_canonicalize_filename(parent ? parent : g_get_tmp_dir(), NULL);
    g_mkdir_with_parents(home, 0700);
    remove_abandoned(home, prefix);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *path = g_strconcat(home, "/", prefix, unique, NULL);
    g_autofree char *draft = g_strconcat(path, ".new", NULL);
    int lock = mkdir(draft, 0700) == 0 ? take_lock(draft) : -1;
    if (lock < 0 || rename(draft, path) != 0) {
        rf_fail_errno(error, "make a temporary folder in", home);
        rmdir(draft);
        if (lock >= 0)
            close(lock);
        return NULL;
    }
    return g_memdup2(&(RfScratch){g_steal_pointer(&path), lock}, sizeof(RfScratch));
}

const char *rf_scratch_path(const RfScratch *self)
{
    return self->path;
}

void rf_scratch_free(RfScratch *self)
{
    if (!self)
        return;
    rf_remove_tree(self->path);
    close(self->lock);
    g_free(self->path);
    g_free(self);
}
