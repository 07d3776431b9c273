#pragma once

#include <glib.h>

/* The row errors that a step met in one batch: the first of each row. Starts as {.n_rows = n}. */
typedef struct {
    guint n_rows;
    guint count;     /* rows with an error */
    char **messages; /* by row; NULL while there is none at all */
} RfRowErrors;

/* The message names the column and the value; the step and the source line are added later. */
void rf_row_errors_add(RfRowErrors *errors, guint row, const char *format, ...) G_GNUC_PRINTF(3, 4);
void rf_row_errors_clear(RfRowErrors *errors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RfRowErrors, rf_row_errors_clear)

static inline gboolean rf_row_errors_has(const RfRowErrors *errors, guint row)
{
    return errors->messages && errors->messages[row];
}
