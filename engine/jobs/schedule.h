#pragma once

#include <gio/gio.h>

/* Runs of a flow at set times, as systemd user timers. These call systemctl and wait for it. */

typedef enum {
    RF_EVERY_HOUR,
    RF_EVERY_DAY,
    RF_EVERY_WEEKDAY, /* Monday to Friday */
    RF_EVERY_WEEK,
    RF_EVERY_MONTH,
    RF_N_REPEATS,
} RfRepeat;

const char *rf_repeat_name(RfRepeat repeat);  /* "day" */
const char *rf_repeat_label(RfRepeat repeat); /* "Every Day" */

/* Its strings are its own. */
typedef struct {
    char *name;        /* of its units, without a suffix; set once it is added */
    char *flow_path;   /* absolute */
    char *workspace;   /* the absolute path of its folder */
    GStrv only;        /* the ids of the outputs to build; NULL for all */
    GStrv assignments; /* NAME=VALUE; may be NULL */
    RfRepeat repeat;
    guint day;          /* of the week, from Monday as 1; or of the month, up to 28 */
    guint hour, minute; /* by this computer's clock */
} RfSchedule;

/* Every day at 06:00. Both paths are made absolute. */
RfSchedule *rf_schedule_new(const char *flow_path, const char *workspace);
void rf_schedule_free(RfSchedule *schedule);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSchedule, rf_schedule_free)

#define RF_SCHEDULE_HOLDS_PASSWORD \
    "A schedule is kept as plain text, so it cannot hold a password. Use ~/.pgpass"

/* Refuses a day or a time that does not exist, and a URL with a password. */
gboolean rf_schedule_check(const RfSchedule *schedule, GError **error);
/* "Every Monday at 06:00" */
char *rf_schedule_describe(const RfSchedule *schedule);
/* The same schedule as a line for `crontab -e`. Fails for a path with a line break, which cron cannot take.
 */
char *rf_schedule_cron_line(const RfSchedule *schedule, GError **error);

/* Whether a systemd user manager answers. If not, show the cron line. */
gboolean rf_schedules_available(void);
/* Writes the timer and its service, and starts the timer. Adding the same schedule again changes nothing. */
gboolean rf_schedules_add(RfSchedule *schedule, GError **error);
/* Of RfSchedule: those of one flow file, or with NULL of all. It only reads files. */
GPtrArray *rf_schedules_list(const char *flow_path);
gboolean rf_schedules_remove(const char *name, GError **error);
