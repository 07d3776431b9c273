#include "base/file.h"
#include "store/rows.h"
#include "table/packed.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

typedef struct {
    RfSchema *schema;
    guint64 n_rows;
    GArray *pages; /* of RfStoredPage */
} Port;

struct RfStoredRows {
    RfShared shared;
    char *path;
    int fd;
    guint64 size;
    JsonNode *json;
    GArray *ports;
    GHashTable *files; /* a file's number as stored, to its number in this process */
};

typedef struct {
    RfShared shared;
    char bytes[];
} Page;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, rf_unref)

typedef struct {
    RfOperator op;
    RfStoredRows *rows;
    const Port *port;
    RfPacking *packing;
} Reading;

static void clear_rows(gpointer data)
{
    RfStoredRows *self = data;
    for (guint i = 0; i < self->ports->len; i++) {
        rf_unref(g_array_index(self->ports, Port, i).schema);
        g_array_unref(g_array_index(self->ports, Port, i).pages);
    }
    g_array_unref(self->ports);
    g_hash_table_unref(self->files);
    g_clear_pointer(&self->json, json_node_unref);
    if (self->fd >= 0)
        close(self->fd);
    g_free(self->path);
}

static gboolean fail_damaged(const RfStoredRows *self, GError **error)
{
    return rf_fail(error, RF_ERROR_DATA, "The stored copy %s is damaged", self->path);
}

/* NULL unless those bytes are there and have that checksum. */
static Page *read_checked(const RfStoredRows *self, guint64 offset, guint64 length, guint64 checksum)
{
    if (offset > self->size || length > self->size - offset)
        return NULL;
    g_autoptr(Page) page = rf_shared_new_with_tail(sizeof *page, length + RF_PADDING, NULL);
    gboolean sound = rf_read_at(self->fd, page->bytes, length, offset) == (gssize)length &&
                     XXH3_64bits(page->bytes, length) == checksum;
    return sound ? g_steal_pointer(&page) : NULL;
}

static gboolean read_description(RfStoredRows *self)
{
    JsonNode *ports = rf_json_member(self->json, "ports");
    JsonNode *files = rf_json_member(self->json, "files");
    JsonNode *about = rf_json_member(self->json, "about");
    if (!ports || !JSON_NODE_HOLDS_ARRAY(ports) || !files || !JSON_NODE_HOLDS_OBJECT(files) || !about ||
        !JSON_NODE_HOLDS_OBJECT(about))
        return FALSE;
    for (guint i = 0; i < json_array_get_length(json_node_get_array(ports)); i++) {
        JsonNode *stored = json_array_get_element(json_node_get_array(ports), i);
        Port port = {rf_schema_from_json(rf_json_member(stored, "columns")),
                     (guint64)rf_json_get_integer(stored, "rows"),
                     g_array_new(FALSE, FALSE, sizeof(RfStoredPage))};
        g_array_append_val(self->ports, port);
    }
    RF_JSON_FOR_MEMBERS (member, files) {
        if (!rf_json_is_text(member.value))
            return FALSE;
        g_hash_table_insert(
            self->files, GUINT_TO_POINTER(g_ascii_strtoull(member.name, NULL, 10)),
            GUINT_TO_POINTER(rf_origin(json_node_get_string(member.value), 0) / (RF_ORIGIN_LINE_MASK + 1)));
    }
    return TRUE;
}

static gboolean read_index(RfStoredRows *self, const char *index, gsize length)
{
    for (gsize at = 0; at + sizeof(RfStoredPage) <= length; at += sizeof(RfStoredPage)) {
        RfStoredPage page;
        memcpy(&page, index + at, sizeof page);
        page = (RfStoredPage){GUINT64_FROM_LE(page.offset), GUINT64_FROM_LE(page.length),
                              GUINT64_FROM_LE(page.checksum), GUINT64_FROM_LE(page.port),
                              GUINT64_FROM_LE(page.n_rows)};
        if (page.port >= self->ports->len || page.n_rows > MIN(page.length, G_MAXINT))
            return FALSE;
        g_array_append_val(g_array_index(self->ports, Port, page.port).pages, page);
    }
    return TRUE;
}

