/* The widths of columns. Measuring one decodes its first cells, so that waits until it comes into view. */

#include "grid/grid-private.h"

#define ROWS_MEASURED 40
#define LEAST_CHARACTERS 9
#define MOST_CHARACTERS 34

static const char *name_of(RfGrid *self, guint column)
{
    return rf_schema_field(self->table->schema, column)->name;
}

/* From the number of characters, which is much quicker than laying the text out. */
static int natural_width(RfGrid *self, guint column)
{
    const char *name = name_of(self, column);
    int chosen = GPOINTER_TO_INT(g_hash_table_lookup(self->widths, name));
    if (g_hash_table_contains(self->hidden, name))
        return 0;
    if (chosen)
        return chosen;

    glong characters = g_utf8_strlen(name, -1) * 21 / 20 + 4;
    for (guint64 row = 0; self->measured[column] && row < MIN(self->table->n_rows, ROWS_MEASURED); row++) {
        RfText text = rf_table_cell(self->table, row, column, NULL);
        glong length = g_utf8_strlen(text.bytes, (gssize)MIN(text.length, 4 * MOST_CHARACTERS));
        characters = MAX(characters, length + 1);
    }
    return (int)CLAMP(characters, LEAST_CHARACTERS, MOST_CHARACTERS) * self->digit_width +
           2 * RF_CELL_PADDING;
}

static void change_width(RfGrid *self, guint column, int width)
{
    int change = width - rf_grid_column_width(self, column);
    for (guint i = column + 1; change && i < self->edges->len; i++)
        g_array_index(self->edges, int, i) += change;
}

void rf_grid_lay_columns_out(RfGrid *self)
{
    int end = 0;
    g_array_set_size(self->edges, 1);
    for (guint column = 0; self->table && column < rf_schema_length(self->table->schema); column++) {
        end += natural_width(self, column);
        g_array_append_val(self->edges, end);
    }
}

void rf_grid_measure_columns(RfGrid *self, guint column, int direction, int room)
{
    /* Going left ends by wrapping around. */
    for (; column < rf_grid_n_columns(self) && room > 0; column += direction) {
        if (!self->measured[column] && rf_grid_column_width(self, column)) {
            self->measured[column] = TRUE;
            change_width(self, column, natural_width(self, column));
        }
        room -= rf_grid_column_width(self, column);
    }
}

void rf_grid_set_column_width(RfGrid *self, guint column, int width)
{
    change_width(self, column, width);
    g_hash_table_insert(self->widths, g_strdup(name_of(self, column)), GINT_TO_POINTER(width));
    rf_grid_redraw(self);
}

GHashTable *rf_grid_hidden(RfGrid *self)
{
    return self->hidden;
}

void rf_grid_set_hidden(RfGrid *self, const char *const *names, gboolean hidden)
{
    for (; *names; names++) {
        if (hidden)
            g_hash_table_add(self->hidden, g_strdup(*names));
        else
            g_hash_table_remove(self->hidden, *names);
    }
    rf_grid_lay_columns_out(self);
    rf_grid_keep_cursor(self, (gint64)self->row, self->column, FALSE);
}

void rf_grid_show_cell(RfGrid *self, guint64 row, guint column)
{
    if (!rf_grid_column_width(self, column))
        rf_grid_set_hidden(self, (const char *[]){name_of(self, column), NULL}, FALSE);
    rf_grid_move_cursor(self, (gint64)row, column, FALSE);
    g_signal_emit_by_name(self, "shown");
}

void rf_grid_show_column(RfGrid *self, const char *name)
{
    int column = self->table && name ? rf_schema_find_exact(self->table->schema, name) : -1;
    if (column >= 0)
        rf_grid_show_cell(self, self->row, column);
}
