#pragma once

#include "steps/summarize/summary.h"

typedef struct {
    RfFormula *formula;
    guint column;
    gboolean chosen;
} Result;

typedef struct {
    guint index; /* among the scope's calls */
    const Result *user;
} ChosenCall;

struct RfSummary {
    RfScope scope; /* it holds references to its schemas and calls */
    GArray *by;    /* NULL in a window */
    guint n_base;
    GArray *results;

    guint8 *needed;
    GArray *chosen;     /* of ChosenCall */
    GArray *aggregates; /* one for each of those */
    RfKeyPart *parts;
    RfGroupingPlan plan;
};

static inline guint input_column(const RfSummary *self, guint base_column)
{
    return self->by ? g_array_index(self->by, guint, base_column) : base_column;
}
