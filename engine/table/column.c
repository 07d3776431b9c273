#include "table/column.h"

static void clear_column(gpointer data)
{
    RfColumn *column = data;
    if (column->type != RF_TYPE_TEXT)
        g_free(column->texts);
    rf_arena_clear(&column->arena);
    g_clear_pointer(&column->owners, g_ptr_array_unref);
}

static gsize cell_size(RfType type)
{
    return type == RF_TYPE_TEXT ? sizeof(RfText) : sizeof(gint64) + sizeof(gint32);
}

RfColumn *rf_column_new(RfType type, guint length)
{
    RfColumn *column = rf_shared_new_with_tail(sizeof *column, (cell_size(type) + 1) * length, clear_column);
    column->type = type;
    column->length = length;
    column->states = (guint8 *)(column + 1) + cell_size(type) * length;
    memset(column->states, RF_VALID, length);
    if (type == RF_TYPE_TEXT) {
        column->texts = (RfText *)(column + 1);
    } else {
        column->values = (gint64 *)(column + 1);
        column->details = (gint32 *)(column->values + length);
        memset(column->details, 0, sizeof(gint32) * length);
    }
    return column;
}

RfColumn *rf_column_seal(RfColumn *column)
{
    const guint8 *states = column->states;
    const gint32 *details = column->details;
    guint count = column->length;
    guint8 any_state = 0;
    for (guint row = 0; row < count; row++)
        any_state |= states[row];
    column->all_valid = !any_state && !(details && column->texts);

    const guint8 *first = details ? memchr(states, RF_VALID, count) : NULL;
    gint32 detail = first ? details[first - states] : 0;
    gint32 difference = 0;
    for (guint row = 0; first && row < count; row++)
        difference |= (details[row] ^ detail) & -(states[row] == RF_VALID);
    column->one_detail = !difference;
    column->detail = detail;
    return column;
}

void rf_column_borrow(RfColumn *column, gpointer owner)
{
    if (!column->owners)
        column->owners = g_ptr_array_new_full(1, rf_unref);
    if (!column->owners->len || column->owners->pdata[column->owners->len - 1] != owner)
        g_ptr_array_add(column->owners, rf_ref(owner));
}

void rf_column_add_texts(RfColumn *column)
{
    column->texts = g_new(RfText, MAX(column->length, 1));
    for (guint row = 0; row < column->length; row++)
        column->texts[row] = RF_NO_TEXT;
}

void rf_column_set(RfColumn *column, guint row, const RfValue *value)
{
    RfValue own = *value;
    if (own.text.length)
        own.text = rf_arena_copy(&column->arena, own.text);
    rf_column_set_view(column, row, &own);
}

void rf_column_set_empty(RfColumn *column, guint row)
{
    RfValue empty = rf_value_empty(column->type);
    rf_column_set_view(column, row, &empty);
}

RfColumn *rf_column_new_repeated(const RfValue *value, guint length)
{
    RfColumn *column = rf_column_new(value->type, length);
    if (!length)
        return rf_column_seal(column);
    rf_column_set(column, 0, value);
    RfValue own = rf_column_get(column, 0);
    memset(column->states, own.state, length);
    for (guint row = 1; column->values && row < length; row++) {
        column->values[row] = own.value;
        column->details[row] = own.detail;
    }
    for (guint row = 1; column->texts && row < length; row++)
        column->texts[row] = own.text;
    return rf_column_seal(column);
}

RfColumn *rf_column_take(RfColumn *column, const guint32 *rows, guint count)
{
    RfColumn *taken = rf_column_new(column->type, count);
    for (guint i = 0; !column->all_valid && i < count; i++)
        taken->states[i] = column->states[rows[i]];
    for (guint i = 0; column->values && i < count; i++) {
        taken->values[i] = column->values[rows[i]];
        taken->details[i] = column->details[rows[i]];
    }
    if (column->texts) {
        if (!taken->texts)
            rf_column_add_texts(taken);
        for (guint i = 0; i < count; i++)
            taken->texts[i] = column->texts[rows[i]];
        rf_column_borrow(taken, column);
    }
    return rf_column_seal(taken);
}

gsize rf_column_footprint(const RfColumn *column)
{
    gsize texts = column->values && column->texts ? sizeof(RfText) : 0;
    gsize size = sizeof *column + (cell_size(column->type) + 1 + texts) * column->length + column->arena.size;
    for (guint i = 0; column->owners && i < column->owners->len; i++) {
        const RfShared *owner = column->owners->pdata[i];
        if (owner->clear == clear_column && g_atomic_int_get(&owner->references) == 1)
            size += rf_column_footprint((const RfColumn *)owner);
    }
    return size;
}
