#include "base/error.h"

#include <errno.h>

/* G_DEFINE_QUARK would keep it in a variable that threads race to set. */
GQuark rf_error_quark(void)
{
    return g_quark_from_static_string("riffle_error");
}

gboolean rf_fail(GError **error, RfError code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(RF_ERROR, (gint)code, format, arguments));
    va_end(arguments);
    return FALSE;
}

gboolean rf_fail_errno(GError **error, const char *verb, const char *path)
{
    const char *reason = g_strerror(errno);
    g_autofree char *name = g_filename_display_name(path);
    return rf_fail(error, RF_ERROR_FILE, "Could not %s %s: %s", verb, name, reason);
}
