#pragma once

#include "table/batch.h"
#include "table/schema.h"

/* Rows in memory, as previews show them. Immutable once filled. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfSchema *schema;
    GPtrArray *batches; /* none of them empty */
    guint64 n_rows;
    gboolean cut;  /* there were more rows than a preview keeps */
    gpointer memo; /* for RfOperator.memo */
    GArray *ends;  /* private */
} RfTable;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfTable, rf_unref)

RfTable *rf_table_new(RfSchema *schema);
void rf_table_append(RfTable *table, RfBatch *batch);

/* The written form of one cell, which lives as long as the table. Decodes at most one column of one batch. */
RfText rf_table_cell(RfTable *table, guint64 row, guint column, RfState *state);
