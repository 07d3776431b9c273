#pragma once

#include "table/column.h"

/* Numbers distinct keys 0, 1, 2… in order of first appearance. One thread at a time adds; any number may find
 * while none adds. Whoever uses it reserves rf_key_table_footprint(). */
typedef struct RfKeyTable RfKeyTable;

#define RF_NO_KEY G_MAXUINT32

RfKeyTable *rf_key_table_new(void);
void rf_key_table_free(RfKeyTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfKeyTable, rf_key_table_free)

/* A hash for each key, to free with g_free(). It needs no table, so it can be done before taking a turn.
 * Tables use the top half; share keys out among several tables by the bottom half. */
guint64 *rf_keys_hash(const RfColumn *keys);

/* Both set `ids` for each key; finding gives RF_NO_KEY for one that was never added. */
void rf_key_table_add(RfKeyTable *table, const RfColumn *keys, const guint64 *hashes, guint32 *ids);
void rf_key_table_find(const RfKeyTable *table, const RfColumn *keys, const guint64 *hashes, guint32 *ids);

guint32 rf_key_table_length(const RfKeyTable *table);
/* Padded; valid until the next addition. */
RfText rf_key_table_key(const RfKeyTable *table, guint32 id);
/* The most memory that it can take while `keys` (may be NULL) are added. */
gsize rf_key_table_footprint(const RfKeyTable *table, const RfColumn *keys);
