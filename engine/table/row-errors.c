#include "table/row-errors.h"

void rf_row_errors_add(RfRowErrors *errors, guint row, const char *format, ...)
{
    g_assert(row < errors->n_rows);
    if (!errors->messages)
        errors->messages = g_new0(char *, errors->n_rows);
    if (errors->messages[row])
        return;
    va_list arguments;
    va_start(arguments, format);
    errors->messages[row] = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    errors->count++;
}

void rf_row_errors_clear(RfRowErrors *errors)
{
    for (guint row = 0; errors->messages && row < errors->n_rows; row++)
        g_free(errors->messages[row]);
    g_clear_pointer(&errors->messages, g_free);
    errors->count = 0;
}
