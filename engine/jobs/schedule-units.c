/* Schedules as systemd user units. The timer also holds the schedule itself, in a section that systemd
 * ignores. */
#include "base/error.h"
#include "base/file.h"
#include "base/replacement.h"
#include "flow/fingerprint.h"
#include "jobs/schedule-private.h"

#include <errno.h>
#include <glib/gstdio.h>

#define PREFIX "riffle-"
#define SECTION "X-Riffle"
#define SAVED_TYPE "(ayayaayaayuuuu)"

static char *unit_path(const char *name, const char *suffix)
{
    return g_strconcat(g_get_user_config_dir(), "/systemd/user/", name, suffix, NULL);
}

/* The arguments end with NULL. */
static G_GNUC_NULL_TERMINATED gboolean systemctl(GError **error, const char *verb, ...)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    g_ptr_array_add(arguments, "systemctl");
    g_ptr_array_add(arguments, "--user");
    va_list more;
    va_start(more, verb);
    for (const char *each = verb; each; each = va_arg(more, const char *))
        g_ptr_array_add(arguments, (gpointer)each);
    va_end(more);
    g_ptr_array_add(arguments, NULL);

    g_autofree char *said = NULL;
    int status = 0;
    return g_spawn_sync(NULL, (char **)arguments->pdata, NULL,
                        G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &said, &status,
                        error) &&
           (status == 0 || rf_fail(error, RF_ERROR_FILE, "systemctl %s failed: %s", verb, g_strstrip(said)));
}

gboolean rf_schedules_available(void)
{
    return systemctl(NULL, "show-environment", NULL);
}

/* systemd reads C escapes inside quotes, and expands % and $. */
static void append_word(GString *unit, const char *word)
{
    g_autofree char *escaped = g_strescape(word, NULL);
    g_autoptr(GString) text = g_string_new(escaped);
    g_string_replace(text, "%", "%%", 0);
    g_string_replace(text, "$", "$$", 0);
    g_string_append_printf(unit, " \"%s\"", text->str);
}

static GString *start_unit(const RfSchedule *self)
{
    g_autofree char *file = g_filename_display_basename(self->flow_path);
    GString *unit = g_string_new("[Unit]\nDescription=Riffle flow ");
    for (const char *at = file; *at; at++)
        g_string_append_c(unit, g_ascii_iscntrl(*at) || strchr("%\\", *at) ? '_' : *at);
    return g_string_append(unit, "\n\n");
}

/* By way of env, since systemd refuses quotes and backslashes in the path of the program itself. */
static char *make_service(const RfSchedule *self)
{
    GString *unit = g_string_append(start_unit(self), "[Service]\nType=oneshot\nExecStart=/usr/bin/env");
    g_auto(GStrv) arguments = rf_schedule_arguments(self);
    for (GStrv argument = arguments; *argument; argument++)
        append_word(unit, *argument);
    return g_string_free(g_string_append_c(unit, '\n'), FALSE);
}

static char *save(const RfSchedule *self)
{
    char *none[] = {NULL};
    g_autoptr(GVariant) saved = g_variant_ref_sink(g_variant_new(
        "(^ay^ay^aay^aayuuuu)", self->flow_path, self->workspace, self->only ? self->only : none,
        self->assignments ? self->assignments : none, self->repeat, self->day, self->hour, self->minute));
    g_autofree char *text = g_variant_print(saved, FALSE);
    return g_uri_escape_string(text, "/(),[]' ", FALSE);
}

static RfSchedule *load(const char *name)
{
    g_autofree char *path = unit_path(name, ".timer");
    g_autoptr(GKeyFile) timer = g_key_file_new();
    g_autofree char *escaped = g_key_file_load_from_file(timer, path, G_KEY_FILE_NONE, NULL)
                                   ? g_key_file_get_value(timer, SECTION, "Schedule", NULL)
                                   : NULL;
    g_autofree char *text = g_uri_unescape_string(escaped, NULL);
    g_autoptr(GVariant) saved =
        text ? g_variant_parse(G_VARIANT_TYPE(SAVED_TYPE), text, NULL, NULL, NULL) : NULL;
    if (!saved)
        return NULL;
    g_autoptr(RfSchedule) self = g_new0(RfSchedule, 1);
    self->name = g_strdup(name);
    g_variant_get(saved, "(^ay^ay^aay^aayuuuu)", &self->flow_path, &self->workspace, &self->only,
                  &self->assignments, &self->repeat, &self->day, &self->hour, &self->minute);
    if (!*self->only)
        g_clear_pointer(&self->only, g_strfreev);
    return rf_schedule_check(self, NULL) ? g_steal_pointer(&self) : NULL;
}

