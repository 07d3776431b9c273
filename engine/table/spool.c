#include "table/spool.h"

#include "table/packed.h"

enum {
    LARGEST_PAGE = 64 << 10,
    SMALLEST_PAGE = 64
};

typedef struct {
    RfPage page;
    guint64 first;
    guint count;
} Stored;

struct RfSpool {
    RfShared shared;
    RfAccount *account;
    gsize page_size;
    GArray *pages; /* of Stored */
    guint64 length;
    RfBuffer open; /* the page that is being filled */
    guint open_count;
};

static void clear_spool(gpointer data)
{
    RfSpool *spool = data;
    for (guint i = 0; i < spool->pages->len; i++)
        rf_account_free_page(spool->account, g_array_index(spool->pages, Stored, i).page);
    g_array_unref(spool->pages);
    rf_buffer_clear(&spool->open);
    rf_unref(spool->account);
}

RfSpool *rf_spool_new(RfAccount *account)
{
    RfSpool *spool = rf_shared_new(sizeof *spool, clear_spool);
    spool->account = rf_ref(account);
    spool->page_size = CLAMP(rf_budget_limit(account->budget) / 64, SMALLEST_PAGE, LARGEST_PAGE);
    spool->pages = g_array_new(FALSE, FALSE, sizeof(Stored));
    return spool;
}

static gboolean store_page(RfSpool *spool, GError **error)
{
    Stored stored = {.first = spool->length - spool->open_count, .count = spool->open_count};
    gboolean written =
        rf_account_write_page(spool->account, spool->open.bytes, spool->open.length, &stored.page, error);
    g_array_append_val(spool->pages, stored);
    spool->open.length = 0;
    spool->open_count = 0;
    return written;
}

gboolean rf_spool_add(RfSpool *spool, const RfText *records, guint count, GError **error)
{
    for (guint i = 0; i < count; i++) {
        char *at = rf_buffer_reserve(&spool->open, records[i].length + RF_LONGEST_VARINT);
        at = rf_text_put(rf_varint_put(at, records[i].length), records[i]);
        spool->open.length = (gsize)(at - spool->open.bytes);
        spool->open_count++;
        spool->length++;
        if (spool->open.length >= spool->page_size && !store_page(spool, error))
            return FALSE;
    }
    return TRUE;
}

gboolean rf_spool_close(RfSpool *spool, GError **error)
{
    gboolean stored = !spool->open_count || store_page(spool, error);
    rf_buffer_clear(&spool->open);
    return stored;
}

guint64 rf_spool_length(const RfSpool *spool)
{
    return spool->length;
}

guint rf_spool_n_pages(const RfSpool *spool)
{
    return spool->pages->len;
}

RfSpoolPage *rf_spool_read_page(RfSpool *spool, guint index, GError **error)
{
    const Stored *stored = &g_array_index(spool->pages, Stored, index);
    g_autoptr(RfSpoolPage) page =
        rf_shared_new_with_tail(sizeof *page, stored->page.length + RF_PADDING, NULL);
    page->first = stored->first;
    page->count = stored->count;
    return rf_account_read_page(spool->account, stored->page, page->bytes, error) ? g_steal_pointer(&page)
                                                                                  : NULL;
}

const char **rf_spool_page_records(const RfSpoolPage *page)
{
    const char **records = g_new(const char *, page->count);
    const char *at = page->bytes;
    for (guint i = 0; i < page->count; i++) {
        gsize length = rf_varint_get(&at);
        records[i] = at;
        at += length;
    }
    return records;
}

gboolean rf_spool_reader_next(RfSpoolReader *reader, RfText *record, GError **error)
{
    if (G_UNLIKELY(!reader->left)) {
        if (reader->next_page == reader->spool->pages->len)
            return FALSE;
        rf_unref(reader->page);
        reader->page = rf_spool_read_page(reader->spool, reader->next_page++, error);
        if (!reader->page)
            return FALSE;
        if (reader->consumes) {
            RfPage *page = &g_array_index(reader->spool->pages, Stored, reader->next_page - 1).page;
            rf_account_free_page(reader->spool->account, *page);
            page->length = 0;
        }
        reader->left = reader->page->count;
        reader->at = reader->page->bytes;
    }
    record->length = rf_varint_get(&reader->at);
    record->bytes = reader->at;
    reader->at += record->length;
    reader->left--;
    return TRUE;
}

void rf_spool_reader_rewind(RfSpoolReader *reader)
{
    rf_unref(reader->page);
    *reader = (RfSpoolReader){.spool = reader->spool};
}
