/* Linked with all of the editor's own objects, this makes an editor that works itself at random: it edits,
 * undoes, samples, runs, cancels, saves and closes, seldom waiting for anything to end. At last it closes
 * every window, and fails unless all the editor's objects are then freed. See test_at_random.py.
 *
 * RIFFLE_SEED and RIFFLE_ACTIONS give the seed and the number of actions, each of which is printed. */
#include "flow/json.h"
#include "flow/notes.h"
#include "model/document.h"
#include "steps/registry.h"
#include "window-private.h"

#define MOST_STEPS 50
#define MOST_WINDOWS 3
#define FREEING_SECONDS 20

static GRand *dice;
static guint64 actions_left;
static gint64 deadline;

G_LOCK_DEFINE_STATIC(living);
static GHashTable *living; /* each of the editor's objects, to the name of its type */
static guint n_born;

static guint roll(gsize sides)
{
    return (guint)g_rand_int_range(dice, 0, (gint32)sides);
}

#define PICK(array) ((array)[roll(G_N_ELEMENTS(array))])

static RfFlow *flow_of(RfWindow *window)
{
    return rf_session_flow(window->session);
}

/* May be NULL. */
static RfStep *any_step(RfWindow *window)
{
    guint count = rf_flow_n_steps(flow_of(window));
    return count ? rf_flow_step(flow_of(window), roll(count)) : NULL;
}

static void select_something(RfWindow *window)
{
    RfStep *step = any_step(window);
    guint port = step ? roll(rf_step_n_ports(step)) : RF_PORT_MAIN;
    if (step && rf_step_n_inputs(step) && !roll(4))
        rf_session_select_link(window->session, step, roll(rf_step_n_inputs(step)));
    else
        rf_session_select(window->session, step, step && rf_step_has_port(step, port) ? port : RF_PORT_MAIN);
}

static void add_step(RfWindow *window)
{
    const RfStepType *type = rf_step_types()[roll(g_strv_length((GStrv)rf_step_types()))];
    RfStep *from = type->n_inputs ? any_step(window) : NULL;
    RfPlace place = from ? rf_graph_place_after(from, RF_PORT_MAIN) : (RfPlace){NULL};
    rf_window_add_step(window, type, &place, "orders.csv");
}

/* Nothing that names a file, a server or a program is changed. */
static void change_setting(RfWindow *window)
{
    static const char *const changes[][2] = {
        {"where", "\"quantity > 2\""},
        {"where", "\"price / (quantity - 1) > 1\""},
        {"where", "\"quantity >\""},
        {"rows", "7"},
        {"by", "[\"customer\"]"},
        {"on", "[\"customer\"]"},
        {"keys", "[\"status\"]"},
        {"column", "\"status\""},
        {"columns", "[\"customer\"]"},
        {"columns", "[{\"name\": \"total\", \"expr\": \"sum(price)\"}]"},
        {"columns", "[{\"name\": \"total\", \"expr\": \"price * quantity\"}]"},
        {"columns", "{\"price\": \"cost\"}"},
        {"routes", "[{\"name\": \"few\", \"where\": \"quantity < 3\"}]"},
        {"csv", "\"customer,size\\nann,1\""},
        {"on_error", "\"reject\""},
        {"on_error", "\"empty\""},
        {"mode", "\"disabled\""},
        {"label", "\"R&D <b>\""},
        {"note", "\"Two\\nlines\""},
    };
    RfStep *step = roll(2) ? rf_session_step(window->session) : any_step(window);
    for (int tries = 0; step && tries < 3; tries++) {
        const char *const *change = PICK(changes);
        JsonNode *value = roll(5) ? rf_json_parse(change[1], strlen(change[1]), NULL) : NULL;
        rf_flow_set(flow_of(window), step, change[0], value, NULL);
    }
}

static void link_steps(RfWindow *window)
{
    RfStep *from = any_step(window);
    RfStep *to = any_step(window);
    if (to && rf_step_n_sockets(to))
        rf_flow_link(flow_of(window), from, roll(rf_step_n_ports(from)), to, roll(rf_step_n_sockets(to)),
                     NULL);
}

