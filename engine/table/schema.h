#pragma once

#include "base/shared.h"
#include "table/value.h"

/* Why a text column's cells, which pass through as typed, must not be taken as values. */
typedef enum {
    RF_DOUBT_NONE,
    RF_DOUBT_DATE_ORDER, /* 02/03/2024: the user is asked for date_order */
    RF_DOUBT_DECIMAL,    /* 1,234: the user is asked for decimal */
    /* These two are text by right, and sort as text, but would be misread a cell at a time. */
    RF_DOUBT_THOUSANDS,  /* 1.234 in a file with decimal commas */
    RF_DOUBT_CURRENCIES, /* more than one */
    RF_N_DOUBTS,
} RfDoubt;

/* The doubt about cells that come from both: one about their order goes before one about their values. */
static inline RfDoubt rf_doubt_combine(RfDoubt a, RfDoubt b)
{
    return a && b ? MIN(a, b) : MAX(a, b);
}

/* "date_order", "decimal" and so on; NULL stands for none, both ways. */
const char *rf_doubt_name(RfDoubt doubt);
RfDoubt rf_doubt_from_name(const char *name);

typedef struct {
    const char *name;
    RfType type;
    /* Text with nothing but blanks and markers, which takes the type of what it is combined with. */
    gboolean untyped;
    RfDoubt doubt;
} RfField;

/* Whatever needs a column's values, or their order, asks these first. The error says what to set. */
typedef gboolean (*RfFieldCheck)(const RfField *field, GError **error);
gboolean rf_field_check_values(const RfField *field, GError **error);
gboolean rf_field_check_order(const RfField *field, GError **error);

/* The columns of a table. Its maker fills it; from then on it is immutable and any thread may read it.
 * Shared: rf_ref(), rf_unref(). */
typedef struct RfSchema RfSchema;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSchema, rf_unref)

RfSchema *rf_schema_new(void);
RfSchema *rf_schema_copy(RfSchema *schema);

/* Both copy the field. Adding returns the index; a name that is taken gets "_2", "_3" and so on. */
guint rf_schema_add(RfSchema *schema, const RfField *field);
void rf_schema_set_type(RfSchema *schema, guint index, RfType type, gboolean untyped);
/* Gives a column all of `field` but its name. */
void rf_schema_set_field(RfSchema *schema, guint index, const RfField *field);

guint rf_schema_length(const RfSchema *schema);
const RfField *rf_schema_field(const RfSchema *schema, guint index);

/* The column with exactly this name, or -1. */
int rf_schema_find_exact(const RfSchema *schema, const char *name);
/* Failing that, the only one that matches but for case, surrounding spaces and Unicode normal form. Else -1,
 * with an error that suggests the nearest name. */
int rf_schema_find(const RfSchema *schema, const char *name, GError **error);

/* Makes `field` fit the cells of `other` too, as in a union: types that disagree become text. Bring the
 * cells along with rf_column_convert(). */
void rf_field_combine(RfField *field, const RfField *other);

/* What names that match but for case, surrounding spaces and normal form have in common. */
char *rf_loose_name(const char *name);
