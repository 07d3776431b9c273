#pragma once

#include <glib.h>

/* Tunes malloc for batches, which come and go by the thousand. Programs call it once, first. */
void rf_allocate_init(void);

/* Zeroed memory straight from the system, in huge pages where it is large: for tables that are probed at
 * random, and for whatever must really be given back when it is freed. */
gpointer rf_allocate_large(gsize size);
/* Keeps the contents and zeroes what is added. `memory` may be NULL. */
gpointer rf_reallocate_large(gpointer memory, gsize old_size, gsize new_size);
void rf_free_large(gpointer memory, gsize size);
