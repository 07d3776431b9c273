#include "base/error.h"
#include "command.h"
#include "terminal.h"

#include <errno.h>
#include <unistd.h>

RfExit rf_start_editor(char **arguments)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *program = g_file_read_link("/proc/self/exe", &error);
    if (!program)
        return rf_exit_error(error);
    g_autofree char *folder = g_path_get_dirname(program);

    /* Installed, and in the build tree. */
    static const char *const places[] = {"riffle-editor", "../ui/riffle-editor"};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *editor = g_canonicalize_filename(places[i], folder);
        arguments[0] = editor;
        execv(editor, arguments);
        if (errno != ENOENT) {
            rf_fail_errno(&error, "start", editor);
            return rf_exit_error(error);
        }
    }
    rf_say("riffle: The editor is not installed: there is no riffle-editor in %s", folder);
    return RF_EXIT_FAILED;
}
