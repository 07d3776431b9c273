/* GtkRecentManager would parse every application's history on the main thread, whenever any of them adds to
 * it. This list is a file of its own, with a URI on each line. */

#include "model/recent-flows.h"

#include "model/background.h"

#define MOST_FLOWS 30

struct _RfRecentFlows {
    GObject parent_instance;
};

G_DEFINE_FINAL_TYPE(RfRecentFlows, rf_recent_flows, G_TYPE_OBJECT)

typedef struct {
    char *uri; /* NULL only to read */
    gboolean forget;
    GStrv paths;
} Change;

static GStrv with_change(GStrv uris, const Change *change)
{
    g_autoptr(GStrvBuilder) changed = g_strv_builder_new();
    if (change->uri && !change->forget)
        g_strv_builder_add(changed, change->uri);
    for (guint i = 0; uris[i] && i < MOST_FLOWS; i++)
        if (*uris[i] && g_strcmp0(uris[i], change->uri) != 0)
            g_strv_builder_add(changed, uris[i]);
    return g_strv_builder_end(changed);
}

static gboolean apply(gpointer data, GError **error)
{
    Change *change = data;
    g_autofree char *folder = g_build_filename(g_get_user_state_dir(), "riffle", NULL);
    g_autofree char *file = g_build_filename(folder, "recent-flows", NULL);
    g_autofree char *before = NULL;
    g_file_get_contents(file, &before, NULL, NULL);
    g_auto(GStrv) lines = g_strsplit(before ? before : "", "\n", -1);
    g_auto(GStrv) uris = with_change(lines, change);

    /* A flow on a drive that is away is hidden, not forgotten. */
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (GStrv uri = uris; *uri; uri++) {
        g_autofree char *path = g_filename_from_uri(*uri, NULL, NULL);
        if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_strv_builder_add(paths, path);
    }
    change->paths = g_strv_builder_end(paths);
    if (!change->uri)
        return TRUE;

    g_autofree char *after = g_strjoinv("\n", uris);
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(file, after, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

/* A list that cannot be saved is not worth a complaint. */
static void on_applied(gpointer owner, gpointer data, const GError *error)
{
    g_signal_emit_by_name(owner, "listed", ((Change *)data)->paths);
}

static void clear_change(gpointer data)
{
    Change *change = data;
    g_free(change->uri);
    g_strfreev(change->paths);
}

static void start(RfRecentFlows *self, const char *path, gboolean forget)
{
    static const RfErrand errand = {sizeof(Change), apply, on_applied, clear_change};
    rf_errand_start(self, &errand, &(Change){path ? g_filename_to_uri(path, NULL, NULL) : NULL, forget});
}

void rf_recent_flows_list(RfRecentFlows *self)
{
    start(self, NULL, FALSE);
}

void rf_recent_flows_add(RfRecentFlows *self, const char *path)
{
    start(self, path, FALSE);
}

void rf_recent_flows_forget(RfRecentFlows *self, const char *path)
{
    start(self, path, TRUE);
}

static void rf_recent_flows_class_init(RfRecentFlowsClass *class)
{
    g_signal_new("listed", RF_TYPE_RECENT_FLOWS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRV);
}

static void rf_recent_flows_init(RfRecentFlows *self)
{
}

RfRecentFlows *rf_recent_flows_get(void)
{
    static RfRecentFlows *only;
    if (!only)
        only = g_object_new(RF_TYPE_RECENT_FLOWS, NULL);
    return only;
}
