/* The work of a preview: reading its samples, and computing or binding each step. */
#include "flow/setting.h"
#include "jobs/preview-private.h"
#include "jobs/scan.h"

/* A deferred column is read by way of all those before it, on the reader's stack. */
enum {
    MOST_LAZY_STEPS = 200
};

void rf_preview_touch(const RfPreviewing *self, RfStepResult *result, gboolean costly, guint rank)
{
    result->last_used = self->number << 32 | (costly ? G_MAXUINT32 : rank);
}

RfStepResult *rf_preview_result_at(const RfPreviewing *self, RfSource source, guint *port)
{
    const RfVisit *visit = &self->visits[source.step];
    const RfStandIn *stand_in = &visit->stand_ins[source.port];
    RfStepResult *result = stand_in->sample ? stand_in->result : visit->result;
    *port = stand_in->sample ? RF_PORT_MAIN : source.port;
    return result && *port < result->n_ports ? result : NULL;
}

static void add_reader(RfPreviewing *self, RfSource source, int count)
{
    if (source.step != RF_NO_STEP && !self->visits[source.step].stand_ins[source.port].sample)
        self->visits[source.step].n_readers += (guint)count;
}

static RfEffort choose_effort(const RfPreviewing *self, guint index)
{
    if (!self->lazy)
        return RF_EFFORT_FULL;
    return self->visits[index].needs_ports ? RF_EFFORT_LAZY : RF_EFFORT_MAIN_PORT;
}

static RfStepResult *find_kept(const RfPreviewing *self, const char *key)
{
    RfStepResult *kept = g_hash_table_lookup(self->results->by_key, key);
    return kept && (self->may_glance || !kept->glanced) ? kept : NULL;
}

/* From the last step back: a result that is kept needs no rows of the steps before it. */
static void find_due_steps(RfPreviewing *self)
{
    if (self->step != RF_NO_STEP && self->visits[self->step].shown) {
        self->visits[self->step].n_readers++;
        self->visits[self->step].needs_ports = TRUE;
        for (guint input = 0; input < self->preview->n_inputs; input++)
            add_reader(self, rf_preview_input(self, input), 1);
    }
    for (guint i = self->links->n_steps; i-- > 0;) {
        RfVisit *visit = &self->visits[self->links->order[i]];
        const RfStepResult *kept = visit->result = rf_ref(find_kept(self, visit->key));
        visit->due =
            visit->shown && (!kept || !kept->computed || (kept->dropped && visit->n_readers) ||
                             (kept->unchecked && !self->lazy) || (kept->lacks_ports && visit->needs_ports) ||
                             (kept->partial && self->request->complete));
        for (guint input = 0; visit->due && input < visit->n_inputs; input++)
            add_reader(self, visit->inputs[input], 1);
        for (guint input = 0; visit->shown && input < visit->n_inputs; input++)
            self->visits[visit->inputs[input].step].needs_ports |= visit->inputs[input].port >= RF_PORT_EXTRA;
    }
}

static void read_sample(RfPreviewing *self, RfStandIn *stand_in)
{
    RfStepResult *result = g_hash_table_lookup(self->results->by_key, stand_in->key);
    if (result && !result->dropped) {
        stand_in->result = rf_ref(result);
    } else {
        g_autoptr(GError) error = NULL;
        RfTable *table = rf_sample_read(stand_in->sample, &self->options, &error);
        result = stand_in->result = rf_step_result_new(1);
        result->whole = stand_in->sample->whole && stand_in->sample->state == RF_SAMPLE_VALID;
        if (table) {
            rf_step_result_set_table(result, RF_PORT_MAIN, table);
            rf_step_results_add(self->results, stand_in->key, rf_ref(result), NULL, 0);
        } else {
            result->error = g_strdup(error->message);
        }
    }
    rf_preview_touch(self, result, TRUE, 0);
}

gboolean rf_have_same_columns(const RfSchema *a, const RfSchema *b)
{
    g_autoptr(JsonNode) left = a ? rf_schema_to_json(a) : NULL;
    g_autoptr(JsonNode) right = b ? rf_schema_to_json(b) : NULL;
    return left && right && rf_json_equal(left, right);
}

