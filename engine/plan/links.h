#pragma once

#include "flow/flow.h"

/* A flow's links, by the indexes of its steps. It refers to a flow that does not change meanwhile. */
typedef struct {
    guint step;
    guint port;
} RfSource;

typedef struct {
    RfStep *step;
    guint n_inputs; /* those that lead somewhere */
    RfSource *inputs;
    char *problem;       /* why it cannot be given its inputs; or NULL */
    gboolean loses_rows; /* it rejects rows, and nothing is linked to its errors port */
} RfLinkedStep;

typedef struct {
    guint n_steps;
    RfLinkedStep *steps;
    guint *order; /* each step after its inputs; a step in a cycle has a problem instead */
} RfLinks;

#define RF_LOSES_ROWS_MESSAGE \
    "It sets rows with errors aside, but nothing is linked to its errors port, so they would be lost"

RfLinks *rf_links_new(RfFlow *flow);
void rf_links_free(RfLinks *links);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfLinks, rf_links_free)

/* The index of the step with this id, or -1 with an error that suggests the nearest. */
int rf_links_find(const RfLinks *links, const char *id, GError **error);

/* Adds to `flags` all the steps that the flagged ones come from, but not past those flagged in `stops`, which
 * may be NULL. */
void rf_links_flag_ancestors(const RfLinks *links, guint8 *flags, const guint8 *stops);
