/* Tables of one name in SQLite files of one name share their notes, since a folder may have moved. To be
 * known after that, a note also has the "source" and the "home" of the table, and the "start" of the source's
 * first file: a checksum of "length" bytes. For a source in a SQLite file it has that "file" and its "name".
 */
#include "plan/appends.h"

#include "flow/fingerprint.h"
#include "flow/setting.h"
#include "formats/database-url.h"
#include "formats/database.h"
#include "formats/postgres.h"

#include <stdio.h>

enum {
    START_BYTES = 1 << 16
};

typedef struct {
    char *file; /* NULL on a server */
    char *full;
    char *name; /* without the file's folder */
} Table;

static void clear_table(Table *table)
{
    g_free(table->file);
    g_free(table->full);
    g_free(table->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, clear_table)

/* All NULL if the step names none. It opens no database, which the run's own commit may have locked. */
static Table table_of(const RfLinkedStep *linked)
{
    const char *name = rf_step_type_find_setting(rf_step_type(linked->step), "url")
                           ? rf_step_get_text(linked->step, "table")
                           : NULL;
    g_autofree char *url = name ? rf_environment_url(linked->environment, linked->step, "url", NULL) : NULL;
    if (!url || !rf_database_check_url(url, NULL))
        return (Table){0};
    const char *file = rf_url_sqlite_path(url);
    g_autofree char *server = file ? NULL : rf_postgres_address(url);
    g_autofree char *folded =
        g_ascii_strdown(name + (!file && g_str_has_prefix(name, "public.") ? strlen("public.") : 0), -1);
    char *resolved = file ? rf_file_resolve(file) : NULL;
    g_autofree char *base = file ? g_path_get_basename(resolved) : NULL;
    g_autofree char *full = g_strconcat(file ? resolved : server ? server : "", "\n", folded, NULL);
    g_autofree char *short_name = g_strconcat(file ? base : server ? server : "", "\n", folded, NULL);
    return (Table){resolved, rf_hash_text(full), rf_hash_text(short_name)};
}

char *rf_appends_path(const RfWorkspace *workspace, const RfLinkedStep *output)
{
    if (output->output_file || !rf_step_type_find_setting(rf_step_type(output->step), "if_exists") ||
        g_strcmp0(rf_step_get_text(output->step, "if_exists"), "append") != 0)
        return NULL;
    g_auto(Table) table = table_of(output);
    return table.name ? rf_workspace_note_path(workspace, "appends", NULL, table.name) : NULL;
}

/* A note with only what tells the source and the table. */
static JsonNode *identify(const RfLinkedStep *source, const RfLinkedStep *output)
{
    g_auto(Table) from = table_of(source);
    g_auto(Table) to = table_of(output);
    g_autofree char *path = rf_environment_file(source->environment, source->step, RF_SETTING_SOURCE_PATH);
    g_autofree char *resolved = path ? rf_file_resolve(path) : g_strdup("");
    g_autofree char *hashed = rf_hash_text(resolved);
    JsonObject *note = json_object_new();
    rf_json_set_text(note, "source", from.full ? from.full : hashed);
    rf_json_set_text(note, "home", to.full);
    rf_json_set_text(note, "file", from.file);
    rf_json_set_text(note, "name", from.file ? from.name : NULL);
    return rf_json_seal_object(note);
}

static char *key_of(JsonNode *note)
{
    return g_strconcat(rf_json_get_text(note, "source"), " ", rf_json_get_text(note, "home"), NULL);
}

static GBytes *read_start(const RfLinkedStep *source)
{
    const char *path = source->files && source->files->len ? source->files->pdata[0] : NULL;
    FILE *file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rbe") : NULL;
    if (!file)
        return g_bytes_new(NULL, 0);
    char *bytes = g_malloc(START_BYTES);
    gsize length = fread(bytes, 1, START_BYTES, file);
    fclose(file);
    return g_bytes_new_take(bytes, length);
}

static char *checksum(GBytes *start, gsize length)
{
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, g_bytes_get_data(start, NULL), length);
}

static gboolean share(JsonNode *a, JsonNode *b, const char *member)
{
    return rf_json_get_text(a, member) &&
           !g_strcmp0(rf_json_get_text(a, member), rf_json_get_text(b, member));
}

static gboolean is_alike(JsonNode *note, JsonNode *own, GBytes *start)
{
    if (share(note, own, "source"))
        return TRUE;
    /* Databases of one name in several folders may well feed one table. */
    if (share(note, own, "name"))
        return !share(note, own, "home") || !rf_json_get_text(note, "file") ||
               !g_file_test(rf_json_get_text(note, "file"), G_FILE_TEST_EXISTS);
    gsize length = (gsize)rf_json_get_integer(note, "length");
    g_autofree char *now = length && length <= g_bytes_get_size(start) ? checksum(start, length) : NULL;
    return now && g_strcmp0(now, rf_json_get_text(note, "start")) == 0;
}

static JsonNode *read_notes(const char *path)
{
    g_autoptr(JsonNode) notes = rf_workspace_read_json(path);
    return notes && JSON_NODE_HOLDS_OBJECT(notes) ? g_steal_pointer(&notes) : NULL;
}

static gboolean is_sound(JsonNode *note)
{
    return rf_json_get_text(note, "mark") && rf_json_get_text(note, "output") &&
           rf_json_get_text(note, "flow");
}

JsonNode *rf_appends_find(const char *path, const RfLinkedStep *source, const RfLinkedStep *output,
                          GPtrArray *alike)
{
    g_autoptr(JsonNode) notes = read_notes(path);
    g_autoptr(JsonNode) own = identify(source, output);
    g_autofree char *key = key_of(own);
    if (is_sound(rf_json_member(notes, key)))
        return json_node_ref(rf_json_member(notes, key));
    g_autoptr(GBytes) start = read_start(source);
    RF_JSON_FOR_MEMBERS (member, notes)
        if (is_sound(member.value) && is_alike(member.value, own, start))
            g_ptr_array_add(alike, json_node_ref(member.value));
    return NULL;
}

gboolean rf_appends_note(const char *path, const RfLinkedStep *source, const RfLinkedStep *output,
                         const char *flow_path, const char *mark, gboolean adds_rows, GError **error)
{
    g_autoptr(JsonNode) notes = read_notes(path);
    g_autoptr(JsonNode) own = identify(source, output);
    g_autofree char *key = key_of(own);
    JsonNode *last = rf_json_member(notes, key);
    JsonObject *object = json_object_new();
    RF_JSON_FOR_MEMBERS (member, own)
        json_object_set_member(object, member.name, json_node_ref(member.value));
    rf_json_set_text(object, "mark", mark);
    rf_json_set_text(object, "output", output->id);
    rf_json_set_text(object, "flow", flow_path ? flow_path : "an unsaved flow");
    /* A header alone would be the start of many other files. */
    if (adds_rows || rf_json_member(last, "start")) {
        g_autoptr(GBytes) start = read_start(source);
        g_autofree char *sum = checksum(start, g_bytes_get_size(start));
        rf_json_set_text(object, "start", sum);
        rf_json_set_integer(object, "length", (gint64)g_bytes_get_size(start));
    }
    g_autoptr(JsonNode) note = rf_json_seal_object(object);
    g_autoptr(JsonNode) changed = rf_json_with_member(notes, key, note);
    return (last && rf_json_equal(last, note)) || rf_workspace_write_json(path, changed, error);
}
