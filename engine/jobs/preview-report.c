/* From the steps' results to what a preview says. */
#include "jobs/preview-private.h"
#include "plan/clash.h"

static void add_problem(RfPreviewing *self, guint index, const char *message)
{
    const RfLinkedStep *steps = self->links->steps;
    g_hash_table_insert(self->preview->problems, g_strdup(steps[index].id), g_strdup(message));
    for (guint outer = steps[index].parent; outer != RF_NO_STEP; outer = steps[outer].parent)
        if (!g_hash_table_contains(self->preview->problems, steps[outer].id))
            g_hash_table_insert(self->preview->problems, g_strdup(steps[outer].id),
                                g_strdup_printf("Step %s: %s", steps[index].described, message));
}

static void add_warning(RfPreviewing *self, guint index, const char *message)
{
    if (self->visits[index].shown)
        g_ptr_array_add(self->preview->warnings,
                        g_strdup_printf("Step %s: %s", self->links->steps[index].described, message));
}

/* What would fail in a run too. */
static const char *find_error(const RfPreviewing *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    const RfVisit *visit = &self->visits[index];
    if (linked->problem || linked->presence != RF_PRESENT)
        return linked->presence == RF_PRESENT ? linked->problem : NULL;
    if (!visit->result)
        return NULL;
    return visit->skipped ? visit->result->run_error : visit->altered ? NULL : visit->result->error;
}

static RfTable *table_at(const RfPreviewing *self, RfSource source)
{
    guint port = 0;
    const RfStepResult *result = rf_preview_result_at(self, source, &port);
    const RfVisit *visit = &self->visits[source.step];
    gboolean has_rows = result && (result != visit->result || (visit->shown && visit->failed == RF_NO_STEP));
    return has_rows ? rf_ref(result->tables[port]) : NULL;
}

static void take_facts(RfPreviewing *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    const RfStepResult *own = self->visits[index].result;
    RfStepFacts *facts = &self->preview->facts[index];
    facts->n_ports = linked->n_ports;
    facts->schemas = g_new0(RfSchema *, linked->n_ports);
    facts->tables = g_new0(RfTable *, linked->n_ports);
    facts->counts = g_new(gint64, linked->n_ports);
    for (guint port = 0; port < linked->n_ports; port++) {
        RfSource source =
            linked->is_subflow ? rf_links_rows_at(self->links, index, port) : (RfSource){index, port};
        const RfVisit *visit = &self->visits[source.step];
        guint own_port = 0;
        const RfStepResult *result = rf_preview_result_at(self, source, &own_port);
        /* Counts from before a sample, or beside it, are of other rows. */
        gboolean counted = result && (visit->shown || !visit->behind || result != visit->result);
        facts->schemas[port] = result ? rf_ref(result->schemas[own_port]) : NULL;
        facts->tables[port] = table_at(self, source);
        facts->sampled |= visit->stand_ins[source.port].sample != NULL;
        facts->counts[port] = counted ? result->counts[own_port] : -1;
    }
    facts->right = own ? rf_ref(own->right) : NULL;
    facts->error = g_strdup(find_error(self, index));
    facts->measures =
        own && own->measures && !own->partial && !own->glanced ? g_array_ref(own->measures) : NULL;
    facts->detected = own && own->detected && !own->glanced ? g_array_ref(own->detected) : NULL;
    guint storing = linked->is_subflow ? rf_links_rows_at(self->links, index, RF_PORT_MAIN).step : index;
    facts->persisted = self->request->store && self->links->steps[storing].persist;
    if (facts->persisted)
        facts->result = rf_result_status(self->links, index, rf_sample_store_workspace(self->request->store));
}

static void report_step(RfPreviewing *self, guint index, const char *clash)
{
    RfPreview *preview = self->preview;
    const RfLinkedStep *linked = &self->links->steps[index];
    const RfVisit *visit = &self->visits[index];
    take_facts(self, index);
    const char *obstacles[] = {
        linked->loses_rows && linked->presence == RF_PRESENT ? RF_LOSES_ROWS_MESSAGE : NULL, clash};
    for (gsize i = 0; i < G_N_ELEMENTS(obstacles); i++) {
        if (obstacles[i]) {
            add_problem(self, index, obstacles[i]);
            add_warning(self, index, obstacles[i]);
        }
    }
    if (preview->facts[index].error)
        add_problem(self, index, preview->facts[index].error);
    preview->glanced |= visit->result && visit->result->glanced;
    if (!visit->shown)
        return;
    for (guint i = 0; visit->result && !visit->result->error && i < visit->result->warnings->len; i++)
        add_warning(self, index, visit->result->warnings->pdata[i]);
    for (guint port = 0; port < linked->n_ports; port++)
        if (visit->stand_ins[port].sample && !visit->stand_ins[port].result->whole)
            add_warning(
                self, index,
                "One of its ports is sampled and another is not, so their rows are not in proportion");
    preview->uses_initial |= !linked->n_inputs;
    preview->unchecked |= visit->result && visit->result->unchecked;
    preview->is_volatile |= linked->is_volatile;
    preview->whole &= !visit->skipped;
    /* A step that failed on partial rows has no later result to say so. */
    preview->partial |= visit->result && visit->result->partial;
}

