#include "base/error.h"
#include "formats/database-url.h"
#include "jobs/schedule-private.h"

enum {
    LAST_DAY_OF_EVERY_MONTH = 28
};

static const char *const weekdays[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                       "Friday", "Saturday", "Sunday"};

const char *rf_repeat_name(RfRepeat repeat)
{
    static const char *const names[RF_N_REPEATS] = {"hour", "day", "weekday", "week", "month"};
    return names[repeat];
}

const char *rf_repeat_label(RfRepeat repeat)
{
    static const char *const labels[RF_N_REPEATS] = {"Every Hour", "Every Day", "Monday to Friday",
                                                     "Every Week", "Every Month"};
    return labels[repeat];
}

RfSchedule *rf_schedule_new(const char *flow_path, const char *workspace)
{
    RfSchedule *self = g_new(RfSchedule, 1);
    *self = (RfSchedule){.flow_path = g_canonicalize_filename(flow_path, NULL),
                         .workspace = g_canonicalize_filename(workspace, NULL),
                         .repeat = RF_EVERY_DAY,
                         .day = 1,
                         .hour = 6};
    return self;
}

void rf_schedule_free(RfSchedule *self)
{
    if (!self)
        return;
    g_free(self->name);
    g_free(self->flow_path);
    g_free(self->workspace);
    g_strfreev(self->only);
    g_strfreev(self->assignments);
    g_free(self);
}

gboolean rf_schedule_check(const RfSchedule *self, GError **error)
{
    if (self->repeat >= RF_N_REPEATS || self->hour > 23 || self->minute > 59)
        return rf_fail(error, RF_ERROR_FLOW, "The time must be from 00:00 to 23:59");
    if (self->repeat == RF_EVERY_WEEK && (self->day < 1 || self->day > G_N_ELEMENTS(weekdays)))
        return rf_fail(error, RF_ERROR_FLOW, "The day of the week must be from 1 (Monday) to 7");
    if (self->repeat == RF_EVERY_MONTH && (self->day < 1 || self->day > LAST_DAY_OF_EVERY_MONTH))
        return rf_fail(error, RF_ERROR_FLOW,
                       "The day of the month must be from 1 to 28, which every month has");
    for (GStrv assignment = self->assignments; assignment && *assignment; assignment++) {
        const char *equals = strchr(*assignment, '=');
        if (equals && rf_url_is_postgres(equals + 1) && rf_url_has_password(equals + 1))
            return rf_fail(error, RF_ERROR_FLOW, RF_SCHEDULE_HOLDS_PASSWORD);
    }
    return TRUE;
}

char *rf_schedule_describe(const RfSchedule *self)
{
    g_autofree char *time = g_strdup_printf("%02u:%02u", self->hour, self->minute);
    switch (self->repeat) {
    case RF_EVERY_HOUR:
        return g_strdup_printf("Every hour at minute %u", self->minute);
    case RF_EVERY_WEEKDAY:
        return g_strconcat("Monday to Friday at ", time, NULL);
    case RF_EVERY_WEEK:
        return g_strdup_printf("Every %s at %s", weekdays[(self->day - 1) % G_N_ELEMENTS(weekdays)], time);
    case RF_EVERY_MONTH:
        return g_strdup_printf("On day %u of every month at %s", self->day, time);
    default:
        return g_strconcat("Every day at ", time, NULL);
    }
}

char *rf_schedule_calendar(const RfSchedule *self)
{
    if (self->repeat == RF_EVERY_HOUR)
        return g_strdup_printf("*-*-* *:%02u:00", self->minute);
    GString *calendar = g_string_new(self->repeat == RF_EVERY_WEEKDAY ? "Mon..Fri " : "");
    if (self->repeat == RF_EVERY_WEEK)
        g_string_append_printf(calendar, "%.3s ", weekdays[self->day - 1]);
    if (self->repeat == RF_EVERY_MONTH)
        g_string_append_printf(calendar, "*-*-%02u", self->day);
    else
        g_string_append(calendar, "*-*-*");
    g_string_append_printf(calendar, " %02u:%02u:00", self->hour, self->minute);
    return g_string_free(calendar, FALSE);
}

/* The editor is installed beside the command; in a build folder, the command is in ../app. */
static char *find_program(void)
{
    g_autofree char *own = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(own ? own : "/");
    const char *const places[] = {"riffle", "../app/riffle"};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = g_canonicalize_filename(places[i], folder);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    char *found = g_find_program_in_path("riffle");
    return found ? found : g_strdup("riffle");
}

GStrv rf_schedule_arguments(const RfSchedule *self)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_autofree char *program = find_program();
    g_strv_builder_add_many(arguments, program, "run", self->flow_path, "--workspace", self->workspace, NULL);
    for (GStrv id = self->only; id && *id; id++)
        g_strv_builder_add_many(arguments, "--only", *id, NULL);
    for (GStrv assignment = self->assignments; assignment && *assignment; assignment++)
        g_strv_builder_add_many(arguments, "--set", *assignment, NULL);
    return g_strv_builder_end(arguments);
}

char *rf_schedule_cron_line(const RfSchedule *self, GError **error)
{
    if (!rf_schedule_check(self, error))
        return NULL;
    g_autofree char *hour = g_strdup_printf("%u", self->hour);
    g_autofree char *day = g_strdup_printf("%u", self->day);
    const char *weekday = self->repeat == RF_EVERY_WEEKDAY ? "1-5" : "*";
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%u %s %s * %s", self->minute, self->repeat == RF_EVERY_HOUR ? "*" : hour,
                    self->repeat == RF_EVERY_MONTH ? day : "*",
                    self->repeat == RF_EVERY_WEEK ? day : weekday);
    g_auto(GStrv) arguments = rf_schedule_arguments(self);
    for (GStrv argument = arguments; *argument; argument++) {
        g_autofree char *quoted = g_shell_quote(*argument);
        g_string_append_printf(line, " %s", quoted);
    }
    /* cron reads a bare % as a line break, inside quotes too. */
    g_string_replace(line, "%", "'\\%'", 0);
    if (!strchr(line->str, '\n'))
        return g_string_free(g_steal_pointer(&line), FALSE);
    rf_fail(error, RF_ERROR_FLOW, "cron cannot take a path or a value with a line break");
    return NULL;
}
