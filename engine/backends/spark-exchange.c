#include "backends/spark-exchange.h"

#include "base/unfinished.h"
#include "flow/paths.h"
#include "formula/sql-cell.h"

#include <stdio.h>
#include <unistd.h>

struct RfSparkExchange {
    RfShared shared;
    RfSparkSession *session;
    RfSparkProfile *profile;
    char *remote; /* this job's folder in the profile's; NULL with a master on this computer */
    gboolean remote_made;
    guint n_parcels;
    GPtrArray *tracked;
    char *notes; /* the workspace's folder that lists what jobs have yet to delete; may be NULL */
};

char *rf_spark_address(const char *path)
{
    return g_strconcat(rf_path_is_uri(path) ? "" : "file:", path, NULL);
}

char *rf_spark_path_literal(const char *address, gboolean pattern)
{
    const char *path = rf_path_past_server(address);
    g_autoptr(GString) escaped = g_string_new_len(address, path - address);
    for (; *path; path++) {
        if (strchr(pattern ? "\\{}" : "\\{}*?[]", *path))
            g_string_append_c(escaped, '\\');
        g_string_append_c(escaped, *path);
    }
    return rf_sql_spark_text(escaped->str);
}

gboolean rf_spark_exchange_check(const RfSparkProfile *profile, GError **error)
{
    return profile->folder || !rf_spark_profile_is_remote(profile) ||
           rf_fail(
               error, RF_ERROR_FLOW,
               "The Spark profile “%s” needs a folder that its cluster can write to, such as hdfs:///riffle: "
               "rows go to and from this computer through it",
               profile->name);
}

static char *note_path(const RfSparkExchange *self)
{
    g_autofree char *name = g_path_get_basename(rf_spark_session_folder(self->session));
    return g_build_filename(self->notes, name, NULL);
}

void rf_spark_exchange_track(RfSparkExchange *self, const char *address)
{
    g_ptr_array_add(self->tracked, g_strdup(address));
    if (!self->notes)
        return;
    JsonArray *addresses = json_array_new();
    for (guint i = 0; i < self->tracked->len; i++)
        json_array_add_element(addresses, rf_json_new_text(self->tracked->pdata[i]));
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "session", rf_spark_session_folder(self->session));
    rf_json_set_text(object, "master", self->profile->master);
    json_object_set_member(object, "addresses", rf_json_seal_array(addresses));
    g_autoptr(JsonNode) note = rf_json_seal_object(object);
    g_autofree char *path = note_path(self);
    rf_workspace_write_json(path, note, NULL);
}

/* The path, if it is quicker to reach without Spark. */
static const char *local_path(const RfSparkExchange *self, const char *address)
{
    return !self->remote && g_str_has_prefix(address, "file:") ? rf_path_past_server(address) : NULL;
}

gboolean rf_spark_exchange_delete(RfSparkExchange *self, const char *address, GError **error)
{
    if (local_path(self, address)) {
        rf_remove_whole(local_path(self, address));
        return TRUE;
    }
    rf_spark_tell(self->session, "dfs -rm -r -f -skipTrash %s", address);
    return rf_spark_flush(self->session, error);
}

gboolean rf_spark_exchange_move(RfSparkExchange *self, const char *from, const char *to, GError **error)
{
    if (local_path(self, from))
        return rename(local_path(self, from), rf_path_past_server(to)) == 0 ||
               rf_fail_errno(error, "write", to);
    rf_spark_tell(self->session, "dfs -mv %s %s", from, to);
    return rf_spark_flush(self->session, error);
}

static void delete_leftovers(RfSparkExchange *self, const char *path)
{
    g_autoptr(JsonNode) note = rf_workspace_read_json(path);
    const char *session = rf_json_get_text(note, "session");
    if (!session || g_file_test(session, G_FILE_TEST_EXISTS) ||
        g_strcmp0(rf_json_get_text(note, "master"), self->profile->master) != 0)
        return;
    JsonNode *addresses = rf_json_member(note, "addresses");
    for (guint i = 0; i < rf_json_length(addresses); i++) {
        g_autofree char *address = rf_json_written(rf_json_element(addresses, i));
        if (address && rf_path_is_plain(address) && strstr(address, "riffle-"))
            rf_spark_exchange_delete(self, address, NULL);
    }
    if (!rf_spark_session_is_over(self->session))
        unlink(path);
}

static void clear_exchange(gpointer data)
{
    RfSparkExchange *self = data;
    gboolean deleted = TRUE;
    for (guint i = 0; i < self->tracked->len; i++)
        deleted &= rf_spark_exchange_delete(self, self->tracked->pdata[i], NULL);
    g_autofree char *note = self->notes && deleted ? note_path(self) : NULL;
    if (note)
        unlink(note);
    rf_unref(self->session);
    rf_unref(self->profile);
    g_ptr_array_unref(self->tracked);
    g_free(self->remote);
    g_free(self->notes);
}

