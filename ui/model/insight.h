#pragma once

#include "jobs/changes.h"
#include "jobs/trace.h"
#include "model/background.h"
#include "model/offers.h"
#include "model/session.h"

/* Questions about the rows that a session shows. Each is answered in the background, as rf_background_start()
 * has it. */

/* Whether `table` is the result of the selected step, at the port that its preview was asked for. */
gboolean rf_session_is_result(RfSession *self, RfTable *table);
/* Where a step goes that is to work on the rows shown. `from` is NULL if there is no such place. */
RfPlace rf_session_offer_place(RfSession *self);
/* Adds the offer's step and selects it, or tells why not. */
void rf_session_take_offer(RfSession *self, const RfOffer *offer);

/* What an offer would do. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    char *sentence;
    RfTable *table;     /* NULL if its step would fail */
    RfChanges *changes; /* may be NULL */
} RfTrial;

/* Gives an RfTrial. */
void rf_session_try_offer(RfSession *self, const RfOffer *offer, GCancellable **slot, RfWorkDone done,
                          gpointer owner);

/* These need rf_session_is_result(). The first gives RfChanges, and the others an RfTrace. */
void rf_session_find_changes(RfSession *self, GCancellable **slot, RfWorkDone done, gpointer owner);
void rf_session_trace_back(RfSession *self, guint64 row, GCancellable **slot, RfWorkDone done,
                           gpointer owner);
/* From a source's row with this origin. */
void rf_session_trace_on(RfSession *self, RfStep *source, gint64 origin, GCancellable **slot, RfWorkDone done,
                         gpointer owner);

/* Text that changes when an edit changes the rows of the step with this id or, for NULL, of any step. It is
 * that of the newest preview. */
char *rf_session_dup_stamp(RfSession *self, const char *id);

/* Has the canvas light a row's path, or none; this emits "counted". */
void rf_session_light(RfSession *self, RfTrace *trace);
/* A step's stop on that path, or NULL. A subflow step has the last of those inside it. */
const RfTraceStop *rf_session_lit(RfSession *self, RfStep *step);

/* "2 rows removed · 1 column added"; empty if there is nothing to say. */
char *rf_word_changes(const RfChanges *changes);
