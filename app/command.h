#pragma once

#include <gio/gio.h>

typedef enum {
    RF_EXIT_OK = 0,
    RF_EXIT_FAILED = 1,
    RF_EXIT_USAGE = 2,
    RF_EXIT_INTERRUPTED = 130,
} RfExit;

typedef struct {
    const char *name;
    const char *operands; /* as the help shows them: one word for each, in [] if it is optional */
    const char *help;
    /* Values are G_OPTION_ARG_FILENAME, which alone leaves their bytes as they are in every locale. */
    const GOptionEntry *options;
    RfExit (*execute)(char **operands, GCancellable *interrupt);
} RfCommand;

extern const RfCommand rf_command_run;
extern const RfCommand rf_command_show;
extern const RfCommand rf_command_preview;
extern const RfCommand rf_command_trace;
extern const RfCommand rf_command_sample;
extern const RfCommand rf_command_samples;
extern const RfCommand rf_command_inspect;
extern const RfCommand rf_command_sql;
extern const RfCommand rf_command_config;
extern const RfCommand rf_command_spark;
extern const RfCommand rf_command_schedule;
extern const RfCommand rf_command_reference;

/* Parses the arguments, of which the first is the command's name, and executes it. */
RfExit rf_command_main(const RfCommand *command, char **arguments);

/* Each of these says what is wrong, and returns the status for it. `command` is NULL for riffle itself. */
RfExit rf_exit_usage(const RfCommand *command, const char *format, ...) G_GNUC_PRINTF(2, 3);
RfExit rf_exit_error(const GError *error);

RfExit rf_print_result(const char *text);

/* The --set option. */
#define RF_OPTION_SET(assignments) \
    { \
        "set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, assignments, \
            "Give a parameter another value (repeatable)", "NAME=VALUE" \
    }
RfExit rf_check_assignments(const RfCommand *command, char **assignments);

/* The --workspace option, for rf_workspace_new(). */
#define RF_OPTION_WORKSPACE(folder) \
    { \
        "workspace", 0, 0, G_OPTION_ARG_FILENAME, folder, \
            "Keep samples, results and reports in this folder", "DIR" \
    }

/* Starts riffle-editor with the arguments; returns only if it cannot. */
RfExit rf_start_editor(char **arguments);
