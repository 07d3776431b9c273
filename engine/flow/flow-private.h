#pragma once

#include "flow/flow.h"
#include "flow/step-private.h"

#define RF_FLOW_VERSION 1
#define RF_FARTHEST_POSITION 100000000

typedef struct RfHistory RfHistory;

struct _RfFlow {
    GObject parent_instance;
    const RfStepType *const *types;
    GPtrArray *steps;
    GHashTable *by_id;
    /* A sealed object: "id", "name", "parameters", "settings" and "notes", where it has them. */
    JsonNode *header;
    char *path;
    char *folder;
    char *file_name; /* without folder and extension */
    RfHistory *history;
};

void rf_flow_set_path(RfFlow *flow, const char *path);
void rf_flow_emit_changed(RfFlow *flow, RfChange change);

/* Makes the paths, those that undo can bring back too, lead from the folder of `path`. */
void rf_flow_move_paths(RfFlow *flow, const char *path);
/* `stem`, or that with a number, so that it is no step's id. */
char *rf_flow_fresh_id(RfFlow *flow, const char *stem);
gboolean rf_link_equal(RfLink a, RfLink b);
/* Unchecked, but recorded for undo. */
void rf_flow_set_link(RfFlow *flow, RfStep *step, guint input, RfLink link);
/* Of the subflow steps whose path has changed, or of all. Returns whether any ports did. */
gboolean rf_flow_read_subflow_ports(RfFlow *flow, gboolean all);
const RfStepType *rf_unknown_step_type(const char *name);
gboolean rf_step_type_is_unknown(const RfStepType *type);

/* These two are not recorded for undo. */
void rf_flow_insert_step(RfFlow *flow, guint index, RfStep *step);
void rf_flow_drop_step(RfFlow *flow, guint index);

/* Each step's id to its index plus one. */
GHashTable *rf_flow_index_steps(RfFlow *flow);
/* The index of the step that feeds an input, or -1. */
int rf_flow_input_index(GHashTable *indexes, RfStep *step, guint input);

/* Where rf_flow_arrange() puts each step; free it with g_free(). */
typedef struct {
    int x, y;
} RfPoint;
RfPoint *rf_flow_lay_out(RfFlow *flow);
RfPoint rf_flow_top_left(RfFlow *flow);

/* The steps as a flow of their own in the same folder, still with their links to steps that it lacks. */
RfFlow *rf_flow_excerpt(RfFlow *flow, const GPtrArray *steps);

/* Both check a sealed `value` (NULL removes it) and give the header that the flow would have with it. */
JsonNode *rf_flow_header_with_parameter(RfFlow *flow, const char *name, JsonNode *value, GError **error);
JsonNode *rf_flow_header_with_setting(RfFlow *flow, const char *name, JsonNode *value, GError **error);
gboolean rf_parameter_check(const char *name, JsonNode *value, GError **error);
gboolean rf_notes_check(JsonNode *notes, GError **error);
/* A new table from each parameter's name to its value as it is spelled. */
GHashTable *rf_flow_spell_parameters(RfFlow *flow);

RfHistory *rf_history_new(void);
void rf_history_free(RfHistory *history);

/* These make one change and record it, taking over the new state or header. */
void rf_history_add_step(RfFlow *flow, RfStep *step);
void rf_history_insert_step(RfFlow *flow, guint index, RfStep *step);
void rf_history_remove_step(RfFlow *flow, RfStep *step);
void rf_history_change_step(RfFlow *flow, RfStep *step, RfStepState *state, RfChange change);
void rf_history_change_header(RfFlow *flow, JsonNode *header, RfChange change);
void rf_history_mark_saved(RfFlow *flow, guint64 revision);

/* Lets `visit_state` and `visit_header` replace each of those that undo or redo could bring back. */
void rf_history_visit(RfFlow *flow, void (*visit_state)(RfStepState **, gpointer),
                      void (*visit_header)(JsonNode **, gpointer), gpointer data);

/* json-read.c. As rf_json_parse(), but refuses too many steps before it has made a node of each. */
JsonNode *rf_json_parse_flow(const char *text, gsize length, GError **error);
