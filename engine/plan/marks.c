#include "plan/marks.h"

#include "plan/appends.h"
#include "steps/databases/receipts.h"

#include <sys/stat.h>

typedef struct {
    const RfPlan *plan;
    const RfLinkedStep *source;
    const guint8 *outputs;
    char *own_path;
    char *path;       /* of the mark to go on from; NULL while none is known */
    gboolean divided; /* the tables were last appended to under different marks */
    guint8 *written;  /* by output: it may have had rows of the source */
    char *other_flow;
} Search;

char *rf_marks_path(const RfPlan *plan, guint source)
{
    const RfLinkedStep *linked = &plan->links->steps[source];
    g_autofree char *file = rf_environment_file(linked->environment, linked->step, RF_SETTING_SOURCE_PATH);
    g_autofree char *part = g_strconcat(linked->id, "\n", file, NULL);
    return rf_workspace_note_path(plan->options->workspace, "marks", rf_flow_path(rf_links_flow(plan->links)),
                                  part);
}

/* NULL if it is absent or damaged. */
static JsonNode *read_mark(const char *path)
{
    g_autoptr(JsonNode) mark = rf_workspace_read_json(path);
    JsonNode *outputs = rf_json_member(mark, "outputs");
    return outputs && JSON_NODE_HOLDS_OBJECT(outputs) ? g_steal_pointer(&mark) : NULL;
}

static JsonNode *output_named(JsonNode *mark, const char *id)
{
    return rf_json_member(rf_json_member(mark, "outputs"), id);
}

static gboolean does_the_same(JsonNode *output, const RfLinkedStep *linked)
{
    return g_strcmp0(rf_json_get_text(output, "fingerprint"), linked->fingerprint) == 0;
}

static JsonNode *output_like(JsonNode *mark, const RfLinkedStep *linked)
{
    JsonNode *outputs = rf_json_member(mark, "outputs");
    RF_JSON_FOR_MEMBERS (member, outputs && JSON_NODE_HOLDS_OBJECT(outputs) ? outputs : NULL)
        if (does_the_same(member.value, linked))
            return member.value;
    return NULL;
}

static RfLanding ask_about(const Search *search, JsonNode *output, JsonNode *receipt)
{
    for (guint i = 0; rf_json_is_text(receipt) && i < search->plan->n_steps; i++) {
        const RfLinkedStep *linked = &search->plan->links->steps[i];
        if (search->outputs[i] && !linked->output_file && does_the_same(output, linked))
            return rf_ask_about_receipt(linked->environment, linked->step, json_node_get_string(receipt));
    }
    return RF_LANDING_UNKNOWN;
}

/* Where its run was stopped while it committed, asks the databases how far that got. */
static JsonNode *read_settled(const Search *search, const char *path)
{
    g_autoptr(JsonNode) mark = read_mark(path);
    JsonNode *interrupted = rf_json_member(mark, "interrupted");
    JsonNode *receipts = rf_json_member(interrupted, "receipts");
    if (!receipts || !JSON_NODE_HOLDS_OBJECT(receipts))
        return g_steal_pointer(&mark);
    gboolean all = TRUE;
    gboolean none = TRUE;
    RF_JSON_FOR_MEMBERS (receipt, receipts) {
        RfLanding landing = ask_about(search, output_named(mark, receipt.name), receipt.value);
        all &= landing == RF_LANDED;
        none &= landing == RF_NOT_LANDED;
    }
    JsonNode *settled = all || none ? rf_json_member(interrupted, none ? "before" : "after") : NULL;
    return json_node_ref(rf_json_member(settled, "outputs") ? settled : mark);
}

/* For a table that has no note: the newest mark that has an output like `linked`, or NULL. */
static char *find_newest_mark(const Search *search, const RfLinkedStep *linked)
{
    g_autofree char *folder = g_path_get_dirname(search->own_path);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    char *newest = NULL;
    gint64 latest = G_MININT64;
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(JsonNode) mark = g_str_has_suffix(name, ".json") ? read_mark(path) : NULL;
        struct stat status;
        if (!output_like(mark, linked) || stat(path, &status) != 0)
            continue;
        gint64 time = (gint64)status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
        if (time > latest) {
            latest = time;
            g_free(newest);
            newest = g_steal_pointer(&path);
        }
    }
    return newest;
}

static char *path_in_note(const Search *search, JsonNode *note)
{
    return rf_workspace_path(search->plan->options->workspace, "marks", rf_json_get_text(note, "mark"));
}

