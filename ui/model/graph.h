#pragma once

#include "flow/layout.h"

/* Questions about a flow's shape, and the edits that the editor makes of several of the document's. Each edit
 * is one step of undo. */

/* The step and port that an input is linked from, or NULL. `port` may be NULL. */
RfStep *rf_graph_origin(RfFlow *flow, RfStep *to, guint input, guint *port);
/* The same, but a link from a port that the step lacks, as one of an unknown type may, is taken for one from
 * its main port. */
RfStep *rf_graph_shown_origin(RfFlow *flow, RfStep *to, guint input, guint *port);
/* How far a link that spans `across` leaves each of its ends level. */
float rf_graph_link_reach(float across);
#define RF_NOTE_WIDTH 200
/* Whether it has neither steps nor notes. */
gboolean rf_graph_is_empty(RfFlow *flow);
/* A new array of them all. */
GPtrArray *rf_graph_list_steps(RfFlow *flow);
/* The set of the ids of steps that something is linked from; valid until the next edit. */
GHashTable *rf_graph_followed(RfFlow *flow);
char *rf_graph_input_label(RfStep *step, guint input);
/* The set of the RfSteps that a step's rows reach, with itself. */
GHashTable *rf_graph_downstream(RfFlow *flow, RfStep *step);
/* There must be one of that name. */
const RfStepType *rf_graph_step_type(const char *name);
/* The type's first setting of this kind, or NULL. */
const RfSetting *rf_graph_find_setting(const RfStepType *type, RfSettingKind kind);
/* Whether it brings rows into the flow from outside. */
gboolean rf_graph_is_source(RfStep *step);
gboolean rf_graph_is_subflow(RfStep *step);
/* Whether it may name files from its flow's folder in a way that a save elsewhere cannot adjust: it is a
 * script, or has a type or a setting that this version does not know. */
gboolean rf_graph_is_tied_to_folder(RfStep *step);

/* Where a new step goes. All zero is anywhere, linked to nothing. */
typedef struct {
    RfStep *from; /* what it follows */
    guint port;
    RfStep *to; /* what it leads to */
    guint input;
    gboolean placed; /* near x and y, rather than beside its neighbours */
    int x, y;
} RfPlace;

/* After a port or, if the step has no such port, after its main one if it has that. */
RfPlace rf_graph_place_after(RfStep *step, guint port);
/* Whether a step of this type can be linked as `place` asks. */
gboolean rf_graph_fits(const RfStepType *type, const RfPlace *place);
/* Adds and links a step where it covers no other. A source reads `path`; an output gets a new file's name. */
RfStep *rf_graph_add(RfFlow *flow, const RfStepType *type, const RfPlace *place, const char *path);
/* Whether the step is linked to nothing, and could take rows and pass them on. */
gboolean rf_graph_can_insert(RfFlow *flow, RfStep *step);
/* Moves such a step into the link that ends at an input. */
void rf_graph_insert(RfFlow *flow, RfStep *step, RfStep *to, guint input);
/* Adds a table with these rows. Spreadsheet `cells` are split at tabs and nowhere else. */
RfStep *rf_graph_add_table(RfFlow *flow, const RfPlace *place, const char *rows, gboolean cells);
/* A step with the same settings and inputs, but for the file that it writes; NULL if the flow is full. */
RfStep *rf_graph_duplicate(RfFlow *flow, RfStep *step);

/* The absolute path of the first file that the flow reads, or NULL. */
char *rf_graph_first_source(RfFlow *flow);
/* A file's name without its folder and ending. */
char *rf_graph_stem(const char *path);
