#include "model/spark-setup.h"

#include "flow/paths.h"
#include "model/background.h"

G_DEFINE_FINAL_TYPE(RfSparkSetup, rf_spark_setup, G_TYPE_OBJECT)

static void rf_spark_setup_finalize(GObject *object)
{
    RfSparkSetup *self = RF_SPARK_SETUP(object);
    g_ptr_array_unref(self->profiles);
    g_free(self->missing);
    g_free(self->error);
    G_OBJECT_CLASS(rf_spark_setup_parent_class)->finalize(object);
}

static void rf_spark_setup_class_init(RfSparkSetupClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_spark_setup_finalize;
    g_signal_new("changed", RF_TYPE_SPARK_SETUP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void rf_spark_setup_init(RfSparkSetup *self)
{
    self->profiles = g_ptr_array_new();
}

typedef struct {
    RfWorkspace *workspace;
    char *old;
    RfSparkProfile *profile;
    GPtrArray *profiles;
    GError *missing;
} Change;

static void clear_change(gpointer data)
{
    Change *change = data;
    rf_unref(change->workspace);
    g_free(change->old);
    rf_unref(change->profile);
    g_clear_pointer(&change->profiles, g_ptr_array_unref);
    g_clear_error(&change->missing);
}

static gboolean change_and_read(gpointer data, GError **error)
{
    Change *change = data;
    gboolean changed = (!change->old && !change->profile) ||
                       rf_spark_profiles_replace(change->workspace, change->old, change->profile, error);
    rf_spark_check_installed(&change->missing);
    change->profiles = rf_spark_profiles_load(change->workspace, changed ? error : NULL);
    return changed && change->profiles;
}

static void on_read(gpointer owner, gpointer data, const GError *error)
{
    RfSparkSetup *self = owner;
    Change *change = data;
    g_ptr_array_unref(self->profiles);
    g_free(self->missing);
    g_free(self->error);
    self->profiles = change->profiles ? g_steal_pointer(&change->profiles) : g_ptr_array_new();
    self->missing = change->missing ? g_strdup(change->missing->message) : NULL;
    self->error = error ? g_strdup(error->message) : NULL;
    g_signal_emit_by_name(self, "changed");
}

static RfSparkSetup *start_change(RfSession *session, const char *old, RfSparkProfile *profile)
{
    static const RfErrand errand = {sizeof(Change), change_and_read, on_read, clear_change};
    GObject *root = G_OBJECT(rf_session_root(session));
    if (!g_object_get_data(root, "spark-setup"))
        g_object_set_data_full(root, "spark-setup", g_object_new(RF_TYPE_SPARK_SETUP, NULL), g_object_unref);
    RfSparkSetup *self = g_object_get_data(root, "spark-setup");
    rf_errand_start(self, &errand,
                    &(Change){rf_ref(rf_session_workspace(session)), g_strdup(old), rf_ref(profile)});
    return self;
}

RfSparkSetup *rf_session_spark_setup(RfSession *session)
{
    return start_change(session, NULL, NULL);
}

void rf_session_replace_spark_profile(RfSession *session, const char *old, RfSparkProfile *profile)
{
    start_change(session, old, profile);
}

typedef struct {
    RfFlow *flow;
    RfWorkspace *workspace;
    char *step;
    char *profile;
    GStrv only;
    RfSparkRouteFunc found;
    RfSparkRoute route;
} Routing;

static void clear_routing(gpointer data)
{
    Routing *routing = data;
    g_object_unref(routing->flow);
    rf_unref(routing->workspace);
    g_free(routing->step);
    g_free(routing->profile);
    g_strfreev(routing->only);
    g_ptr_array_unref(routing->route.remote);
    g_ptr_array_unref(routing->route.addresses);
}

static gboolean is_goal(const Routing *self, const RfLinkedStep *linked)
{
    if (self->step)
        return g_str_equal(linked->id, self->step);
    return (linked->flags & (RF_STEP_OUTPUT | RF_STEP_GOAL)) && linked->presence == RF_PRESENT &&
           (!self->only || g_strv_contains((const char *const *)self->only, linked->id));
}

static gboolean has_name(gconstpointer profile, gconstpointer name)
{
    return g_str_equal(((const RfSparkProfile *)profile)->name, name);
}

static gboolean add_address(Routing *self, const char *path)
{
    if (!rf_path_is_uri(path) || g_str_has_prefix(path, "file:"))
        return FALSE;
    g_autofree char *shown = g_filename_display_name(path);
    if (!g_ptr_array_find_with_equal_func(self->route.addresses, shown, g_str_equal, NULL))
        g_ptr_array_add(self->route.addresses, g_steal_pointer(&shown));
    return TRUE;
}

static gboolean add_goal(Routing *self, const RfLinks *links, guint goal, GError **error)
{
    const char *name = rf_spark_profile_name(links, self->step ? RF_NO_STEP : goal, self->profile);
    g_autoptr(RfSparkProfile) profile = rf_spark_profiles_find(self->workspace, name, error);
    if (!profile)
        return FALSE;
    gboolean remote = rf_spark_profile_is_remote(profile);
    gboolean leaves = (!self->step && add_address(self, links->steps[goal].output_file)) || remote;
    g_autofree guint8 *lineage = rf_links_lineage(links, goal);
    for (guint i = 0; i < links->n_steps; i++) {
        const RfLinkedStep *linked = &links->steps[i];
        if (!lineage[i])
            continue;
        g_autofree char *path =
            rf_environment_file(linked->environment, linked->step, RF_SETTING_SOURCE_PATH);
        if (!add_address(self, path) && !linked->n_inputs && !(remote && rf_path_is_uri(path)))
            self->route.sends_rows |= leaves;
        /* Results are stored there whatever the master. */
        if (linked->persist && !self->step && add_address(self, profile->folder))
            self->route.sends_rows = TRUE;
    }
    if (remote && !g_ptr_array_find_with_equal_func(self->route.remote, name, has_name, NULL))
        g_ptr_array_add(self->route.remote, g_steal_pointer(&profile));
    return TRUE;
}

/* A workbook's sheets are written together, so asking for one of them builds them all. */
static gboolean shares_file(const Routing *self, const RfLinks *links, const RfLinkedStep *linked)
{
    for (guint i = 0; linked->output_file && !self->step && i < links->n_steps; i++)
        if (is_goal(self, &links->steps[i]) &&
            g_strcmp0(links->steps[i].output_file, linked->output_file) == 0)
            return TRUE;
    return FALSE;
}

static gboolean find_route(gpointer data, GError **error)
{
    Routing *self = data;
    if ((self->route.lacks_spark = !rf_spark_check_installed(error)))
        return FALSE;
    g_autoptr(RfEnvironment) environment = rf_environment_new(self->flow, NULL, NULL, error);
    g_autoptr(RfLinks) links = environment ? rf_links_new(environment, NULL) : NULL;
    /* The step of a sub-flow that is being edited may not be in its file yet. */
    if (links && self->step && rf_links_find(links, self->step, NULL) < 0) {
        self->route.sends_rows = TRUE;
        return add_goal(self, links, 0, error);
    }
    for (guint i = 0; links && i < links->n_steps; i++)
        if ((is_goal(self, &links->steps[i]) || shares_file(self, links, &links->steps[i])) &&
            !add_goal(self, links, i, error))
            return FALSE;
    return links != NULL;
}

static void on_route(gpointer owner, gpointer data, const GError *error)
{
    Routing *routing = data;
    routing->found(owner, &routing->route, error);
}

void rf_session_find_spark_route(RfSession *session, const char *step, const char *profile,
                                 const char *const *only, RfSparkRouteFunc found, gpointer owner)
{
    static const RfErrand errand = {sizeof(Routing), find_route, on_route, clear_routing};
    rf_errand_start(
        owner, &errand,
        &(Routing){rf_flow_freeze(rf_session_flow(rf_session_root(session))),
                   rf_ref(rf_session_workspace(session)),
                   g_strdup(step),
                   g_strdup(profile),
                   g_strdupv((GStrv)only),
                   found,
                   {g_ptr_array_new_with_free_func(rf_unref), g_ptr_array_new_with_free_func(g_free)}});
}

gboolean rf_session_step_needs_spark(RfSession *session, const char *step)
{
    const RfPreview *overview = rf_session_overview(session);
    int index = overview && overview->links ? rf_links_find(overview->links, step, NULL) : -1;
    g_autofree guint8 *lineage = index >= 0 ? rf_links_lineage(overview->links, (guint)index) : NULL;
    for (guint i = 0; lineage && i < overview->links->n_steps; i++)
        if (lineage[i] && (overview->links->steps[i].flags & RF_STEP_NEEDS_SPARK))
            return TRUE;
    return FALSE;
}