static gboolean read_ending(RfStoredRows *self)
{
    char magic[sizeof RF_STORED_MAGIC] = "";
    RfStoredTrailer trailer;
    guint64 end = self->size - sizeof trailer;
    if (self->size < sizeof trailer || rf_read_at(self->fd, magic, sizeof magic - 1, 0) < 0 ||
        !g_str_equal(magic, RF_STORED_MAGIC) ||
        rf_read_at(self->fd, (char *)&trailer, sizeof trailer, end) != sizeof trailer)
        return FALSE;
    guint64 index = GUINT64_FROM_LE(trailer.index_offset);
    guint64 json = GUINT64_FROM_LE(trailer.json_offset);
    g_autoptr(Page) ending = index <= json && json <= end
                                 ? read_checked(self, index, end - index, GUINT64_FROM_LE(trailer.checksum))
                                 : NULL;
    self->json = ending ? rf_json_parse(ending->bytes + (json - index), end - json, NULL) : NULL;
    return self->json && read_description(self) && read_index(self, ending->bytes, json - index);
}

RfStoredRows *rf_stored_rows_open(const char *path, GError **error)
{
    g_autoptr(RfStoredRows) self = rf_shared_new(sizeof *self, clear_rows);
    self->path = g_strdup(path);
    self->ports = g_array_new(FALSE, FALSE, sizeof(Port));
    self->files = g_hash_table_new(NULL, NULL);
    self->fd = open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (self->fd < 0 || fstat(self->fd, &status) != 0) {
        rf_fail_errno(error, "read", path);
        return NULL;
    }
    self->size = (guint64)status.st_size;
    return read_ending(self) || fail_damaged(self, error) ? g_steal_pointer(&self) : NULL;
}

