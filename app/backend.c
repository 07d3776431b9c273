#include "backend.h"

RfExit rf_read_backend(const RfCommand *command, const char *name, const char *profile, RfBackend *backend)
{
    gboolean local = g_strcmp0(name, "local") == 0;
    if (name && !local && !g_str_equal(name, "spark"))
        return rf_exit_usage(command, "--backend takes local or spark, not “%s”", name);
    if (local && profile)
        return rf_exit_usage(command, "--profile is for --backend spark");
    *backend = local ? RF_BACKEND_LOCAL : name || profile ? RF_BACKEND_SPARK : RF_BACKEND_OF_FLOW;
    return RF_EXIT_OK;
}
