#include "base/folder-replacement.h"

#include "base/error.h"
#include "base/file.h"
#include "base/replacement.h"
#include "base/unfinished.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <unistd.h>

#define OWNER_ATTRIBUTE "user.riffle.owner"

enum {
    SYNCED_SINGLY = 16 /* with more files than this, one sync of the file system costs less */
};

struct RfFolderReplacement {
    char *target;
    char *owner;
    char *pattern;
    char *home;   /* the folder that the stage is in; its lock is held to commit */
    char *stage;  /* where the new files are gathered */
    int stage_fd; /* locked while the stage is in use */
    int fd;       /* of the file being written */
    guint64 length;
    guint n_files;
};

/* What a folder holds, as paths inside it. A folder comes before what is in it. */
typedef struct {
    GPtrArray *folders, *files;
    gboolean incomplete;
} Listing;

static void clear_listing(Listing *listing)
{
    g_ptr_array_unref(listing->folders);
    g_ptr_array_unref(listing->files);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, clear_listing)

/* Follows no link, and stays on one file system. */
static Listing list(const char *root)
{
    Listing listing = {g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free)};
    struct stat top;
    if (lstat(root, &top) == 0 && S_ISDIR(top.st_mode))
        g_ptr_array_add(listing.folders, g_strdup(""));
    for (guint i = 0; i < listing.folders->len; i++) {
        g_autofree char *folder = g_build_filename(root, listing.folders->pdata[i], NULL);
        g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
        listing.incomplete |= !entries;
        for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            struct stat status;
            if (lstat(path, &status) != 0 || rf_is_unfinished(name, RF_UNFINISHED) ||
                (S_ISDIR(status.st_mode) && status.st_dev != top.st_dev))
                listing.incomplete = TRUE;
            else
                g_ptr_array_add(S_ISDIR(status.st_mode) ? listing.folders : listing.files,
                                g_build_filename(listing.folders->pdata[i], name, NULL));
        }
    }
    return listing;
}

/* `old` is NULL if there is no folder yet. One that is a mount point, or in a folder that is not ours to
 * write in, has the stage inside it. */
static gboolean make_stage(RfFolderReplacement *self, const struct stat *old)
{
    struct stat above;
    self->home = rf_nearest_folder(self->target);
    if (old &&
        (access(self->home, W_OK) != 0 || stat(self->home, &above) != 0 || above.st_dev != old->st_dev)) {
        g_free(self->home);
        self->home = g_strdup(self->target);
    }
    rf_remove_abandoned(self->home, RF_UNFINISHED);
    self->stage_fd =
        rf_unfinished_new(self->home, RF_UNFINISHED, S_IFDIR | (old ? 0700 : 0777), &self->stage);
    if (old && self->stage_fd >= 0)
        rf_keep_permissions(self->stage_fd, self->target, old);
    return self->stage_fd >= 0;
}

RfFolderReplacement *rf_folder_replacement_new(const char *path, const char *owner, const char *pattern,
                                               GError **error)
{
    g_autoptr(RfFolderReplacement) self = g_new(RfFolderReplacement, 1);
    *self = (RfFolderReplacement){rf_file_resolve(path), g_strdup(owner), g_strdup(pattern), .stage_fd = -1,
                                  .fd = -1};
    struct stat old;
    gboolean exists = stat(self->target, &old) == 0;
    if (exists && !S_ISDIR(old.st_mode))
        errno = ENOTDIR;
    else if ((exists ? access(self->target, W_OK) == 0 : errno == ENOENT) &&
             make_stage(self, exists ? &old : NULL))
        return g_steal_pointer(&self);
    rf_fail_errno(error, "write into", path);
    return NULL;
}

/* Gives `fd` the permissions of what is at `path` in the folder now, if that is of the same kind. */
static void inherit(const RfFolderReplacement *self, int fd, const char *path, mode_t kind)
{
    g_autofree char *old_path = g_build_filename(self->target, path, NULL);
    struct stat old;
    if (lstat(old_path, &old) == 0 && (old.st_mode & S_IFMT) == kind)
        rf_keep_permissions(fd, old_path, &old);
}

