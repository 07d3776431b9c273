#pragma once

#include "base/shared.h"
#include "table/value.h"

/* The cells of one column of a batch, as flat arrays of the members of RfValue. Whoever makes one fills every
 * row and seals it; from then on it is immutable. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfType type;
    guint length;
    guint8 *states;      /* RfState; all RF_VALID at first */
    gint64 *values;      /* NULL in a text column */
    gint32 *details;     /* NULL in a text column; all 0 at first */
    RfText *texts;       /* padded. In other than a text column, NULL until a cell has text */
    gboolean all_valid;  /* once sealed: no cell is empty or mismatched, and no number keeps text */
    gboolean one_detail; /* once sealed: all the valid cells have this */
    gint32 detail;       /* scale or zone */
    RfArena arena;       /* for text of its own */
    GPtrArray *owners;   /* of the rest of its text */
} RfColumn;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfColumn, rf_unref)

RfColumn *rf_column_new(RfType type, guint length);
/* Works out `all_valid` and `one_detail`, and returns `column`. */
RfColumn *rf_column_seal(RfColumn *column);

/* Keeps `owner` (any shared struct, such as another column) alive, so that cells may be views of its text. */
void rf_column_borrow(RfColumn *column, gpointer owner);

static inline RfValue rf_column_get(const RfColumn *column, guint row)
{
    return (RfValue){column->type, column->states[row], column->values ? column->values[row] : 0,
                     column->details ? column->details[row] : 0,
                     column->texts ? column->texts[row] : RF_NO_TEXT};
}

/* Sets a cell to a value of the column's type, or to any empty one, copying its text. */
void rf_column_set(RfColumn *column, guint row, const RfValue *value);
void rf_column_set_empty(RfColumn *column, guint row);

/* Gives a column that has no `texts` zero-length ones. */
void rf_column_add_texts(RfColumn *column);

/* As rf_column_set(), for text that is padded, and in the column's arena or borrowed. */
static inline void rf_column_set_view(RfColumn *column, guint row, const RfValue *value)
{
    gsize length = value->text.length;
    column->states[row] = value->state;
    if (column->values) {
        column->values[row] = value->value;
        column->details[row] = value->detail;
    }
    if (G_UNLIKELY(!column->texts && length))
        rf_column_add_texts(column);
    if (column->texts)
        column->texts[row] = (RfText){length ? value->text.bytes : rf_no_text, length};
}

/* For a text column; `text` is as for rf_column_set_view(). */
static inline void rf_column_set_text(RfColumn *column, guint row, RfText text)
{
    column->texts[row] = text;
    column->states[row] = text.length ? RF_VALID : RF_BLANK;
}

/* These return sealed columns. */
RfColumn *rf_column_new_repeated(const RfValue *value, guint length);
RfColumn *rf_column_take(RfColumn *column, const guint32 *rows, guint count);

/* Each cell's written form, as a text column: mismatched cells become valid text. */
RfColumn *rf_column_to_text(RfColumn *column);

/* The cells as another type, by way of their written form and RF_READ_DECLARED; those that do not read as
 * it are mismatched. A date becomes its midnight, and a datetime the date on its clock. */
RfColumn *rf_column_convert(RfColumn *column, RfType type);

/* Roughly the memory that it holds, with the columns that only it borrows from. */
gsize rf_column_footprint(const RfColumn *column);
