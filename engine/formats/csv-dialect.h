#pragma once

#include "formats/csv-private.h"

/* Blank ones too. */
#define RF_CSV_MOST_TRIAL_ROWS 250000

/* Where a row is in the window. */
typedef struct {
    gsize position;
    guint line;
} RfCsvPlace;

/* The first rows, as one dialect reads them. */
typedef struct {
    RfCsvParser parser;
    RfCsvStep step; /* the last */
    GArray *rows;   /* of RfTextRow */
    GArray *places; /* of RfCsvPlace: of each row, and of what follows */
    RfText *cells;
    guint n_filled; /* rows that are neither blank nor leading comments */
    RfOutline outline;
} RfCsvTrial;

void rf_csv_trial_init(RfCsvTrial *trial, const RfCsvWindow *window, const RfCsvDialect *dialect,
                       const RfTableOptions *options, const char *encoding);
void rf_csv_trial_clear(RfCsvTrial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfCsvTrial, rf_csv_trial_clear)

static inline RfTextRow rf_csv_trial_row(const RfCsvTrial *trial, guint index)
{
    return g_array_index(trial->rows, RfTextRow, index);
}

/* `given`, with its delimiter and its quote chosen where they are 0. */
RfCsvDialect rf_csv_detect_dialect(const RfCsvWindow *window, RfCsvDialect given,
                                   const RfTableOptions *options);
/* Whether any value starts with a single quote. */
gboolean rf_csv_opens_single_quote(const RfCsvWindow *window, char delimiter);
