/* Incremental sources. One goes on from its mark only if the outputs that it feeds would then be those of a
 * full refresh. */
#include "base/file.h"
#include "flow/fingerprint.h"
#include "plan/appends.h"
#include "plan/marks.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    LOCK_RETRY_MICROSECONDS = 20000
};

struct RfIncrement {
    guint source;
    char *path;
    JsonNode *last;
    char *other_flow; /* that last appended the source to a table of these outputs; or NULL */
    guint8 *outputs;
    JsonNode *versions;
    gboolean possible;  /* the flow allows it */
    gboolean resuming;  /* and so do the files, as far as is known before binding */
    gboolean to_server; /* an output has no file whose version would show that it was written */
};

/* Why rows added to the source would not just add rows after `linked`, or NULL. */
static const char *find_obstacle(const RfLinks *links, const RfLinkedStep *linked, const guint8 *fed)
{
    if (linked->persist)
        return "is persisted, so it needs all the rows";
    if (linked->flags & RF_STEP_OUTPUT)
        return (linked->flags & RF_STEP_ROW_WISE) && g_strcmp0(linked->output_file, "-") != 0
                   ? NULL
                   : "cannot add to what it wrote";
    if (linked->n_inputs && !(linked->flags & RF_STEP_ROW_WISE))
        return "needs all the rows";
    if (rf_step_uses_clock(linked->step) || (linked->n_inputs && (linked->flags & RF_STEP_VOLATILE)))
        return "may give other results for the earlier rows";
    for (guint input = 1; input < linked->n_inputs; input++) {
        if (fed[linked->inputs[input].step])
            return "needs all the rows";
        if (links->steps[linked->inputs[input].step].is_volatile)
            return "may find other matches for the earlier rows";
    }
    return NULL;
}

static char *check_flow(const RfPlan *plan, const guint8 *fed)
{
    for (guint i = 0; i < plan->n_steps; i++) {
        guint index = plan->links->order[i];
        const RfLinkedStep *linked = &plan->links->steps[index];
        const char *obstacle = fed[index] ? find_obstacle(plan->links, linked, fed) : NULL;
        for (guint input = 0; fed[index] && !obstacle && input < linked->n_inputs; input++) {
            RfSource from = linked->inputs[input];
            if (fed[from.step] && (plan->links->steps[from.step].flags & RF_STEP_MATCHES) &&
                from.port > RF_PORT_EXTRA)
                obstacle = "needs all the rows";
        }
        if (obstacle)
            return g_strdup_printf("The step %s %s", linked->described, obstacle);
    }
    return NULL;
}

static char *check_last_run(const RfPlan *plan, const RfIncrement *self)
{
    if (plan->options->full_refresh)
        return g_strdup(RF_REASON_FULL_REFRESH);
    if (!rf_json_get_text(self->last, "mark") && self->other_flow)
        return g_strdup_printf("It was appended to the same table by %s, whose mark does not fit this flow",
                               self->other_flow);
    if (!rf_json_get_text(self->last, "mark"))
        return g_strdup("No earlier run left a mark to go on from");
    if (rf_json_member(self->last, "interrupted"))
        return g_strdup("The last run was stopped while it saved its outputs");
    for (guint i = 0; i < plan->n_steps; i++) {
        if (!self->outputs[i])
            continue;
        const RfLinkedStep *linked = &plan->links->steps[i];
        JsonNode *last = rf_json_member(rf_json_member(self->last, "outputs"), linked->id);
        g_autofree char *version = linked->output_file ? rf_file_version(linked->output_file) : NULL;
        if (!rf_json_get_text(last, "fingerprint"))
            return g_strdup_printf("The step %s was not in the last run", linked->described);
        if (!g_str_equal(rf_json_get_text(last, "fingerprint"), linked->fingerprint))
            return g_strdup_printf("The step %s, or one before it, %s%s", linked->described,
                                   self->other_flow ? "is not as in " : "was edited",
                                   self->other_flow ? self->other_flow : "");
        if (g_strcmp0(rf_json_get_text(last, "version"), version) != 0)
            return g_strdup_printf("The file of the step %s was changed or deleted", linked->described);
    }
    return rf_versions_difference(rf_json_member(self->last, "versions"), self->versions);
}

