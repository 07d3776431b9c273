/* Which samples a preview starts from, which steps lead from them, and what each result is kept under. */
#include "base/file.h"
#include "flow/fingerprint.h"
#include "jobs/ancestry.h"
#include "jobs/preview-private.h"
#include "steps/flows/subflow.h"

static gboolean is_run_only(const RfLinkedStep *linked)
{
    return g_strcmp0(rf_step_get_text(linked->step, "mode"), "run-only") == 0;
}

gboolean rf_reads_standard_input(const RfLinkedStep *linked)
{
    g_autofree char *file =
        linked->files ? rf_environment_file(linked->environment, linked->step, RF_SETTING_SOURCE_PATH) : NULL;
    return g_strcmp0(file, "-") == 0;
}

/* The input step that takes one of a subflow step's links; NULL if there is none, or it is not linked. */
static const RfLinkedStep *find_entrance(const RfLinks *links, guint subflow, guint input)
{
    for (const RfLinkedStep *linked = links->steps; linked < links->steps + links->n_steps; linked++)
        if (linked->parent == subflow && rf_step_type(linked->step) == &rf_step_flow_input && !input--)
            return linked->n_inputs ? linked : NULL;
    return NULL;
}

RfSource rf_preview_input(const RfPreviewing *self, guint input)
{
    const RfLinkedStep *linked = &self->links->steps[self->step];
    if (linked->is_subflow) {
        const RfLinkedStep *entrance = find_entrance(self->links, self->step, input);
        return entrance ? entrance->inputs[0] : (RfSource){RF_NO_STEP};
    }
    /* The links leave out an input that leads nowhere. */
    guint next = 0;
    for (guint each = 0; each <= input && next < linked->n_inputs; each++) {
        if (g_strcmp0(rf_step_input(linked->step, each).step, linked->input_ids[next]) != 0)
            continue;
        if (each == input)
            return linked->inputs[next];
        next++;
    }
    return (RfSource){RF_NO_STEP};
}

/* A sub-flow that is for runs only is skipped at its output steps: the first passes its first input on. */
static void take_inputs(RfPreviewing *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    RfVisit *visit = &self->visits[index];
    const RfLinkedStep *passed = linked;
    visit->skipped = !linked->is_subflow && is_run_only(linked);
    if (rf_step_type(linked->step) == &rf_step_flow_output && linked->parent != RF_NO_STEP &&
        is_run_only(&self->links->steps[linked->parent])) {
        visit->skipped = TRUE;
        gboolean first = rf_links_rows_at(self->links, linked->parent, RF_PORT_MAIN).step == index;
        passed = first ? find_entrance(self->links, linked->parent, 0) : NULL;
    }
    visit->inputs = passed ? passed->inputs : NULL;
    visit->n_inputs = !passed ? 0 : visit->skipped ? MIN(passed->n_inputs, 1) : passed->n_inputs;
    visit->stand_ins = g_new0(RfStandIn, linked->n_ports);
    visit->failed = RF_NO_STEP;
}

static gboolean can_stand_in(const RfPreviewing *self, RfSource source, const RfSample *sample)
{
    const RfLinkedStep *linked = &self->links->steps[source.step];
    g_autofree char *fingerprint = rf_port_fingerprint(linked->fingerprint, source.port);
    return linked->presence != RF_DISABLED && !linked->problem &&
           g_strcmp0(fingerprint, rf_ancestry_fingerprint(sample)) == 0;
}

/* A walk back from the step that is asked for, which stops at the samples that are chosen. */
typedef struct {
    RfPreviewing *previewing;
    RfSample *offered; /* it stops at this too, and notes where */
    GArray *places;
} Walk;

static void reach(const Walk *self, RfSource source)
{
    RfVisit *visit = &self->previewing->visits[source.step];
    if (visit->stand_ins[source.port].sample)
        return;
    if (self->offered && can_stand_in(self->previewing, source, self->offered))
        g_array_append_val(self->places, source);
    else
        visit->shown = TRUE;
}

/* Sets `shown`, and returns the RfSources where `offered` (may be NULL) would serve. */
static GArray *walk_back(RfPreviewing *self, RfSample *offered)
{
    Walk walk = {self, offered, g_array_new(FALSE, FALSE, sizeof(RfSource))};
    for (guint i = 0; i < self->links->n_steps; i++)
        self->visits[i].shown = FALSE;
    const RfLinkedStep *asked = &self->links->steps[self->step];
    if (asked->is_subflow || (asked->flags & RF_STEP_OUTPUT))
        self->visits[self->step].shown = TRUE;
    else
        reach(&walk, (RfSource){self->step, self->preview->port});
    for (guint i = self->links->n_steps; i-- > 0;) {
        const RfVisit *visit = &self->visits[self->links->order[i]];
        for (guint input = 0; visit->shown && input < visit->n_inputs; input++)
            reach(&walk, visit->inputs[input]);
    }
    return walk.places;
}

static gboolean has_stand_in(const RfPreviewing *self, guint index)
{
    for (guint port = 0; port < self->links->steps[index].n_ports; port++)
        if (self->visits[index].stand_ins[port].sample)
            return TRUE;
    return FALSE;
}

