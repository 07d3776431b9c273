#include "summary.h"

#include "terminal.h"

#define WIDEST_ID 40

static void say_row(const char *id, guint id_width, const char *rows_in, const char *rows_out,
                    const char *seconds)
{
    int padding = (int)(id_width - MIN(id_width, rf_text_width(id)));
    rf_say("%s%*s %14s %14s %9s", id, padding, "", rows_in, rows_out, seconds);
}

static void say_table(const RfRunRecord *record)
{
    guint width = rf_text_width("step");
    for (guint i = 0; i < record->n_steps; i++)
        width = MAX(width, MIN(rf_text_width(record->steps[i].id), WIDEST_ID));

    say_row("step", width, "rows in", "rows out", "seconds");
    for (const RfStepRecord *step = record->steps; step < record->steps + record->n_steps; step++) {
        if (step->status == RF_STATUS_FAILED || step->status == RF_STATUS_SKIPPED) {
            say_row(step->id, width, "", "", step->status == RF_STATUS_FAILED ? "failed" : "skipped");
            continue;
        }
        g_autofree char *rows_in = rf_format_count(step->rows_in);
        g_autofree char *rows_out = rf_format_count(step->rows_out);
        g_autofree char *seconds = g_strdup_printf("%.3f", step->seconds);
        say_row(step->id, width,
                step->status == RF_STATUS_CACHED ? "cached"
                : step->files_read               ? ""
                                                 : rows_in,
                step->is_output ? "" : rows_out, seconds);
    }
}

static char *format_rows(guint64 count)
{
    g_autofree char *number = rf_format_count(count);
    return g_strconcat(number, count == 1 ? " row" : " rows", NULL);
}

static void say_remarks(const RfStepRecord *step)
{
    g_autofree char *rejected = format_rows(step->rejected);
    g_autofree char *emptied = format_rows(step->emptied);
    g_autofree char *spilled = step->spilled_bytes ? g_format_size(step->spilled_bytes) : NULL;
    if (step->remarks)
        rf_say("%s: %s", step->id, step->remarks);
    if (step->reason)
        rf_say("%s: computed in full. %s", step->id, step->reason);
    if (step->rejected)
        rf_say("%s: %s rejected", step->id, rejected);
    if (step->emptied)
        rf_say("%s: %s failed and went on (on_error is empty)", step->id, emptied);
    if (spilled)
        rf_say("%s: %s went through a temporary file", step->id, spilled);
}

void rf_say_summary(const RfRunRecord *record)
{
    gboolean any_ran = FALSE;
    for (guint i = 0; i < record->n_steps; i++)
        any_ran |= record->steps[i].status == RF_STATUS_RAN;
    if (!any_ran)
        return;

    say_table(record);
    for (guint i = 0; i < record->n_steps; i++)
        say_remarks(&record->steps[i]);
    for (const RfStepRecord *step = record->steps; step < record->steps + record->n_steps; step++) {
        g_autofree char *rows = format_rows(step->rows_in);
        if (!step->is_output || step->status != RF_STATUS_RAN)
            continue;
        if (!step->path)
            rf_say("Wrote %s to the table of “%s”", rows, step->id);
        else
            rf_say("Wrote %s to %s", rows, g_str_equal(step->path, "-") ? "standard output" : step->path);
    }
    if (record->ok)
        rf_say("Done in %.2f s", record->seconds);
}