/* Runs that overlap take turns, or both would add the same rows. */
static gboolean lock(RfPlan *plan, const char *guarded, GError **error)
{
    g_autofree char *path = g_strconcat(guarded, ".lock", NULL);
    if (!rf_workspace_prepare(path, error))
        return FALSE;
    RfLock fd = open(path, O_CREAT | O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0)
        return rf_fail_errno(error, "lock", path);
    g_array_append_val(plan->locks, fd);
    while (flock(fd, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            return rf_fail_errno(error, "lock", path);
        if (g_cancellable_set_error_if_cancelled(plan->options->executor.cancellable, error))
            return FALSE;
        g_usleep(LOCK_RETRY_MICROSECONDS);
    }
    return TRUE;
}

static int compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Those that the `sources` append to, which other flows may too. All runs take them in one order, and before
 * their marks, so that none waits for another that waits for it. */
static gboolean lock_tables(RfPlan *plan, const guint8 *sources, const guint8 *wanted, GError **error)
{
    g_autofree guint8 *fed = g_memdup2(sources, plan->n_steps + 1);
    rf_links_flag_descendants(plan->links, fed);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < plan->n_steps; i++) {
        const RfLinkedStep *linked = &plan->links->steps[i];
        char *path = fed[i] && wanted[i] && (linked->flags & RF_STEP_OUTPUT)
                         ? rf_appends_path(plan->options->workspace, linked)
                         : NULL;
        if (path)
            g_ptr_array_add(paths, path);
    }
    g_ptr_array_sort(paths, compare_paths);
    for (guint i = 0; i < paths->len; i++)
        if ((!i || !g_str_equal(paths->pdata[i], paths->pdata[i - 1])) && !lock(plan, paths->pdata[i], error))
            return FALSE;
    return TRUE;
}

static void open_increment(RfPlan *plan, guint source, const guint8 *wanted)
{
    RfIncrement *self = plan->steps[source].increment = g_new(RfIncrement, 1);
    *self = (RfIncrement){source, rf_marks_path(plan, source), .outputs = g_new0(guint8, plan->n_steps + 1)};
    g_autoptr(GError) error = NULL;
    if (!lock(plan, self->path, &error)) {
        rf_plan_fail_step(plan, source, error->message);
        return;
    }
    g_autofree guint8 *fed = g_new0(guint8, plan->n_steps + 1);
    fed[source] = TRUE;
    rf_links_flag_descendants(plan->links, fed);
    for (guint i = 0; i < plan->n_steps; i++) {
        fed[i] &= wanted[i];
        self->outputs[i] = fed[i] && (plan->links->steps[i].flags & RF_STEP_OUTPUT);
        self->to_server |= self->outputs[i] && !plan->links->steps[i].output_file;
    }
    g_autofree guint8 *others = g_memdup2(self->outputs, plan->n_steps);
    rf_links_flag_ancestors(plan->links, others, NULL);
    others[source] = FALSE;
    self->versions = rf_links_versions(plan->links, others);
    self->last = rf_marks_recall(plan, source, self->outputs, &self->other_flow);

    g_autofree char *reason = check_flow(plan, fed);
    self->possible = !reason;
    if (!reason)
        reason = check_last_run(plan, self);
    self->resuming = !reason;
    if (reason && !plan->record->steps[source].reason)
        plan->record->steps[source].reason = g_steal_pointer(&reason);
}

void rf_plan_open_increments(RfPlan *plan)
{
    g_autofree guint8 *wanted = rf_plan_find_wanted(plan);
    g_autofree guint8 *sources = g_new0(guint8, plan->n_steps + 1);
    for (guint i = 0; i < plan->n_steps; i++)
        sources[i] = wanted[i] && rf_step_reads_increments(plan->links->steps[i].step);
    plan->locks = g_array_new(FALSE, FALSE, sizeof(RfLock));
    g_autoptr(GError) error = NULL;
    lock_tables(plan, sources, wanted, &error);
    for (guint i = 0; i < plan->n_steps; i++) {
        if (sources[i] && error)
            rf_plan_fail_step(plan, i, error->message);
        else if (sources[i])
            open_increment(plan, i, wanted);
    }
}

void rf_plan_prepare_binding(RfPlan *plan, guint index, RfBinding *binding)
{
    const RfLinkedStep *linked = &plan->links->steps[index];
    const RfIncrement *own = plan->steps[index].increment;
    if (own && own->resuming)
        binding->mark = rf_json_get_text(own->last, "mark");
    for (guint i = 0; (linked->flags & RF_STEP_OUTPUT) && i < plan->n_steps; i++) {
        const RfIncrement *self = plan->steps[i].increment;
        if (!self || !self->outputs[index] || binding->writing == RF_WRITE_ADDED)
            continue;
        if (self->resuming && !plan->steps[i].op->not_resumed)
            binding->writing = RF_WRITE_ADDED;
        else if (rf_json_member(rf_json_member(self->last, "outputs"), linked->id))
            binding->writing = RF_WRITE_AGAIN;
        else if (binding->writing == RF_WRITE_WHOLE && !plan->options->full_refresh)
            binding->writing = RF_WRITE_FIRST;
    }
}

/* Outputs that were not in this run stay listed, without a fingerprint: they have had rows, but not all.
 * Until they are `committed`, files have no version. */
static JsonNode *describe_outputs(const RfPlan *plan, const RfIncrement *self, gboolean committed)
{
    JsonObject *outputs = json_object_new();
    JsonNode *last = rf_json_member(self->last, "outputs");
    RF_JSON_FOR_MEMBERS (member, last && JSON_NODE_HOLDS_OBJECT(last) ? last : NULL)
        json_object_set_member(outputs, member.name, rf_json_seal_object(json_object_new()));
    for (guint i = 0; i < plan->n_steps; i++) {
        const RfLinkedStep *linked = &plan->links->steps[i];
        if (!self->outputs[i] || plan->lost[i])
            continue;
        g_autofree char *version =
            linked->output_file && committed ? rf_file_version(linked->output_file) : NULL;
        JsonObject *output = json_object_new();
        rf_json_set_text(output, "fingerprint", linked->fingerprint);
        rf_json_set_text(output, "version", version);
        json_object_set_member(outputs, linked->id, rf_json_seal_object(output));
    }
    return rf_json_seal_object(outputs);
}

