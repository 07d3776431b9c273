#include "model/issues.h"

#include "inspect/fix.h"
#include "jobs/inspection.h"
#include "model/checker.h"
#include "model/session-private.h"

#include <glib/gi18n.h>

/* Previews of a flow's last steps come one after another, and one inspection does for many. */
#define GATHER_MS 40
#define REST_MS 400

struct _RfIssues {
    GObject parent_instance;
    RfSession *session; /* its owner */
    guint timeout;
    GCancellable *cancellable;
    gboolean again; /* more was learnt during the inspection that is under way */
    RfReport *report;
    gboolean current; /* the flow was not edited since */
    GHashTable *badges;

    GListStore *listed;
    guint severities;
    gboolean dismissed;
    char *chosen; /* a finding's key */
    RfFinding *open;
    RfFinding *pointed; /* until its column is taken */
    char *column;

    /* Only the outermost flow's: what the user has asked for, until the session with that step does it. */
    RfFinding *wanted;
    RfIntent intent;
    char *reason;
};

G_DEFINE_FINAL_TYPE(RfIssues, rf_issues, G_TYPE_OBJECT)

typedef struct {
    guint count;
    RfSeverity worst;
} Badge;

static gboolean has_key(gconstpointer finding, gconstpointer key)
{
    g_autofree char *own = rf_finding_key((RfFinding *)finding);
    return g_str_equal(own, key);
}

static RfFinding *find(GPtrArray *findings, const char *key)
{
    guint index = 0;
    return key && g_ptr_array_find_with_equal_func(findings, key, has_key, &index) ? findings->pdata[index]
                                                                                   : NULL;
}

static gboolean reads_the_same(RfFinding *a, RfFinding *b)
{
    const char *pairs[][2] = {
        {a->description, b->description},   {a->why, b->why},
        {a->suggestion, b->suggestion},     {a->values, b->values},
        {a->canvas_title, b->canvas_title}, {a->linked_step, b->linked_step},
        {a->flow_name, b->flow_name},       {a->flow_id, b->flow_id},
        {a->dismissal, b->dismissal},       {a->fix.label, b->fix.label},
        {a->rows.step, b->rows.step},       {a->rows.where, b->rows.where},
    };
    for (guint i = 0; i < G_N_ELEMENTS(pairs); i++)
        if (g_strcmp0(pairs[i][0], pairs[i][1]) != 0)
            return FALSE;
    return a->severity == b->severity;
}

/* Puts the listed one in the place of a finding that reads the same. */
static gboolean keep(RfIssues *self, guint position, gpointer *finding)
{
    g_autoptr(RfFinding) listed = g_list_model_get_item(G_LIST_MODEL(self->listed), position);
    if (!reads_the_same(listed, *finding))
        return FALSE;
    *finding = listed;
    return TRUE;
}

static gboolean matters(const GPtrArray *findings, guint index)
{
    return index < findings->len && RF_FINDING(findings->pdata[index])->severity > RF_SEVERITY_INFO;
}

static void list(RfIssues *self)
{
    if (!self->report)
        return;
    const GPtrArray *all = self->dismissed ? self->report->dismissed : self->report->findings;
    g_autoptr(GPtrArray) now = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!self->severities || self->severities & 1U << RF_FINDING(all->pdata[i])->severity)
            g_ptr_array_add(now, all->pdata[i]);

    guint before = g_list_model_get_n_items(G_LIST_MODEL(self->listed));
    guint start = 0;
    guint end = 0;
    while (start < MIN(before, now->len) && keep(self, start, &now->pdata[start]))
        start++;
    while (start + end < MIN(before, now->len) &&
           keep(self, before - 1 - end, &now->pdata[now->len - 1 - end]))
        end++;

    RfFinding *open = find(now, self->chosen);
    if (!open && now->len && (self->dismissed || (matters(now, 0) && !matters(now, 1))))
        open = now->pdata[0];
    g_set_object(&self->open, open);
    if (start + end < MAX(before, now->len))
        g_list_store_splice(self->listed, start, before - start - end, now->len ? now->pdata + start : NULL,
                            now->len - start - end);
    g_signal_emit_by_name(self, "changed");
}

