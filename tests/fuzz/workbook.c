/* Workbooks, which must read the same in batches of any size. Random changes would not get past a zip
 * archive's checksums, so the bytes are its parts, with form feeds between them. */
#include "targets.h"

#include <zip.h>

#define LINK(id, kind, part) \
    "<Relationship Id='" id \
    "' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/" kind "' Target='" part \
    "'/>"

static const struct {
    const char *name;
    const char *unless_given;
} parts[] = {
    {"sheet.xml", "<worksheet/>"},
    {"strings.xml", "<sst/>"},
    {"styles.xml", "<styleSheet/>"},
    {"book.xml", "<workbook xmlns:r='r'><sheets><sheet name='Data' r:id='a'/></sheets></workbook>"},
    {"_rels/book.xml.rels",
     "<Relationships>" LINK("a", "worksheet", "sheet.xml") LINK("b", "sharedStrings", "strings.xml")
         LINK("c", "styles", "styles.xml") "</Relationships>"},
    {"_rels/.rels", "<Relationships>" LINK("a", "officeDocument", "book.xml") "</Relationships>"},
};

void fuzz_workbook(RfText bytes)
{
    g_autoptr(JsonNode) settings = fuzz_take_settings(&bytes);
    g_autofree char *path = fuzz_path("data.xlsx");
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        RfText part = bytes.length ? fuzz_take_part(&bytes) : rf_text(parts[i].unless_given);
        zip_file_add(archive, parts[i].name, zip_source_buffer(archive, part.bytes, part.length, FALSE), 0);
        zip_set_file_compression(archive, i, ZIP_CM_STORE, 0);
    }
    g_assert_cmpint(zip_close(archive), ==, 0);
    g_autofree char *whole = fuzz_read(path, settings, 0);
    g_autofree char *in_pieces = fuzz_read(path, settings, 1);
    if (strstr(whole, "\n") || strstr(in_pieces, "\n"))
        g_assert_cmpstr(in_pieces, ==, whole);
}
