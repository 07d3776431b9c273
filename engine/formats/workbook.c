#include "formats/workbook.h"

#include "base/error.h"

/* The links of one part. Their types have other addresses in strict files, but end alike. */
typedef struct {
    char *folder;
    GHashTable *by_type;
    GHashTable *worksheets; /* by id */
} Links;

static void clear_links(Links *links)
{
    g_free(links->folder);
    g_clear_pointer(&links->by_type, g_hash_table_unref);
    g_clear_pointer(&links->worksheets, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Links, clear_links)

static void start_link(gpointer data, const char *name, const char **attributes)
{
    Links *links = data;
    const char *id = rf_attribute(attributes, "Id");
    const char *type = rf_attribute(attributes, "Type");
    const char *target = rf_attribute(attributes, "Target");
    if (!id || !type || !target || !(type = strrchr(type, '/')))
        return;
    g_autofree char *slashed = g_strdelimit(g_strdup(target), "\\", '/');
    g_autofree char *path = g_canonicalize_filename(slashed, links->folder);
    gboolean worksheet = g_str_equal(type, "/worksheet");
    g_hash_table_insert(worksheet ? links->worksheets : links->by_type, g_strdup(worksheet ? id : type + 1),
                        g_strdup(path + 1));
}

static gboolean read_links(RfPackage *package, const char *part, Links *links, GError **error)
{
    const char *base = strrchr(part, '/') ? strrchr(part, '/') + 1 : part;
    links->folder = g_strdup_printf("/%.*s", (int)(base - part), part);
    links->by_type = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    links->worksheets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *name = g_strdup_printf("%s_rels/%s.rels", links->folder + 1, base);
    return !rf_package_has(package, name) ||
           rf_package_parse(package, name, &(RfPartHandlers){start_link}, links, error);
}

typedef struct {
    RfWorkbook *workbook;
    Links *links;
} Contents;

static gboolean is_true(const char *attribute)
{
    return attribute && (*attribute == '1' || g_ascii_tolower(*attribute) == 't');
}

static void start_content(gpointer data, const char *name, const char **attributes)
{
    const Contents *contents = data;
    RfWorkbook *self = contents->workbook;
    if (g_str_equal(name, "workbookPr")) {
        self->from_1904 |= is_true(rf_attribute(attributes, "date1904"));
    } else if (g_str_equal(name, "calcPr")) {
        self->uncalculated = is_true(rf_attribute(attributes, "fullCalcOnLoad"));
    } else if (g_str_equal(name, "sheet") && rf_attribute(attributes, "name")) {
        const char *id = rf_attribute(attributes, "id");
        const char *state = rf_attribute(attributes, "state");
        RfSheet *sheet = g_new(RfSheet, 1);
        *sheet = (RfSheet){g_strdup(rf_attribute(attributes, "name")),
                           g_strdup(g_hash_table_lookup(contents->links->worksheets, id ? id : "")),
                           state && !g_str_equal(state, "visible")};
        sheet->name[rf_excel_unescape(sheet->name, strlen(sheet->name))] = '\0';
        g_ptr_array_add(self->sheets, sheet);
    }
}

static void free_sheet(gpointer data)
{
    RfSheet *sheet = data;
    g_free(sheet->name);
    g_free(sheet->part);
    g_free(sheet);
}

static char *find_part(RfWorkbook *self, const Links *links, const char *type, const char *usual)
{
    const char *part = g_hash_table_lookup(links->by_type, type);
    part = part ? part : usual;
    return rf_package_has(self->package, part) ? g_strdup(part) : NULL;
}

RfWorkbook *rf_workbook_open(RfInput *input, GError **error)
{
    g_autoptr(RfWorkbook) self = g_new0(RfWorkbook, 1);
    g_auto(Links) root = {0};
    g_auto(Links) links = {0};
    self->sheets = g_ptr_array_new_with_free_func(free_sheet);
    if (!(self->package = rf_package_open(input, error)) || !read_links(self->package, "", &root, error))
        return NULL;
    g_autofree char *part = find_part(self, &root, "officeDocument", "xl/workbook.xml");
    if (part && !g_str_has_suffix(part, ".bin") &&
        (!read_links(self->package, part, &links, error) ||
         !rf_package_parse(self->package, part, &(RfPartHandlers){start_content}, &(Contents){self, &links},
                           error)))
        return NULL;
    if (!self->sheets->len) {
        rf_fail(error, RF_ERROR_DATA,
                "%s is not an .xlsx workbook. If it is another kind, such as .xlsb or .ods, save it as .xlsx",
                rf_input_name(input));
        return NULL;
    }
    self->styles_part = find_part(self, &links, "styles", "xl/styles.xml");
    self->strings_part = find_part(self, &links, "sharedStrings", "xl/sharedStrings.xml");
    return g_steal_pointer(&self);
}

void rf_workbook_free(RfWorkbook *self)
{
    g_clear_pointer(&self->package, rf_package_free);
    g_ptr_array_unref(self->sheets);
    g_free(self->styles_part);
    g_free(self->strings_part);
    g_free(self);
}

char *rf_sheet_key(const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

typedef struct {
    GHashTable *formats; /* id to RfShows */
    GByteArray *shows;
    gboolean in_formats, in_cell_styles;
} Styles;

static void start_style(gpointer data, const char *name, const char **attributes)
{
    Styles *styles = data;
    const char *number = rf_attribute(attributes, "numFmtId");
    guint id = number ? (guint)g_ascii_strtoull(number, NULL, 10) : 0;
    gpointer found = NULL;
    styles->in_formats |= g_str_equal(name, "numFmts");
    styles->in_cell_styles |= g_str_equal(name, "cellXfs");
    if (styles->in_formats && g_str_equal(name, "numFmt")) {
        RfShows shows = rf_excel_format_shows(id, rf_attribute(attributes, "formatCode"));
        g_hash_table_insert(styles->formats, GUINT_TO_POINTER(id), GUINT_TO_POINTER(shows));
    } else if (styles->in_cell_styles && g_str_equal(name, "xf")) {
        gboolean own = g_hash_table_lookup_extended(styles->formats, GUINT_TO_POINTER(id), NULL, &found);
        guint8 shows = (guint8)(own ? GPOINTER_TO_UINT(found) : rf_excel_format_shows(id, NULL));
        g_byte_array_append(styles->shows, &shows, 1);
    }
}

static void end_style(gpointer data, const char *name)
{
    Styles *styles = data;
    styles->in_formats &= !g_str_equal(name, "numFmts");
    styles->in_cell_styles &= !g_str_equal(name, "cellXfs");
}

GByteArray *rf_workbook_read_styles(RfWorkbook *self, GError **error)
{
    g_autoptr(GHashTable) formats = g_hash_table_new(NULL, NULL);
    g_autoptr(GByteArray) shows = g_byte_array_new();
    if (self->styles_part &&
        !rf_package_parse(self->package, self->styles_part, &(RfPartHandlers){start_style, end_style},
                          &(Styles){formats, shows}, error))
        return NULL;
    return g_steal_pointer(&shows);
}