static void count_badges(RfIssues *self)
{
    g_hash_table_remove_all(self->badges);
    for (guint i = 0; i < self->report->findings->len; i++) {
        const RfFinding *finding = self->report->findings->pdata[i];
        const char *id = finding->severity > RF_SEVERITY_INFO ? finding->linked_step : NULL;
        for (const char *end = id; end && *end;) {
            end += 1 + strcspn(end + 1, "/");
            g_autofree char *step = g_strndup(id, (gsize)(end - id));
            Badge *badge = g_hash_table_lookup(self->badges, step);
            if (!badge) {
                badge = g_new0(Badge, 1);
                g_hash_table_insert(self->badges, g_steal_pointer(&step), badge);
            }
            *badge = (Badge){badge->count + 1, MAX(badge->worst, finding->severity)};
        }
    }
}

static void edit(RfIssues *self, const char *key, RfIntent intent, const char *reason)
{
    RfFinding *now =
        find(intent == RF_INTENT_RESTORE ? self->report->dismissed : self->report->findings, key);
    g_autoptr(RfFinding) finding = now ? g_object_ref(now) : NULL;
    g_autoptr(GError) error = NULL;
    if (!finding || (intent == RF_INTENT_FIX && !finding->fix.label))
        g_signal_emit_by_name(self->session, "told", _("That issue is no longer there"));
    else if (intent == RF_INTENT_FIX ? !rf_finding_fix(finding, self->session->flow, &error)
                                     : !rf_finding_dismiss(finding, self->session->flow, reason, &error))
        g_signal_emit_by_name(self->session, "told", error->message);
}

static const char *place_of(RfFinding *finding, RfIntent intent)
{
    return intent == RF_INTENT_SHOW_ROWS ? finding->rows.step : finding->linked_step;
}

static void choose(RfIssues *self, RfFinding *finding)
{
    g_free(self->chosen);
    self->chosen = rf_finding_key(finding);
    list(self);
}

static void pursue(RfIssues *self)
{
    RfIssues *root = rf_issues_of(rf_session_root(self->session));
    RfIntent intent = root->intent;
    RfStep *step = root->wanted ? rf_session_find(self->session, place_of(root->wanted, intent)) : NULL;
    if (!step || (intent >= RF_INTENT_FIX && !self->current))
        return;
    g_autoptr(RfFinding) finding = g_steal_pointer(&root->wanted);
    g_autofree char *reason = g_steal_pointer(&root->reason);
    choose(self, finding);
    if (intent >= RF_INTENT_FIX) {
        edit(self, self->chosen, intent, reason);
        return;
    }
    rf_session_select(self->session, step, intent == RF_INTENT_SHOW ? RF_PORT_MAIN : finding->rows.port);
    g_set_object(&self->pointed, finding);
    g_signal_emit_by_name(self, "pointed");
    if (intent == RF_INTENT_SHOW_ROWS)
        g_signal_emit_by_name(self, "rows-wanted", finding);
}

void rf_issues_act(RfIssues *self, RfFinding *finding, RfIntent intent, const char *reason)
{
    g_autoptr(RfFinding) held = g_object_ref(finding);
    RfIssues *root = rf_issues_of(rf_session_root(self->session));
    const char *place = place_of(held, intent);
    choose(self, held);
    if (!place)
        return;
    g_set_object(&root->wanted, held);
    g_free(root->reason);
    root->reason = g_strdup(reason);
    root->intent = intent;
    if (!rf_session_find(self->session, place))
        rf_session_show(self->session, place);
    g_signal_emit_by_name(root, "asked");
}

static void inspect(gpointer data);

static void on_inspected(GObject *previewer, GAsyncResult *result, gpointer data)
{
    g_autoptr(GCancellable) cancellable = data;
    g_autoptr(RfReport) report = rf_inspect_finish(RF_PREVIEWER(previewer), result, NULL);
    /* Its owner cancels before it goes away. */
    if (g_cancellable_is_cancelled(cancellable))
        return;
    RfIssues *self = g_object_get_data(G_OBJECT(cancellable), "issues");
    g_clear_object(&self->cancellable);
    if (self->again)
        self->timeout = g_timeout_add_once(REST_MS, inspect, self);
    if (!report)
        return;
    g_set_object(&self->report, report);
    self->current = TRUE;
    count_badges(self);
    list(self);
    pursue(self);
}

static void inspect(gpointer data)
{
    RfIssues *self = data;
    RfSession *session = self->session;
    RfSession *root = rf_session_root(session);
    self->timeout = 0;
    self->again = FALSE;
    /* The preview that is on its way leads here again. */
    if (rf_session_is_busy(session))
        return;
    self->cancellable = g_cancellable_new();
    g_object_set_data(G_OBJECT(self->cancellable), "issues", self);
    RfPreviewRequest request = {root->flow, session->outer ? session->flow : NULL, .store = root->store};
    rf_inspect_async(session->previewer, &request, rf_checker_result(rf_checker_of(session)),
                     self->cancellable, on_inspected, g_object_ref(self->cancellable));
}

