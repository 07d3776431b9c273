#pragma once

#include "model/session.h"

#define PATIENCE_SECONDS 60

static inline void give_up(gpointer what)
{
    g_error("Gave up waiting for %s", (const char *)what);
}

#define WAIT_UNTIL(condition) \
    do { \
        guint timeout = g_timeout_add_once(PATIENCE_SECONDS * 1000, give_up, #condition); \
        while (!(condition)) \
            g_main_context_iteration(NULL, TRUE); \
        g_source_remove(timeout); \
    } while (0)

static inline gboolean shows(RfSession *session, guint64 rows)
{
    const RfTable *table = rf_session_table(session, RF_SIDE_OWN);
    return table && !rf_session_is_busy(session) && table->n_rows == rows;
}