/* FALSE unless all of it is before `end`. */
static inline gboolean take_varint(const char **at, const char *end, guint64 *number)
{
    *number = 0;
    for (guint shift = 0; *at < end && shift < 64; shift += 7) {
        guint8 byte = (guint8) * (*at)++;
        *number |= (guint64)(byte & 0x7f) << shift;
        if (G_LIKELY(byte < 0x80))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_row(const char *at, const char *end, guint n_columns)
{
    guint64 head = 0;
    for (guint cell = 0; cell <= n_columns; cell++) {
        if (!take_varint(&at, end, &head) || head >> 2 > (guint64)(end - at) ||
            rf_state_is_empty(head & 3) != (head >> 2 == 0))
            return FALSE;
        at += head >> 2;
    }
    return at == end && (head >> 2 == 0 || head >> 2 == sizeof(gint64));
}

/* A checksum says only that the page is as it was written, so its lengths are checked too. Sets `*rows` to
 * where each row starts. NULL if the page is damaged. */
static Page *read_page(const RfStoredRows *self, const Port *port, guint64 number, const char ***rows)
{
    const RfStoredPage *stored = &g_array_index(port->pages, RfStoredPage, number);
    g_autoptr(Page) page = read_checked(self, stored->offset, stored->length, stored->checksum);
    if (!page)
        return NULL;
    const char *end = page->bytes + stored->length;
    const char *lengths = page->bytes;
    const char *at = page->bytes;
    guint64 length = 0;
    for (guint64 row = 0; row < stored->n_rows; row++)
        if (!take_varint(&at, end, &length))
            return NULL;
    guint n_columns = rf_schema_length(port->schema);
    *rows = g_new(const char *, stored->n_rows + 1);
    for (guint64 row = 0; row < stored->n_rows; row++, at += length) {
        length = rf_varint_get(&lengths);
        if (length > (guint64)(end - at) || !is_row(at, at + length, n_columns))
            return NULL;
        (*rows)[row] = at;
    }
    return g_steal_pointer(&page);
}

gboolean rf_stored_rows_verify(RfStoredRows *self, GCancellable *cancellable, GError **error)
{
    for (guint port = 0; port < self->ports->len; port++) {
        const GArray *pages = g_array_index(self->ports, Port, port).pages;
        for (guint i = 0; i < pages->len; i++) {
            const RfStoredPage *stored = &g_array_index(pages, RfStoredPage, i);
            g_autoptr(Page) page = read_checked(self, stored->offset, stored->length, stored->checksum);
            if (!page)
                return fail_damaged(self, error);
            if (g_cancellable_set_error_if_cancelled(cancellable, error))
                return FALSE;
        }
    }
    return TRUE;
}

JsonNode *rf_stored_rows_about(const RfStoredRows *rows)
{
    return rf_json_member(rows->json, "about");
}

guint64 rf_stored_rows_size(const RfStoredRows *rows)
{
    return rows->size;
}

RfSchema *rf_stored_rows_schema(const RfStoredRows *rows, guint port)
{
    return port < rows->ports->len ? g_array_index(rows->ports, Port, port).schema : NULL;
}

guint64 rf_stored_rows_count(const RfStoredRows *rows, guint port)
{
    return port < rows->ports->len ? g_array_index(rows->ports, Port, port).n_rows : 0;
}

static RfColumn *renumber_origins(const RfStoredRows *self, const RfColumn *stored)
{
    RfColumn *origins = rf_column_new(RF_TYPE_NUMBER, stored->length);
    gint64 last = -1;
    gint64 own = 0;
    for (guint row = 0; row < stored->length; row++) {
        gint64 file = stored->values[row] / (RF_ORIGIN_LINE_MASK + 1);
        if (file != last)
            own = GPOINTER_TO_UINT(g_hash_table_lookup(self->files, GUINT_TO_POINTER(last = file)));
        origins->states[row] = own ? RF_VALID : RF_MISSING;
        origins->values[row] =
            own ? own * (RF_ORIGIN_LINE_MASK + 1) + (stored->values[row] & RF_ORIGIN_LINE_MASK) : 0;
    }
    return rf_column_seal(origins);
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    Reading *self = (Reading *)op;
    if (rf_task_chunk(task) >= self->port->pages->len)
        return RF_PRODUCE_DONE;
    const RfStoredPage *stored = &g_array_index(self->port->pages, RfStoredPage, rf_task_chunk(task));
    g_autofree const char **rows = NULL;
    g_autoptr(Page) page = read_page(self->rows, self->port, rf_task_chunk(task), &rows);
    if (!page)
        return (RfProduce)fail_damaged(self->rows, error);
    RfBatch *batch = rf_unpack(self->packing, rows, (guint)stored->n_rows, page);
    rf_batch_set(batch, RF_ORIGIN, renumber_origins(self->rows, rf_batch_column(batch, RF_ORIGIN)));
    rf_task_progress(task, stored->length);
    rf_task_emit(task, RF_PORT_MAIN, batch);
    return RF_PRODUCE_MORE;
}

static void clear(RfOperator *op)
{
    Reading *self = (Reading *)op;
    rf_unref(self->rows);
    rf_unref(self->packing);
}

RfOperator *rf_stored_rows_operator(RfStoredRows *rows, guint port)
{
    static const RfOperatorClass class = {.size = sizeof(Reading), .produce = produce, .clear = clear};
    Reading *self = rf_operator_new(&class, NULL, 0, 0);
    self->rows = rf_ref(rows);
    self->port = &g_array_index(rows->ports, Port, port);
    self->packing = rf_packing_new(self->port->schema, NULL, TRUE);
    for (guint i = 0; i < self->port->pages->len; i++)
        self->op.source_bytes += g_array_index(self->port->pages, RfStoredPage, i).length;
    rf_operator_set_schema(&self->op, RF_PORT_MAIN, rf_ref(self->port->schema));
    return &self->op;
}
