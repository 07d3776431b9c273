#include "steps/combine/pairing-private.h"

/* The rows of a page, each paired with the same left row. */
static RfPairs pair_page(const RfSpoolPage *page, guint32 row)
{
    RfPairs pairs = rf_pairs_new(page->count);
    const char *at = page->bytes;

    for (guint i = 0; i < page->count; i++) {
        gsize length = rf_varint_get(&at);
        rf_pairs_add(&pairs, row, at);
        at += length;
    }
    return pairs;
}

gboolean rf_pairing_product_push(RfPairing *self, RfTask *task, RfBatch *left, GError **error)
{
    rf_number_rows(task, left, &self->n_rows[RF_LEFT]);
    for (guint row = 0; row < left->n_rows; row++) {
        for (guint index = 0; index < rf_spool_n_pages(self->product); index++) {
            g_autoptr(RfSpoolPage) page = rf_spool_read_page(self->product, index, error);
            if (!page)
                return FALSE;
            g_auto(RfPairs) pairs = pair_page(page, row);
            if (!rf_pairing_emit(self, task, left, &pairs, page, error))
                return FALSE;
        }
    }
    return TRUE;
}

/* Right rows are unmatched only if there is no left row at all. */
RfProduce rf_pairing_product_produce(RfPairing *self, RfTask *task, GError **error)
{
    if (self->n_rows[RF_LEFT] || rf_task_chunk(task) >= rf_spool_n_pages(self->product))
        return RF_PRODUCE_DONE;

    g_autoptr(RfSpoolPage) page = rf_spool_read_page(self->product, rf_task_chunk(task), error);
    if (!page)
        return RF_PRODUCE_FAILED;
    g_auto(RfPairs) pairs = pair_page(page, 0);
    rf_pairing_emit_right_only(self, task, pairs.partners, pairs.count, page);
    return RF_PRODUCE_MORE;
}
