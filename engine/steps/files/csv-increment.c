/* Going on from where the last run ended. The mark is a checksum, a line end and
 *
 *   {"columns", "files": {name: {"version", "size", "digest", "layout", "settled", "next", "line",
 *                                "short_rows", "has_footer"}}}
 *
 * `size` and `digest` are of the stored bytes, and `next` is an offset in the decoded ones. */
#include "base/digest.h"
#include "base/file.h"
#include "base/parallel.h"
#include "flow/json.h"
#include "steps/files/csv-source-private.h"

#define MARK_OF_A_PIPE "pipe"

static char *seal(const char *json)
{
    g_autofree char *checksum = g_compute_checksum_for_string(G_CHECKSUM_MD5, json, -1);
    return g_strconcat(checksum, "\n", json, NULL);
}

JsonNode *rf_csv_mark_parse(const char *text, char **reason)
{
    const char *json = strchr(text, '\n');
    g_autofree char *sealed = json ? seal(++json) : NULL;
    JsonNode *mark = sealed && g_str_equal(sealed, text) ? rf_json_parse(json, strlen(json), NULL) : NULL;
    if (!mark)
        *reason = g_strdup(g_str_equal(text, MARK_OF_A_PIPE) ? "A pipe cannot be read on from where it ended"
                                                             : "The mark of the last run is damaged");
    return mark;
}

static JsonNode *marked_files(const RfFileSource *source)
{
    return rf_json_member(((const RfCsvSettings *)source->options)->mark, "files");
}

static gboolean is_untouched(const RfCsvFile *self)
{
    return g_strcmp0(rf_json_get_text(self->marked, "version"), self->version) == 0;
}

void rf_csv_increment_recall(RfCsvFile *self)
{
    self->version = rf_file_version(self->file.path);
    self->marked = rf_json_member(marked_files(self->file.source), self->file.name);
    self->settled = rf_json_get_boolean(self->marked, "settled");
    if (self->settled || is_untouched(self))
        self->layout = rf_csv_layout_from_json(rf_json_get_text(self->marked, "layout"));
}

/* The input is left open or suspended, as it was. */
static char *digest(RfCsvFile *self, guint64 length, GError **error)
{
    RfInput *input = self->file.input;
    gboolean suspended = rf_input_descriptor(input) < 0;
    if (!rf_input_resume(input, error))
        return NULL;
    char *result = rf_digest_file(rf_input_descriptor(input), self->file.name, length, &self->digests,
                                  self->file.source->environment->cancellable, error);
    if (suspended)
        rf_input_suspend(input);
    return result;
}

static gboolean refuse(const RfCsvFile *self, const char *why, GError **error)
{
    return rf_fail(error, RF_ERROR_DATA, "%s %s", self->file.name, why);
}

/* Moves past the end of a last line that was read without it. */
static gboolean finish_line(RfCsvFile *self, GError **error)
{
    char around[3] = {0};
    gssize count = 0;
    if (!self->next)
        return TRUE;
    if (!rf_input_resume(self->file.input, error) ||
        (count = rf_input_read(self->file.input, self->next - 1, around, sizeof around, error)) < 0)
        return FALSE;
    if (count < 2 || around[0] == '\n')
        return TRUE;
    if (around[1] == '\n' || (around[0] != '\r' && around[1] == '\r'))
        self->next += 1 + (around[1] == '\r' && around[2] == '\n');
    else if (around[0] != '\r')
        return refuse(self, "had a last line that was read before it was finished", error);
    return TRUE;
}

static gboolean check_earlier_rows(RfCsvFile *self, guint64 old_size, GError **error)
{
    if (rf_input_size(self->file.input) < old_size)
        return refuse(self, "is shorter than it was", error);
    g_autofree char *now = digest(self, old_size, error);
    if (!now)
        return FALSE;
    if (g_strcmp0(now, rf_json_get_text(self->marked, "digest")) != 0)
        return refuse(self, "has changed in rows that were read before", error);
    return TRUE;
}

/* How far detection looked makes no difference to the rows. */
static gboolean is_read_as_before(const RfCsvFile *self)
{
    const char *saved = rf_json_get_text(self->marked, "layout");
    g_autoptr(RfCsvLayout) old = rf_csv_layout_from_json(saved);
    RfCsvLayout alike = *self->layout;
    alike.detected_end = old ? old->detected_end : 0;
    g_autofree char *now = rf_csv_layout_to_json(&alike);
    return g_str_equal(now, saved);
}

static gboolean resume_file(gpointer data, gsize index, GError **error)
{
    const GPtrArray *files = ((RfFileSource *)data)->files;
    RfCsvFile *self = files->pdata[index];
    const RfCsvFile *following = index + 1 < files->len ? files->pdata[index + 1] : NULL;
    gboolean is_last = !following || !following->marked;
    if (!self->marked)
        return is_last || refuse(self, "is new, and sorts before files that were read already", error);
    if (!rf_input_is_file(self->file.input))
        return refuse(self, "is no longer a file", error);

    guint64 old_size = (guint64)rf_json_get_integer(self->marked, "size");
    gboolean same_size = rf_input_size(self->file.input) == old_size;
    if (!(same_size && is_untouched(self)) && !check_earlier_rows(self, old_size, error))
        return FALSE;
    self->next = (guint64)rf_json_get_integer(self->marked, "next");
    self->next_line = (guint64)rf_json_get_integer(self->marked, "line");
    self->short_rows = (guint64)rf_json_get_integer(self->marked, "short_rows");
    self->has_footer |= rf_json_get_boolean(self->marked, "has_footer");
    if (same_size) {
        self->digest = g_strdup(rf_json_get_text(self->marked, "digest"));
        self->file.n_chunks = 0;
        return TRUE;
    }

    if (!is_last)
        return refuse(self, "has grown, and its new rows belong before those of later files", error);
    if (self->has_footer)
        return refuse(self, "ends in a footer or a totals row, which added rows move", error);
    if (!finish_line(self, error))
        return FALSE;
    if (!is_read_as_before(self))
        return refuse(self, "has new rows that change how it is read", error);
    rf_csv_file_start_at(self, self->next, self->next_line);
    return TRUE;
}