/* Its first input goes to its main port, and nothing to the others, whose columns only binding can tell. */
static RfStepResult *skip(RfPreviewing *self, const RfLinkedStep *linked, RfBinding *binding,
                          RfTable *const *tables)
{
    g_autoptr(RfStepResult) bound =
        binding->n_inputs == linked->n_inputs
            ? rf_step_result_compute(binding, NULL, RF_EFFORT_FULL, &self->options)
            : NULL;
    RfStepResult *result = rf_step_result_new(linked->n_ports);
    for (guint port = 0; port < linked->n_ports; port++) {
        RfSchema *own = bound ? bound->schemas[port] : NULL;
        RfSchema *schema = port == RF_PORT_MAIN || !own ? binding->inputs[0] : own;
        if (port != RF_PORT_MAIN && !rf_step_has_port(linked->step, port))
            continue;
        if (tables)
            rf_step_result_set_table(result, port,
                                     port == RF_PORT_MAIN ? rf_ref(tables[0]) : rf_table_new(schema));
        else
            result->schemas[port] = rf_ref(schema);
    }
    result->alters = !bound || !rf_have_same_columns(bound->schemas[RF_PORT_MAIN], binding->inputs[0]);
    result->run_error = bound ? g_strdup(bound->error) : NULL;
    g_ptr_array_add(result->warnings, g_strdup("It is for runs only, so previews pass its input on"));
    return result;
}

static RfStepResult *compute_with_partners(RfPreviewing *self, guint index, RfBinding *binding,
                                           RfTable *const *inputs)
{
    g_autoptr(GError) error = NULL;
    gboolean cut = FALSE;
    RfTable *right = rf_find_partners(self, index, inputs, &cut, &error);
    RfTable *tables[] = {inputs[0], right ? right : inputs[1]};
    RfBinding with_partners = *binding;
    with_partners.inputs = (RfSchema *[]){tables[0]->schema, tables[1]->schema};
    RfStepResult *result =
        rf_step_result_compute(&with_partners, tables, choose_effort(self, index), &self->options);
    result->right = right;
    result->partial = !right;
    if (error && !result->error)
        g_ptr_array_add(result->warnings,
                        g_strconcat("Rows may lack partners, as its right side could not be read in full. ",
                                    error->message, NULL));
    if (cut)
        g_ptr_array_add(
            result->warnings,
            g_strdup("Its rows have more partners than a preview keeps, so some have only their first ones"));
    return result;
}

/* What a step's inputs give it. */
typedef struct {
    RfSchema **schemas;
    RfTable **tables;
    gboolean known, partial, glanced, unchecked, whole, right_whole;
} Given;

static void clear_given(Given *given)
{
    g_free(given->schemas);
    g_free(given->tables);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, clear_given)

static Given gather(const RfPreviewing *self, RfVisit *visit)
{
    Given given = {g_new0(RfSchema *, visit->n_inputs + 1), g_new0(RfTable *, visit->n_inputs + 1),
                   .known = TRUE, .whole = TRUE};
    for (guint input = 0; input < visit->n_inputs; input++) {
        RfSource source = visit->inputs[input];
        const RfVisit *before = &self->visits[source.step];
        gboolean sampled = before->stand_ins[source.port].sample != NULL;
        guint port = 0;
        const RfStepResult *from = rf_preview_result_at(self, source, &port);
        if (visit->failed == RF_NO_STEP && (!sampled || from->error))
            visit->failed = sampled ? source.step : before->failed;
        visit->altered |= !sampled && before->altered;
        if (!from || from->error || !from->schemas[port]) {
            given.known = FALSE;
            given.partial |= from && from->partial;
            continue;
        }
        given.schemas[input] = from->schemas[port];
        given.tables[input] = from->tables[port];
        given.partial |= from->partial;
        given.glanced |= from->glanced;
        given.unchecked |= from->unchecked;
        given.whole &= given.right_whole = from->whole;
    }
    return given;
}

static gboolean matches_on_keys(const RfLinkedStep *linked)
{
    const RfSetting *keys = rf_step_type_find_setting(rf_step_type(linked->step), "on");
    return (linked->flags & RF_STEP_MATCHES) && rf_step_setting_applies(linked->step, keys);
}

