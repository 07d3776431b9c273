#pragma once

#include "flow/flow.h"

/* Text that lies on the canvas by itself. It belongs to no step and changes no result. */
typedef struct {
    const char *text; /* lasts until the flow is next changed */
    int x, y;
} RfNote;

guint rf_flow_n_notes(RfFlow *flow);
RfNote rf_flow_note(RfFlow *flow, guint index);
/* An edit. One past the last index adds a note, and NULL removes one. */
void rf_flow_set_note(RfFlow *flow, guint index, const RfNote *note);
