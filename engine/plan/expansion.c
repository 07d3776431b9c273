/* Puts the steps of sub-flows beside the flow's own, and resolves the links through them. */
#include "base/file.h"
#include "flow/paths.h"
#include "plan/links-private.h"
#include "steps/flows/subflow.h"
#include "steps/registry.h"

/* One use of a flow. */
typedef struct Scope Scope;
struct Scope {
    RfEnvironment *environment;
    const Scope *outer;
    guint step;          /* its subflow step, or RF_NO_STEP */
    char *identity;      /* of its file */
    GHashTable *indexes; /* by the ids in that flow */
    GArray *inputs;      /* the indexes of its input steps */
    GArray *outputs;     /* and of its output steps */
};

typedef struct {
    RfLinks *links;
    GArray *steps;     /* of RfLinkedStep */
    GPtrArray *scopes; /* outer ones first */
    GHashTable *inner; /* a subflow step's index, to its Scope */
    GHashTable *flows; /* by flow_key(), so that each is loaded once */
} Expansion;

static RfLinkedStep *step_at(const Expansion *self, guint index)
{
    return &g_array_index(self->steps, RfLinkedStep, index);
}

static void free_scope(gpointer data)
{
    Scope *scope = data;
    g_free(scope->identity);
    g_hash_table_unref(scope->indexes);
    g_array_unref(scope->inputs);
    g_array_unref(scope->outputs);
    g_free(scope);
}

static void add_step(Expansion *self, Scope *scope, RfStep *step)
{
    guint index = self->steps->len;
    const RfStepType *type = rf_step_type(step);

    char *id = scope->outer ? g_strconcat(step_at(self, scope->step)->id, "/", rf_step_id(step), NULL)
                            : g_strdup(rf_step_id(step));
    RfLinkedStep linked = {
        .step = step,
        .environment = scope->environment,
        .parent = scope->step,
        .id = id,
        .described = rf_step_describe(step, id),
        .flags = rf_step_flags(step),
        .n_ports = MAX(rf_step_n_ports(step), RF_PORT_EXTRA),
        .is_subflow = type == &rf_step_subflow,
        .loses_rows = rf_step_on_error(step) == RF_ON_ERROR_REJECT,
    };
    g_array_append_val(self->steps, linked);
    g_hash_table_insert(scope->indexes, (gpointer)rf_step_id(step), GUINT_TO_POINTER(index));
    if (type == &rf_step_flow_input || type == &rf_step_flow_output)
        g_array_append_val(type == &rf_step_flow_input ? scope->inputs : scope->outputs, index);
}

/* Takes over `environment`. */
static Scope *add_scope(Expansion *self, RfEnvironment *environment, const Scope *outer, guint step)
{
    const char *path = rf_flow_path(environment->flow);
    Scope *scope = g_new(Scope, 1);
    *scope = (Scope){environment,
                     outer,
                     step,
                     path ? rf_file_identity(path) : NULL,
                     g_hash_table_new(g_str_hash, g_str_equal),
                     g_array_new(FALSE, FALSE, sizeof(guint)),
                     g_array_new(FALSE, FALSE, sizeof(guint))};
    g_ptr_array_add(self->scopes, scope);
    g_ptr_array_add(self->links->environments, environment);
    for (guint i = 0; i < rf_flow_n_steps(environment->flow); i++)
        add_step(self, scope, rf_flow_step(environment->flow, i));
    return scope;
}

/* Through a link in another folder, one file is another flow: its paths start there. */
static char *flow_key(const char *path)
{
    g_autofree char *identity = rf_file_identity(path);
    g_autofree char *folder = rf_path_folder(path);
    return g_strjoin("\n", identity, folder, NULL);
}

