#include "canvas/canvas-private.h"
#include "flow/setting.h"
#include "model/insight.h"
#include "model/sample-wording.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

#define MOST_NOTE_BYTES 100

static gboolean has_mode(RfStep *step, const char *mode)
{
    return g_strcmp0(rf_step_get_text(step, "mode"), mode) == 0;
}

static void mark_mode(RfStepCard *card, RfStep *step, const RfLinkedStep *linked)
{
    gboolean disabled = has_mode(step, "disabled");
    gboolean run_only = has_mode(step, "run-only");
    rf_widget_set_class(card, "off", disabled || run_only);
    rf_widget_set_class(card, "dimmed", disabled || (linked && linked->presence == RF_DISABLED));
    rf_step_card_mark(card, RF_MARK_MODE,
                      disabled   ? _("disabled")
                      : run_only ? _("runs only")
                                 : NULL,
                      "plain",
                      disabled ? _("It is skipped, and so is all after it") : _("Previews pass over it"));
}

/* Of a step's samples, the one that is in use, or else the newest that could be, or else the newest. */
static const RfSample *find_sample(const RfPreview *overview, const RfPreview *preview, const char *id,
                                   guint *count)
{
    for (guint i = 0; i < overview->samples->len; i++)
        *count += g_str_equal(((const RfSample *)overview->samples->pdata[i])->step, id);
    for (guint i = 0; preview && i < preview->used->len; i++)
        if (g_str_equal(((const RfSample *)preview->used->pdata[i])->step, id))
            return preview->used->pdata[i];

    const RfSample *best = NULL;
    for (guint i = 0; i < overview->samples->len; i++) {
        const RfSample *sample = overview->samples->pdata[i];
        if (g_str_equal(sample->step, id) &&
            (!best || (best->state == RF_SAMPLE_INVALID && sample->state != RF_SAMPLE_INVALID)))
            best = sample;
    }
    return best;
}

static void mark_sample(RfCanvas *self, RfStepCard *card, const char *id)
{
    static const char *const tones[] = {
        [RF_SAMPLE_VALID] = "accent", [RF_SAMPLE_STALE] = "warning", [RF_SAMPLE_INVALID] = "error"};
    const RfPreview *overview = rf_session_overview(self->session);
    guint count = 0;
    const RfSample *sample =
        overview ? find_sample(overview, rf_session_preview(self->session), id, &count) : NULL;
    if (!sample) {
        rf_step_card_mark(card, RF_MARK_SAMPLE,
                          rf_graph_is_source(rf_step_card_step(card)) ? _("initial sample") : NULL, "plain",
                          _("Previews read the start of this source"));
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (sample->state == RF_SAMPLE_VALID)
        /* Translators: the kind of sample, such as "random". */
        g_string_printf(text, _("%s sample"), rf_translated(rf_sample_kind_info(sample->options.kind)->name));
    else
        g_string_assign(text, sample->state == RF_SAMPLE_STALE ? _("stale sample") : _("invalid sample"));
    if (count > 1)
        g_string_append_printf(text, " +%u", count - 1);
    g_autofree char *tooltip = g_strjoin("\n", sample->name, rf_translated(sample->reason), NULL);
    rf_step_card_mark(card, RF_MARK_SAMPLE, text->str, tones[sample->state], tooltip);
}

static void mark_result(RfStepCard *card, const RfStepFacts *facts)
{
    static const char *const tones[] = {
        [RF_RESULT_NOT_BUILT] = "plain", [RF_RESULT_STALE] = "warning", [RF_RESULT_FRESH] = "success"};
    if (!facts || !facts->persisted) {
        rf_step_card_mark(card, RF_MARK_RESULT, NULL, "plain", NULL);
        return;
    }
    const RfResultStatus *status = &facts->result;
    g_autofree char *text = g_strdup_printf(
        _("persisted · %s"), status->needs_max_age ? _("for how long?") : rf_word_result_state(status));
    g_autofree char *tooltip = rf_word_result(status);
    rf_step_card_mark(card, RF_MARK_RESULT, text, status->needs_max_age ? "warning" : tones[status->state],
                      tooltip);
}

/* A comment step shows its note as its summary. */
static void mark_note(RfStepCard *card, RfStep *step)
{
    const char *note = rf_step_get_text(step, "note");
    gboolean shows = note && !rf_setting_find(rf_step_type(step)->settings, "note");
    g_autofree char *start = shows ? rf_word_one_line(rf_text(note), MOST_NOTE_BYTES) : NULL;
    rf_step_card_mark(card, RF_MARK_NOTE, start, "remark", note);
}

void rf_canvas_mark_step(RfCanvas *self, RfStepCard *card)
{
    RfStep *step = rf_step_card_step(card);
    const RfPreview *overview = rf_session_overview(self->session);
    g_autofree char *id = rf_session_dup_id(self->session, step);
    const RfStepFacts *facts = rf_session_facts(self->session, step);
    RfSeverity worst = RF_SEVERITY_NONE;
    guint n_issues = rf_issues_at(rf_issues_of(self->session), step, &worst);
    rf_step_card_set_issues(card, rf_session_problem(self->session, step), n_issues, worst);
    mark_mode(card, step, facts ? &overview->links->steps[facts - overview->facts] : NULL);
    mark_sample(self, card, id);
    mark_result(card, facts);
    mark_note(card, step);
    const RfTraceStop *stop = rf_session_lit(self->session, step);
    rf_widget_set_class(card, "traced", stop != NULL);
    rf_widget_set_class(card, "dropping", stop && stop->dropped);
}
