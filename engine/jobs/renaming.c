#include "jobs/renaming.h"

#include "flow/json.h"
#include "flow/mentions.h"
#include "steps/flows/subflow.h"

/* Each later step is bound twice, as it was and as it is rewritten. Where the columns that it gives then
 * differ in name, place by place, those are the renamings for the steps after it. The steps of a
 * sub-flow are bound likewise, but not rewritten, since other flows may use that file. */

typedef struct {
    RfSchema *before;
    RfSchema *after;
} Change;

typedef struct Following {
    RfFlow *flow;
    RfEnvironment *environment;
    const RfPreview *known;
    GHashTable *changes;           /* a step's id, to a GArray with a Change for each port */
    const struct Following *outer; /* NULL unless this is a sub-flow of the flow that is rewritten */
} Following;

static void clear_change(gpointer data)
{
    Change *change = data;
    rf_unref(change->before);
    rf_unref(change->after);
}

static Following start(RfFlow *flow, const RfPreview *known)
{
    return (Following){flow, rf_environment_new(flow, NULL, NULL, NULL), known,
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref)};
}

static void finish(Following *self)
{
    rf_unref(self->environment);
    g_hash_table_unref(self->changes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Following, finish)

static Change *add_changes(Following *self, RfStep *step)
{
    GArray *changes = g_array_new(FALSE, TRUE, sizeof(Change));
    g_array_set_clear_func(changes, clear_change);
    g_array_set_size(changes, rf_step_n_ports(step));
    g_hash_table_insert(self->changes, g_strdup(rf_step_id(step)), changes);
    return (Change *)changes->data;
}

/* The preview may be of a flow that uses this one as a sub-flow. */
static const RfStepFacts *facts_of(const Following *self, RfStep *step)
{
    const RfLinks *links = self->known->links;
    if (g_strcmp0(rf_flow_path(rf_links_flow(links)), rf_flow_path(self->flow)) == 0)
        return rf_preview_facts(self->known, rf_step_id(step));
    for (guint i = 0; i < links->n_steps; i++)
        if (links->steps[i].step && g_str_equal(rf_step_id(links->steps[i].step), rf_step_id(step)) &&
            g_strcmp0(rf_flow_path(links->steps[i].environment->flow), rf_flow_path(self->flow)) == 0)
            return &self->known->facts[i];
    return NULL;
}

static RfSchema *known_schema(const Following *self, RfStep *step, guint port)
{
    const RfStepFacts *facts = facts_of(self, step);
    return facts && port < facts->n_ports ? facts->schemas[port] : NULL;
}

/* Fills in an input's columns, and returns whether the change reaches it. */
static gboolean find_input(const Following *self, RfStep *step, guint input, Change *change)
{
    RfLink link = rf_step_input(step, input);
    RfStep *from = rf_flow_find(self->flow, link.step);
    int port = from ? rf_step_find_port(from, link.port) : -1;
    const GArray *changes = port >= 0 ? g_hash_table_lookup(self->changes, link.step) : NULL;
    RfSchema *known = port >= 0 ? known_schema(self, from, (guint)port) : NULL;
    *change = changes ? g_array_index(changes, Change, port) : (Change){known, known};
    return changes != NULL;
}

/* NULL unless the step gives columns that binding can tell, without a look at any file or server. */
static RfOperator *bind_step(const Following *self, RfStep *step, const Change *inputs, gboolean after)
{
    guint count = rf_step_n_inputs(step);
    g_autofree RfSchema **schemas = g_new0(RfSchema *, count + 1);
    g_autofree const char **ids = g_new0(const char *, count + 1);
    for (guint input = 0; input < count; input++) {
        schemas[input] = after ? inputs[input].after : inputs[input].before;
        ids[input] = rf_step_input(step, input).step;
        if (!schemas[input])
            return NULL;
    }
    if (!count || !self->environment || !rf_step_type(step)->bind ||
        (rf_step_flags(step) & (RF_STEP_OUTPUT | RF_STEP_LATE_COLUMNS)))
        return NULL;
    return rf_binding_bind(&(RfBinding){self->environment, step, count, schemas, ids}, NULL);
}

static const char *renamed(const Change *change, const char *name)
{
    int column = change->before && change->after ? rf_schema_find(change->before, name, NULL) : -1;
    if (column < 0 || rf_schema_length(change->before) != rf_schema_length(change->after))
        return NULL;
    const char *now = rf_schema_field(change->after, (guint)column)->name;
    return g_str_equal(now, rf_schema_field(change->before, (guint)column)->name) ? NULL : now;
}

static const char *rename_mention(const char *name, guint input, gpointer inputs)
{
    return input < ((GArray *)inputs)->len ? renamed(&g_array_index((GArray *)inputs, Change, input), name)
                                           : NULL;
}

/* A pivot passes on the columns that it groups by, though what else it gives is known only from a preview. */
static void carry_over(Following *self, RfStep *step, const Change *input)
{
    RfSchema *known = known_schema(self, step, RF_PORT_MAIN);
    g_autoptr(GArray) kept = rf_step_get(step, "by") ? rf_step_get_entries(step, "by") : NULL;
    if (!kept || !input->before)
        return;
    g_autoptr(RfSchema) before = rf_schema_new();
    g_autoptr(RfSchema) after = rf_schema_new();
    for (guint i = 0; i < kept->len; i++) {
        int column = rf_schema_find(input->before, g_array_index(kept, RfEntry, i).name, NULL);
        if (column < 0)
            continue;
        RfField field = *rf_schema_field(input->before, (guint)column);
        rf_schema_add(before, &field);
        field.name = renamed(input, field.name) ? renamed(input, field.name) : field.name;
        rf_schema_add(after, &field);
    }
    for (guint i = rf_schema_length(before); known && i < rf_schema_length(known); i++) {
        rf_schema_add(before, rf_schema_field(known, i));
        rf_schema_add(after, rf_schema_field(known, i));
    }
    *add_changes(self, step) = (Change){g_steal_pointer(&before), g_steal_pointer(&after)};
}

static void note_changes(Following *self, RfStep *step, const RfOperator *before, const RfOperator *after)
{
    Change *changes = add_changes(self, step);
    for (guint port = 0; port < MIN(before->n_ports, after->n_ports); port++)
        changes[port] = (Change){rf_ref(before->schemas[port]), rf_ref(after->schemas[port])};
}

/* Of Change, for each input; NULL if `only_reached` and the change reaches none. */
static GArray *find_inputs(const Following *self, RfStep *step, gboolean only_reached)
{
    g_autoptr(GArray) inputs = g_array_new(FALSE, TRUE, sizeof(Change));
    g_array_set_size(inputs, rf_step_n_inputs(step));
    gboolean reached = !only_reached;
    for (guint input = 0; input < inputs->len; input++)
        reached |= find_input(self, step, input, &g_array_index(inputs, Change, input));
    return reached ? g_steal_pointer(&inputs) : NULL;
}

/* As the preview has it; NULL if it has none, or if the sub-flows form a cycle. */
static RfFlow *find_subflow(const Following *self, RfStep *step)
{
    const RfStepFacts *facts = facts_of(self, step);
    const RfLinks *links = self->known->links;
    RfFlow *flow = NULL;
    for (guint i = 0; facts && !flow && i < links->n_steps; i++)
        if (links->steps[i].step && links->steps[i].parent == facts - self->known->facts)
            flow = links->steps[i].environment->flow;
    for (const Following *each = self; flow && each; each = each->outer)
        if (each->flow == flow)
            return NULL;
    return flow;
}

static Change dup_change(Change change)
{
    return (Change){rf_ref(change.before), rf_ref(change.after)};
}

static void follow_steps(Following *self);

/* A sub-flow may give a column of its own under the old name, which later steps must go on using. */
static void follow_subflow(Following *self, RfStep *step, const GArray *inputs)
{
    RfFlow *flow = find_subflow(self, step);
    if (!flow)
        return;
    g_auto(Following) inner = start(flow, self->known);
    inner.outer = self;
    for (guint i = 0, input = 0; i < rf_flow_n_steps(flow) && input < inputs->len; i++)
        if (rf_step_type(rf_flow_step(flow, i)) == &rf_step_flow_input)
            *add_changes(&inner, rf_flow_step(flow, i)) = dup_change(g_array_index(inputs, Change, input++));
    follow_steps(&inner);

    Change *ports = add_changes(self, step);
    for (guint i = 0, n_outputs = 0; i < rf_flow_n_steps(flow); i++) {
        RfStep *output = rf_flow_step(flow, i);
        if (rf_step_type(output) != &rf_step_flow_output)
            continue;
        int port = n_outputs++ ? rf_step_find_port(step, rf_step_id(output)) : RF_PORT_MAIN;
        Change change;
        find_input(&inner, output, 0, &change);
        if (port >= 0 && !ports[port].before && change.before)
            ports[port] = dup_change(change);
    }
}

static void follow_steps(Following *self)
{
    guint n_acyclic = 0;
    g_autofree guint *order = rf_flow_order(self->flow, &n_acyclic);
    for (guint i = 0; i < n_acyclic; i++) {
        RfStep *step = rf_flow_step(self->flow, order[i]);
        g_autoptr(GArray) inputs = find_inputs(self, step, TRUE);
        if (!inputs)
            continue;
        if (rf_step_type(step) == &rf_step_subflow) {
            follow_subflow(self, step, inputs);
            continue;
        }
        g_autoptr(RfOperator) before = bind_step(self, step, (Change *)inputs->data, FALSE);
        if (rf_step_flags(step) & RF_STEP_LATE_COLUMNS)
            carry_over(self, step, (Change *)inputs->data);
        if (!self->outer)
            rf_flow_rewrite_mentions(self->flow, step, rename_mention, inputs);
        g_autoptr(RfOperator) after = before ? bind_step(self, step, (Change *)inputs->data, TRUE) : NULL;
        if (after)
            note_changes(self, step, before, after);
        else if (!self->outer && !(rf_step_flags(step) & RF_STEP_LATE_COLUMNS) && rf_step_n_ports(step))
            *add_changes(self, step) = dup_change(*(Change *)inputs->data);
    }
}

static void follow(Following *self)
{
    rf_flow_begin_edit(self->flow, NULL);
    follow_steps(self);
    rf_flow_end_edit(self->flow);
}

gboolean rf_follow_renaming(RfFlow *flow, RfFlow *before, RfStep *step, const RfPreview *known)
{
    g_auto(Following) self = start(flow, known);
    RfStep *old = rf_flow_find(before, rf_step_id(step));
    g_autoptr(GArray) inputs = find_inputs(&self, step, FALSE);
    g_autoptr(RfOperator) now = bind_step(&self, step, (Change *)inputs->data, TRUE);
    if (!now)
        return FALSE;
    g_autoptr(RfOperator) was =
        old && rf_step_n_inputs(old) == inputs->len && rf_steps_differ_in_names(old, step)
            ? bind_step(&self, old, (Change *)inputs->data, FALSE)
            : NULL;
    if (was) {
        note_changes(&self, step, was, now);
        follow(&self);
    }
    return TRUE;
}

void rf_follow_mapping(RfFlow *flow, RfStep *source, const char *lost, const char *found,
                       const RfPreview *known)
{
    g_auto(Following) self = start(flow, known);
    RfSchema *after = known_schema(&self, source, RF_PORT_MAIN);
    if (!after)
        return;
    RfSchema *before = rf_schema_new();
    for (guint i = 0; i < rf_schema_length(after); i++) {
        RfField field = *rf_schema_field(after, i);
        field.name = g_str_equal(field.name, found) ? lost : field.name;
        rf_schema_add(before, &field);
    }
    *add_changes(&self, source) = (Change){before, rf_ref(after)};
    follow(&self);
}

typedef struct {
    const GArray *inputs;
    GPtrArray *lost;
} Search;

static const char *note_if_lost(const char *name, guint input, gpointer data)
{
    Search *search = data;
    const RfSchema *schema =
        input < search->inputs->len ? g_array_index(search->inputs, Change, input).before : NULL;
    if (schema && *name && !strchr(name, '*') && rf_schema_find(schema, name, NULL) < 0 &&
        !g_ptr_array_find_with_equal_func(search->lost, name, g_str_equal, NULL))
        g_ptr_array_add(search->lost, g_strdup(name));
    return NULL;
}

GStrv rf_find_missing_columns(RfFlow *flow, RfStep *step, guint input, const RfPreview *known)
{
    g_auto(Following) self = start(flow, known);
    g_autoptr(GArray) inputs = find_inputs(&self, step, FALSE);
    GPtrArray *lost = g_ptr_array_new();
    for (guint i = 0; i < inputs->len; i++)
        if (i != input)
            g_array_index(inputs, Change, i).before = NULL;
    rf_step_visit_mentions(step, note_if_lost, &(Search){inputs, lost});
    g_ptr_array_add(lost, NULL);
    return (GStrv)g_ptr_array_free(lost, FALSE);
}

static RfStep *find_giver(const Following *self, RfStep *step, guint input, const char *name)
{
    Change columns;
    find_input(self, step, input, &columns);
    gboolean has_it = columns.before && rf_schema_find_exact(columns.before, name) >= 0;
    return has_it ? rf_flow_find(self->flow, rf_step_input(step, input).step) : NULL;
}

RfStep *rf_find_column_origin(RfFlow *flow, RfStep *step, guint input, const char *name,
                              const RfPreview *known)
{
    g_auto(Following) self = start(flow, known);
    RfStep *origin = NULL;
    RfStep *earlier = find_giver(&self, step, input, name);
    /* The preview may be from before an edit that has made a cycle. */
    for (guint turn = 0; earlier && turn < rf_flow_n_steps(flow); turn++) {
        origin = g_steal_pointer(&earlier);
        for (guint i = 0; !earlier && i < rf_step_n_inputs(origin); i++)
            earlier = find_giver(&self, origin, i, name);
    }
    return origin;
}

GStrv rf_find_lost_columns(RfFlow *flow, RfStep *source, const RfPreview *known)
{
    g_auto(Following) self = start(flow, known);
    GPtrArray *lost = g_ptr_array_new();
    RfSchema *own = known_schema(&self, source, RF_PORT_MAIN);
    *add_changes(&self, source) = (Change){rf_ref(own)};
    guint n_acyclic = 0;
    g_autofree guint *order = rf_flow_order(flow, &n_acyclic);
    for (guint i = 0; i < n_acyclic; i++) {
        RfStep *step = rf_flow_step(flow, order[i]);
        g_autoptr(GArray) inputs = find_inputs(&self, step, TRUE);
        const RfStepFacts *facts = inputs ? facts_of(&self, step) : NULL;
        if (facts && facts->error)
            rf_step_visit_mentions(step, note_if_lost, &(Search){inputs, lost});
        Change *changes = facts ? add_changes(&self, step) : NULL;
        for (guint port = 0; facts && port < rf_step_n_ports(step); port++)
            changes[port].before = rf_ref(known_schema(&self, step, port));
    }
    g_ptr_array_add(lost, NULL);
    return (GStrv)g_ptr_array_free(lost, FALSE);
}
