#pragma once

#include "flow/flow.h"
#include "jobs/schedule.h"

typedef struct {
    char *id, *title;
} RfScheduledOutput;

/* The schedules of one flow file, read and changed in the background.
 *
 *   "changed"  its members are new */
#define RF_TYPE_TIMETABLE (rf_timetable_get_type())
G_DECLARE_FINAL_TYPE(RfTimetable, rf_timetable, RF, TIMETABLE, GObject)

/* Only read it. */
struct _RfTimetable {
    GObject parent;
    char *flow_path;
    GPtrArray *schedules; /* of RfSchedule; NULL until they are read */
    GArray *outputs;      /* of RfScheduledOutput, those in sub-flows too; NULL as long */
    gboolean has_systemd;
    char *error; /* of the last change; or NULL */
};

RfTimetable *rf_timetable_new(RfFlow *flow);
/* Takes over `schedule`. */
void rf_timetable_add(RfTimetable *self, RfSchedule *schedule);
void rf_timetable_remove(RfTimetable *self, const char *name);
