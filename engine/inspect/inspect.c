#include "flow/flow-id.h"
#include "inspect/rule.h"

#include <glib/gstdio.h>

static RfFinding *new_finding(const RfInspectionRule *rule, RfFlow *flow, const char *path, char *description)
{
    RfFinding *finding = g_object_new(RF_TYPE_FINDING, NULL);
    finding->severity = rule->severity;
    finding->rule = g_strdup(rule->name);
    finding->issue_type = g_strdup(rule->type);
    finding->description = description;
    finding->why = g_strdup(rule->why);
    finding->suggestion = g_strdup(rule->suggestion);
    finding->flow_path = g_strdup(path);
    finding->flow_id = rf_flow_dup_id(flow, path);
    finding->flow_name = flow ? g_strdup(rf_flow_name(flow)) : NULL;
    return finding;
}

RfFinding *rf_find(const RfInspected *at, const char *column, const char *format, ...)
{
    const RfInspectionRule *rule = at->inspection->rule;
    RfFlow *flow = at->linked->environment->flow;
    va_list arguments;
    va_start(arguments, format);
    RfFinding *finding = new_finding(rule, flow, rf_flow_path(flow), g_strdup_vprintf(format, arguments));
    va_end(arguments);

    const char *label = rf_step_get_text(at->step, "label");
    finding->step = g_strdup(rf_step_id(at->step));
    finding->step_title = g_strdup(label && *label ? label : finding->step);
    finding->canvas_title = g_strdup(rf_step_title(at->step));
    finding->linked_step = g_strdup(at->linked->id);
    finding->column = g_strdup(column);
    finding->dismissal = g_strdup(rf_json_get_text(rf_step_get(at->step, "dismissed"), rule->name));
    g_ptr_array_add(at->inspection->findings, finding);
    return finding;
}

RfFinding *rf_find_in_flow(RfInspection *self, const char *description)
{
    RfFlow *flow = rf_links_flow(self->links);
    RfFinding *finding = new_finding(self->rule, flow, rf_flow_path(flow), g_strdup(description));
    finding->step_title = g_strdup("");
    g_ptr_array_add(self->findings, finding);
    return finding;
}

RfReport *rf_inspect_failure(RfFlow *flow, const char *path, const char *message)
{
    RfReport *report = rf_report_new(flow, path);
    RfFinding *finding = new_finding(rf_rules()[0], NULL, report->flow_path,
                                     g_strdup_printf("The flow cannot be started. %s.", message));
    g_free(finding->flow_id);
    finding->flow_id = g_strdup(report->flow_id);
    finding->flow_name = g_strdup(report->flow_name);
    finding->step_title = g_strdup("");
    rf_finding_suggest(finding, "Correct the flow file, or the command that runs it.");
    g_ptr_array_add(report->findings, finding);
    return report;
}

static RfInspected *view_steps(RfInspection *self)
{
    const RfLinks *links = self->links;
    RfInspected *steps = g_new0(RfInspected, links->n_steps + 1);
    for (guint i = 0; i < links->n_steps; i++)
        steps[i] =
            (RfInspected){self, i, links->steps[i].step, &links->steps[i], &self->subject->evidence[i]};
    for (guint i = 0; i < links->n_steps; i++) {
        for (guint input = 0; !links->steps[i].is_subflow && input < links->steps[i].n_inputs; input++) {
            RfSource source = links->steps[i].inputs[input];
            RfInspected *from = &steps[source.step];
            from->reader = !from->n_readers++ && source.port == RF_PORT_MAIN ? &steps[i] : NULL;
        }
    }
    return steps;
}

/* Each use of a sub-flow finds the same things; the first speaks for them all. */
static void add_once(RfReport *report, const GPtrArray *findings)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < findings->len; i++) {
        RfFinding *finding = findings->pdata[i];
        if (g_hash_table_add(seen, rf_finding_key(finding)))
            g_ptr_array_add(finding->dismissal ? report->dismissed : report->findings, g_object_ref(finding));
    }
}

RfReport *rf_inspect_subject(const RfSubject *subject)
{
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_object_unref);
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    RfInspection self = {subject, subject->links, .findings = findings, .texts = texts};
    g_autofree RfInspected *steps = self.steps = view_steps(&self);

    for (const RfInspectionRule *const *rule = rf_rules(); *rule; rule++) {
        self.rule = *rule;
        if (self.rule->check_flow)
            self.rule->check_flow(&self);
        for (guint i = 0; self.rule->check_step && i < self.links->n_steps; i++)
            if (steps[i].linked->presence != RF_DISABLED)
                self.rule->check_step(&steps[i]);
    }
    RfReport *report = rf_report_new(rf_links_flow(self.links), NULL);
    add_once(report, findings);
    rf_report_sort(report);
    return report;
}

const RfStepRecord *rf_record_of(const RfLinks *links, guint step, const RfRunRecord *run)
{
    const char *id = links->steps[step].id;
    return step < run->n_steps && g_str_equal(run->steps[step].id, id) ? &run->steps[step]
                                                                       : rf_run_record_step(run, id);
}

static gboolean is_older(const char *path, gint64 time)
{
    GStatBuf status;
    return g_stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 < time;
}

guint8 *rf_flag_unchanged_since(const RfLinks *links, const RfRunRecord *run)
{
    guint8 *flags = g_new0(guint8, links->n_steps + 1);
    for (guint i = 0; i < links->n_steps; i++) {
        const RfLinkedStep *linked = &links->steps[i];
        const RfStepRecord *record = rf_record_of(links, i, run);
        flags[i] = !record || g_strcmp0(record->fingerprint, linked->fingerprint) != 0 ||
                   (linked->files && !linked->files->len && record->status == RF_STATUS_RAN);
        for (guint file = 0; !flags[i] && linked->files && file < linked->files->len; file++)
            flags[i] = !is_older(linked->files->pdata[file], run->started);
    }
    rf_links_flag_descendants(links, flags);
    for (guint i = 0; i < links->n_steps; i++)
        flags[i] = !flags[i];
    return flags;
}

guint64 rf_source_bytes(const RfLinkedStep *linked)
{
    guint64 bytes = 0;
    for (guint i = 0; linked->files && i < linked->files->len; i++) {
        GStatBuf status;
        bytes += g_stat(linked->files->pdata[i], &status) == 0 ? (guint64)status.st_size : 0;
    }
    return bytes;
}
