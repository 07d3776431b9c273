#pragma once

#include "jobs/preview.h"

/* What one window is working on: a flow, what is selected in it, and the preview of that. Widgets meet here
 * and never call each other.
 *
 * Signals, none with arguments:
 *
 *   "edited"     the flow was changed or replaced
 *   "selected"   another step, link or port was chosen
 *   "previewed"  a preview was asked for, or has arrived
 *   "counted"    more is known of the other steps' problems and row counts */
#define RF_TYPE_SESSION (rf_session_get_type())
G_DECLARE_FINAL_TYPE(RfSession, rf_session, RF, SESSION, GObject)

/* Not a port of any step: the first input's rows that found a partner. */
#define RF_PORT_MATCHED G_MAXUINT

/* Whose columns a setting means. */
typedef enum {
    RF_SIDE_FIRST,
    RF_SIDE_SECOND,
    RF_SIDE_OWN,
} RfSide;

RfSession *rf_session_new(void);

RfFlow *rf_session_flow(RfSession *self);
void rf_session_set_flow(RfSession *self, RfFlow *flow);

/* May be NULL. */
RfStep *rf_session_step(RfSession *self);
guint rf_session_port(RfSession *self);
void rf_session_select(RfSession *self, RfStep *step, guint port);

/* A link is known by where it ends. Selecting one selects the port where it starts. */
void rf_session_select_link(RfSession *self, RfStep *to, guint input);
RfStep *rf_session_link(RfSession *self, guint *input);

/* The newest preview of the selected step, which may be an edit behind; NULL until there is one. */
RfPreview *rf_session_preview(RfSession *self);
/* The newest preview of any step, for its problems and counts; may be NULL. */
RfPreview *rf_session_overview(RfSession *self);
gboolean rf_session_is_busy(RfSession *self);
/* From the selected step's preview; may be NULL. */
RfTable *rf_session_table(RfSession *self, RfSide side);

/* Previews again, as files may have changed. */
void rf_session_refresh(RfSession *self);

/* Edits between these are undone together with the last ones of the same `key`, and are previewed only when
 * the typing pauses. */
void rf_session_begin_typing(RfSession *self, const char *key);
void rf_session_end_typing(RfSession *self);