/* A sample is taken unless it is after one that was preferred, which would then go unused. */
static void offer(RfPreviewing *self, RfSample *sample)
{
    g_autoptr(GArray) places = walk_back(self, sample);
    for (guint i = 0; i < places->len; i++) {
        RfSource place = g_array_index(places, RfSource, i);
        g_autofree guint8 *lineage = rf_links_lineage(self->links, place.step);
        gboolean hides = FALSE;
        for (guint step = 0; step < self->links->n_steps; step++)
            hides |= lineage[step] && step != place.step && has_stand_in(self, step);
        RfStandIn *stand_in = &self->visits[place.step].stand_ins[place.port];
        if (hides || stand_in->sample)
            continue;
        g_autofree char *parts =
            g_strdup_printf("%s %" G_GINT64_FORMAT " %d", sample->id, sample->created, sample->state);
        *stand_in = (RfStandIn){sample, rf_hash_text(parts)};
        for (guint step = 0; step < self->links->n_steps; step++)
            self->visits[step].behind |= lineage[step];
    }
}

static void choose_samples(RfPreviewing *self)
{
    RfPreview *preview = self->preview;
    for (guint i = 0; i < preview->samples->len; i++) {
        RfSample *sample = preview->samples->pdata[i];
        g_autoptr(GArray) places = sample->state == RF_SAMPLE_INVALID ? NULL : walk_back(self, sample);
        if (places && places->len)
            g_ptr_array_add(preview->usable, g_object_ref(sample));
    }
    const char *id = self->request->sample;
    RfSample *picked = id ? rf_samples_find(preview->usable, id, NULL) : NULL;
    if (picked)
        offer(self, picked);
    for (guint i = 0; g_strcmp0(id, RF_INITIAL_SAMPLE) != 0 && i < preview->usable->len; i++)
        offer(self, preview->usable->pdata[i]);
    g_array_unref(walk_back(self, NULL));
}

/* The fingerprint, with what it leaves out: the sources' data, the steps that are skipped, and when. */
static char *make_data_key(const RfPreviewing *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    const RfVisit *visit = &self->visits[index];
    g_autoptr(GString) parts = g_string_new(linked->fingerprint);
    g_string_append(g_string_append(parts, rf_step_type(linked->step)->name),
                    visit->skipped ? " skipped" : "");
    if (linked->is_volatile && !rf_reads_standard_input(linked)) {
        g_autoptr(GDateTime) now = rf_step_uses_clock(linked->step) ? g_date_time_new_now_local() : NULL;
        g_string_append_printf(parts, " %" G_GUINT64_FORMAT " %d", self->n_refreshes,
                               now ? g_date_time_get_day_of_year(now) : 0);
    }
    for (guint input = 0; input < visit->n_inputs; input++)
        g_string_append(parts, self->visits[visit->inputs[input].step].data_key);
    for (guint i = 0; linked->files && i < linked->files->len; i++) {
        g_autofree char *version = rf_file_version(linked->files->pdata[i]);
        g_string_append_printf(parts, " %s %s", (char *)linked->files->pdata[i], version);
    }
    return rf_hash_text(parts->str);
}

static char *make_key(const RfPreviewing *self, guint index)
{
    const RfVisit *visit = &self->visits[index];
    g_autoptr(GString) parts = g_string_new(visit->data_key);
    if (!visit->n_inputs)
        g_string_append_printf(parts, " %" G_GUINT64_FORMAT, self->preview->sample_bytes);
    for (guint input = 0; input < visit->n_inputs; input++) {
        const RfVisit *from = &self->visits[visit->inputs[input].step];
        const char *sampled = from->stand_ins[visit->inputs[input].port].key;
        g_string_append(parts, sampled ? sampled : from->key);
    }
    return rf_hash_text(parts->str);
}

/* A source that is not shown need not be opened for its columns if a valid sample remembers them. For one
 * that only Spark can open, any sample that remembers them will do. */
static void recall_columns(RfPreviewing *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    RfVisit *visit = &self->visits[index];
    const RfStepResult *known = g_hash_table_lookup(self->results->by_key, visit->key);
    gboolean needs_spark = (linked->flags & RF_STEP_NEEDS_SPARK) != 0;
    if (visit->shown || visit->skipped || linked->n_inputs || (known && !known->untrusted && !needs_spark))
        return;
    for (guint i = 0; i < self->preview->samples->len; i++) {
        const RfSample *sample = self->preview->samples->pdata[i];
        gboolean serves = sample->state == RF_SAMPLE_VALID || (needs_spark && sample->stored);
        RfSchema *schema = serves ? rf_ancestry_columns(sample, linked->fingerprint) : NULL;
        if (!schema)
            continue;
        RfStepResult *result = rf_step_result_new(linked->n_ports);
        result->schemas[RF_PORT_MAIN] = schema;
        g_autofree char *unrecalled = visit->key;
        visit->key = g_strconcat(unrecalled, sample->id, NULL);
        rf_step_results_add(self->results, visit->key, result, NULL, 0);
        return;
    }
}

void rf_preview_find_path(RfPreviewing *self)
{
    for (guint i = 0; i < self->links->n_steps; i++)
        take_inputs(self, i);
    if (self->step != RF_NO_STEP)
        choose_samples(self);
    for (guint i = 0; i < self->links->n_steps; i++) {
        guint index = self->links->order[i];
        RfVisit *visit = &self->visits[index];
        /* The order knows nothing of the way round a skipped sub-flow whose output ignores its input. */
        if (visit->skipped && visit->n_inputs && !self->visits[visit->inputs[0].step].key)
            visit->n_inputs = 0;
        visit->data_key = make_data_key(self, index);
        visit->key = make_key(self, index);
        recall_columns(self, index);
    }
}