static void change_note(RfWindow *window)
{
    guint index = roll(rf_flow_n_notes(flow_of(window)) + 1);
    rf_flow_set_note(flow_of(window), index, roll(3) ? &(RfNote){"A note", (int)roll(500), 0} : NULL);
}

static void take_sample(RfWindow *window)
{
    RfStep *step = rf_session_step(window->session);
    g_autofree char *id = step ? rf_session_dup_id(window->session, step) : NULL;
    RfSampleOptions options = {.rows = 1 + roll(500), .seed = roll(100)};
    rf_sample_kind_parse("random", &options.kind, NULL);
    if (id)
        rf_session_take_sample(window->session, id, NULL, &options, NULL);
}

static void cancel_sample(RfWindow *window)
{
    const GPtrArray *samplings = rf_session_samplings(window->session);
    if (samplings->len)
        g_cancellable_cancel(((RfSampling *)samplings->pdata[roll(samplings->len)])->cancellable);
}

/* Whether or not the flow has an output. */
static void run(RfWindow *window)
{
    if (!rf_session_running(window->session) && !rf_session_outer(window->session))
        rf_session_run(window->session, &(RfRunOptions){.full_refresh = !roll(3)});
}

static void save(RfWindow *window)
{
    if (rf_flow_path(flow_of(window)))
        rf_window_save(window, FALSE);
}

static void open_flow(RfWindow *window)
{
    static const char *const files[] = {"flow.riffle", "flow.riffle", "part.riffle", "orders.csv"};
    if (g_list_length(gtk_application_get_windows(GTK_APPLICATION(g_application_get_default()))) <
        MOST_WINDOWS)
        rf_window_open(window, PICK(files));
}

static void close_window(RfWindow *window)
{
    gtk_window_close(GTK_WINDOW(window));
}

static void activate(RfWindow *window)
{
    static const char *const actions[] = {
        "win.undo",      "win.undo",       "win.undo",       "win.redo",         "win.redo",
        "win.delete",    "win.copy",       "win.cut",        "win.paste",        "win.duplicate",
        "win.persist",   "win.arrange",    "win.zoom-out",   "win.zoom-fit",     "win.select-all",
        "win.run",       "win.cancel-run", "win.cancel-run", "win.open-subflow", "win.reload",
        "win.next-step", "win.find-step",  "win.add-note",   "win.edit-step",    "win.new-sample",
    };
    const char *action = PICK(actions);
    g_print("  %s\n", action);
    gtk_widget_activate_action(GTK_WIDGET(window), action, NULL);
}

static void show_tab(RfWindow *window)
{
    static const char *const tabs[] = {"data", "profile", "run"};
    gtk_widget_activate_action(GTK_WIDGET(window), "win.show-tab", "s", PICK(tabs));
}

static void act(RfWindow *window)
{
    static const struct {
        const char *name;
        void (*act)(RfWindow *window);
        guint weight;
    } kinds[] = {
        {"select", select_something, 16},
        {"add", add_step, 8},
        {"set", change_setting, 14},
        {"link", link_steps, 4},
        {"note", change_note, 2},
        {"sample", take_sample, 5},
        {"unsample", cancel_sample, 2},
        {"run", run, 5},
        {"save", save, 2},
        {"open", open_flow, 2},
        {"close", close_window, 2},
        {"tab", show_tab, 4},
        {"action", activate, 34},
    };
    guint kind = 0;
    for (guint left = roll(100); left >= kinds[kind].weight; kind++)
        left -= kinds[kind].weight;
    g_print("%s\n", kinds[kind].name);
    if (rf_flow_n_steps(flow_of(window)) > MOST_STEPS)
        rf_flow_undo(flow_of(window));
    else
        kinds[kind].act(window);
}

