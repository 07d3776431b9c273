#include "model/run-wording.h"

#include "flow/paths.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

#define LEAST_COMPARABLE_SECONDS 0.005
#define LONGEST_TITLE 60

char *rf_word_verdict(const RfRunRecord *record)
{
    static const char *const phrases[][3] = {
        {N_("Finished in %s"), N_("Finished in %s, on a sample"), N_("Finished in %s, on Spark")},
        {N_("Cancelled after %s"), N_("Cancelled after %s, on a sample"), N_("Cancelled after %s, on Spark")},
        {N_("Failed after %s"), N_("Failed after %s, on a sample"), N_("Failed after %s, on Spark")},
    };
    const char *const *outcome = phrases[record->ok ? 0 : record->cancelled ? 1 : 2];
    g_autofree char *time = rf_word_seconds(record->seconds);
    return g_strdup_printf(_(outcome[record->on_sample ? 1 : record->on_spark ? 2 : 0]), time);
}

char *rf_word_run(const RfRunRecord *record)
{
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_local(record->started / G_USEC_PER_SEC);
    /* Translators: a format of g_date_time_format(). */
    return start ? g_date_time_format(start, _("%b %-d, %H:%M:%S")) : g_strdup(_("Undated"));
}

char *rf_word_step_remarks(const RfStepRecord *step)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *reason =
        step->reason ? g_strdup_printf(_("computed in full: %s"), rf_translated(step->reason)) : NULL;
    g_autofree char *rejected =
        rf_word_counted(ngettext("%s rejected row", "%s rejected rows", step->rejected), step->rejected);
    g_autofree char *emptied =
        rf_word_counted(ngettext("%s emptied error", "%s emptied errors", step->emptied), step->emptied);
    g_autofree char *files =
        rf_word_counted(ngettext("%s file", "%s files", step->files_read), step->files_read);
    g_autofree char *size = rf_word_bytes(step->spilled_bytes);
    g_autofree char *spilled = g_strdup_printf(_("%s spilled to disk"), size);
    g_autofree char *profile =
        step->spark_profile ? g_strdup_printf(_("Spark profile “%s”"), step->spark_profile) : NULL;
    const char *remarks[] = {step->status == RF_STATUS_FAILED ? _("failed") : NULL,
                             step->status == RF_STATUS_CACHED ? _("read from its persisted result") : NULL,
                             step->status == RF_STATUS_RAN ? reason : NULL,
                             step->files_read > 1 ? files : NULL,
                             step->rejected ? rejected : NULL,
                             step->emptied ? emptied : NULL,
                             step->spilled_bytes ? spilled : NULL,
                             profile,
                             rf_translated(step->remarks)};
    for (guint i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (remarks[i])
            g_strv_builder_add(builder, remarks[i]);
    g_auto(GStrv) parts = g_strv_builder_end(builder);
    return g_strjoinv(" · ", parts);
}

char *rf_word_spark_progress(const RfSparkProgress *progress)
{
    static const char *const phrases[] = {
        [RF_SPARK_SENDING] = N_("Handing over the rows of %s"),
        [RF_SPARK_COMPUTING] = N_("Computing %s"),
        [RF_SPARK_WRITING] = N_("Writing %s"),
    };
    RfSparkPhase phase = progress->phase;
    const char *step = progress->step;
    guint n_tasks = progress->n_tasks;
    if (phase <= RF_SPARK_STARTING)
        return g_strdup(_("Starting Spark…"));
    g_autofree char *title = step ? rf_word_one_line(rf_text(step), LONGEST_TITLE) : NULL;
    g_autofree char *doing =
        title ? g_strdup_printf(_(phrases[phase]), title) : g_strdup(_("Drawing the sample"));
    g_autofree char *tasks =
        g_strdup_printf(ngettext("%u of %u task", "%u of %u tasks", n_tasks), progress->tasks_done, n_tasks);
    return g_strjoin(" · ", doing, n_tasks ? tasks : NULL, NULL);
}

char *rf_word_output(const RfStepRecord *step)
{
    g_autofree char *name = !step->path                  ? g_strdup(step->title)
                            : rf_path_is_uri(step->path) ? g_filename_display_name(step->path)
                                                         : g_filename_display_basename(step->path);
    g_autofree char *rows = rf_word_number(step->rows_in);
    return step->status == RF_STATUS_RAN
               ? g_strdup_printf(ngettext("Wrote %s row to %s", "Wrote %s rows to %s", step->rows_in), rows,
                                 name)
               : g_strdup_printf(_("Nothing was written to %s"), name);
}

char *rf_word_output_cost(const RfRunRecord *record, const RfStepRecord *step)
{
    double total = 0;
    for (guint i = 0; i < record->n_steps; i++)
        total += record->steps[i].output_seconds;
    if (step->output_seconds <= 0)
        return NULL;
    g_autofree char *time = rf_word_seconds(step->output_seconds);
    return g_strdup_printf(_("%s · %.0f%% of the cost"), time, 100 * step->output_seconds / total);
}

/* The nearest folder that holds all the files that were written, or NULL. */
static GFile *find_common_folder(const RfRunRecord *record)
{
    GFile *folder = NULL;
    for (guint i = 0; i < record->n_steps; i++) {
        const RfStepRecord *step = &record->steps[i];
        if (!step->is_output || step->status != RF_STATUS_RAN || !step->path)
            continue;
        g_autoptr(GFile) file = g_file_new_for_path(step->path);
        if (!folder)
            folder = g_object_ref(file);
        while (!g_file_has_prefix(file, folder) && g_file_has_parent(folder, NULL)) {
            g_autoptr(GFile) inner = folder;
            folder = g_file_get_parent(inner);
        }
    }
    return folder;
}

char *rf_word_trial(const RfRunRecord *record)
{
    g_autoptr(GFile) folder = find_common_folder(record);
    g_autofree char *name = folder ? g_filename_display_name(g_file_peek_path(folder)) : NULL;
    return name
               ? g_strdup_printf(
                     _("No real output or database was touched. The files are in the workspace, in %s"), name)
               : g_strdup(_("No real output or database was touched."));
}

char *rf_word_change(double before, double now)
{
    if (before <= 0 || MAX(before, now) < LEAST_COMPARABLE_SECONDS)
        return NULL;
    return g_strdup_printf("%s%.0f%%", now < before ? "−" : "+", 100 * ABS(now - before) / before);
}
