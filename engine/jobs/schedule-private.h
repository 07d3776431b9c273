#pragma once

#include "jobs/schedule.h"

/* The command that a schedule runs, with the program's absolute path. */
GStrv rf_schedule_arguments(const RfSchedule *schedule);
/* Its times, as systemd's OnCalendar has them. */
char *rf_schedule_calendar(const RfSchedule *schedule);