static gboolean stage_folder(const RfFolderReplacement *self, const char *path)
{
    if (mkdirat(self->stage_fd, path, 0777) != 0)
        return errno == EEXIST;
    int fd = openat(self->stage_fd, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return FALSE;
    inherit(self, fd, path, S_IFDIR);
    close(fd);
    return TRUE;
}

static gboolean end_file(RfFolderReplacement *self)
{
    int fd = self->fd;
    self->fd = -1;
    if (fd < 0)
        return TRUE;
    gboolean synced = self->n_files > SYNCED_SINGLY || fsync(fd) == 0;
    return close(fd) == 0 && synced;
}

gboolean rf_folder_replacement_add(RfFolderReplacement *self, const char *path, GError **error)
{
    gboolean ready = end_file(self);
    for (const char *slash = path; ready && (slash = strchr(slash + 1, '/'));) {
        g_autofree char *folder = g_strndup(path, (gsize)(slash - path));
        ready = stage_folder(self, folder);
    }
    if (!ready ||
        (self->fd = openat(self->stage_fd, path, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666)) < 0) {
        int failure = errno;
        g_autofree char *whole = g_build_filename(self->target, path, NULL);
        errno = failure;
        return rf_fail_errno(error, "write", whole);
    }
    fsetxattr(self->fd, OWNER_ATTRIBUTE, self->owner, strlen(self->owner), 0);
    inherit(self, self->fd, path, S_IFREG);
    self->length = 0;
    self->n_files++;
    return TRUE;
}

gboolean rf_folder_replacement_write(RfFolderReplacement *self, const char *bytes, gsize length,
                                     GError **error)
{
    self->length += length;
    return rf_write_at(self->fd, bytes, length, self->length - length) ||
           rf_fail_errno(error, "write into", self->target);
}

static gboolean matches(const RfFolderReplacement *self, const char *path)
{
    return fnmatch(self->pattern, path, FNM_PATHNAME) == 0;
}

/* A copy of one of the owner's files may have kept the attribute, but hardly the name. */
static gboolean is_owned(const RfFolderReplacement *self, const char *path)
{
    g_autofree char *whole = g_build_filename(self->target, path, NULL);
    gsize length = strlen(self->owner);
    g_autofree char *owner = g_malloc0(length + 1);
    if (lgetxattr(whole, OWNER_ATTRIBUTE, owner, length) < 0)
        return errno == ENOTSUP && matches(self, path);
    return g_str_equal(owner, self->owner) && g_str_has_suffix(path, strrchr(self->pattern, '/'));
}

static gboolean is_staged(const RfFolderReplacement *self, const char *path)
{
    struct stat status;
    return fstatat(self->stage_fd, path, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

gboolean rf_folder_replacement_sync(RfFolderReplacement *self, guint *strangers, GError **error)
{
    if (!end_file(self) ||
        (self->n_files > SYNCED_SINGLY ? syncfs(self->stage_fd) : fsync(self->stage_fd)) != 0)
        return rf_fail_errno(error, "write into", self->target);
    g_auto(Listing) old = list(self->target);
    *strangers = 0;
    for (guint i = 0; i < old.files->len; i++) {
        const char *path = old.files->pdata[i];
        *strangers += matches(self, path) && !is_staged(self, path) && !is_owned(self, path);
    }
    return TRUE;
}

/* Moves the stage's files into the folder one by one, but for those in `left` (may be NULL). */
static gboolean merge(const RfFolderReplacement *self, const GPtrArray *left)
{
    g_autoptr(GHashTable) is_left = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; left && i < left->len; i++)
        g_hash_table_add(is_left, left->pdata[i]);
    g_auto(Listing) staged = list(self->stage);
    for (guint i = 0; i < staged.files->len; i++) {
        if (g_hash_table_contains(is_left, staged.files->pdata[i]))
            continue;
        g_autofree char *from = g_build_filename(self->stage, staged.files->pdata[i], NULL);
        g_autofree char *to = g_build_filename(self->target, staged.files->pdata[i], NULL);
        g_autofree char *folder = g_path_get_dirname(to);
        if (g_mkdir_with_parents(folder, 0777) != 0 || rename(from, to) != 0)
            return FALSE;
    }
    return TRUE;
}

/* Links others' files into the stage and exchanges it with the folder. The stage then has the old files, and
 * whatever was put among them meanwhile. */
static gboolean exchange(const RfFolderReplacement *self, const Listing *old, const GPtrArray *kept)
{
    if (old->incomplete || g_str_equal(self->home, self->target))
        return FALSE;
    for (guint i = 1; i < old->folders->len; i++)
        if (!stage_folder(self, old->folders->pdata[i]))
            return FALSE;
    for (guint i = 0; i < kept->len; i++) {
        g_autofree char *from = g_build_filename(self->target, kept->pdata[i], NULL);
        if (linkat(AT_FDCWD, from, self->stage_fd, kept->pdata[i], 0) != 0)
            return FALSE;
    }
    if (renameat2(AT_FDCWD, self->stage, AT_FDCWD, self->target, RENAME_EXCHANGE) != 0)
        return FALSE;
    rf_sync_folder(self->home);
    return TRUE;
}

/* Each folder above `path` goes too, while that leaves it empty. */
static gboolean remove_obsolete(const RfFolderReplacement *self, const char *path, gboolean file_too)
{
    g_autofree char *whole = g_build_filename(self->target, path, NULL);
    if (file_too && unlink(whole) != 0 && errno != ENOENT)
        return FALSE;
    for (char *slash = NULL; (slash = strrchr(whole, '/')) > whole + strlen(self->target);) {
        *slash = '\0';
        if (rmdir(whole) != 0)
            break;
    }
    return TRUE;
}

static gboolean put_in_place(const RfFolderReplacement *self)
{
    g_autofree char *above = g_path_get_dirname(self->target);
    if (!g_file_test(self->target, G_FILE_TEST_EXISTS))
        return g_mkdir_with_parents(above, 0777) == 0 && rename(self->stage, self->target) == 0;
    g_auto(Listing) old = list(self->target);
    g_autoptr(GPtrArray) kept = g_ptr_array_new();
    g_autoptr(GPtrArray) obsolete = g_ptr_array_new();
    for (guint i = 0; i < old.files->len; i++)
        if (!is_staged(self, old.files->pdata[i]))
            g_ptr_array_add(is_owned(self, old.files->pdata[i]) ? obsolete : kept, old.files->pdata[i]);
    gboolean exchanged = exchange(self, &old, kept);
    if (!merge(self, exchanged ? old.files : NULL))
        return FALSE;
    for (guint i = 0; i < obsolete->len; i++)
        if (!remove_obsolete(self, obsolete->pdata[i], !exchanged))
            return FALSE;
    return TRUE;
}

gboolean rf_folder_replacement_commit(RfFolderReplacement *self, GError **error)
{
    g_auto(RfLock) lock = rf_lock_folder(self->home);
    /* An exchange puts the old folder where the stage was, and what is in it may still be wanted. */
    g_auto(RfLock) old = open(self->target, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(old, LOCK_EX | LOCK_NB);
    gboolean done = put_in_place(self) || rf_fail_errno(error, "write into", self->target);
    /* The stage may now be the folder itself, which others lock to commit in it. */
    flock(self->stage_fd, LOCK_UN);
    rf_remove_whole(self->stage);
    rf_sync_folder(self->home);
    return done;
}

void rf_folder_replacement_free(RfFolderReplacement *self)
{
    if (!self)
        return;
    if (self->fd >= 0)
        close(self->fd);
    if (self->stage_fd >= 0)
        rf_remove_whole(self->stage);
    rf_unlock(self->stage_fd);
    g_free(self->stage);
    g_free(self->home);
    g_free(self->pattern);
    g_free(self->owner);
    g_free(self->target);
    g_free(self);
}
