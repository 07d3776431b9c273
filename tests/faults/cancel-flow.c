/* Runs flow.riffle, or previews one of its steps, and cancels that once the process has used so much
 * processor time or has come to rest. Unlike `riffle`, it then waits for however long the engine takes, and
 * prints that. */
#include "jobs/preview.h"
#include "jobs/run.h"
#include "steps/registry.h"

#include <stdio.h>
#include <time.h>

enum {
    POLL_MICROSECONDS = 20000,
    POLLS_AT_REST = 10
};

static double after = 0.1;
static gboolean on_input;
static GCancellable *cancellable;
static _Atomic gboolean ended;
static double used_when_cancelled, time_when_cancelled;

static double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static gpointer cancel_later(gpointer data)
{
    double used = 0;
    while (on_input && getchar() != EOF)
        ;
    for (guint resting = 0; !on_input && !ended && used < after && resting < POLLS_AT_REST;) {
        g_usleep(POLL_MICROSECONDS);
        double now = seconds_on(CLOCK_PROCESS_CPUTIME_ID) - seconds_on(CLOCK_THREAD_CPUTIME_ID);
        resting = now - used < 0.001 ? resting + 1 : 0;
        used = now;
    }
    used_when_cancelled = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    time_when_cancelled = seconds_on(CLOCK_MONOTONIC);
    g_cancellable_cancel(cancellable);
    return NULL;
}

/* Returns whether it ended by being cancelled. */
static gboolean work(RfFlow *flow, const char *previewed)
{
    if (previewed) {
        g_autoptr(GError) error = NULL;
        g_autoptr(RfPreviewer) previewer = rf_previewer_new();
        RfPreviewRequest request = {flow, .step = previewed, .trusted = TRUE, .complete = TRUE, .lazy = TRUE};
        rf_unref(rf_previewer_request(previewer, &request, cancellable, &error));
        return g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    }
    g_autoptr(RfRun) run = rf_run_new(flow, NULL);
    const RfRunRecord *record = rf_run_execute(run, cancellable);
    g_autofree char *json = rf_run_record_to_json(record);
    g_printerr("%s", json);
    return record->cancelled;
}

int main(int argc, char **argv)
{
    g_autofree char *previewed = NULL;
    const GOptionEntry entries[] = {
        {"after", 0, 0, G_OPTION_ARG_DOUBLE, &after, "Cancel after this much processor time", "SECONDS"},
        {"on-input", 0, 0, G_OPTION_ARG_NONE, &on_input, "Cancel at the end of standard input instead"},
        {"preview", 0, 0, G_OPTION_ARG_STRING, &previewed, "Preview this step instead", "STEP"},
        {NULL},
    };
    g_autoptr(GError) error = NULL;
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(RfFlow) flow = g_option_context_parse(context, &argc, &argv, &error)
                                 ? rf_flow_load("flow.riffle", rf_step_types(), &error)
                                 : NULL;
    if (!flow) {
        g_printerr("%s\n", error->message);
        return 2;
    }

    cancellable = g_cancellable_new();
    GThread *canceller = g_thread_new("canceller", cancel_later, NULL);
    gboolean cancelled = work(flow, previewed);
    double used = seconds_on(CLOCK_PROCESS_CPUTIME_ID);
    double time = seconds_on(CLOCK_MONOTONIC);
    ended = TRUE;
    g_thread_join(canceller);
    g_print("{\"cancelled\": %s, \"processor_seconds\": %.3f, \"seconds\": %.3f}\n",
            cancelled ? "true" : "false", used - used_when_cancelled, time - time_when_cancelled);
    return 0;
}
