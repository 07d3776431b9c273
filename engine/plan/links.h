#pragma once

#include "flow/binding.h"
#include "flow/json.h"

/* A flow as jobs see it: its steps and those of its sub-flows in one array, with links as indexes, and all
 * that can be known of each without reading any rows. */

#define RF_MAX_SUBFLOW_DEPTH 32
#define RF_NO_STEP G_MAXUINT

typedef struct {
    guint step;
    guint port;
} RfSource;

typedef enum {
    RF_PRESENT,
    RF_ABSENT,   /* its file, or that of a step before it, is missing and was to be ignored */
    RF_DISABLED, /* it is, or a step before it */
} RfPresence;

/* Makes the operator of a tap, once the columns are known. */
typedef RfOperator *(*RfTapFunc)(RfSchema *schema, gpointer data, GError **error);

typedef struct {
    RfStep *step;               /* NULL for a tap */
    RfEnvironment *environment; /* of the flow that it is in */
    guint parent;               /* the subflow step that it is in, or RF_NO_STEP */
    char *id;                   /* "outer/inner" in a sub-flow */
    char *described;            /* for messages: that in quotes, and its label */
    RfStepFlags flags;
    guint n_ports;

    /* No link leads from a subflow step that has no problem: it leads from the output step behind that port.
     * Those, in order, are the subflow step's own inputs here. */
    guint n_inputs;
    RfSource *inputs;
    const char **input_ids; /* as its own flow names them */
    gboolean is_subflow;
    char *problem;       /* why it cannot be bound; or NULL */
    gboolean loses_rows; /* it rejects rows, and nothing is linked to its errors port */
    RfPresence presence;

    char *fingerprint;
    gboolean is_volatile; /* it, or a step before it, depends on a server, a script, the clock or chance */
    gboolean persist;     /* by its own setting or, for an output step, its subflow step's */
    gint64 max_age;       /* microseconds; 0 for none */
    GPtrArray *files;     /* that it reads; NULL unless it has a source path on this computer */
    GPtrArray *versions;  /* private */
    char *output_file;

    RfTapFunc tap;
    gpointer tap_data;
} RfLinkedStep;

typedef struct {
    guint n_steps;
    RfLinkedStep *steps;     /* the flow's own come first, in its order */
    guint *order;            /* each step after its inputs; a step in a cycle has a problem instead */
    GPtrArray *environments; /* the flow's, and one for each use of a sub-flow */
    GHashTable *indexes;     /* private */
} RfLinks;

#define RF_LOSES_ROWS_MESSAGE \
    "It sets rows with errors aside, but nothing is linked to its errors port, so they would be lost"

/* Loads the sub-flows, but takes `edited` (may be NULL) for the file at its path. The environment's flow must
 * not change while the links are in use. */
RfLinks *rf_links_new(RfEnvironment *environment, RfFlow *edited);
void rf_links_free(RfLinks *links);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfLinks, rf_links_free)

/* Both are the outermost flow's. */
RfEnvironment *rf_links_environment(const RfLinks *links);
RfFlow *rf_links_flow(const RfLinks *links);

/* The index of the step with this id, or -1 with an error that suggests the nearest. */
int rf_links_find(const RfLinks *links, const char *id, GError **error);

/* Where the rows of a step's port really come from: behind a subflow step's port, or before an output. */
RfSource rf_links_rows_at(const RfLinks *links, guint step, guint port);

/* Adds a step that takes all the rows of `source`, for a job's own use, and returns its index. Pointers into
 * `steps` are then no longer valid. */
guint rf_links_add_tap(RfLinks *links, RfSource source, RfTapFunc tap, gpointer data);

/* Whether it is a source that reads only what was added; `step` may be NULL. */
gboolean rf_step_reads_increments(RfStep *step);

/* Makes a source absent, with what depends on it, once its file turns out to be missing. */
void rf_links_leave_out(RfLinks *links, guint source);

/* Adds to `flags` all the steps that the flagged ones come from, but not past those flagged in `stops`, which
 * may be NULL. */
void rf_links_flag_ancestors(const RfLinks *links, guint8 *flags, const guint8 *stops);
void rf_links_flag_descendants(const RfLinks *links, guint8 *flags);
/* New flags, for `step` and its ancestors. */
guint8 *rf_links_lineage(const RfLinks *links, guint step);

/* {path: version} of every file that the flagged steps read, as it was when this was first asked. */
JsonNode *rf_links_versions(RfLinks *links, const guint8 *flags);
/* "orders.csv has changed" and the like, or NULL if the two are the same. */
char *rf_versions_difference(JsonNode *before, JsonNode *now);
