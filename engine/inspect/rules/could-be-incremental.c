#include "flow/setting.h"
#include "inspect/remedies.h"
#include "inspect/rule.h"

enum {
    RUNS_OF_GROWTH = 2,
    LEAST_BYTES = 1 << 20
};

/* After any other step, an incremental source is read in full all the same. */
static gboolean feeds_only_row_wise_steps(const RfInspected *source)
{
    const RfInspection *inspection = source->inspection;
    g_autofree guint8 *after = g_new0(guint8, inspection->links->n_steps + 1);
    after[source->index] = TRUE;
    rf_links_flag_descendants(inspection->links, after);
    for (const RfInspected *at = inspection->steps; at->step; at++)
        for (guint input = 0; rf_ran(at) && input < at->linked->n_inputs; input++)
            if (after[rf_input(at, input)->index] && (input > 0 || !(at->linked->flags & RF_STEP_ROW_WISE)))
                return FALSE;
    return TRUE;
}

static void check_step(const RfInspected *at)
{
    const RfSetting *setting = rf_step_type_find_setting(rf_step_type(at->step), "incremental");
    const RfStepRecord *now = setting ? rf_ran(at) : NULL;
    if (!now || rf_step_reads_increments(at->step) || (at->linked->files && now->source_bytes < LEAST_BYTES))
        return;
    const RfStepRecord *later = now;
    for (guint back = 0; back < RUNS_OF_GROWTH; back++) {
        const RfRunRecord *run = rf_earlier_run(at, back);
        const RfStepRecord *earlier = run ? rf_record_of(at->inspection->links, at->index, run) : NULL;
        if (!earlier || g_strcmp0(earlier->fingerprint, now->fingerprint) != 0 ||
            earlier->rows_out >= later->rows_out)
            return;
        later = earlier;
    }
    if (!feeds_only_row_wise_steps(at))
        return;
    RfFinding *finding =
        rf_find(at, NULL, "This source grew from %s to %s in three runs, and each read all of it.",
                rf_rows(at, later->rows_out), rf_rows(at, now->rows_out));
    if (setting->kind == RF_SETTING_BOOLEAN)
        rf_offer_setting(finding, "Make Incremental", "incremental", "true", FALSE);
}

const RfInspectionRule rf_rule_could_be_incremental = {
    .name = "could-be-incremental",
    .severity = RF_SEVERITY_INFO,
    .type = RF_PERFORMANCE,
    .when = "A source of over 1 MB has grown in each of the last runs, and is read whole.",
    .why = "Each run reads all the earlier rows again, so runs get slower as the source grows.",
    .suggestion = "If rows are only ever added to it, make the source incremental.",
    .measured = TRUE,
    .check_step = check_step,
};
