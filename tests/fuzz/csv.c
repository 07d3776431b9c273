/* Detection and reading: the vector index, in both its forms and in tiny chunks, must agree with libcsv. */
#include "formats/csv.h"
#include "targets.h"

void fuzz_csv(RfText bytes)
{
    g_autoptr(JsonNode) settings = fuzz_take_settings(&bytes);
    g_autofree char *path = fuzz_write("data.csv", bytes);
    rf_csv_force_reader(RF_CSV_LIBCSV);
    g_autofree char *expected = fuzz_read(path, settings, 0);
    rf_csv_force_reader(bytes.length % 4 ? RF_CSV_FASTEST : RF_CSV_PORTABLE_INDEX);
    g_autofree char *read = fuzz_read(path, settings, bytes.length % 3);
    rf_csv_force_reader(RF_CSV_FASTEST);
    g_assert_cmpstr(read, ==, expected);
}
