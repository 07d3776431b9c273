/* Stored tables. Random changes would not get past the checksums, so unless the bytes start as such a file
 * does they are its JSON and then its pages, with form feeds between them. A page starts with its port and
 * its number of rows, a byte each. */
#include "base/buffer.h"
#include "store/rows.h"
#include "targets.h"

#include <xxhash.h>

static void assemble(RfBuffer *file, RfText bytes)
{
    RfText json = fuzz_take_part(&bytes);
    g_auto(RfBuffer) ending = {0};
    rf_buffer_append(file, RF_STORED_MAGIC, strlen(RF_STORED_MAGIC));
    for (RfText page; (page = fuzz_take_part(&bytes)).length >= 2;) {
        RfText rows = {page.bytes + 2, page.length - 2};
        RfStoredPage stored = {GUINT64_TO_LE(file->length), GUINT64_TO_LE(rows.length),
                               GUINT64_TO_LE(XXH3_64bits(rows.bytes, rows.length)),
                               GUINT64_TO_LE((guint8)page.bytes[0]), GUINT64_TO_LE((guint8)page.bytes[1])};
        rf_buffer_append(file, rows.bytes, rows.length);
        rf_buffer_append(&ending, &stored, sizeof stored);
    }
    guint64 json_offset = file->length + ending.length;
    rf_buffer_append(&ending, json.bytes, json.length);
    RfStoredTrailer trailer = {GUINT64_TO_LE(file->length), GUINT64_TO_LE(json_offset),
                               GUINT64_TO_LE(XXH3_64bits(ending.bytes, ending.length))};
    rf_buffer_append(file, ending.bytes, ending.length);
    rf_buffer_append(file, &trailer, sizeof trailer);
}

void fuzz_stored(RfText bytes)
{
    g_auto(RfBuffer) file = {0};
    if (bytes.length && bytes.bytes[0] == RF_STORED_MAGIC[0])
        rf_buffer_append(&file, bytes.bytes, bytes.length);
    else
        assemble(&file, bytes);
    g_autofree char *path = fuzz_write("stored.rows", (RfText){file.bytes, file.length});
    g_autoptr(RfStoredRows) rows = rf_stored_rows_open(path, NULL);
    if (!rows || !rf_stored_rows_verify(rows, NULL, NULL))
        return;
    for (guint port = 0; port < 3; port++)
        if (rf_stored_rows_schema(rows, port))
            g_free(fuzz_drain(rf_stored_rows_operator(rows, port)));
}
