#pragma once

#include <gio/gio.h>

/* Emits "progress" on the task's source object a few times a second, until the task is completed. A timer on
 * the caller's context does it, so workers never wait and nothing queues up. */
void rf_report_progress(GTask *task);
