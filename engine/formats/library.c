#include "formats/library.h"

#include "base/error.h"

#include <gmodule.h>

gboolean rf_library_load(RfLibrary *self, GError **error)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    if (self->loaded)
        return TRUE;
    GModule *module = g_module_open(self->file, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
    self->loaded = module != NULL;
    for (gsize i = 0; self->loaded && self->names[i]; i++)
        self->loaded = g_module_symbol(module, self->names[i], (gpointer *)self->functions + i);
    return self->loaded ||
           rf_fail(error, RF_ERROR_FILE, "Could not load %s: %s", self->file, g_module_error());
}
