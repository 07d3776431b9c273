#pragma once

#include "base/shared.h"
#include "table/value.h"

typedef struct {
    const char *name;
    RfType type;
    /* Text with nothing but blanks and markers, which takes the type of what it is combined with. */
    gboolean untyped;
} RfField;

/* The columns of a table. Its maker fills it; from then on it is immutable and any thread may read it.
 * Shared: rf_ref(), rf_unref(). */
typedef struct RfSchema RfSchema;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfSchema, rf_unref)

RfSchema *rf_schema_new(void);
RfSchema *rf_schema_copy(RfSchema *schema);

/* Both copy the field. Adding returns the index; a name that is taken gets "_2", "_3" and so on. */
guint rf_schema_add(RfSchema *schema, const RfField *field);
void rf_schema_set_type(RfSchema *schema, guint index, RfType type, gboolean untyped);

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
