#pragma once

#include "flow/step.h"

/* All there is to a step at one moment. An edit fills in a copy; from then on it is immutable, and the undo
 * history and frozen flows share it. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    const RfStepType *type;
    char *id;
    JsonNode *settings; /* an object of those that differ from their defaults; may be NULL */
    JsonNode *unknown;  /* an object of the settings that its type lacks; may be NULL */
    GArray *links;      /* of RfLink, by input, with strings of its own */
    int x, y;
} RfStepState;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfStepState, rf_unref)

struct _RfStep {
    GObject parent_instance;
    RfStepState *state;
    char *subflow_path; /* the file that `subflow_ports` were read from */
    GStrv subflow_ports;
};

RfStepState *rf_step_state_new(const RfStepType *type, const char *id);
RfStepState *rf_step_state_copy(const RfStepState *state);
/* Checks a sealed `value` and keeps it unless it is the default; NULL restores that. */
gboolean rf_step_state_set(RfStepState *state, const char *name, JsonNode *value, GError **error);
/* Where any number of inputs will do, linking one past the last adds it and unlinking one removes it. */
void rf_step_state_link(RfStepState *state, guint input, RfLink link);

/* Takes over the reference. */
RfStep *rf_step_new(RfStepState *state);

/* How `from` spells a link. */
char *rf_link_to_text(RfLink link);
