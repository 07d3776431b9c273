#pragma once

#include "flow/step.h"

/* The document: steps, links, parameters and settings, with undo. It is a GListModel of its RfSteps, in the
 * file's order, and belongs to one thread; jobs work on a copy.
 *
 * Signal "changed" (RfChange) follows every edit, undo, redo and save. A step stays the same object through
 * all of them. */
#define RF_TYPE_FLOW (rf_flow_get_type())
G_DECLARE_FINAL_TYPE(RfFlow, rf_flow, RF, FLOW, GObject)

typedef enum {
    RF_CHANGE_LOOKS = 1 << 0, /* positions, labels, notes, the name, or being saved */
    RF_CHANGE_ROWS = 1 << 1,  /* whatever can change a result */
} RfChange;

/* `types` is rf_step_types(). */
RfFlow *rf_flow_new(const RfStepType *const *types);
/* Refuses what is not a flow: bad JSON, a newer version, an unknown type or setting, a value of the wrong
 * kind. What is merely unfinished (a missing link or setting, a cycle) loads, and fails when it is bound.
 * Steps without a position are arranged. */
RfFlow *rf_flow_load(const char *path, const RfStepType *const *types, GError **error);
/* The same for JSON in memory; `path` may be NULL. */
RfFlow *rf_flow_parse(const char *json, gsize length, const char *path, const RfStepType *const *types,
                      GError **error);
/* For the editor: these keep steps of an unknown type, and unknown settings, which then fail when they are
 * bound and are saved as they were. */
RfFlow *rf_flow_load_leniently(const char *path, const RfStepType *const *types, GError **error);
RfFlow *rf_flow_parse_leniently(const char *json, gsize length, const char *path,
                                const RfStepType *const *types, GError **error);
char *rf_flow_to_json(RfFlow *flow);
/* Replaces the file whole. In a new folder, relative paths are rewritten to lead to the same files. */
gboolean rf_flow_save(RfFlow *flow, const char *path, GError **error);
/* A cheap copy with no history, for another thread. */
RfFlow *rf_flow_freeze(RfFlow *flow);

const char *rf_flow_path(RfFlow *flow); /* absolute; NULL until it is saved */
/* What relative paths start from: the file's folder, or the current one until it is saved. */
const char *rf_flow_folder(RfFlow *flow);
/* How a setting should spell the file at `path`. */
char *rf_flow_relative_path(RfFlow *flow, const char *path);
const char *rf_flow_name(RfFlow *flow); /* its own, or else its file's, or "Untitled Flow" */
gboolean rf_flow_is_modified(RfFlow *flow);

guint rf_flow_n_steps(RfFlow *flow);
RfStep *rf_flow_step(RfFlow *flow, guint index);
RfStep *rf_flow_find(RfFlow *flow, const char *id);
/* Reads "step" or "step.port"; an exact id wins. NULL if there is no such step. `*port` points into `text`,
 * or is NULL for the main port, and may name one that the step lacks. */
RfStep *rf_flow_resolve(RfFlow *flow, const char *text, const char **port);
/* The indexes of all the steps, each after those that it is linked from; free it with g_free(). Only the
 * first `*n_acyclic` (may be NULL) can keep to that: the others are in a cycle or follow one. */
guint *rf_flow_order(RfFlow *flow, guint *n_acyclic);

/* The absolute path of a subflow step's flow; NULL for any other step, or while it is not chosen. */
char *rf_flow_subflow_path(RfFlow *flow, RfStep *step);
/* A subflow step's ports are read from that file when its path is set. This reads them again. */
void rf_flow_reread_subflows(RfFlow *flow);

/* Name to text, number or boolean. Not to be changed. */
JsonObject *rf_flow_parameters(RfFlow *flow);
/* The flow's own settings (max_workers, max_memory…), ending with {NULL}, and one's value or default. */
const RfSetting *rf_flow_settings(void);
JsonNode *rf_flow_get_setting(RfFlow *flow, const char *name);
#define RF_MAX_WORKERS 1024
#define RF_LEAST_MEMORY ((guint64)100 << 20)
/* Reads a memory limit as rf_size_parse() does, and refuses one below 100 MB. */
gboolean rf_memory_limit_parse(const char *text, guint64 *bytes, GError **error);

/* Edits. Each is one step of undo, unless it is inside a begin and end, which nest. One that changes nothing
 * is not recorded. Successive edits begun with the same `merge_key` (not NULL) are undone as one, as for
 * typing. */
void rf_flow_begin_edit(RfFlow *flow, const char *merge_key);
/* Begins an edit that is undone with the last one, as something that follows from it. */
void rf_flow_begin_amendment(RfFlow *flow);
void rf_flow_end_edit(RfFlow *flow);

/* The new step has a fresh id and its settings' initial values. The flow keeps the reference. */
RfStep *rf_flow_add_step(RfFlow *flow, const RfStepType *type, int x, int y);
/* What followed its main port then follows its first input. */
void rf_flow_remove_step(RfFlow *flow, RfStep *step);
void rf_flow_move_step(RfFlow *flow, RfStep *step, int x, int y);
/* Lays all the steps out from left to right, for steps of this size on the canvas. */
#define RF_STEP_WIDTH 170
#define RF_STEP_HEIGHT 62
void rf_flow_arrange(RfFlow *flow);

/* Takes over `value`; NULL restores the default. Refuses a value of the wrong kind. Links follow a renamed
 * port, and go with one that is gone. */
gboolean rf_flow_set(RfFlow *flow, RfStep *step, const char *name, JsonNode *value, GError **error);

/* Replaces the link of `input`; where any number will do, rf_step_n_inputs() adds one. Refuses a cycle. */
gboolean rf_flow_link(RfFlow *flow, RfStep *from, guint port, RfStep *to, guint input, GError **error);
void rf_flow_unlink(RfFlow *flow, RfStep *step, guint input);

void rf_flow_set_name(RfFlow *flow, const char *name);
/* Both take over `value`; NULL removes the parameter, or restores the default. */
gboolean rf_flow_set_parameter(RfFlow *flow, const char *name, JsonNode *value, GError **error);
gboolean rf_flow_set_setting(RfFlow *flow, const char *name, JsonNode *value, GError **error);

gboolean rf_flow_can_undo(RfFlow *flow);
gboolean rf_flow_can_redo(RfFlow *flow);
void rf_flow_undo(RfFlow *flow);
void rf_flow_redo(RfFlow *flow);