static void stop(RfIssues *self)
{
    g_clear_handle_id(&self->timeout, g_source_remove);
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
}

static void inspect_soon(RfIssues *self)
{
    if (self->cancellable)
        self->again = TRUE;
    else if (!self->timeout)
        self->timeout = g_timeout_add_once(GATHER_MS, inspect, self);
}

static void on_edited(RfIssues *self)
{
    self->current = FALSE;
    g_clear_object(&self->wanted);
    stop(self);
    inspect_soon(self);
}

RfReport *rf_issues_report(RfIssues *self)
{
    return self->report;
}

guint rf_issues_at(RfIssues *self, RfStep *step, RfSeverity *worst)
{
    g_autofree char *id = rf_session_dup_id(self->session, step);
    const Badge *badge = g_hash_table_lookup(self->badges, id);
    *worst = badge ? badge->worst : RF_SEVERITY_NONE;
    return badge ? badge->count : 0;
}

GListModel *rf_issues_listed(RfIssues *self)
{
    return G_LIST_MODEL(self->listed);
}

void rf_issues_filter(RfIssues *self, guint severities, gboolean dismissed)
{
    self->severities = severities;
    self->dismissed = dismissed;
    list(self);
}

gboolean rf_issues_is_open(RfIssues *self, RfFinding *finding)
{
    return finding == self->open;
}

const char *rf_issues_take_column(RfIssues *self)
{
    g_autoptr(RfFinding) finding = g_steal_pointer(&self->pointed);
    g_free(self->column);
    self->column = finding ? g_strdup(finding->column) : NULL;
    return self->column;
}

static void on_selected(RfIssues *self)
{
    g_clear_object(&self->pointed);
}

static void rf_issues_finalize(GObject *object)
{
    RfIssues *self = RF_ISSUES(object);
    stop(self);
    g_clear_object(&self->report);
    g_clear_object(&self->open);
    g_clear_object(&self->pointed);
    g_clear_object(&self->wanted);
    g_object_unref(self->listed);
    g_hash_table_unref(self->badges);
    g_free(self->chosen);
    g_free(self->column);
    g_free(self->reason);
    G_OBJECT_CLASS(rf_issues_parent_class)->finalize(object);
}

static void rf_issues_class_init(RfIssuesClass *class)
{
    static const char *const plain[] = {"changed", "pointed", "asked"};
    G_OBJECT_CLASS(class)->finalize = rf_issues_finalize;
    for (guint i = 0; i < G_N_ELEMENTS(plain); i++)
        g_signal_new(plain[i], RF_TYPE_ISSUES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("rows-wanted", RF_TYPE_ISSUES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 RF_TYPE_FINDING);
}

static void rf_issues_init(RfIssues *self)
{
    self->listed = g_list_store_new(RF_TYPE_FINDING);
    self->badges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_signal_connect(self, "asked", G_CALLBACK(pursue), NULL);
}

/* A session learns that it is a sub-flow's only after it is made. */
static void follow_outer(RfIssues *self)
{
    if (!self->session->outer)
        return;
    g_signal_handlers_disconnect_by_func(self->session, follow_outer, self);
    g_signal_connect_object(rf_issues_of(self->session->outer), "asked", G_CALLBACK(pursue), self,
                            G_CONNECT_SWAPPED);
}

RfIssues *rf_issues_of(RfSession *session)
{
    RfIssues *self = g_object_get_data(G_OBJECT(session), "issues");
    if (self)
        return self;
    self = g_object_new(RF_TYPE_ISSUES, NULL);
    self->session = session;
    g_object_set_data_full(G_OBJECT(session), "issues", self, g_object_unref);
    g_signal_connect_swapped(session, "edited", G_CALLBACK(follow_outer), self);
    g_signal_connect_swapped(session, "edited", G_CALLBACK(on_edited), self);
    g_signal_connect_swapped(session, "selected", G_CALLBACK(on_selected), self);
    g_signal_connect_swapped(session, "counted", G_CALLBACK(inspect_soon), self);
    g_signal_connect_object(rf_checker_of(session), "changed", G_CALLBACK(inspect_soon), self,
                            G_CONNECT_SWAPPED);
    return self;
}
