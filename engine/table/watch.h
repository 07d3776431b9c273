#pragma once

#include "table/batch.h"
#include "table/schema.h"

/* Notices, for inspection, how a step reads the batch that it is given, however deep in a formula or a key
 * that happens. A watch belongs to one thread, and watches nest. */

/* Cells that were read as values and are mismatched: of the first input, and of any other. */
#define RF_MEASURE_MISMATCHED "mismatched"
#define RF_MEASURE_MISMATCHED_RIGHT "mismatched-right"
/* Of text that was put in order: the cells that were looked at, the numbers among them, and the batches whose
 * numbers differ in width, which is when text and numbers order differently. */
#define RF_MEASURE_ORDERED_TEXTS "ordered-texts"
#define RF_MEASURE_ORDERED_NUMBERS "ordered-numbers"
#define RF_MEASURE_UNEVEN_NUMBERS "uneven-numbers"

/* A measure's example is a cell's text, cut to at most this many bytes. */
#define RF_EXAMPLE_BYTES 200
char *rf_example_new(RfText text);

typedef struct RfWatch RfWatch;
struct RfWatch {
    RfBatch *batch;
    const RfSchema *schema;
    guint input;
    void (*measure)(gpointer task, const char *name, const char *column, guint64 count, const char *example);
    gpointer task;

    RfWatch *outer;     /* private */
    GArray *mismatches; /* private */
};

void rf_watch_begin(RfWatch *watch);
void rf_watch_end(RfWatch *watch);

/* The batch of this thread's watch, or NULL. */
RfBatch *rf_watched_batch(void);
/* `cells` are some or all of the values of that batch's column. */
void rf_watch_values(guint index, const RfColumn *cells);
/* The text column with this name is being sorted or compared. */
void rf_watch_order(const char *name, const RfColumn *cells);
