/* Events in the files' folders only prompt a look. What counts is how the files' versions differ between
 * looks, so files that are replaced, matched by a glob or not there yet need no cases of their own.
 *
 * After an edit that may bring in other files, previews wait for a look. So no preview reads a file before
 * its version is known, and any later change shows. */

#include "model/file-watch.h"

#include "base/file.h"
#include "base/replacement.h"
#include "flow/json.h"
#include "formats/database-url.h"
#include "jobs/dry-run.h"
#include "model/background.h"
#include "model/document.h"
#include "model/session-private.h"

#define LEAST_PAUSE_MS 500
#define MOST_FOLDERS 64

struct _RfFileWatch {
    GObject parent_instance;
    RfSession *session;   /* its owner */
    GHashTable *monitors; /* by folder */
    GHashTable *known;    /* path to the version that the user has been told of, or has seen from the start */
    GHashTable *seen;     /* the same at the last look */
    char *own_version;    /* of the flow's file */
    char *sources;        /* see describe_sources() */
    guint timeout;
    gint64 next_look; /* the earliest */
    gboolean looking;
    gboolean looks_again;
    gboolean edited; /* `sources` has changed since the last look began */
};

G_DEFINE_FINAL_TYPE(RfFileWatch, rf_file_watch, G_TYPE_OBJECT)

typedef struct {
    RfFlow *flow;
    gboolean edited;
    GHashTable *versions;
    GHashTable *folders;
    char *own_version;
} Look;

static GHashTable *new_texts(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static void add_folder(Look *look, const char *path)
{
    g_autofree char *resolved = rf_file_resolve(path);
    if (g_hash_table_size(look->folders) < MOST_FOLDERS)
        g_hash_table_insert(look->folders, rf_nearest_folder(resolved), NULL);
}

static void add_file(Look *look, const char *path)
{
    if (g_hash_table_contains(look->versions, path))
        return;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_hash_table_insert(look->versions, g_strdup(path), rf_file_version(path));
    add_folder(look, path);
}

static void add_database(Look *look, const RfLinkedStep *linked)
{
    const RfStepType *type = rf_step_type(linked->step);
    for (const RfSetting *setting = type->settings; setting && setting->name; setting++) {
        if (!(setting->flags & RF_SETTING_DATABASE) || type->n_inputs ||
            !rf_step_get_text(linked->step, setting->name))
            continue;
        g_autofree char *url = rf_environment_url(linked->environment, linked->step, setting->name, NULL);
        if (url && rf_url_sqlite_path(url))
            add_file(look, rf_url_sqlite_path(url));
    }
}

static gboolean take_versions(gpointer data, GError **error)
{
    Look *look = data;
    if (rf_flow_path(look->flow)) {
        look->own_version = rf_file_version(rf_flow_path(look->flow));
        add_folder(look, rf_flow_path(look->flow));
    }
    g_autoptr(RfLinks) links = rf_links_for_dry_run(&(RfPreviewRequest){look->flow}, NULL, NULL);
    for (guint i = 0; links && i < links->n_steps; i++) {
        const RfLinkedStep *linked = &links->steps[i];
        g_autofree char *source =
            rf_environment_file(linked->environment, linked->step, RF_SETTING_SOURCE_PATH);
        g_autofree char *subflow =
            rf_environment_file(linked->environment, linked->step, RF_SETTING_FLOW_PATH);
        if (source)
            add_folder(look, source);
        if (subflow)
            add_file(look, subflow);
        add_database(look, linked);
        for (guint file = 0; linked->files && file < linked->files->len; file++)
            add_file(look, linked->files->pdata[file]);
    }
    return TRUE;
}

static void stop_monitor(gpointer monitor)
{
    g_file_monitor_cancel(monitor);
    g_object_unref(monitor);
}

static gboolean is_not_in(gpointer key, gpointer value, gpointer table)
{
    return !g_hash_table_contains(table, key);
}

static void watch_folders(RfFileWatch *self, GHashTable *folders)
{
    g_hash_table_foreach_remove(self->monitors, is_not_in, folders);
    g_autoptr(GList) paths = g_hash_table_get_keys(folders);
    for (const GList *path = paths; path; path = path->next) {
        if (g_hash_table_contains(self->monitors, path->data))
            continue;
        g_autoptr(GFile) folder = g_file_new_for_path(path->data);
        GFileMonitor *monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_NONE, NULL, NULL);
        if (!monitor)
            continue;
        g_signal_connect_object(monitor, "changed", G_CALLBACK(rf_file_watch_look), self, G_CONNECT_SWAPPED);
        g_hash_table_insert(self->monitors, g_strdup(path->data), monitor);
        /* Nothing has reported what happened there since the look. */
        self->looks_again = TRUE;
    }
}

static void compare(RfFileWatch *self, const Look *look, const char *path, GPtrArray *changed)
{
    const char *before = g_hash_table_lookup(self->known, path);
    const char *now = g_hash_table_lookup(look->versions, path);
    gboolean by_edit = look->edited && (!before || !now);
    if (g_strcmp0(before, now) == 0)
        return;
    if (!by_edit && g_strcmp0(now, g_hash_table_lookup(self->seen, path)) != 0) {
        self->looks_again = TRUE;
        return;
    }
    if (!by_edit)
        g_ptr_array_add(changed, g_strdup(path));
    if (now)
        g_hash_table_insert(self->known, g_strdup(path), g_strdup(now));
    else
        g_hash_table_remove(self->known, path);
}