static JsonNode *describe(const RfPlan *plan, const RfIncrement *self, gboolean committed, GError **error)
{
    RfOperator *source = plan->steps[self->source].op;
    gboolean marked = self->possible && plan->steps[self->source].complete;
    g_autofree char *mark = marked ? source->class->mark(source, error) : NULL;
    if (marked && !mark)
        return NULL;
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "mark", mark);
    json_object_set_member(object, "versions", json_node_ref(self->versions));
    json_object_set_member(object, "outputs", describe_outputs(plan, self, committed));
    return rf_json_seal_object(object);
}

/* An output that adds no rows needs none: it is the same whether it lands or not. */
static JsonNode *collect_receipts(const RfPlan *plan, const RfIncrement *self, GError **error)
{
    g_autoptr(JsonObject) receipts = json_object_new();
    for (guint i = 0; i < plan->n_steps; i++) {
        RfOperator *op = plan->steps[i].op;
        if (!self->outputs[i] || plan->links->steps[i].output_file || !plan->record->steps[i].rows_in)
            continue;
        g_autofree char *receipt = op && op->class->mark ? op->class->mark(op, error) : g_strdup("");
        if (!receipt)
            return NULL;
        rf_json_set_text(receipts, plan->links->steps[i].id, receipt);
    }
    return rf_json_seal_object(g_steal_pointer(&receipts));
}

static void save_interrupted(const RfPlan *plan, const RfIncrement *self, GError **error)
{
    g_autoptr(JsonNode) after = describe(plan, self, FALSE, error);
    JsonNode *receipts = after ? collect_receipts(plan, self, error) : NULL;
    if (!receipts)
        return;
    JsonObject *object = json_object_new();
    json_object_set_member(object, "before", json_node_ref(self->last));
    json_object_set_member(object, "after", json_node_ref(after));
    json_object_set_member(object, "receipts", receipts);
    g_autoptr(JsonNode) interrupted = rf_json_seal_object(object);
    g_autoptr(JsonNode) node = rf_json_with_member(after, "interrupted", interrupted);
    if (rf_workspace_write_json(self->path, node, error))
        rf_marks_claim_tables(plan, self->source, self->outputs, error);
}

static guint count_outputs(const RfPlan *plan, const RfIncrement *self, gboolean lost)
{
    guint count = 0;
    for (guint i = 0; i < plan->n_steps; i++)
        count += self->outputs[i] && plan->lost[i] == lost;
    return count;
}

/* A database that took rows which another output did not could never be brought level with it again. */
void rf_plan_suspend_increments(RfPlan *plan)
{
    for (guint i = 0; i < plan->n_steps; i++) {
        RfIncrement *self = plan->steps[i].increment;
        g_autoptr(GError) error = NULL;
        if (!self || !self->to_server)
            continue;
        if (!count_outputs(plan, self, TRUE))
            save_interrupted(plan, self, &error);
        if (error)
            rf_plan_fail_step(plan, i, error->message);
        for (guint output = 0; (error || count_outputs(plan, self, TRUE)) && output < plan->n_steps; output++)
            plan->lost[output] |= self->outputs[output] && !plan->links->steps[output].output_file;
    }
}

void rf_plan_save_increments(RfPlan *plan)
{
    for (guint i = 0; i < plan->n_steps; i++) {
        RfIncrement *self = plan->steps[i].increment;
        g_autoptr(GError) error = NULL;
        if (!self || !plan->steps[i].complete || count_outputs(plan, self, TRUE) ||
            !count_outputs(plan, self, FALSE))
            continue;
        g_autoptr(JsonNode) node = describe(plan, self, TRUE, &error);
        if (node)
            rf_workspace_write_json(self->path, node, &error);
        if (error) {
            g_autofree char *message =
                g_strconcat("The next run may have to read everything again. ", error->message, NULL);
            rf_plan_warn(plan, i, message);
        }
    }
}

void rf_plan_close_increments(RfPlan *plan)
{
    for (guint i = 0; i < plan->n_steps; i++) {
        g_autofree RfIncrement *self = g_steal_pointer(&plan->steps[i].increment);
        if (!self)
            continue;
        g_free(self->other_flow);
        g_free(self->path);
        g_free(self->outputs);
        g_clear_pointer(&self->last, json_node_unref);
        g_clear_pointer(&self->versions, json_node_unref);
    }
    for (guint i = 0; plan->locks && i < plan->locks->len; i++)
        close(g_array_index(plan->locks, RfLock, i));
    g_clear_pointer(&plan->locks, g_array_unref);
}
