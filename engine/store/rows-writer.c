#include "base/buffer.h"
#include "base/replacement.h"
#include "store/rows.h"
#include "store/workspace.h"
#include "table/packed.h"

#include <pthread.h>
#include <xxhash.h>

typedef struct {
    gboolean wanted;
    RfSchema *schema; /* once it has ended */
    guint64 n_rows;
} Port;

struct RfRowsWriter {
    RfShared shared;
    guint n_ports;
    pthread_mutex_t lock; /* guards the rest */
    Port *ports;
    RfReplacement *file;
    guint64 length;
    GArray *pages;     /* of RfStoredPage, as stored */
    GHashTable *files; /* the numbers of those in the origins */
    GError *failure;
};

typedef struct {
    RfOperator op;
    RfRowsWriter *writer;
    guint port;
    RfOperator *from; /* if its columns come late */
    guint from_port;
} Storing;

static void clear_writer(gpointer data)
{
    RfRowsWriter *self = data;
    for (guint port = 0; port < self->n_ports; port++)
        rf_unref(self->ports[port].schema);
    g_free(self->ports);
    rf_replacement_free(self->file);
    g_array_unref(self->pages);
    g_hash_table_unref(self->files);
    g_clear_error(&self->failure);
    pthread_mutex_destroy(&self->lock);
}

static void append_locked(RfRowsWriter *self, const void *bytes, gsize length)
{
    if (!self->failure)
        rf_replacement_write(self->file, bytes, length, &self->failure);
    self->length += length;
}

RfRowsWriter *rf_rows_writer_new(const char *path, guint n_ports, GError **error)
{
    RfReplacement *file = rf_workspace_prepare(path, error) ? rf_replacement_new_private(path, error) : NULL;
    if (!file)
        return NULL;
    RfRowsWriter *self = rf_shared_new(sizeof *self, clear_writer);
    self->n_ports = n_ports;
    self->ports = g_new0(Port, n_ports);
    self->file = file;
    self->pages = g_array_new(FALSE, FALSE, sizeof(RfStoredPage));
    self->files = g_hash_table_new(NULL, NULL);
    pthread_mutex_init(&self->lock, NULL);
    append_locked(self, RF_STORED_MAGIC, strlen(RF_STORED_MAGIC));
    return self;
}

static RfSchema *schema_of(const Storing *self)
{
    return self->from ? self->from->schemas[self->from_port] : self->op.inputs[0];
}

static void note_files_locked(RfRowsWriter *self, const RfColumn *origins)
{
    gint64 last = 0;
    for (guint row = 0; origins && row < origins->length; row++) {
        gint64 file = origins->values[row] / (RF_ORIGIN_LINE_MASK + 1);
        if (file && file != last)
            g_hash_table_add(self->files, GUINT_TO_POINTER(last = file));
    }
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Storing *self = (Storing *)op;
    g_autoptr(RfPacking) packing = rf_packing_new(schema_of(self), NULL, TRUE);
    g_autoptr(RfColumn) packed = rf_pack(packing, batch);
    g_auto(RfBuffer) page = {0};
    char *at = rf_buffer_reserve(&page, (gsize)batch->n_rows * RF_LONGEST_VARINT + packed->arena.size);
    for (guint row = 0; row < batch->n_rows; row++)
        at = rf_varint_put(at, packed->texts[row].length);
    for (guint row = 0; row < batch->n_rows; row++)
        at = rf_text_put(at, packed->texts[row]);
    page.length = (gsize)(at - page.bytes);
    guint64 checksum = XXH3_64bits(page.bytes, page.length);

    rf_task_enter(task);
    RfRowsWriter *writer = self->writer;
    pthread_mutex_lock(&writer->lock);
    RfStoredPage stored = {GUINT64_TO_LE(writer->length), GUINT64_TO_LE(page.length), GUINT64_TO_LE(checksum),
                           GUINT64_TO_LE(self->port), GUINT64_TO_LE(batch->n_rows)};
    g_array_append_val(writer->pages, stored);
    append_locked(writer, page.bytes, page.length);
    note_files_locked(writer, rf_batch_has(batch, RF_ORIGIN) ? rf_batch_column(batch, RF_ORIGIN) : NULL);
    writer->ports[self->port].n_rows += batch->n_rows;
    gboolean failed = writer->failure != NULL;
    pthread_mutex_unlock(&writer->lock);
    if (failed)
        rf_task_satisfy(task);
    return TRUE;
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Storing *self = (Storing *)op;
    pthread_mutex_lock(&self->writer->lock);
    self->writer->ports[self->port].schema = rf_ref(schema_of(self));
    pthread_mutex_unlock(&self->writer->lock);
    return TRUE;
}

