#include "jobs/schedule.h"
#include "command.h"
#include "formats/database-url.h"
#include "plan/links.h"
#include "steps/registry.h"
#include "store/workspace.h"
#include "terminal.h"

static char **only;
static char **assignments;
static char *workspace_folder;
static char *every;
static char *at;
static char *removed;
static int day = 1;
static gboolean cron;

static RfExit list(const char *flow_path)
{
    g_autoptr(GPtrArray) schedules = rf_schedules_list(flow_path);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < schedules->len; i++) {
        const RfSchedule *schedule = schedules->pdata[i];
        g_autofree char *when = rf_schedule_describe(schedule);
        g_autofree char *outputs =
            schedule->only ? g_strjoinv(", ", schedule->only) : g_strdup("all outputs");
        g_string_append_printf(lines, "%s  %s  %s (%s)\n", schedule->name, when, schedule->flow_path,
                               outputs);
    }
    g_autofree char *text = rf_make_printable(lines->str);
    return rf_print_result(text);
}

static gboolean read_time(RfSchedule *schedule)
{
    g_auto(GStrv) parts = g_strsplit(at, ":", -1);
    guint64 hour = 0, minute = 0;
    gboolean read = g_strv_length(parts) == 2 &&
                    g_ascii_string_to_unsigned(parts[0], 10, 0, 23, &hour, NULL) &&
                    g_ascii_string_to_unsigned(parts[1], 10, 0, 59, &minute, NULL);
    schedule->hour = hour;
    schedule->minute = minute;
    return read;
}

static RfExit read_options(RfSchedule *schedule)
{
    for (schedule->repeat = 0; schedule->repeat < RF_N_REPEATS; schedule->repeat++)
        if (g_str_equal(every, rf_repeat_name(schedule->repeat)))
            break;
    if (schedule->repeat == RF_N_REPEATS)
        return rf_exit_usage(&rf_command_schedule,
                             "--every takes hour, day, weekday, week or month, not “%s”", every);
    if (at && !read_time(schedule))
        return rf_exit_usage(&rf_command_schedule, "--at takes a time such as 06:30, not “%s”", at);
    schedule->day = (guint)day;
    schedule->only = g_strdupv(only);
    schedule->assignments = g_strdupv(assignments);
    g_autoptr(GError) error = NULL;
    if (!rf_schedule_check(schedule, &error))
        return rf_exit_usage(&rf_command_schedule, "%s", error->message);
    return rf_check_assignments(&rf_command_schedule, assignments);
}

/* Whether one of the values of --set ends up in the password of a step's URL. */
static gboolean is_given_password(const RfLinkedStep *linked)
{
    g_autofree char *url = rf_step_get_text(linked->step, "url")
                               ? rf_environment_url(linked->environment, linked->step, "url", NULL)
                               : NULL;
    g_autofree char *bare = url ? rf_url_without_password(url) : NULL;
    for (GStrv each = assignments; url && each && *each; each++) {
        const char *value = strchr(*each, '=') + 1;
        if (strstr(url, value) && !strstr(bare, value))
            return TRUE;
    }
    return FALSE;
}

/* A mistake is better found now than when the timer fires. */
static gboolean check_flow(const char *path, GError **error)
{
    g_autoptr(RfFlow) flow = rf_flow_load(path, rf_step_types(), error);
    g_autoptr(RfEnvironment) environment =
        flow ? rf_environment_new(flow, (const char *const *)assignments, NULL, error) : NULL;
    g_autoptr(RfLinks) links = environment ? rf_links_new(environment, NULL) : NULL;
    for (GStrv id = only; links && id && *id; id++) {
        int index = rf_links_find(links, *id, error);
        if (index < 0)
            return FALSE;
        if (!(links->steps[index].flags & (RF_STEP_OUTPUT | RF_STEP_GOAL)))
            return rf_fail(error, RF_ERROR_FLOW, "The step “%s” is not an output", *id);
    }
    for (guint i = 0; links && i < links->n_steps; i++)
        if (is_given_password(&links->steps[i]))
            return rf_fail(error, RF_ERROR_FLOW, RF_SCHEDULE_HOLDS_PASSWORD);
    return links != NULL;
}

static RfExit print_line(const char *text)
{
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    return rf_print_result(line);
}

static RfExit add(const char *flow_path)
{
    g_autoptr(RfWorkspace) workspace = rf_workspace_new(workspace_folder);
    g_autoptr(RfSchedule) schedule = rf_schedule_new(flow_path, rf_workspace_folder(workspace));
    if (read_options(schedule) != RF_EXIT_OK)
        return RF_EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    if (!check_flow(flow_path, &error))
        return rf_exit_error(error);
    if (!cron && rf_schedules_available())
        return rf_schedules_add(schedule, &error) ? print_line(schedule->name) : rf_exit_error(error);

    g_autofree char *line = rf_schedule_cron_line(schedule, &error);
    if (!line)
        return rf_exit_error(error);
    if (cron)
        return print_line(line);
    rf_say(
        "riffle: Nothing was scheduled, as systemd is not running for you. Add this line with “crontab -e”:");
    print_line(line);
    return RF_EXIT_FAILED;
}

static RfExit execute(char **operands, GCancellable *interrupt)
{
    const char *flow_path = operands ? operands[0] : NULL;
    g_autoptr(GError) error = NULL;
    if (removed && !every)
        return rf_schedules_remove(removed, &error) ? RF_EXIT_OK : rf_exit_error(error);
    if (every && flow_path && !removed)
        return add(flow_path);
    if (every || at || cron || only || assignments)
        return rf_exit_usage(&rf_command_schedule,
                             "To add a schedule, give a FLOW and --every, without --remove");
    return list(flow_path);
}

static const GOptionEntry entries[] = {
    {"every", 0, 0, G_OPTION_ARG_FILENAME, &every, "Add a schedule: hour, day, weekday, week or month",
     "PERIOD"},
    {"at", 0, 0, G_OPTION_ARG_FILENAME, &at, "At this time (06:00); every hour, at its minute", "HH:MM"},
    {"day", 0, 0, G_OPTION_ARG_INT, &day, "On this day of the week (Monday is 1) or of the month", "N"},
    {"only", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &only, "Build only this output (repeatable)", "STEP"},
    RF_OPTION_SET(&assignments),
    RF_OPTION_WORKSPACE(&workspace_folder),
    {"cron", 0, 0, G_OPTION_ARG_NONE, &cron, "Print the line for cron, and add nothing"},
    {"remove", 0, 0, G_OPTION_ARG_FILENAME, &removed, "Remove the schedule of this name", "NAME"},
    {NULL},
};

const RfCommand rf_command_schedule = {
    .name = "schedule",
    .operands = "[FLOW]",
    .help = "List, add or remove timed runs. They are systemd user timers that call riffle run.",
    .options = entries,
    .execute = execute,
};
