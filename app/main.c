#include "base/allocate.h"
#include "base/error.h"
#include "base/text.h"
#include "command.h"
#include "completion.h"
#include "manual.h"

#include <stdio.h>
#include <unistd.h>

static const RfCommand *const commands[] = {
    &rf_command_run,    &rf_command_show,    &rf_command_preview,  &rf_command_trace,
    &rf_command_sample, &rf_command_samples, &rf_command_inspect,  &rf_command_config,
    &rf_command_spark,  &rf_command_sql,     &rf_command_schedule, &rf_command_reference,
};

static RfExit print_help(void)
{
    g_autoptr(GString) help =
        g_string_new("Usage:\n"
                     "  riffle [FILE]             Open the editor on a flow or a data file\n"
                     "  riffle COMMAND …          Work without a display\n"
                     "\nCommands:\n");
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        g_autofree char *usage = g_strjoin(" ", commands[i]->name, commands[i]->operands, NULL);
        g_string_append_printf(help, "  %-26s%.*s\n", usage, (int)strcspn(commands[i]->help, "."),
                               commands[i]->help);
    }
    g_string_append(help, "\nOptions:\n"
                          "  -h, --help                Show this help; after a command, show its options\n"
                          "  --version                 Show the version\n");
    return rf_print_result(help->str);
}

static RfExit open_file(char **argv)
{
    const char *word = argv[1];
    g_autoptr(GError) error = NULL;
    if (access(word, R_OK) == 0)
        return argv[2] ? rf_exit_usage(NULL, "The editor opens one file at a time") : rf_start_editor(argv);
    rf_fail_errno(&error, "open", word);
    if (strpbrk(word, "./"))
        return rf_exit_error(error);

    const char *names[G_N_ELEMENTS(commands)];
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        names[i] = commands[i]->name;
    const char *nearest = rf_nearest_name(word, names, G_N_ELEMENTS(names));
    if (nearest)
        return rf_exit_usage(NULL, "There is no command “%s”. Did you mean “%s”?", word, nearest);
    return rf_exit_usage(NULL, "There is no command or file “%s”", word);
}

/* Everything is UTF-8, which g_print() would turn into question marks in the C locale. */
static void print_as_it_is(const char *text)
{
    fputs(text, stdout);
}

int main(int argc, char **argv)
{
    rf_allocate_init();
    g_set_print_handler(print_as_it_is);
    if (argc < 2)
        return rf_start_editor((char *[]){NULL, NULL});

    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (g_str_equal(argv[1], commands[i]->name))
            return rf_command_main(commands[i], argv + 1);
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1]))
        return print_help();
    if (g_str_equal(argv[1], "--version"))
        return rf_print_result("riffle " RF_VERSION "\n");
    if (g_str_equal(argv[1], "--manual"))
        return rf_print_manual(commands, G_N_ELEMENTS(commands));
    if (g_str_equal(argv[1], "--complete"))
        return rf_print_completions(commands, G_N_ELEMENTS(commands), argv + 2);
    if (argv[1][0] == '-')
        return rf_exit_usage(NULL, "Unknown option %s", argv[1]);
    return open_file(argv);
}
