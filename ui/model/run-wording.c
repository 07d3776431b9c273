#include "model/run-wording.h"

#include "model/wording.h"

#define LEAST_COMPARABLE_SECONDS 0.005

char *rf_word_verdict(const RfRunRecord *record)
{
    g_autofree char *time = rf_word_seconds(record->seconds);
    const char *how = record->ok ? "Finished in" : record->cancelled ? "Cancelled after" : "Failed after";
    return g_strconcat(how, " ", time, record->on_sample ? ", on a sample" : "", NULL);
}

char *rf_word_run(const RfRunRecord *record)
{
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_local(record->started / G_USEC_PER_SEC);
    return start ? g_date_time_format(start, "%b %-d, %H:%M:%S") : g_strdup("Undated");
}

char *rf_word_step_remarks(const RfStepRecord *step)
{
    static const char *const statuses[] = {
        [RF_STATUS_FAILED] = "failed", [RF_STATUS_CACHED] = "read from its persisted result"};
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *reason = g_strconcat("computed in full: ", step->reason, NULL);
    g_autofree char *rejected = rf_word_count(step->rejected, "rejected row");
    g_autofree char *emptied = rf_word_count(step->emptied, "emptied error");
    g_autofree char *files = rf_word_count(step->files_read, "file");
    g_autofree char *size = rf_word_bytes(step->spilled_bytes);
    g_autofree char *spilled = g_strconcat(size, " spilled to disk", NULL);
    const char *remarks[] = {statuses[step->status],
                             step->reason && step->status == RF_STATUS_RAN ? reason : NULL,
                             step->files_read > 1 ? files : NULL,
                             step->rejected ? rejected : NULL,
                             step->emptied ? emptied : NULL,
                             step->spilled_bytes ? spilled : NULL,
                             step->remarks};
    for (guint i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (remarks[i])
            g_strv_builder_add(builder, remarks[i]);
    g_auto(GStrv) parts = g_strv_builder_end(builder);
    return g_strjoinv(" · ", parts);
}

char *rf_word_output(const RfStepRecord *step)
{
    g_autofree char *name = step->path ? g_filename_display_basename(step->path) : g_strdup(step->title);
    g_autofree char *rows = rf_word_count(step->rows_in, "row");
    return step->status == RF_STATUS_RAN ? g_strdup_printf("Wrote %s to %s", rows, name)
                                         : g_strdup_printf("Nothing was written to %s", name);
}

char *rf_word_output_cost(const RfRunRecord *record, const RfStepRecord *step)
{
    double total = 0;
    for (guint i = 0; i < record->n_steps; i++)
        total += record->steps[i].output_seconds;
    if (step->output_seconds <= 0)
        return NULL;
    g_autofree char *time = rf_word_seconds(step->output_seconds);
    return g_strdup_printf("%s · %.0f%% of the cost", time, 100 * step->output_seconds / total);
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
    return g_strconcat("No real output or database was touched.",
                       name ? " The files are in the workspace, in " : NULL, name, NULL);
}

char *rf_word_change(double before, double now)
{
    if (before <= 0 || MAX(before, now) < LEAST_COMPARABLE_SECONDS)
        return NULL;
    return g_strdup_printf("%s%.0f%%", now < before ? "−" : "+", 100 * ABS(now - before) / before);
}
