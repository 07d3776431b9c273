#pragma once

#include "algorithms/keys.h"
#include "flow/flow.h"
#include "formula/formula.h"

/* What a job gives every step that it binds. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfFlow *flow;
    GHashTable *parameters; /* name to RfValue */
    gint64 now;
    guint64 source_bytes; /* sources stop after about this much; 0 for all of it */
    char *temp_dir;       /* absolute, or NULL for the system's */
    GCancellable *cancellable;
    RfArena arena;         /* for the parameters' text */
    GHashTable *spellings; /* private: each parameter as it was typed, for paths */
} RfEnvironment;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfEnvironment, rf_unref)

/* `assignments` (may be NULL) are NAME=VALUE for parameters that the flow declares; each value is read as
 * the type of the one that it replaces. */
RfEnvironment *rf_environment_new(RfFlow *flow, const char *const *assignments, GCancellable *cancellable,
                                  GError **error);

/* The absolute path that a step's setting names, with parameters put in; "-" stays as it is. */
char *rf_environment_path(RfEnvironment *environment, RfStep *step, const char *setting, GError **error);

/* A step about to become an operator. */
struct RfBinding {
    RfEnvironment *environment;
    RfStep *step;
    guint n_inputs;
    RfSchema *const *inputs;
};

/* Checks the required settings, calls the type's `bind`, and sets `on_error` and the errors port's columns.
 */
RfOperator *rf_binding_bind(RfBinding *binding, GError **error);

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
/* Of guint: the column that each entry of a map names. Two entries for one column are an error. */
GArray *rf_binding_mapped_columns(RfBinding *binding, const char *setting, GError **error);

/* A setting's formula, which must give true or false, over the first input. */
RfFormula *rf_binding_condition(RfBinding *binding, const char *setting, GError **error);
