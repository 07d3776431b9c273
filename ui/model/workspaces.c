#include "model/workspaces.h"

#include "flow/setting.h"
#include "model/background.h"
#include "store/results.h"

typedef struct {
    RfWorkspace *workspace;
    GPtrArray *known;
    GHashTable *settings;
    guint64 results_size;
} State;

struct _RfWorkspaces {
    GObject parent_instance;
    State state;
};

G_DEFINE_FINAL_TYPE(RfWorkspaces, rf_workspaces, G_TYPE_OBJECT)

/* Something to do, after which all is read again. */
typedef struct Change Change;
struct Change {
    gboolean (*make)(Change *change, GError **error);
    char *name;
    char *folder;
    JsonNode *value;
    gboolean switched;
    State state;
};

static void clear_change(gpointer data)
{
    Change *change = data;
    g_free(change->name);
    g_free(change->folder);
    g_clear_pointer(&change->value, json_node_unref);
    rf_unref(change->state.workspace);
    g_clear_pointer(&change->state.known, g_ptr_array_unref);
    g_clear_pointer(&change->state.settings, g_hash_table_unref);
}

static gboolean make_and_read(gpointer data, GError **error)
{
    Change *change = data;
    State *state = &change->state;
    gboolean ok = !change->make || change->make(change, error);
    state->known = rf_known_workspaces_list();
    state->results_size = rf_results_size(state->workspace);
    state->settings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)json_node_unref);
    for (const RfSetting *setting = rf_workspace_settings(); setting->name; setting++) {
        JsonNode *value = rf_workspace_dup_setting(state->workspace, setting->name, ok ? error : NULL);
        if (value)
            g_hash_table_insert(state->settings, (gpointer)setting->name, value);
        ok = ok && value;
    }
    return ok;
}

static void on_read(gpointer owner, gpointer data, const GError *error)
{
    RfWorkspaces *self = owner;
    Change *change = data;
    if (change->switched || change->state.workspace == self->state.workspace) {
        State before = self->state;
        self->state = change->state;
        change->state = before;
    }
    if (change->switched)
        g_signal_emit_by_name(self, "switched");
    g_signal_emit_by_name(self, "changed");
    if (error)
        g_signal_emit_by_name(self, "told", error->message);
}

static void start(RfWorkspaces *self, Change change)
{
    static const RfErrand errand = {sizeof(Change), make_and_read, on_read, clear_change};
    change.state.workspace = rf_ref(self->state.workspace);
    rf_errand_start(self, &errand, &change);
}

void rf_workspaces_reload(RfWorkspaces *self)
{
    start(self, (Change){NULL});
}

static gboolean enter(Change *change, GError **error)
{
    RfWorkspace *other = change->name ? rf_known_workspaces_add(change->name, change->folder, error)
                                      : rf_workspace_new(change->folder);
    if (!other)
        return FALSE;
    rf_unref(change->state.workspace);
    change->state.workspace = other;
    change->switched = TRUE;
    return rf_known_workspaces_use(other, error);
}

void rf_workspaces_switch(RfWorkspaces *self, const char *folder)
{
    start(self, (Change){enter, .folder = g_strdup(folder)});
}

void rf_workspaces_create(RfWorkspaces *self, const char *name, const char *folder)
{
    start(self, (Change){enter, g_strdup(name), g_strdup(folder)});
}

static gboolean store_setting(Change *change, GError **error)
{
    RfWorkspace *workspace = change->state.workspace;
    return rf_workspace_set_setting(workspace, change->name, g_steal_pointer(&change->value), error) &&
           rf_results_trim(workspace, error);
}

void rf_workspaces_set(RfWorkspaces *self, const char *name, JsonNode *value)
{
    start(self, (Change){store_setting, g_strdup(name), .value = value});
}

static gboolean clear_results(Change *change, GError **error)
{
    return rf_results_clear(change->state.workspace, error);
}

void rf_workspaces_clear_results(RfWorkspaces *self)
{
    start(self, (Change){clear_results});
}

RfWorkspace *rf_workspaces_current(RfWorkspaces *self)
{
    return self->state.workspace;
}

char *rf_workspaces_dup_name(RfWorkspaces *self)
{
    const char *folder = rf_workspace_folder(self->state.workspace);
    for (guint i = 0; i < self->state.known->len; i++) {
        const RfKnownWorkspace *known = self->state.known->pdata[i];
        if (g_str_equal(known->folder, folder))
            return g_strdup(known->name);
    }
    return self->state.known->len ? g_filename_display_basename(folder) : g_strdup("");
}

const GPtrArray *rf_workspaces_known(RfWorkspaces *self)
{
    return self->state.known;
}

JsonNode *rf_workspaces_setting(RfWorkspaces *self, const char *name)
{
    JsonNode *value = self->state.settings ? g_hash_table_lookup(self->state.settings, name) : NULL;
    return value ? value : rf_setting_default(rf_setting_find(rf_workspace_settings(), name));
}

guint64 rf_workspaces_results_size(RfWorkspaces *self)
{
    return self->state.results_size;
}

static void rf_workspaces_class_init(RfWorkspacesClass *class)
{
    g_signal_new("switched", RF_TYPE_WORKSPACES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("changed", RF_TYPE_WORKSPACES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("told", RF_TYPE_WORKSPACES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
}

static void rf_workspaces_init(RfWorkspaces *self)
{
    self->state.workspace = rf_known_workspaces_last();
    self->state.known = g_ptr_array_new();
    rf_workspaces_reload(self);
}

RfWorkspaces *rf_workspaces_get(void)
{
    static RfWorkspaces *only;
    if (!only)
        only = g_object_new(RF_TYPE_WORKSPACES, NULL);
    return only;
}
