#include "command.h"

#include "base/replacement.h"
#include "signals.h"
#include "terminal.h"

RfExit rf_exit_usage(const RfCommand *command, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    rf_say("riffle: %s", message);
    rf_say("Try \"riffle %s%s--help\".", command ? command->name : "", command ? " " : "");
    return RF_EXIT_USAGE;
}

RfExit rf_exit_error(const GError *error)
{
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        return RF_EXIT_INTERRUPTED;
    if (rf_pipe_was_closed())
        return RF_EXIT_OK;
    rf_say("riffle: %s", error->message);
    return RF_EXIT_FAILED;
}

RfExit rf_print_result(const char *text)
{
    g_autoptr(GError) error = NULL;
    return rf_replace_file("-", text, strlen(text), &error) ? RF_EXIT_OK : rf_exit_error(error);
}

RfExit rf_check_assignments(const RfCommand *command, char **assignments)
{
    for (char **each = assignments; each && *each; each++) {
        if (!strchr(*each, '='))
            return rf_exit_usage(command, "--set takes NAME=VALUE, not “%s”", *each);
    }
    return RF_EXIT_OK;
}

RfExit rf_command_main(const RfCommand *command, char **arguments)
{
    g_autofree char *program = g_strconcat("riffle ", command->name, NULL);
    g_set_prgname(program);
    g_auto(GStrv) operands = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, command->operands},
        {NULL},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->help);
    g_option_context_add_main_entries(context, remaining, NULL);
    if (command->options)
        g_option_context_add_main_entries(context, command->options, NULL);

    g_auto(GStrv) parsed = g_strdupv(arguments);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse_strv(context, &parsed, &error))
        return rf_exit_usage(command, "%s", error->message);

    g_auto(GStrv) wanted = g_strsplit(command->operands, " ", -1);
    guint count = operands ? g_strv_length(operands) : 0;
    if (count < g_strv_length(wanted) && wanted[count][0] != '[')
        return rf_exit_usage(command, "%s needs %s", command->name, command->operands);
    if (count > g_strv_length(wanted))
        return rf_exit_usage(command, "%s takes only %s, so “%s” is one too many", command->name,
                             command->operands, operands[g_strv_length(wanted)]);
    return command->execute(operands, rf_watch_signals());
}
