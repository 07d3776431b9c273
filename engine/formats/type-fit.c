#include "formats/type-fit.h"

#include "table/spelling.h"

/* The first row from `row` on whose cell is neither empty nor plainly of the type; or `count`. */
static guint skip_written(const RfText *cells, guint row, guint count, RfType type)
{
    if (type == RF_TYPE_NUMBER)
        return rf_plain_numbers_skip(cells, row, count, '.');
    while (row < count && (!cells[row].length || rf_is_written(cells[row], type) ||
                           (type == RF_TYPE_DATETIME && rf_is_written(cells[row], RF_TYPE_DATE))))
        row++;
    return row;
}

/* A marker such as NA fits any type, but is no value. */
void rf_type_fit_add(RfTypeFit *fit, const RfText *cells, guint count)
{
    g_auto(RfArena) arena = {0};
    for (guint row = 0; row < count && !fit->has_values; row++)
        fit->has_values = cells[row].length && !rf_text_is_marker(cells[row]);
    for (RfType type = RF_TYPE_NUMBER; type < RF_N_TYPES; type++) {
        for (guint row = 0;
             (fit->types & RF_TYPE_BIT(type)) && (row = skip_written(cells, row, count, type)) < count;
             row++) {
            if (rf_value_read(cells[row], type, RF_READ_STRICTLY, &arena).state != RF_MISMATCHED)
                continue;
            if (type == fit->lenient_type)
                fit->misfits++;
            else
                fit->types &= ~RF_TYPE_BIT(type);
        }
    }
}

RfField rf_type_fit_result(const RfTypeFit *fit, const RfField *preferred)
{
    if (preferred &&
        (preferred->untyped ? !fit->has_values
                            : preferred->type == RF_TYPE_TEXT || (fit->types & RF_TYPE_BIT(preferred->type))))
        return (RfField){.type = preferred->type, .untyped = preferred->untyped};
    for (RfType type = RF_TYPE_NUMBER; fit->has_values && type < RF_N_TYPES; type++)
        if (fit->types & RF_TYPE_BIT(type))
            return (RfField){.type = type};
    return (RfField){.type = RF_TYPE_TEXT, .untyped = !fit->has_values};
}
