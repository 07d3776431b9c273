#include "jobs/show.h"
#include "command.h"

static char *encoding;
static char *sheet;
static gboolean json;

static RfExit execute(char **operands, GCancellable *interrupt)
{
    g_autoptr(GError) error = NULL;
    return rf_show_file(operands[0], encoding, sheet, json, interrupt, &error) ? RF_EXIT_OK
                                                                               : rf_exit_error(error);
}

static const GOptionEntry options[] = {
    {"encoding", 0, 0, G_OPTION_ARG_FILENAME, &encoding, "The file's encoding, if it is not UTF-8", "NAME"},
    {"sheet", 0, 0, G_OPTION_ARG_FILENAME, &sheet, "The sheet of a workbook, if it is not the first", "NAME"},
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print its columns, their types and its number of rows instead"},
    {NULL},
};

const RfCommand rf_command_show = {
    .name = "show",
    .operands = "FILE",
    .help = "Print a data file as Riffle reads it. The result is CSV; a FILE of - is standard input.",
    .options = options,
    .execute = execute,
};
