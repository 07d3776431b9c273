#pragma once

#include "flow/step-type.h"

#include <json-glib/json-glib.h>

/* One step of a flow. Read it here; change it through its flow, so that the change can be undone. */
#define RF_TYPE_STEP (rf_step_get_type())
G_DECLARE_FINAL_TYPE(RfStep, rf_step, RF, STEP, GObject)

/* Where an input comes from. `step` is NULL while it is not linked, and `port` is NULL for the main port. */
typedef struct {
    const char *step;
    const char *port;
} RfLink;

const char *rf_step_id(RfStep *step);
const RfStepType *rf_step_type(RfStep *step);
/* Its type's, and those that its settings give it. */
RfStepFlags rf_step_flags(RfStep *step);
/* One of the settings, from a flow that was opened leniently, that its type lacks; or NULL. */
const char *rf_step_unknown_setting(RfStep *step);
/* For the canvas: its label, or else its file's name, or else its type's label. */
const char *rf_step_title(RfStep *step);
/* For messages: `id`, its own or "outer/inner", in quotes, with its label if it has one. */
char *rf_step_describe(RfStep *step, const char *id);
void rf_step_position(RfStep *step, int *x, int *y);

/* The type's number of inputs or, where any number will do, those that are linked. */
guint rf_step_n_inputs(RfStep *step);
RfLink rf_step_input(RfStep *step, guint input);

/* Ports are numbered as an operator's. The name of the main port is NULL; its label is "Result". */
guint rf_step_n_ports(RfStep *step);
/* FALSE for an output's ports, and for errors unless the step rejects rows. */
gboolean rf_step_has_port(RfStep *step, guint port);
const char *rf_step_port_name(RfStep *step, guint port);
const char *rf_step_port_label(RfStep *step, guint port);
/* -1 if the step has no such port. */
int rf_step_find_port(RfStep *step, const char *name);
/* RF_ON_ERROR_STOP for a step that meets no row errors. */
RfOnError rf_step_on_error(RfStep *step);

/* The settings that every step has (label, note, on_error…), ending with {NULL}. */
const RfSetting *rf_step_common_settings(void);
/* Whether a setting matters now, by its `when` and the type's flags. */
gboolean rf_step_setting_applies(RfStep *step, const RfSetting *setting);

/* Names a setting at the start of an error's message, and returns FALSE. */
gboolean rf_step_prefix_error(RfStep *step, const char *name, GError **error);

/* A setting's value or else its default; NULL if it is absent. It has the shape that its kind promises. */
JsonNode *rf_step_get(RfStep *step, const char *name);
/* These give NULL, FALSE or 0 for one that is absent or null. */
const char *rf_step_get_text(RfStep *step, const char *name);
gboolean rf_step_get_boolean(RfStep *step, const char *name);
gint64 rf_step_get_integer(RfStep *step, const char *name);
/* A text, number or boolean in its written form: a number as the flow spells it. */
char *rf_step_dup_written(RfStep *step, const char *name);

/* One entry of a list or a map, whichever way the JSON spells it:
 *
 *   texts, columns    name                 formulas, routes   name, value (the formula)
 *   maps              name, value          join keys          name (left), value (right)
 *   sort keys         name, descending */
typedef struct {
    const char *name;
    const char *value;
    gboolean descending;
} RfEntry;

/* An array of RfEntry, empty if the setting is absent. The strings last until the step is next changed. */
GArray *rf_step_get_entries(RfStep *step, const char *name);
/* For summaries: the first few of those entries' names, or NULL if there are none. */
char *rf_step_list_names(RfStep *step, const char *name);
/* The same with `between` and the value after each name. */
char *rf_step_list_pairs(RfStep *step, const char *name, const char *between);
/* The JSON for those entries, in its shortest spelling. */
JsonNode *rf_setting_from_entries(const RfSetting *setting, const RfEntry *entries, guint count);