static void clear(RfOperator *op)
{
    Storing *self = (Storing *)op;
    rf_unref(self->writer);
    rf_unref(self->from);
}

RfOperator *rf_rows_writer_operator(RfRowsWriter *writer, guint port, RfOperator *from, guint from_port)
{
    static const RfOperatorClass class = {
        .size = sizeof(Storing), .push = push, .end_input = end_input, .clear = clear};
    Storing *self = rf_operator_new(&class, &from->schemas[from_port], 1, 0);
    self->writer = rf_ref(writer);
    self->port = port;
    self->from = rf_ref(from);
    self->from_port = from_port;
    writer->ports[port].wanted = TRUE;
    return &self->op;
}

static JsonNode *port_to_json(const Port *port)
{
    if (!port->schema)
        return json_node_new(JSON_NODE_NULL);
    JsonObject *object = json_object_new();
    json_object_set_member(object, "rows", rf_json_new_integer((gint64)port->n_rows));
    json_object_set_member(object, "columns", rf_schema_to_json(port->schema));
    return rf_json_seal_object(object);
}

static char *describe(RfRowsWriter *self, JsonNode *about)
{
    JsonObject *files = json_object_new();
    GHashTableIter each;
    gpointer file = NULL;
    for (g_hash_table_iter_init(&each, self->files); g_hash_table_iter_next(&each, &file, NULL);) {
        g_autofree char *number = g_strdup_printf("%u", GPOINTER_TO_UINT(file));
        json_object_set_member(
            files, number,
            rf_json_new_text(rf_origin_file(GPOINTER_TO_UINT(file) * (RF_ORIGIN_LINE_MASK + 1))));
    }
    JsonArray *ports = json_array_new();
    for (guint port = 0; port < self->n_ports; port++)
        json_array_add_element(ports, port_to_json(&self->ports[port]));
    JsonObject *object = json_object_new();
    json_object_set_member(object, "about", json_node_ref(about));
    json_object_set_member(object, "files", rf_json_seal_object(files));
    json_object_set_member(object, "ports", rf_json_seal_array(ports));
    g_autoptr(JsonNode) node = rf_json_seal_object(object);
    return rf_json_to_line(node);
}

gboolean rf_rows_writer_commit(RfRowsWriter *self, JsonNode *about, GError **error)
{
    for (guint port = 0; port < self->n_ports && !self->failure; port++)
        if (self->ports[port].wanted && !self->ports[port].schema)
            rf_fail(&self->failure, RF_ERROR_DATA, "The rows are not complete");
    g_autofree char *json = describe(self, about);
    gsize index_length = sizeof(RfStoredPage) * self->pages->len;
    g_auto(RfBuffer) ending = {0};
    if (index_length)
        rf_buffer_append(&ending, self->pages->data, index_length);
    rf_buffer_append(&ending, json, strlen(json));
    RfStoredTrailer trailer = {GUINT64_TO_LE(self->length), GUINT64_TO_LE(self->length + index_length),
                               GUINT64_TO_LE(XXH3_64bits(ending.bytes, ending.length))};
    rf_buffer_append(&ending, &trailer, sizeof trailer);
    append_locked(self, ending.bytes, ending.length);
    if (!self->failure)
        return rf_replacement_commit(self->file, error);
    g_propagate_error(error, g_error_copy(self->failure));
    return FALSE;
}
