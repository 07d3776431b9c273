/* All of it comes from the commands' own declarations, so a new command or option needs nothing here. */

#include "completion.h"

#include "flow/flow.h"
#include "inspect/finding.h"
#include "steps/registry.h"
#include "store/workspace.h"

typedef struct {
    const RfCommand *command;
    const char *typed;
    const char *first_operand;
    GString *lines;
} Request;

static void offer(Request *request, const char *start, const char *end)
{
    g_autofree char *word = g_strconcat(start, end, NULL);
    if (g_str_has_prefix(word, request->typed) && *word != ':' && !strchr(word, '\n'))
        g_string_append_printf(request->lines, "%s\n", word);
}

static void offer_ports(Request *request, RfStep *step)
{
    g_autofree char *start = g_strconcat(rf_step_id(step), ".", NULL);
    for (guint port = RF_PORT_MAIN + 1; port < rf_step_n_ports(step); port++)
        if (rf_step_has_port(step, port))
            offer(request, start, rf_step_port_name(step, port));
}

static RfFlow *load_flow(const Request *request)
{
    const char *path = request->first_operand;
    return path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? rf_flow_load_leniently(path, rf_step_types(), NULL)
               : NULL;
}

static void offer_steps(Request *request, gboolean with_ports, gboolean only_outputs)
{
    g_autoptr(RfFlow) flow = load_flow(request);
    for (guint i = 0; flow && i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        if (!only_outputs || rf_step_flags(step) & (RF_STEP_OUTPUT | RF_STEP_GOAL))
            offer(request, rf_step_id(step), NULL);
        if (with_ports)
            offer_ports(request, step);
    }
}

/* Those of a help text such as "Add a schedule: hour, day or week". */
static void offer_listed(Request *request, const char *help)
{
    g_autoptr(GRegex) list =
        g_regex_new("(?:^|: |\\b(?:is|for|on) )([a-z]+(?:, [a-z]+)* or (?:on )?[a-z]+)(?:$|[.;]| \\()",
                    G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
    g_auto(GStrv) parts = g_regex_split(list, help, G_REGEX_MATCH_DEFAULT);
    if (!parts[0] || !parts[1])
        return;
    g_auto(GStrv) values =
        g_regex_split_simple(", | or (?:on )?", parts[1], G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT);
    for (GStrv value = values; *value; value++)
        offer(request, *value, NULL);
}

/* `placeholder` is the word for it in the help. */
static void offer_values(Request *request, const char *placeholder, const char *help, gboolean only_outputs)
{
    if (strstr(placeholder, "FLOW"))
        g_string_append(request->lines, ":flows\n");
    else if (strstr(placeholder, "FILE"))
        g_string_append(request->lines, ":files\n");
    else if (strstr(placeholder, "DIR"))
        g_string_append(request->lines, ":folders\n");
    else if (g_str_has_prefix(placeholder, "STEP"))
        offer_steps(request, strstr(placeholder, "PORT") != NULL, only_outputs);
    else if (g_str_equal(placeholder, "SEVERITY"))
        for (RfSeverity severity = RF_SEVERITY_INFO; severity < RF_N_SEVERITIES; severity++)
            offer(request, rf_severity_name(severity), NULL);
    else if (request->command == &rf_command_config && g_str_equal(placeholder, "[NAME]"))
        for (const RfSetting *setting = rf_workspace_settings(); setting->name; setting++)
            offer(request, setting->name, NULL);
    else
        offer_listed(request, help);
}

/* NULL unless the word is an option whose value is the next word. */
static const GOptionEntry *option_with_value(const RfCommand *command, const char *word)
{
    for (const GOptionEntry *option = command->options; option && option->long_name; option++)
        if (option->arg_description && g_str_has_prefix(word, "--") &&
            g_str_equal(word + 2, option->long_name))
            return option;
    return NULL;
}

static void offer_options(Request *request)
{
    for (const GOptionEntry *option = request->command->options; option && option->long_name; option++)
        offer(request, "--", option->long_name);
    offer(request, "--help", NULL);
}

static void complete_command(Request *request, char **words)
{
    const GOptionEntry *option = NULL;
    guint n_operands = 0;
    for (; words[1]; words++) {
        if (!option && !g_str_has_prefix(*words, "--") && !n_operands++)
            request->first_operand = *words;
        option = option ? NULL : option_with_value(request->command, *words);
    }
    g_auto(GStrv) operands = g_strsplit(request->command->operands, " ", -1);
    if (option)
        offer_values(request, option->arg_description, option->description,
                     g_str_equal(option->long_name, "only"));
    else if (*request->typed == '-' || n_operands >= g_strv_length(operands))
        offer_options(request);
    else
        offer_values(request, operands[n_operands], request->command->help, FALSE);
}

RfExit rf_print_completions(const RfCommand *const *commands, gsize n_commands, char **words)
{
    guint n_words = g_strv_length(words);
    g_autoptr(GString) lines = g_string_new(NULL);
    Request request = {.typed = n_words ? words[n_words - 1] : "", .lines = lines};
    for (gsize i = 0; i < n_commands; i++) {
        request.command = commands[i];
        if (n_words < 2)
            offer(&request, commands[i]->name, NULL);
        else if (g_str_equal(words[0], commands[i]->name))
            complete_command(&request, words + 1);
    }
    if (n_words < 2 && *request.typed == '-') {
        offer(&request, "--help", NULL);
        offer(&request, "--version", NULL);
    } else if (n_words < 2) {
        g_string_append(lines, ":files\n");
    }
    return rf_print_result(lines->str);
}