/* A dialog is modal, so it is dealt with first. Saving a new flow would ask for a file. */
static gboolean answer_dialog(void)
{
    g_autoptr(GList) toplevels = gtk_window_list_toplevels();
    for (const GList *each = toplevels; each; each = each->next) {
        if (RF_IS_WINDOW(each->data) || !gtk_widget_get_visible(each->data))
            continue;
        AdwMessageDialog *question = ADW_IS_MESSAGE_DIALOG(each->data) ? each->data : NULL;
        g_autoptr(GtkWindow) dialog = g_object_ref(each->data);
        if (question && adw_message_dialog_has_response(question, "discard") && (!actions_left || roll(3))) {
            adw_message_dialog_response(question, "discard");
            gtk_window_destroy(dialog);
        } else {
            gtk_window_close(dialog);
        }
        return TRUE;
    }
    return FALSE;
}

static void count_death(gpointer object)
{
    G_LOCK(living);
    g_hash_table_remove(living, object);
    G_UNLOCK(living);
}

/* Every class chains up to this. A leak checker would miss most widgets, which GTK's own tables point to. */
static void count_birth(GObject *object)
{
    static const char *const of_the_process[] = {"RfApplication", "RfRecentFlows", "RfWorkspaces", NULL};
    const char *type = G_OBJECT_TYPE_NAME(object);
    if (!g_str_has_prefix(type, "Rf") || g_strv_contains(of_the_process, type))
        return;
    G_LOCK(living);
    g_hash_table_insert(living, object, (gpointer)type);
    n_born++;
    G_UNLOCK(living);
    g_object_set_data_full(object, "counted", object, count_death);
}

static void list_survivor(gpointer object, gpointer type, gpointer list)
{
    if (!strstr(((GString *)list)->str, type))
        g_string_append_printf(list, " %s", (const char *)type);
}

/* Work that was cancelled lets go of what it has only when it notices. */
static gboolean is_all_freed(void)
{
    g_autoptr(GString) survivors = g_string_new(NULL);
    G_LOCK(living);
    g_assert_cmpuint(n_born, >, 0);
    g_hash_table_foreach(living, list_survivor, survivors);
    G_UNLOCK(living);
    if (!deadline)
        deadline = g_get_monotonic_time() + FREEING_SECONDS * G_TIME_SPAN_SECOND;
    if (survivors->len && g_get_monotonic_time() > deadline)
        g_error("These were never freed:%s", survivors->str);
    return !survivors->len;
}

static void take_turn(gpointer data)
{
    static const guint pauses[] = {0, 0, 0, 1, 5, 20, 20, 60};
    GtkApplication *application = GTK_APPLICATION(g_application_get_default());
    GList *windows = gtk_application_get_windows(application);
    if (answer_dialog()) {
        g_print("answer\n");
    } else if (actions_left && windows) {
        actions_left--;
        act(g_list_nth_data(windows, roll(g_list_length(windows))));
    } else if (actions_left) {
        RfWindow *window = rf_window_new(application);
        gtk_window_present(GTK_WINDOW(window));
        rf_window_open(window, "flow.riffle");
    } else if (windows) {
        close_window(windows->data);
    } else if (is_all_freed()) {
        g_print("all freed\n");
        g_application_release(G_APPLICATION(application));
        return;
    }
    g_timeout_add_once(actions_left ? PICK(pauses) : 20, take_turn, NULL);
}

static gboolean begin(gpointer data)
{
    dice = g_rand_new_with_seed((guint32)g_ascii_strtoull(g_getenv("RIFFLE_SEED"), NULL, 10));
    actions_left = g_ascii_strtoull(g_getenv("RIFFLE_ACTIONS"), NULL, 10);
    g_application_hold(g_application_get_default());
    take_turn(NULL);
    return G_SOURCE_REMOVE;
}

__attribute__((constructor)) static void attach(void)
{
    living = g_hash_table_new(NULL, NULL);
    G_OBJECT_CLASS(g_type_class_ref(G_TYPE_OBJECT))->constructed = count_birth;
    g_idle_add(begin, NULL);
}
