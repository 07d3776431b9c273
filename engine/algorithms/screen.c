#include "algorithms/screen.h"

#include "algorithms/key-table.h"

/* The table is outside the budget. */
#define MOST_BYTES ((gsize)2 << 20)
#define ROWS_BETWEEN_BOUNDS 256

typedef struct {
    guint64 n_rows, n_left_out;
    guint64 highest; /* hopeful priority */
} Class;

struct RfScreen {
    const RfDraw *draw;
    RfKeyTable *keys;
    GArray *classes; /* of Class, by key */
    gboolean full;
};

RfScreen *rf_screen_new(const RfDraw *draw)
{
    RfScreen *self = g_new(RfScreen, 1);
    *self = (RfScreen){draw, rf_key_table_new(), g_array_new(FALSE, TRUE, sizeof(Class))};
    return self;
}

void rf_screen_free(RfScreen *self)
{
    rf_key_table_free(self->keys);
    g_array_unref(self->classes);
    g_free(self);
}

guint rf_screen_admit(RfScreen *self, const RfColumn *keys, const guint64 *hashes, guint64 first,
                      guint32 *rows)
{
    g_autofree guint32 *ids = g_new(guint32, keys->length);
    self->full = self->full || rf_key_table_footprint(self->keys, keys) > MOST_BYTES;
    if (self->full)
        rf_key_table_find(self->keys, keys, hashes, ids);
    else
        rf_key_table_add(self->keys, keys, hashes, ids);
    g_array_set_size(self->classes, rf_key_table_length(self->keys));

    guint count = 0;
    for (guint row = 0; row < keys->length; row++) {
        gboolean hopeful = TRUE;
        if (ids[row] != RF_NO_KEY) {
            Class *class = &g_array_index(self->classes, Class, ids[row]);
            if (G_UNLIKELY(class->n_rows++ % ROWS_BETWEEN_BOUNDS == 0))
                class->highest = (guint64)(rf_draw_safe_bound(self->draw, class->n_rows - 1) - 1);
            hopeful = rf_draw_priority(self->draw, first + row) <= class->highest;
            class->n_left_out += !hopeful;
        }
        rows[count] = row;
        count += hopeful;
    }
    return count;
}

gboolean rf_screen_close(const RfScreen *self, RfSorter *classes, GError **error)
{
    for (guint id = 0; id < self->classes->len; id++) {
        guint64 count = g_array_index(self->classes, Class, id).n_left_out;
        if (count && !rf_draw_add_hopeless(classes, rf_key_table_key(self->keys, id), count, error))
            return FALSE;
    }
    return TRUE;
}