static char *make_timer(const RfSchedule *self, const char *saved)
{
    g_autofree char *calendar = rf_schedule_calendar(self);
    GString *unit = start_unit(self);
    g_string_append_printf(unit,
                           "[Timer]\nOnCalendar=%s\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n\n"
                           "[" SECTION "]\nSchedule=%s\n",
                           calendar, saved);
    return g_string_free(unit, FALSE);
}

static char *make_name(const RfSchedule *self, const char *saved)
{
    g_autofree char *file = g_path_get_basename(self->flow_path);
    file[strcspn(file, ".")] = '\0';
    g_autofree char *hash = rf_hash_text(saved);
    return g_strdup_printf(PREFIX "%.40s-%.8s",
                           g_strcanon(file, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'), hash);
}

static gboolean write_unit(const char *name, const char *suffix, const char *text, GError **error)
{
    g_autofree char *path = unit_path(name, suffix);
    return rf_replace_file(path, text, strlen(text), error);
}

static gboolean delete_unit(const char *name, const char *suffix, GError **error)
{
    g_autofree char *path = unit_path(name, suffix);
    return g_unlink(path) == 0 || errno == ENOENT || rf_fail_errno(error, "delete", path);
}

gboolean rf_schedules_add(RfSchedule *self, GError **error)
{
    if (!rf_schedule_check(self, error))
        return FALSE;
    g_autofree char *saved = save(self);
    g_free(self->name);
    self->name = make_name(self, saved);
    g_autoptr(RfSchedule) before = load(self->name);
    g_autofree char *service = make_service(self);
    g_autofree char *timer = make_timer(self, saved);
    g_autofree char *unit = g_strconcat(self->name, ".timer", NULL);
    if (write_unit(self->name, ".service", service, error) &&
        write_unit(self->name, ".timer", timer, error) && systemctl(error, "daemon-reload", NULL) &&
        systemctl(error, "enable", "--now", unit, NULL))
        return TRUE;
    /* A timer that did not start must not be listed as if it had. */
    if (!before) {
        delete_unit(self->name, ".timer", NULL);
        delete_unit(self->name, ".service", NULL);
    }
    return FALSE;
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp((*(RfSchedule *const *)a)->name, (*(RfSchedule *const *)b)->name);
}

GPtrArray *rf_schedules_list(const char *flow_path)
{
    GPtrArray *all = g_ptr_array_new_with_free_func((GDestroyNotify)rf_schedule_free);
    g_autofree char *wanted = flow_path ? rf_file_resolve(flow_path) : NULL;
    g_autofree char *folder = unit_path("", "");
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *file = NULL; dir && (file = g_dir_read_name(dir));) {
        if (!g_str_has_prefix(file, PREFIX) || !g_str_has_suffix(file, ".timer"))
            continue;
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(".timer"));
        g_autoptr(RfSchedule) schedule = load(name);
        g_autofree char *resolved = schedule ? rf_file_resolve(schedule->flow_path) : NULL;
        if (schedule && (!wanted || g_str_equal(resolved, wanted)))
            g_ptr_array_add(all, g_steal_pointer(&schedule));
    }
    g_ptr_array_sort(all, compare_names);
    return all;
}

gboolean rf_schedules_remove(const char *name, GError **error)
{
    g_autoptr(RfSchedule) schedule = g_str_has_prefix(name, PREFIX) && !strchr(name, '/') ? load(name) : NULL;
    if (!schedule)
        return rf_fail(error, RF_ERROR_FLOW, "There is no schedule “%s”", name);
    g_autofree char *unit = g_strconcat(name, ".timer", NULL);
    gboolean running = rf_schedules_available();
    return (!running || systemctl(error, "disable", "--now", unit, NULL)) &&
           delete_unit(name, ".timer", error) && delete_unit(name, ".service", error) &&
           (!running || systemctl(error, "daemon-reload", NULL));
}
