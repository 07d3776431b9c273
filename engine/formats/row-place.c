#include "formats/row-place.h"

#include "base/error.h"

char *rf_row_place(RfBatch *batch, guint row)
{
    const RfColumn *origins = rf_batch_has(batch, RF_ORIGIN) ? rf_batch_column(batch, RF_ORIGIN) : NULL;
    g_autofree char *place =
        origins && origins->states[row] == RF_VALID ? rf_origin_describe(origins->values[row]) : NULL;
    return place ? g_strconcat(place, ": ", NULL) : g_strdup("");
}

gboolean rf_fail_cell(GError **error, RfBatch *batch, guint row, const char *column, RfText value,
                      const char *problem)
{
    g_autofree char *place = rf_row_place(batch, row);
    g_autofree char *shown = rf_text_quote(value);
    return rf_fail(error, RF_ERROR_DATA, "%sThe value %s in “%s” %s", place, shown, column, problem);
}