static GPtrArray *find_changes(RfFileWatch *self, const Look *look)
{
    GPtrArray *changed = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GList) before = g_hash_table_get_keys(self->known);
    g_autoptr(GList) now = g_hash_table_get_keys(look->versions);
    for (const GList *path = before; path; path = path->next)
        if (!g_hash_table_contains(look->versions, path->data))
            compare(self, look, path->data, changed);
    for (const GList *path = now; path; path = path->next)
        compare(self, look, path->data, changed);
    g_hash_table_unref(self->seen);
    self->seen = g_hash_table_ref(look->versions);
    return changed;
}

static void on_looked(gpointer owner, gpointer data, const GError *error)
{
    RfFileWatch *self = owner;
    Look *look = data;
    watch_folders(self, look->folders);
    if (g_strcmp0(look->own_version, self->own_version) != 0)
        rf_document_look(rf_document_of(self->session));
    g_free(self->own_version);
    self->own_version = g_steal_pointer(&look->own_version);

    g_autoptr(GPtrArray) changed = find_changes(self, look);
    if (changed->len) {
        /* A sub-flow may have other outputs now. */
        rf_flow_reread_subflows(rf_session_flow(self->session));
        rf_session_refresh(self->session);
        g_signal_emit_by_name(self, "changed", changed);
    }
    self->looking = FALSE;
    self->next_look = g_get_monotonic_time() + LEAST_PAUSE_MS * G_TIME_SPAN_MILLISECOND;
    rf_session_pause_previews(self->session, self->edited);
    if (self->looks_again)
        rf_file_watch_look(self);
}

static void clear_look(gpointer data)
{
    Look *look = data;
    g_object_unref(look->flow);
    g_hash_table_unref(look->versions);
    g_hash_table_unref(look->folders);
    g_free(look->own_version);
}

static void begin_look(gpointer data)
{
    static const RfErrand errand = {sizeof(Look), take_versions, on_looked, clear_look};
    RfFileWatch *self = data;
    Look look = {rf_flow_freeze(rf_session_flow(self->session)), self->edited, new_texts(), new_texts()};
    self->timeout = 0;
    self->looking = TRUE;
    self->looks_again = self->edited = FALSE;
    rf_errand_start(self, &errand, &look);
}

void rf_file_watch_look(RfFileWatch *self)
{
    gint64 wait = MAX(self->next_look - g_get_monotonic_time(), 0) / G_TIME_SPAN_MILLISECOND;
    self->looks_again = TRUE;
    if (self->looking)
        return;
    if (self->edited) {
        g_clear_handle_id(&self->timeout, g_source_remove);
        begin_look(self);
    } else if (!self->timeout) {
        self->timeout = g_timeout_add_once((guint)wait, begin_look, self);
    }
}

static gboolean names_a_file(const RfStepType *type)
{
    for (const RfSetting *setting = type->settings; setting && setting->name; setting++)
        if (setting->kind == RF_SETTING_SOURCE_PATH || setting->kind == RF_SETTING_FLOW_PATH ||
            (setting->flags & RF_SETTING_DATABASE))
            return TRUE;
    return FALSE;
}

static void describe(GString *text, const char *name, JsonNode *value)
{
    g_autofree char *json = value ? rf_json_to_line(value) : NULL;
    if (json)
        g_string_append_printf(text, "\n%s=%s", name, json);
}

/* All in the flow that has a say in which files it reads. */
static char *describe_sources(RfFlow *flow)
{
    GString *text = g_string_new(rf_flow_path(flow));
    g_autoptr(GList) parameters = json_object_get_members(rf_flow_parameters(flow));
    for (const GList *name = parameters; name; name = name->next)
        describe(text, name->data, json_object_get_member(rf_flow_parameters(flow), name->data));
    for (guint i = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *step = rf_flow_step(flow, i);
        if (!names_a_file(rf_step_type(step)))
            continue;
        for (const RfSetting *setting = rf_step_type(step)->settings; setting->name; setting++)
            describe(text, setting->name, rf_step_get(step, setting->name));
    }
    return g_string_free(text, FALSE);
}

static void on_edited(RfFileWatch *self)
{
    g_autofree char *before = self->sources;
    self->sources = describe_sources(rf_session_flow(self->session));
    if (g_strcmp0(before, self->sources) == 0)
        return;
    self->edited = TRUE;
    rf_session_pause_previews(self->session, TRUE);
    rf_file_watch_look(self);
}

static void rf_file_watch_finalize(GObject *object)
{
    RfFileWatch *self = RF_FILE_WATCH(object);
    g_clear_handle_id(&self->timeout, g_source_remove);
    g_hash_table_unref(self->monitors);
    g_hash_table_unref(self->known);
    g_hash_table_unref(self->seen);
    g_free(self->own_version);
    g_free(self->sources);
    G_OBJECT_CLASS(rf_file_watch_parent_class)->finalize(object);
}

static void rf_file_watch_class_init(RfFileWatchClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_file_watch_finalize;
    g_signal_new("changed", RF_TYPE_FILE_WATCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_POINTER);
}

static void rf_file_watch_init(RfFileWatch *self)
{
    self->monitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, stop_monitor);
    self->known = new_texts();
    self->seen = new_texts();
}

RfFileWatch *rf_file_watch_of(RfSession *session)
{
    RfFileWatch *self = g_object_get_data(G_OBJECT(session), "file-watch");
    if (self)
        return self;
    self = g_object_new(RF_TYPE_FILE_WATCH, NULL);
    self->session = session;
    g_object_set_data_full(G_OBJECT(session), "file-watch", self, g_object_unref);
    g_signal_connect_swapped(session, "edited", G_CALLBACK(on_edited), self);
    return self;
}