/* A note is written before the commit, so only its mark can tell whether rows landed. */
static void heed_note(Search *search, guint output, JsonNode *note)
{
    g_autofree char *path = path_in_note(search, note);
    g_autoptr(JsonNode) mark = read_settled(search, path);
    if (mark && !output_named(mark, rf_json_get_text(note, "output")))
        return;
    search->written[output] = TRUE;
    if (!search->other_flow &&
        g_strcmp0(rf_json_get_text(note, "flow"), rf_flow_path(rf_links_flow(search->plan->links))) != 0)
        search->other_flow = g_strdup(rf_json_get_text(note, "flow"));
}

static void follow_table(Search *search, guint output)
{
    const RfLinkedStep *linked = &search->plan->links->steps[output];
    g_autofree char *notes = rf_appends_path(search->plan->options->workspace, linked);
    if (!notes)
        return;
    g_autoptr(GPtrArray) alike = g_ptr_array_new_with_free_func((GDestroyNotify)json_node_unref);
    g_autoptr(JsonNode) note = rf_appends_find(notes, search->source, linked, alike);
    g_autofree char *path = note ? path_in_note(search, note) : find_newest_mark(search, linked);
    if (note)
        heed_note(search, output, note);
    for (guint i = 0; !path && i < alike->len; i++)
        heed_note(search, output, alike->pdata[i]);
    if (!search->path)
        search->path = g_steal_pointer(&path);
    else if (path && !g_str_equal(search->path, path))
        search->divided = TRUE;
}

static void add_outputs(JsonObject *outputs, JsonNode *mark, gboolean current)
{
    JsonNode *listed = rf_json_member(mark, "outputs");
    RF_JSON_FOR_MEMBERS (member, listed && JSON_NODE_HOLDS_OBJECT(listed) ? listed : NULL)
        json_object_set_member(outputs, member.name,
                               current ? json_node_ref(member.value)
                                       : rf_json_seal_object(json_object_new()));
}

/* The outputs of `last` under their present ids, and all others that have had rows. */
static JsonNode *match_outputs(const Search *search, JsonNode *last, JsonNode *own)
{
    JsonObject *outputs = json_object_new();
    add_outputs(outputs, own, FALSE);
    add_outputs(outputs, last, TRUE);
    for (guint i = 0; i < search->plan->n_steps; i++) {
        const RfLinkedStep *linked = &search->plan->links->steps[i];
        if (!search->outputs[i])
            continue;
        JsonNode *output = output_like(last, linked);
        if (!output)
            output = output_named(last, linked->id);
        /* Given the node that a member has already, json-glib would keep the new reference for good. */
        if (output ? output != json_object_get_member(outputs, linked->id) : search->written[i])
            json_object_set_member(outputs, linked->id,
                                   output ? json_node_ref(output) : rf_json_seal_object(json_object_new()));
    }
    return rf_json_seal_object(outputs);
}

JsonNode *rf_marks_recall(const RfPlan *plan, guint source, const guint8 *outputs, char **other_flow)
{
    g_autofree char *own_path = rf_marks_path(plan, source);
    g_autofree guint8 *written = g_new0(guint8, plan->n_steps + 1);
    Search search = {plan, &plan->links->steps[source], outputs, own_path, .written = written};
    g_autoptr(JsonNode) own = read_settled(&search, own_path);
    /* A mark that cannot be read may be of any output. */
    memset(written, !own && g_file_test(own_path, G_FILE_TEST_EXISTS), plan->n_steps);
    for (guint i = 0; i < plan->n_steps; i++)
        if (outputs[i])
            follow_table(&search, i);
    g_autofree char *path = search.path;
    *other_flow = search.other_flow;

    gboolean is_own = !path || g_str_equal(path, own_path);
    g_autoptr(JsonNode) other = is_own ? NULL : read_settled(&search, path);
    JsonNode *last = is_own ? own : other;
    if (search.divided)
        memset(written, TRUE, plan->n_steps);
    g_autoptr(JsonNode) matched = match_outputs(&search, last, own);
    return rf_json_with_member(search.divided ? NULL : last, "outputs", matched);
}

gboolean rf_marks_claim_tables(const RfPlan *plan, guint source, const guint8 *outputs, GError **error)
{
    g_autofree char *path = rf_marks_path(plan, source);
    g_autofree char *name = g_path_get_basename(path);
    for (guint i = 0; i < plan->n_steps; i++) {
        const RfLinkedStep *linked = &plan->links->steps[i];
        g_autofree char *notes = outputs[i] ? rf_appends_path(plan->options->workspace, linked) : NULL;
        if (notes && !rf_appends_note(notes, &plan->links->steps[source], linked,
                                      rf_flow_path(rf_links_flow(plan->links)), name,
                                      plan->record->steps[i].rows_in > 0, error))
            return FALSE;
    }
    return TRUE;
}