/* Depth first, so that the first input's come first. */
static void list_used_samples(RfPreviewing *self)
{
    g_autofree guint8 *seen = g_new0(guint8, self->links->n_steps);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(RfSource));
    g_array_append_vals(pending, &(RfSource){self->step, self->preview->port}, 1);
    while (pending->len) {
        RfSource source = g_array_index(pending, RfSource, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        const RfVisit *visit = &self->visits[source.step];
        RfSample *sample = visit->stand_ins[source.port].sample;
        if (sample && !g_ptr_array_find(self->preview->used, sample, NULL))
            g_ptr_array_add(self->preview->used, g_object_ref(sample));
        for (guint input = visit->n_inputs; !sample && !seen[source.step] && input-- > 0;)
            g_array_append_val(pending, visit->inputs[input]);
        seen[source.step] |= !sample;
    }
}

static void take_inputs(RfPreviewing *self)
{
    RfPreview *preview = self->preview;
    const RfStepResult *own = self->visits[self->step].result;
    for (guint input = 0; input < preview->n_inputs; input++) {
        RfSource source = rf_preview_input(self, input);
        if (source.step == RF_NO_STEP)
            continue;
        guint port = 0;
        const RfStepResult *from = rf_preview_result_at(self, source, &port);
        RfSchema *schema = from ? from->schemas[port] : NULL;
        if (!preview->at_sample)
            preview->inputs[input] =
                input == 1 && own && own->right ? rf_ref(own->right) : table_at(self, source);
        /* A skipped step's further inputs are not computed either. */
        if (!preview->inputs[input] && schema && (preview->at_sample || !self->visits[source.step].shown))
            preview->inputs[input] = rf_table_new(schema);
    }
}

static RfSource rows_at(const RfPreviewing *self, guint port)
{
    return self->links->steps[self->step].is_subflow ? rf_links_rows_at(self->links, self->step, port)
                                                     : (RfSource){self->step, port};
}

static void explain_failure(RfPreviewing *self, guint failed, const char *failure)
{
    RfPreview *preview = self->preview;
    const RfVisit *visit = &self->visits[failed];
    for (guint port = 0; !failure; port++)
        failure = visit->stand_ins[port].result ? visit->stand_ins[port].result->error : NULL;
    gboolean unsure = visit->altered && visit->result && visit->result->error;
    preview->error = g_strconcat(
        failure, unsure ? " (previews leave out a step before it that is for runs only)" : "", NULL);
    preview->failed_step = g_strdup(self->links->steps[failed].id);
    preview->needs_trust = visit->result && failure == visit->result->untrusted;
}

static void take_rows(RfPreviewing *self)
{
    RfPreview *preview = self->preview;
    RfSource source = rows_at(self, preview->port);
    const RfVisit *visit = &self->visits[source.step];
    const RfStandIn *stand_in = &visit->stand_ins[source.port];
    preview->at_sample = stand_in->sample != NULL;
    if (stand_in->sample && stand_in->result->error)
        explain_failure(self, source.step, stand_in->result->error);
    else if (!stand_in->sample && visit->failed != RF_NO_STEP)
        explain_failure(self, visit->failed, self->visits[visit->failed].failure);
    guint port = 0;
    const RfStepResult *result = rf_preview_result_at(self, source, &port);
    preview->whole &= !result || result->whole;

    take_inputs(self);
    preview->n_ports = self->links->steps[self->step].n_ports;
    preview->ports = g_new0(RfTable *, preview->n_ports);
    for (guint each = 0; !preview->error && each < preview->n_ports; each++)
        preview->ports[each] = table_at(self, rows_at(self, each));
    list_used_samples(self);
}

void rf_preview_report(RfPreviewing *self)
{
    g_autoptr(GPtrArray) clashes = rf_find_clashes(self->links);
    self->preview->facts = g_new0(RfStepFacts, self->links->n_steps + 1);
    for (guint i = 0; i < self->links->n_steps; i++)
        report_step(self, self->links->order[i], clashes->pdata[self->links->order[i]]);
    if (self->step != RF_NO_STEP)
        take_rows(self);
}