static RfFlow *load_subflow(Expansion *self, const Scope *scope, RfStep *step, GError **error)
{
    if (rf_json_is_empty(rf_step_get(step, "path"))) {
        rf_fail(error, RF_ERROR_FLOW, "Its flow (path) is not chosen");
        return NULL;
    }
    g_autofree char *path = rf_environment_path(scope->environment, step, "path", error);
    if (!path)
        return NULL;
    g_autofree char *identity = rf_file_identity(path);
    guint depth = 0;
    for (const Scope *outer = scope; outer; outer = outer->outer) {
        if (g_strcmp0(outer->identity, identity) == 0) {
            g_autofree char *name = g_filename_display_basename(path);
            rf_fail(error, RF_ERROR_FLOW, "The sub-flows form a cycle: %s would contain itself", name);
            return NULL;
        }
        if (++depth > RF_MAX_SUBFLOW_DEPTH) {
            rf_fail(error, RF_ERROR_LIMIT, "Sub-flows are nested deeper than the limit of %d",
                    RF_MAX_SUBFLOW_DEPTH);
            return NULL;
        }
    }
    g_autofree char *key = flow_key(path);
    RfFlow *flow = g_hash_table_lookup(self->flows, key);
    if (!flow && (flow = rf_flow_load(path, rf_step_types(), error)))
        g_hash_table_insert(self->flows, g_steal_pointer(&key), flow);
    if (flow && self->steps->len + rf_flow_n_steps(flow) > RF_MAX_STEPS) {
        rf_fail(error, RF_ERROR_LIMIT,
                "With its sub-flows, the flow has more than the limit of 10,000 steps");
        return NULL;
    }
    return flow;
}

static void expand_subflow(Expansion *self, const Scope *scope, guint index)
{
    RfStep *step = step_at(self, index)->step;
    g_autoptr(GError) error = NULL;
    RfFlow *flow = load_subflow(self, scope, step, &error);
    RfEnvironment *environment =
        flow ? rf_environment_new_inner(scope->environment, step, flow, &error) : NULL;
    if (!environment) {
        step_at(self, index)->problem = g_strdup(error->message);
        return;
    }
    Scope *inner = add_scope(self, environment, scope, index);
    g_hash_table_insert(self->inner, GUINT_TO_POINTER(index), inner);
    RfLinkedStep *linked = step_at(self, index);
    linked->n_ports = MAX(inner->outputs->len + 1, RF_PORT_EXTRA);
    if (rf_step_n_inputs(step) > inner->inputs->len)
        linked->problem = g_strdup_printf("It has %u links, but its flow has input steps for only %u",
                                          rf_step_n_inputs(step), inner->inputs->len);
}

static char *describe_missing_step(const Scope *scope, const char *id)
{
    guint count = 0;
    g_autofree gpointer *ids = g_hash_table_get_keys_as_array(scope->indexes, &count);
    const char *nearest = rf_nearest_name(id, (const char *const *)ids, count);
    return nearest ? g_strdup_printf("Its input is missing. There is no step “%s”. Did you mean “%s”?", id,
                                     nearest)
                   : g_strdup_printf("Its input is missing. There is no step “%s”", id);
}

/* Returns what is wrong with the link, or NULL. */
static char *resolve(const Expansion *self, const Scope *scope, RfLink link, RfSource *source)
{
    gpointer found = NULL;
    if (!g_hash_table_lookup_extended(scope->indexes, link.step, NULL, &found))
        return describe_missing_step(scope, link.step);
    const RfLinkedStep *from = step_at(self, GPOINTER_TO_UINT(found));
    const Scope *inner = g_hash_table_lookup(self->inner, found);
    *source = (RfSource){GPOINTER_TO_UINT(found)};
    if (from->is_subflow && from->problem)
        return NULL;
    for (guint i = 0; inner && i < inner->outputs->len; i++) {
        source->step = g_array_index(inner->outputs, guint, i);
        if (!link.port || g_str_equal(rf_step_id(step_at(self, source->step)->step), link.port))
            return NULL;
    }
    int port = inner ? -1 : rf_step_find_port(from->step, link.port);
    source->port = (guint)port;
    if (port >= 0)
        return NULL;
    if (inner && !link.port)
        return g_strdup_printf("It follows “%s”, whose flow has no output step", link.step);
    if (from->flags & RF_STEP_OUTPUT)
        return g_strdup_printf("It follows “%s”, which is an output and gives no rows", link.step);
    return g_strdup_printf("Its input “%s” has no port “%s”%s", link.step, link.port,
                           g_strcmp0(link.port, "errors") ? "" : " unless on_error is reject");
}

