#pragma once

#include "algorithms/draw.h"

/* For a draw that keeps each class's proportion: counts the classes as their rows come, and so tells which
 * rows have no hope of being drawn. It follows only so many classes, and passes all rows of any others. */
typedef struct RfScreen RfScreen;

/* `draw` must outlive it. */
RfScreen *rf_screen_new(const RfDraw *draw);
void rf_screen_free(RfScreen *self);

/* One thread at a time. `keys` are the classes of the rows from position `first` on, and `hashes` is from
 * rf_keys_hash(). Puts the hopeful ones in `rows`, and returns how many they are. */
guint rf_screen_admit(RfScreen *self, const RfColumn *keys, const guint64 *hashes, guint64 first,
                      guint32 *rows);

/* After the last row: tells `classes` how many rows of each it was not given. */
gboolean rf_screen_close(const RfScreen *self, RfSorter *classes, GError **error);