RfSparkExchange *rf_spark_exchange_new(RfSparkSession *session, RfSparkProfile *profile,
                                       const RfWorkspace *workspace)
{
    RfSparkExchange *self = rf_shared_new(sizeof *self, clear_exchange);
    self->session = rf_ref(session);
    self->profile = rf_ref(profile);
    self->tracked = g_ptr_array_new_with_free_func(g_free);
    self->notes = workspace ? rf_workspace_path(workspace, "spark", "leftovers") : NULL;
    if (rf_spark_profile_is_remote(profile)) {
        g_autofree char *folder = rf_spark_address(profile->folder);
        g_autofree char *name = g_path_get_basename(rf_spark_session_folder(session));
        self->remote = g_build_path("/", folder, name, NULL);
    }
    g_autoptr(GDir) notes = self->notes ? g_dir_open(self->notes, 0, NULL) : NULL;
    for (const char *name = NULL; notes && (name = g_dir_read_name(notes));) {
        g_autofree char *path = g_build_filename(self->notes, name, NULL);
        delete_leftovers(self, path);
    }
    return self;
}

RfSparkSession *rf_spark_exchange_session(const RfSparkExchange *self)
{
    return self->session;
}

void rf_spark_parcel_clear(RfSparkParcel *parcel)
{
    if (parcel->here)
        rf_remove_whole(parcel->here);
    g_clear_pointer(&parcel->here, g_free);
    g_clear_pointer(&parcel->there, g_free);
}

RfSparkParcel rf_spark_exchange_parcel(RfSparkExchange *self)
{
    char *here = g_strdup_printf("%s/rows-%u", rf_spark_session_folder(self->session), ++self->n_parcels);
    return (RfSparkParcel){here, self->remote ? g_strconcat(self->remote, strrchr(here, '/'), NULL)
                                              : rf_spark_address(here)};
}

/* Other users of the cluster have no business with the rows. */
static gboolean make_remote(RfSparkExchange *self, GError **error)
{
    if (!self->remote || self->remote_made)
        return TRUE;
    rf_spark_exchange_track(self, self->remote);
    rf_spark_tell(self->session, "dfs -mkdir -p %s", self->remote);
    rf_spark_tell(self->session, "dfs -chmod 700 %s", self->remote);
    return self->remote_made = rf_spark_flush(self->session, error);
}

/* A dfs command cannot quote, so the local side is named from the session's folder. */
static const char *name_of(const RfSparkParcel *parcel)
{
    return strrchr(parcel->here, '/') + 1;
}

gboolean rf_spark_exchange_send(RfSparkExchange *self, RfSparkParcel *parcel, GError **error)
{
    if (!make_remote(self, error))
        return FALSE;
    if (self->remote)
        rf_spark_tell(self->session, "dfs -moveFromLocal %s %s", name_of(parcel), parcel->there);
    g_clear_pointer(&parcel->here, g_free);
    return rf_spark_flush(self->session, error);
}

/* A part's number may have more digits than those before it. */
static guint64 part_number(const char *path)
{
    return g_ascii_strtoull(strrchr(path, '/') + strlen("/part-"), NULL, 10);
}

static int compare_parts(gconstpointer a, gconstpointer b)
{
    const char *left = *(const char *const *)a;
    const char *right = *(const char *const *)b;
    int order = (part_number(left) > part_number(right)) - (part_number(left) < part_number(right));
    return order ? order : strcmp(left, right);
}

GPtrArray *rf_spark_exchange_fetch(RfSparkExchange *self, const RfSparkParcel *parcel, const char *query,
                                   GError **error)
{
    if (!make_remote(self, error))
        return NULL;
    g_autofree char *there = rf_sql_spark_text(parcel->there);
    rf_spark_tell(
        self->session,
        "INSERT OVERWRITE DIRECTORY USING text OPTIONS (path %s, compression 'none', lineSep '\\n') %s",
        there, query);
    if (self->remote)
        rf_spark_tell(self->session, "dfs -get %s %s", parcel->there, name_of(parcel));
    g_autoptr(GDir) entries =
        rf_spark_flush(self->session, error) ? g_dir_open(parcel->here, 0, error) : NULL;
    if (!entries)
        return NULL;
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; (name = g_dir_read_name(entries));)
        if (g_str_has_prefix(name, "part-"))
            g_ptr_array_add(parts, g_build_filename(parcel->here, name, NULL));
    g_ptr_array_sort(parts, compare_parts);
    return parts;
}
