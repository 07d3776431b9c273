#include "manual.h"

static const char opening[] = ".TH RIFFLE 1 \"\" \"riffle " RF_VERSION "\" \"User Commands\"\n"
                              ".SH NAME\n"
                              "riffle \\- prepare data by drawing a flow\n"
                              ".SH SYNOPSIS\n"
                              ".B riffle\n"
                              ".RI [ FILE ]\n"
                              ".br\n"
                              ".B riffle\n"
                              ".I COMMAND\n"
                              ".RI [ OPTION .\\|.\\|.]\n"
                              ".RI [ OPERAND .\\|.\\|.]\n"
                              ".br\n"
                              ".B riffle\\-editor\n"
                              ".RI [ FILE .\\|.\\|.]\n"
                              ".SH DESCRIPTION\n"
                              "A flow is a file of steps that read tables, change them and write them.\n"
                              "Without a command,\n"
                              ".B riffle\n"
                              "opens the editor on a flow or a data file.\n"
                              "The commands need no display.\n"
                              "They print data on standard output and everything else on standard error.\n"
                              ".SH COMMANDS\n";

static const char closing[] =
    ".SH OPTIONS\n"
    ".TP\n.BR \\-h \", \" \\-\\-help\n"
    "List the commands; after a command, list its options.\n"
    ".TP\n.B \\-\\-version\n"
    "Show the version.\n"
    ".TP\n.B \\-\\-manual\n"
    "Print the source of this page.\n"
    ".TP\n.BI \\-\\-complete \" WORD\" \\fR.\\|.\\|.\n"
    "Print what the last word could become, for a shell.\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nIt worked.\n"
    ".TP\n.B 1\nThe flow, the data or a step failed.\n"
    ".TP\n.B 2\nThe command line is wrong.\n"
    ".TP\n.B 130\nIt was interrupted. Unfinished outputs are as they were.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B RIFFLE_WORKSPACE\n"
    "The folder for samples, persisted results, run history and reports, in place of\n"
    ".IR \\(ti/.local/share/riffle .\n"
    ".TP\n.B TMPDIR\n"
    "Where steps spill rows that do not fit in memory, unless the flow names a folder.\n"
    ".SH EXAMPLES\n"
    "Build one output of a flow, with a parameter:\n"
    ".IP\n.EX\nriffle run sales.riffle \\-\\-only report \\-\\-set month=2024\\-02\n.EE\n"
    ".PP\nSee how a file is read:\n"
    ".IP\n.EX\nriffle show orders.xlsx \\-\\-json\n.EE\n"
    ".SH SEE ALSO\n"
    "The manual, in\n"
    ".I share/doc/riffle\n"
    "under the prefix where Riffle is installed.\n"
    "Begin with\n"
    ".IR tutorial.md .\n";

static void add_text(GString *page, const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if ((character == '.' || character == '\'') && page->str[page->len - 1] == '\n')
            g_string_append(page, "\\&");
        if (character == '\\')
            g_string_append(page, "\\e");
        else if (character == '-')
            g_string_append(page, "\\-");
        else if (character > 127)
            g_string_append_printf(page, "\\[u%04X]", character);
        else
            g_string_append_c(page, *at);
    }
}

static void add_command(GString *page, const RfCommand *command)
{
    add_text(g_string_append(page, ".SS riffle "), command->name);
    add_text(g_string_append_c(page, ' '), command->operands);
    add_text(g_string_append_c(page, '\n'), command->help);
    g_string_append_c(page, '\n');
    for (const GOptionEntry *option = command->options; option && option->long_name; option++) {
        add_text(g_string_append(page, ".TP\n\\fB\\-\\-"), option->long_name);
        if (option->arg_description)
            add_text(g_string_append(page, " \\fI"), option->arg_description);
        add_text(g_string_append(page, "\\fR\n"), option->description);
        g_string_append(page, ".\n");
    }
}

RfExit rf_print_manual(const RfCommand *const *commands, gsize n_commands)
{
    g_autoptr(GString) page = g_string_new(opening);
    for (gsize i = 0; i < n_commands; i++)
        add_command(page, commands[i]);
    return rf_print_result(g_string_append(page, closing)->str);
}