static void renew_result(RfPreviewing *self, guint index, const Given *given, gboolean with_rows)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    RfVisit *visit = &self->visits[index];
    RfBinding binding = {linked->environment, linked->step, visit->n_inputs, given->schemas,
                         linked->input_ids};
    RfTable *const *tables = with_rows ? given->tables : NULL;
    RfStepResult *result = NULL;
    linked->environment->trusted =
        self->request->trusted && with_rows && !visit->skipped && !(linked->flags & RF_STEP_OUTPUT);
    linked->environment->may_glance = self->may_glance;
    linked->environment->glanced = FALSE;
    if (visit->skipped)
        result = skip(self, linked, &binding, tables);
    else if (tables && matches_on_keys(linked) && !given->right_whole)
        result = compute_with_partners(self, index, &binding, tables);
    else
        result = rf_step_result_compute(&binding, tables, choose_effort(self, index), &self->options);
    linked->environment->trusted = linked->environment->may_glance = FALSE;
    result->glanced = given->glanced || linked->environment->glanced;
    result->partial |= given->partial;
    result->unchecked |= given->unchecked;
    result->whole &= given->whole;
    rf_unref(visit->result);
    visit->result = result;
    if (!g_cancellable_is_cancelled(self->options.cancellable))
        rf_step_results_add(self->results, visit->key, rf_ref(result), given->tables, visit->n_inputs);
    self->preview->steps_computed += with_rows && visit->n_inputs && !visit->skipped && !result->untrusted;
}

/* Why a step cannot even be bound. */
static const char *find_obstacle(const RfPreviewing *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    const RfVisit *visit = &self->visits[index];
    if (linked->problem)
        return linked->problem;
    if (linked->presence == RF_ABSENT && !linked->n_inputs)
        return rf_describe_presence(linked);
    if (visit->skipped && !visit->n_inputs)
        return "It is for runs only, so previews have none of its rows";
    if (rf_reads_standard_input(linked) && !(self->may_read_standard_input && visit->shown))
        return "Standard input can be read only from the command line";
    return NULL;
}

static void visit_step(RfPreviewing *self, guint index, guint rank)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    RfVisit *visit = &self->visits[index];
    for (guint port = 0; port < linked->n_ports; port++)
        if (visit->stand_ins[port].sample)
            read_sample(self, &visit->stand_ins[port]);
    visit->failure = find_obstacle(self, index);
    g_auto(Given) given = gather(self, visit);
    gboolean disabled = linked->presence == RF_DISABLED;

    /* Columns that came from a join without its partners may have been others. */
    gboolean outdated = visit->result && !visit->shown && !visit->result->computed &&
                        visit->result->partial && !given.partial;
    gboolean with_rows = visit->due && visit->failed == RF_NO_STEP && !disabled;
    if (visit->failure || linked->is_subflow || !given.known)
        g_clear_pointer(&visit->result, rf_unref);
    else if (with_rows || !visit->result || outdated)
        renew_result(self, index, &given, with_rows);

    if (visit->result) {
        rf_preview_touch(self, visit->result,
                         visit->shown && (!visit->n_inputs || (linked->flags & RF_STEP_VOLATILE)), rank);
        visit->failure = visit->result->error ? visit->result->error : visit->result->untrusted;
        visit->altered |= visit->result->alters;
    }
    if (disabled)
        visit->failure = rf_describe_presence(linked);
    if (visit->failure && (visit->failed == RF_NO_STEP || linked->problem))
        visit->failed = index;
    for (guint input = 0; visit->due && !linked->is_subflow && input < visit->n_inputs; input++)
        add_reader(self, visit->inputs[input], -1);
}

static void make_room(RfPreviewing *self)
{
    g_autoptr(GHashTable) in_use = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->links->n_steps; i++) {
        const RfVisit *visit = &self->visits[i];
        if (visit->result &&
            (visit->n_readers || (visit->shown && (self->links->steps[i].flags & RF_STEP_VOLATILE))))
            g_hash_table_add(in_use, visit->result);
        for (guint port = 0; port < self->links->steps[i].n_ports; port++)
            if (visit->stand_ins[port].result)
                g_hash_table_add(in_use, visit->stand_ins[port].result);
    }
    rf_step_results_trim(self->results, in_use);
}

void rf_preview_visit_steps(RfPreviewing *self)
{
    guint n_shown = 0;
    for (guint i = 0; i < self->links->n_steps; i++)
        n_shown += self->visits[i].shown;
    self->lazy = self->request->lazy && n_shown <= MOST_LAZY_STEPS;
    find_due_steps(self);
    for (guint i = 0; i < self->links->n_steps && !g_cancellable_is_cancelled(self->options.cancellable);
         i++) {
        guint index = self->links->order[i];
        visit_step(self, index, i);
        if ((self->visits[index].due || i + 1 == self->links->n_steps) &&
            rf_step_results_are_full(self->results))
            make_room(self);
    }
}
