#pragma once

#include "exec/operator.h"

/* A program that is fed on its standard input while its standard output is taken, by one thread at a time.
 * Each call reads while it waits to write, so neither side can block the other for good. */
typedef struct RfProcess RfProcess;

typedef gboolean (*RfOutputFunc)(gpointer data, RfText bytes, GError **error);

/* `environment` is as for g_spawn_async(). */
RfProcess *rf_process_start(const char *const *arguments, const char *folder, char **environment,
                            RfOutputFunc output, gpointer data, GError **error);
/* Kills all that is left of its process group. */
void rf_process_free(RfProcess *process);

/* Gives its standard error to `messages` too, as it comes. */
void rf_process_listen(RfProcess *process, RfOutputFunc messages);
/* Waits a moment at most, and hands on what the program has written; fails if the program has. */
gboolean rf_process_poll(RfProcess *process, GError **error);
/* Hands on all that it has written to its standard error so far. */
void rf_process_drain_messages(RfProcess *process);
/* Asks it to end, and waits at most so long for that. */
void rf_process_terminate(RfProcess *process, guint milliseconds);

/* A program that has ended takes nothing more, which is an error only if it failed. The task, which
 * may be NULL, is for rf_task_check(). */
gboolean rf_process_feed(RfProcess *process, RfText bytes, RfTask *task, GError **error);
gboolean rf_process_has_ended(const RfProcess *process);
/* Ends the input and waits for the program. If it fails, the error has the end of its standard error. */
gboolean rf_process_finish(RfProcess *process, RfTask *task, GError **error);
