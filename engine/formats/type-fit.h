#pragma once

#include "table/schema.h"

/* Typing a column by all of its values, for what a program gives: nothing but written forms and their like
 * count, and one value is enough to rule a type out. Files are typed by votes instead (type-votes.h). */

#define RF_TYPE_BIT(type) (1u << (type))
#define RF_ALL_TYPES (RF_TYPE_BIT(RF_N_TYPES) - 1)

/* Starts as {.types = those allowed}. */
typedef struct {
    guint types; /* that every value has read as so far */
    gboolean has_values;
    /* Values that do not read as this type are only counted, for the caller to judge. */
    RfType lenient_type;
    guint64 misfits;
} RfTypeFit;

/* Whether further cells could change anything. */
static inline gboolean rf_type_fit_is_open(const RfTypeFit *fit)
{
    return fit->types > RF_TYPE_BIT(RF_TYPE_TEXT);
}

/* `cells` are padded. */
void rf_type_fit_add(RfTypeFit *fit, const RfText *cells, guint count);

/* The preferred type if it fits, or else the narrowest that does; the name is NULL. `preferred` may be NULL.
 */
RfField rf_type_fit_result(const RfTypeFit *fit, const RfField *preferred);
