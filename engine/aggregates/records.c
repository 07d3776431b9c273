#include "aggregates/records.h"

#include "algorithms/sorter.h"

gboolean rf_page_rows_begin(RfPageRows *self, RfSpoolReader *reader, guint most, GError **error)
{
    GError *failure = NULL;
    RfText record;
    if (rf_spool_reader_next(reader, &record, &failure)) {
        self->page = rf_ref(reader->page);
        self->count = MIN(most, reader->left + 1);
        self->rows = g_new(const char *, self->count);
        self->rows[0] = record.bytes;
    }
    return rf_succeeded(failure, error);
}

void rf_page_rows_read(RfPageRows *self, RfSpoolReader *reader, guint count)
{
    g_assert(count >= 1 && count <= self->count);
    self->count = count;
    for (guint row = 1; row < count; row++) {
        RfText record;
        rf_spool_reader_next(reader, &record, NULL);
        self->rows[row] = record.bytes;
    }
}

RfBatch *rf_page_rows_unpack(RfPageRows *self, RfPacking *packing)
{
    return rf_unpack(packing, self->rows, self->count, self->page);
}

void rf_page_rows_clear(RfPageRows *self)
{
    rf_unref(self->page);
    g_free(self->rows);
}
