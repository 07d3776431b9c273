#include "inspect/rule.h"

enum {
    MOST_STEPS = 20,
    MOST_COMBINING = 2,
    LARGE_BYTES = 10 << 20
};

/* The way from a large source, or from the last sample of it. */
typedef struct {
    gboolean large;
    gboolean reported;
    guint n_steps, n_combining;
} Way;

static gboolean is_sampled(const RfInspected *at)
{
    const RfSubject *subject = at->inspection->subject;
    const GPtrArray *samples = subject->samples(subject->data);
    for (guint i = 0; samples && i < samples->len; i++) {
        const RfSample *sample = samples->pdata[i];
        if (sample->state != RF_SAMPLE_INVALID && g_strcmp0(sample->step, at->linked->id) == 0)
            return TRUE;
    }
    return FALSE;
}

static Way follow(const RfInspected *at, const Way *ways)
{
    Way way = {.large = rf_source_bytes(at->linked) > LARGE_BYTES};
    for (guint input = 0; input < at->linked->n_inputs; input++) {
        const Way *before = &ways[at->linked->inputs[input].step];
        way = (Way){way.large || before->large, way.reported || before->reported,
                    MAX(way.n_steps, before->n_steps), MAX(way.n_combining, before->n_combining)};
    }
    if (!way.large || is_sampled(at))
        return (Way){way.large};
    way.n_steps += at->linked->n_inputs && !(at->linked->flags & (RF_STEP_TRANSPARENT | RF_STEP_OUTPUT));
    way.n_combining += at->linked->n_inputs > 1;
    return way;
}

static void check_flow(RfInspection *inspection)
{
    const RfLinks *links = inspection->links;
    g_autofree Way *ways = g_new0(Way, links->n_steps + 1);
    for (guint i = 0; i < links->n_steps; i++) {
        const RfInspected *at = &inspection->steps[links->order[i]];
        if (at->linked->is_subflow || at->linked->presence != RF_PRESENT)
            continue;
        Way *way = &ways[at->index];
        *way = follow(at, ways);
        if (way->reported || (way->n_steps < MOST_STEPS && way->n_combining < MOST_COMBINING))
            continue;
        way->reported = TRUE;
        rf_find(at, NULL,
                "The rows of a large source have passed %u steps, %u of them with several inputs, since they "
                "were sampled.",
                way->n_steps, way->n_combining);
    }
}

const RfInspectionRule rf_rule_needs_sample = {
    .name = "needs-sample",
    .severity = RF_SEVERITY_INFO,
    .type = RF_PERFORMANCE,
    .when = "A source over 10 MB is 20 steps, or two steps with several inputs, away without a valid sample.",
    .why = "Previews start from the first rows of the source, and after so many steps few of them may be "
           "left, or typical.",
    .suggestion = "Take a new sample at this step.",
    .check_flow = check_flow,
};
