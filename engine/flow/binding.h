#pragma once

#include "algorithms/keys.h"
#include "flow/flow.h"
#include "formula/formula.h"

/* What a job gives every step that it binds. Shared: rf_ref(), rf_unref(). */
struct RfEnvironment {
    RfShared shared;
    RfFlow *flow;
    GHashTable *parameters; /* name to RfValue */
    gint64 now;
    guint64 source_bytes; /* sources stop after about this much; 0 for all of it */
    char *temp_dir;       /* absolute, or NULL for the system's */
    char *output_folder;  /* if set, each output's file goes in here instead */
    gboolean trusted;     /* steps that need trust may be bound */
    /* A source that must read everything to know its columns may make do with the first `source_bytes`. If it
     * does, it sets `glanced`. */
    gboolean may_glance;
    _Atomic gboolean glanced;
    GCancellable *cancellable;
    RfArena arena;         /* for the parameters' text */
    GHashTable *spellings; /* private: each parameter as it was typed, for paths */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfEnvironment, rf_unref)

/* `assignments` (may be NULL) are NAME=VALUE for parameters that the flow declares; each value is read as
 * the type of the one that it replaces. */
RfEnvironment *rf_environment_new(RfFlow *flow, const char *const *assignments, GCancellable *cancellable,
                                  GError **error);

/* The absolute path that a step's setting names, with parameters put in; "-" stays as it is. */
char *rf_environment_path(RfEnvironment *environment, RfStep *step, const char *setting, GError **error);

/* The URL of a step's database, with parameters put in and a file's path made absolute. It may hold a
 * password. */
char *rf_environment_url(RfEnvironment *environment, RfStep *step, const char *setting, GError **error);

/* For the flow of a subflow step: the parameters that the step gives it, and all else as in `outer`. */
RfEnvironment *rf_environment_new_inner(RfEnvironment *outer, RfStep *step, RfFlow *flow, GError **error);

/* The path of a step's setting of this kind; NULL if it has none, or none yet. */
char *rf_environment_file(RfEnvironment *environment, RfStep *step, RfSettingKind kind);
/* The files that are there for a step to read, in name order: its source path if that exists as typed, or
 * else those that match it as a glob. */
GPtrArray *rf_environment_source_files(RfEnvironment *environment, RfStep *step);
/* Whether the step's source path is a glob that a file at `path` would match. */
gboolean rf_environment_glob_matches(RfEnvironment *environment, RfStep *step, const char *path);

typedef enum {
    RF_WRITE_WHOLE,
    RF_WRITE_ADDED, /* the rows come after those that it wrote in earlier runs, which it keeps */
    RF_WRITE_AGAIN, /* whole, though it wrote these rows before: one that only adds must not repeat them */
    RF_WRITE_FIRST, /* whole, for the first time in this workspace: a run in another may have added them */
} RfWriting;

/* What this computer has of a file that Spark reads. */
typedef struct {
    char *path; /* without its scheme and server */
    guint64 size;
    char *excerpt;    /* the path of a local file with some of its lines; or */
    RfSchema *schema; /* its columns */
} RfRemoteFile;

/* A step about to become an operator. */
struct RfBinding {
    RfEnvironment *environment;
    RfStep *step;
    guint n_inputs;
    RfSchema *const *inputs;
    const char *const *input_ids; /* of the steps that they come from; may be NULL without inputs */
    /* For an incremental source: the `mark` of its last run, after which it should go on; or NULL. */
    const char *mark;
    RfWriting writing;             /* for an output */
    const GPtrArray *remote_files; /* of RfRemoteFile, for a source that needs Spark; or NULL */
};

/* Checks the required settings, calls the type's `bind`, and sets `on_error` and the errors port's columns.
 */
RfOperator *rf_binding_bind(RfBinding *binding, GError **error);

/* Binding checks every port by this. A step whose columns add up from many places can stop sooner with it. */
gboolean rf_check_column_count(guint count, GError **error);

/* rf_operator_new() with the binding's inputs and the step's ports. */
gpointer rf_binding_new_operator(RfBinding *binding, const RfOperatorClass *class);

/* A scope over the columns of `schema`, without aggregates. */
RfScope rf_binding_scope(RfBinding *binding, RfSchema *schema);

/* These find a setting's columns in the input that it declares. Errors name the setting. */
int rf_binding_column(RfBinding *binding, const char *setting, GError **error);
/* Of guint: in the order given, patterns expanded, none twice; empty if the setting is absent. */
GArray *rf_binding_columns(RfBinding *binding, const char *setting, GError **error);
/* Of RfKeyPart, from a list of columns or of sort keys. */
GArray *rf_binding_keys(RfBinding *binding, const char *setting, GError **error);
/* The same for keys to sort by: a column whose order is in doubt is an error. */
GArray *rf_binding_order(RfBinding *binding, const char *setting, GError **error);
/* Of guint: the column that each entry of a map names. Two entries for one column are an error. */
GArray *rf_binding_mapped_columns(RfBinding *binding, const char *setting, GError **error);

/* A setting's formula, which must give true or false, over the first input. */
RfFormula *rf_binding_condition(RfBinding *binding, const char *setting, GError **error);
