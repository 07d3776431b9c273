/* Writing a folder of key=value/part.csv. The lines go through a sorter, by their part's path, so only one
 * file is open at a time however many parts there are, and memory is the budget's. */
#include "steps/files/csv-parts.h"

#include "algorithms/key-table.h"
#include "algorithms/row-sorter.h"
#include "base/folder-replacement.h"
#include "formats/encoder.h"

#include <limits.h>

#define PART_NAME "part.csv"

enum {
    WRITTEN_AT_ONCE = 128 << 10,
    LONGEST_RECORD = 16 << 10, /* or one line; a merge holds a record of every run */
};

typedef struct {
    RfOperator op;
    char *path;
    char *owner;
    char *encoding;
    char *date_format;
    RfCsvStyle style;
    GArray *keys;     /* of RfKeyPart */
    GStrv prefixes;   /* "key=" for each */
    RfSchema *schema; /* of the parts */
    RfSorter *sorter;
    RfFolderReplacement *folder;
    guint64 n_rows; /* in turn */
} Parts;

static void clear(RfOperator *op)
{
    Parts *self = (Parts *)op;
    rf_folder_replacement_free(self->folder);
    g_clear_pointer(&self->sorter, rf_sorter_free);
    g_array_unref(self->keys);
    g_strfreev(self->prefixes);
    rf_unref(self->schema);
    g_free(self->date_format);
    g_free(self->encoding);
    g_free(self->owner);
    g_free(self->path);
}

static gboolean start(RfOperator *op, GError **error)
{
    Parts *self = (Parts *)op;
    g_autofree char *folders = g_strjoinv("*/", self->prefixes);
    g_autofree char *pattern = g_strconcat(folders, "*/" PART_NAME, NULL);
    self->sorter = rf_sorter_new(op->account, op->n_workers, op->cancellable);
    self->folder = rf_folder_replacement_new(self->path, self->owner, pattern, error);
    return self->folder != NULL;
}

static gboolean name_part(const Parts *self, RfBatch *batch, guint row, RfBuffer *path, GError **error)
{
    path->length = 0;
    for (guint i = 0; i < self->keys->len; i++) {
        guint column = g_array_index(self->keys, RfKeyPart, i).column;
        RfText value = rf_batch_written(batch, column)->texts[row];
        g_autofree char *escaped = g_uri_escape_bytes((const guint8 *)value.bytes, value.length, NULL);
        g_autofree char *folder = g_strconcat(self->prefixes[i], escaped, "/", NULL);
        if (strlen(folder) > NAME_MAX + 1) {
            g_autofree char *quoted = rf_text_quote(value);
            return rf_fail(error, RF_ERROR_DATA,
                           "In the column “%s”, %s is too long for the name of a folder",
                           rf_schema_field(self->op.inputs[0], column)->name, quoted);
        }
        rf_buffer_append(path, folder, strlen(folder));
    }
    rf_buffer_append(path, PART_NAME, sizeof PART_NAME);
    return TRUE;
}

static RfBatch *without_keys(const Parts *self, RfBatch *batch)
{
    RfBatch *rest = rf_batch_new(batch->n_rows, rf_schema_length(self->schema));
    rf_batch_share(rest, RF_ORIGIN, batch, RF_ORIGIN);
    for (guint column = 0, next = 0; column < batch->n_columns; column++)
        if (rf_keys_find(self->keys, column) < 0)
            rf_batch_share(rest, next++, batch, column);
    return rest;
}

/* Sets `ids` to each row's part, numbered within the batch, and `order` to the rows part by part. */
static void group_rows(const Parts *self, RfBatch *batch, guint32 *ids, guint32 *order)
{
    g_autoptr(RfColumn) keys = rf_keys_encode_array(batch, self->keys);
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    g_autoptr(RfKeyTable) table = rf_key_table_new();
    rf_key_table_add(table, keys, hashes, ids);
    g_autofree guint32 *starts = g_new0(guint32, rf_key_table_length(table) + 1);
    for (guint row = 0; row < batch->n_rows; row++)
        starts[ids[row] + 1]++;
    for (guint32 id = 1; id < rf_key_table_length(table); id++)
        starts[id] += starts[id - 1];
    for (guint row = 0; row < batch->n_rows; row++)
        order[starts[ids[row]]++] = row;
}

