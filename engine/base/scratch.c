#include "base/scratch.h"

#include "base/error.h"
#include "base/file.h"
#include "base/unfinished.h"

struct RfScratch {
    char *path;
    RfLock lock;
};

RfScratch *rf_scratch_new(const char *parent, const char *prefix, GError **error)
{
    g_autofree char *home = g_canonicalize_filename(parent ? parent : g_get_tmp_dir(), NULL);
    g_mkdir_with_parents(home, 0700);
    rf_remove_abandoned(home, prefix);
    char *path = NULL;
    RfLock lock = rf_unfinished_new(home, prefix, S_IFDIR | 0700, &path);
    if (lock < 0) {
        rf_fail_errno(error, "make a temporary folder in", home);
        return NULL;
    }
    return g_memdup2(&(RfScratch){path, lock}, sizeof(RfScratch));
}

const char *rf_scratch_path(const RfScratch *self)
{
    return self->path;
}

void rf_scratch_free(RfScratch *self)
{
    if (!self)
        return;
    rf_remove_whole(self->path);
    rf_unlock(self->lock);
    g_free(self->path);
    g_free(self);
}