static char *describe_unlinked(RfStep *step, guint input)
{
    const char *const *labels = rf_step_type(step)->input_labels;
    return labels ? g_strdup_printf("Its input “%s” is not linked to a step", labels[input])
                  : g_strdup("Its input is not linked to a step");
}

static void add_input(RfLinkedStep *linked, RfSource source, const char *id)
{
    linked->inputs = g_renew(RfSource, linked->inputs, linked->n_inputs + 1);
    linked->input_ids = g_renew(const char *, linked->input_ids, linked->n_inputs + 1);
    linked->inputs[linked->n_inputs] = source;
    linked->input_ids[linked->n_inputs++] = id;
}

/* Gives `linked` one input of `step`, which is itself or, for an input step, its subflow step. */
static void link_input(Expansion *self, const Scope *scope, RfStep *step, guint input, RfLinkedStep *linked)
{
    RfLink link = rf_step_input(step, input);
    RfSource source = {0};
    g_autofree char *problem =
        link.step ? resolve(self, scope, link, &source) : describe_unlinked(step, input);
    if (!problem)
        add_input(linked, source, link.step);
    else if (!linked->problem)
        linked->problem = g_steal_pointer(&problem);
}

static void link_step(Expansion *self, const Scope *scope, guint index)
{
    RfLinkedStep *linked = step_at(self, index);
    const Scope *inner = g_hash_table_lookup(self->inner, GUINT_TO_POINTER(index));
    if (linked->is_subflow) {
        for (guint i = 0; inner && i < inner->outputs->len; i++)
            add_input(linked, (RfSource){g_array_index(inner->outputs, guint, i)}, NULL);
        return;
    }
    guint count = MAX(rf_step_n_inputs(linked->step), MIN(rf_step_type(linked->step)->n_inputs, 1));
    for (guint input = 0; input < count; input++)
        link_input(self, scope, linked->step, input, linked);
}

static void link_input_steps(Expansion *self, const Scope *scope)
{
    for (guint i = 0; i < scope->inputs->len; i++) {
        RfLinkedStep *linked = step_at(self, g_array_index(scope->inputs, guint, i));
        if (scope->outer)
            link_input(self, scope->outer, step_at(self, scope->step)->step, i, linked);
        else
            linked->problem = g_strdup("It gets its rows from a flow that uses this one as a sub-flow");
    }
}

static void for_each_step(Expansion *self, void (*visit)(Expansion *, const Scope *, guint))
{
    guint index = 0;
    for (guint i = 0; i < self->scopes->len; i++) {
        const Scope *scope = self->scopes->pdata[i];
        for (guint count = rf_flow_n_steps(scope->environment->flow); count; count--)
            visit(self, scope, index++);
    }
}

static void expand_if_subflow(Expansion *self, const Scope *scope, guint index)
{
    if (step_at(self, index)->is_subflow)
        expand_subflow(self, scope, index);
}

void rf_links_expand(RfLinks *links, RfEnvironment *environment, RfFlow *edited)
{
    g_autoptr(GPtrArray) scopes = g_ptr_array_new_with_free_func(free_scope);
    g_autoptr(GHashTable) inner = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) flows = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    Expansion self = {links, g_array_new(FALSE, FALSE, sizeof(RfLinkedStep)), scopes, inner, flows};
    if (edited && rf_flow_path(edited))
        g_hash_table_insert(flows, flow_key(rf_flow_path(edited)), g_object_ref(edited));

    add_scope(&self, rf_ref(environment), NULL, RF_NO_STEP);
    for_each_step(&self, expand_if_subflow);
    for_each_step(&self, link_step);
    for (guint i = 0; i < scopes->len; i++)
        link_input_steps(&self, scopes->pdata[i]);
    links->n_steps = self.steps->len;
    links->steps = (RfLinkedStep *)g_array_free(self.steps, FALSE);
}