/* The lines are encoded only when they are written, when their columns can no longer be named. */
static gboolean check_encoding(const Parts *self, RfBatch *rows, RfText lines, GError **error)
{
    g_autoptr(RfEncoder) encoder = rf_encoder_new(self->encoding, FALSE, error);
    return encoder &&
           (rf_encoder_encode(encoder, &lines) || rf_encoder_fail(encoder, self->schema, rows, error));
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Parts *self = (Parts *)op;
    guint64 first = rf_number_rows(task, batch, &self->n_rows);
    g_autofree guint32 *ids = g_new(guint32, batch->n_rows);
    g_autofree guint32 *order = g_new0(guint32, batch->n_rows);
    group_rows(self, batch, ids, order);
    g_autoptr(RfBatch) rest = without_keys(self, batch);
    g_autoptr(RfBatch) grouped = rf_batch_take(rest, order, batch->n_rows);
    g_autofree gsize *ends = g_new(gsize, batch->n_rows);
    g_auto(RfBuffer) lines = {0};
    rf_csv_write_styled_rows(&lines, self->schema, grouped, &self->style, ends);
    if (!check_encoding(self, rest, (RfText){lines.bytes, lines.length}, error))
        return FALSE;

    g_auto(RfBuffer) path = {0};
    for (guint from = 0, to = 0; from < batch->n_rows; from = to) {
        gsize offset = from ? ends[from - 1] : 0;
        for (to++; to < batch->n_rows && ids[order[to]] == ids[order[from]]; to++)
            if (ends[to] - offset > LONGEST_RECORD)
                break;
        if (!name_part(self, batch, order[from], &path, error))
            return FALSE;
        RfRecord record = {
            {path.bytes, path.length}, first + order[from], {lines.bytes + offset, ends[to - 1] - offset}};
        if (!rf_sorter_add(self->sorter, rf_task_worker(task), &record, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean flush(Parts *self, RfEncoder *encoder, RfBuffer *lines, GError **error)
{
    RfText text = {lines->bytes, lines->length};
    lines->length = 0;
    if (!text.length)
        return TRUE;
    if (!rf_encoder_encode(encoder, &text))
        return rf_encoder_fail(encoder, self->schema, NULL, error);
    return rf_folder_replacement_write(self->folder, text.bytes, text.length, error);
}

static gboolean write_parts(Parts *self, RfTask *task, RfCursor *cursor, RfEncoder *encoder, GError **error)
{
    g_auto(RfBuffer) current = {0};
    g_auto(RfBuffer) lines = {0};
    GError *failure = NULL;
    for (const RfRecord *record = NULL; (record = rf_cursor_next(cursor, &failure));) {
        gboolean begins = rf_key_begins(&current, record->key);
        if ((begins || lines.length >= WRITTEN_AT_ONCE) &&
            !(rf_task_check(task, error) && flush(self, encoder, &lines, error)))
            return FALSE;
        if (begins) {
            if (!rf_folder_replacement_add(self->folder, current.bytes, error))
                return FALSE;
            rf_encoder_reset(encoder);
            rf_csv_write_styled_header(&lines, self->schema, &self->style);
        }
        rf_buffer_append(&lines, record->payload.bytes, record->payload.length);
    }
    return rf_succeeded(failure, error) && flush(self, encoder, &lines, error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Parts *self = (Parts *)op;
    g_autoptr(RfSorter) sorter = g_steal_pointer(&self->sorter);
    g_autoptr(RfEncoder) encoder = rf_encoder_new(self->encoding, self->style.for_excel, error);
    g_autoptr(RfCursor) cursor = encoder ? rf_sorter_finish(sorter, error) : NULL;
    guint strangers = 0;
    if (!cursor || !write_parts(self, task, cursor, encoder, error) ||
        !rf_folder_replacement_sync(self->folder, &strangers, error))
        return FALSE;
    rf_task_remark(task, "part kept that this step did not write", "parts kept that this step did not write",
                   strangers);
    return TRUE;
}

static gboolean commit(RfOperator *op, GError **error)
{
    return rf_folder_replacement_commit(((Parts *)op)->folder, error);
}

/* A name that starts with a point would hide the folder from globs. */
static char *make_prefix(const char *name)
{
    gboolean hidden = *name == '.';
    g_autofree char *escaped = g_uri_escape_string(name + hidden, NULL, FALSE);
    return g_strconcat(hidden ? "%2E" : "", escaped, "=", NULL);
}

/* By the flow's file name and not its path, so that the parts are still the step's after both have moved. */
static char *name_owner(RfBinding *binding)
{
    const char *flow = rf_flow_path(binding->environment->flow);
    g_autofree char *name = g_path_get_basename(flow ? flow : "");
    g_autofree char *both = g_strconcat(name, "/", rf_step_id(binding->step), NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, both, -1);
}

RfOperator *rf_csv_parts_new(RfBinding *binding, const char *folder, const RfCsvStyle *style, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(Parts),
                                          .start = start,
                                          .push = push,
                                          .end_input = end_input,
                                          .commit = commit,
                                          .clear = clear};
    RfSchema *input = binding->inputs[0];
    g_autoptr(GArray) keys = rf_binding_keys(binding, "partition_by", error);
    if (!keys)
        return NULL;
    if (g_str_equal(folder, "-") || keys->len == rf_schema_length(input)) {
        rf_fail(error, RF_ERROR_FLOW, "%s",
                g_str_equal(folder, "-") ? "The path must be a folder, and not standard output"
                                         : "At least one column must be left to go in the files");
        rf_step_prefix_error(binding->step, "partition_by", error);
        return NULL;
    }

    Parts *self = rf_operator_new(&class, &input, 1, 0);
    self->path = g_strdup(folder);
    self->owner = name_owner(binding);
    self->encoding = g_strdup(rf_step_get_text(binding->step, "encoding"));
    self->style = *style;
    self->style.date_format = self->date_format = g_strdup(style->date_format);
    self->prefixes = g_new0(char *, keys->len + 1);
    for (guint i = 0; i < keys->len; i++) {
        RfKeyPart *key = &g_array_index(keys, RfKeyPart, i);
        key->flags = RF_KEY_WRITTEN;
        self->prefixes[i] = make_prefix(rf_schema_field(input, key->column)->name);
    }
    self->schema = rf_schema_new();
    for (guint column = 0; column < rf_schema_length(input); column++)
        if (rf_keys_find(keys, column) < 0)
            rf_schema_add(self->schema, rf_schema_field(input, column));
    self->keys = g_steal_pointer(&keys);
    return &self->op;
}