char *rf_csv_increment_resume(RfFileSource *source)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < source->files->len; i++)
        g_hash_table_add(found, ((RfCsvFile *)source->files->pdata[i])->marked);
    RF_JSON_FOR_MEMBERS (member, marked_files(source))
        if (!g_hash_table_contains(found, member.value))
            return g_strconcat(member.name, " is gone", NULL);
    g_autoptr(GError) error = NULL;
    if (!rf_parallel_for(source->files->len, resume_file, source, &error))
        return g_strdup(error->message);
    g_autoptr(JsonNode) columns = rf_schema_to_json(source->op.schemas[RF_PORT_MAIN]);
    if (!rf_json_equal(columns, rf_json_member(((RfCsvSettings *)source->options)->mark, "columns")))
        return g_strdup("The new rows change the columns or their types");

    source->op.source_bytes = 0;
    for (guint i = 0; i < source->files->len; i++) {
        RfCsvFile *file = source->files->pdata[i];
        file->progress = (guint64)rf_json_get_integer(file->marked, "size");
        source->op.source_bytes += rf_input_size(file->file.input) - file->progress;
    }
    return NULL;
}

static gboolean digest_whole(gpointer data, gsize index, GError **error)
{
    RfCsvFile *self = ((RfFileSource *)data)->files->pdata[index];
    if (self->digest || !rf_input_is_file(self->file.input))
        return TRUE;
    self->digest = digest(self, rf_input_size(self->file.input), error);
    return self->digest != NULL;
}

/* Hashing comes before reading: the other way round, a change in between would never be noticed. */
gboolean rf_csv_increment_start(RfFileSource *source, GError **error)
{
    if (!((RfCsvSettings *)source->options)->incremental || source->op.previewing ||
        source->environment->source_bytes)
        return TRUE;
    return rf_parallel_for(source->files->len, digest_whole, source, error);
}

static gboolean refuse_change(const RfCsvFile *self, GError **error)
{
    return refuse(self, "changed while it was being read; try again once it is complete", error);
}

static gboolean check_digest(RfCsvFile *self, guint64 length, const char *expected, GError **error)
{
    g_autofree char *now = digest(self, length, error);
    return now && (g_strcmp0(now, expected) == 0 || refuse_change(self, error));
}

static gboolean check_layout(RfCsvFile *self, GError **error)
{
    g_autoptr(RfCsvLayout) layout = rf_csv_file_find_layout(self, error);
    g_autofree char *now = layout ? rf_csv_layout_to_json(layout) : NULL;
    g_autofree char *used = rf_csv_layout_to_json(self->layout);
    return now && (g_str_equal(now, used) || refuse_change(self, error));
}

/* The layout was found, and the earlier rows were checked, before the file was hashed. */
gboolean rf_csv_increment_check(RfCsvFile *self, GError **error)
{
    g_autofree char *version = self->digest ? rf_file_version(self->file.path) : NULL;
    if (!version || g_str_equal(version, self->version))
        return TRUE;
    g_clear_pointer(&self->digests, g_array_unref);
    gboolean resumed = self->marked && !self->file.source->op.not_resumed;
    return check_digest(self, rf_input_size(self->file.input), self->digest, error) &&
           (!resumed || check_digest(self, (guint64)rf_json_get_integer(self->marked, "size"),
                                     rf_json_get_text(self->marked, "digest"), error)) &&
           (!self->detected || check_layout(self, error));
}

static JsonNode *describe_file(const RfCsvFile *self)
{
    JsonObject *object = json_object_new();
    g_autofree char *layout = rf_csv_layout_to_json(self->layout);
    rf_json_set_text(object, "version", self->version);
    rf_json_set_integer(object, "size", (gint64)rf_input_size(self->file.input));
    rf_json_set_text(object, "digest", self->digest);
    rf_json_set_text(object, "layout", layout);
    json_object_set_member(object, "settled", rf_json_new_boolean(self->settled));
    rf_json_set_integer(object, "next", (gint64)self->next);
    rf_json_set_integer(object, "line", (gint64)self->next_line);
    rf_json_set_integer(object, "short_rows", (gint64)self->short_rows);
    json_object_set_member(object, "has_footer", rf_json_new_boolean(self->has_footer));
    return rf_json_seal_object(object);
}

char *rf_csv_increment_mark(RfFileSource *source, GError **error)
{
    for (guint i = 0; i < source->files->len; i++)
        if (!((RfCsvFile *)source->files->pdata[i])->digest)
            return g_strdup(MARK_OF_A_PIPE);
    JsonObject *files = json_object_new();
    for (guint i = 0; i < source->files->len; i++) {
        const RfCsvFile *file = source->files->pdata[i];
        json_object_set_member(files, file->file.name, describe_file(file));
    }
    JsonObject *object = json_object_new();
    json_object_set_member(object, "columns", rf_schema_to_json(source->op.schemas[RF_PORT_MAIN]));
    json_object_set_member(object, "files", rf_json_seal_object(files));
    g_autoptr(JsonNode) node = rf_json_seal_object(object);
    g_autofree char *json = rf_json_to_line(node);
    return seal(json);
}
