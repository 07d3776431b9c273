#include "steps/combine/pairing-private.h"

static gboolean pair_with_page(RfPairing *self, RfTask *task, RfBatch *left, guint row, gsize row_bytes,
                               RfSpoolPage *page, GError **error)
{
    g_autofree const char **partners = rf_spool_page_records(page);
    g_auto(RfPairs) pairs = rf_pairs_new(rf_pairing_batch_rows(self));

    for (guint i = 0; i < page->count; i++) {
        if (rf_pairs_are_full(&pairs) && !rf_pairing_emit(self, task, left, &pairs, page, error))
            return FALSE;
        rf_pairs_add(&pairs, row, partners[i]);
        pairs.bytes += row_bytes;
    }
    return rf_pairing_emit(self, task, left, &pairs, page, error);
}

gboolean rf_pairing_product_push(RfPairing *self, RfTask *task, RfBatch *left, GError **error)
{
    gsize row_bytes = rf_pairing_row_bytes(self, left);

    rf_number_rows(task, left, &self->n_rows[RF_LEFT]);
    for (guint row = 0; row < left->n_rows; row++) {
        for (guint index = 0; index < rf_spool_n_pages(self->product); index++) {
            g_autoptr(RfSpoolPage) page = rf_spool_read_page(self->product, index, error);
            if (!page || !pair_with_page(self, task, left, row, row_bytes, page, error))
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
    g_autofree const char **rows = rf_spool_page_records(page);
    rf_pairing_emit_right_only(self, task, rows, page->count, page);
    return RF_PRODUCE_MORE;
}
