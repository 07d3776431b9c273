/* Times previews of a flow's last step after edits, as the editor makes them. See previews.py.
 *
 *   edit-preview FLOW STEP EDITS
 *
 * Each edit gives the filter STEP a condition that it has not had, with the same rows. A line of seconds is
 * printed for each: until the first screen of cells can be drawn; and until the preview that follows has
 * checked every row, and all its cells are decoded. Then comes the number of steps that were computed. */
#include "base/allocate.h"
#include "jobs/preview.h"
#include "steps/registry.h"

#include <stdio.h>

enum {
    ROWS_ON_SCREEN = 50
};

static double seconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

static void decode_screen(RfTable *table)
{
    for (guint64 row = 0; row < MIN(table->n_rows, ROWS_ON_SCREEN); row++)
        for (guint column = 0; column < rf_schema_length(table->schema); column++)
            rf_table_cell(table, row, column, NULL);
}

static void decode_all(RfTable *table)
{
    for (guint i = 0; i < table->batches->len; i++)
        for (guint column = 0; column < rf_schema_length(table->schema); column++)
            rf_batch_column(table->batches->pdata[i], column);
}

static RfPreview *preview_or_exit(RfPreviewer *previewer, const RfPreviewRequest *request)
{
    g_autoptr(GError) error = NULL;
    RfPreview *preview = rf_previewer_request(previewer, request, NULL, &error);
    g_assert_no_error(error);
    g_assert_cmpstr(preview->error, ==, NULL);
    g_assert_false(preview->partial);
    return preview;
}

int main(int argc, char **argv)
{
    rf_allocate_init();
    g_assert_cmpint(argc, ==, 4);
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = rf_flow_load(argv[1], rf_step_types(), &error);
    g_assert_no_error(error);
    g_autoptr(RfWorkspace) workspace = rf_workspace_new(NULL);
    g_autoptr(RfSampleStore) store = rf_sample_store_new(workspace, rf_flow_path(flow));
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    RfPreviewRequest request = {flow, .step = rf_step_id(rf_flow_step(flow, rf_flow_n_steps(flow) - 1)),
                                .store = store, .complete = TRUE};
    g_autoptr(RfPreview) shown = preview_or_exit(previewer, &request);

    RfStep *edited = rf_flow_find(flow, argv[2]);
    g_autofree char *condition = g_strdup(rf_step_get_text(edited, "where"));
    guint64 n_edits = g_ascii_strtoull(argv[3], NULL, 10);
    for (guint64 edit = 1; edit <= n_edits; edit++) {
        g_autofree char *text = g_strdup_printf("%s%*s", condition, (int)edit, "");
        gint64 start = g_get_monotonic_time();
        rf_flow_set(flow, edited, "where", rf_json_new_text(text), NULL);
        request.lazy = TRUE;
        g_autoptr(RfPreview) quick = preview_or_exit(previewer, &request);
        decode_screen(quick->ports[RF_PORT_MAIN]);
        double on_screen = seconds_since(start);
        request.lazy = FALSE;
        rf_unref(shown);
        shown = quick->unchecked ? preview_or_exit(previewer, &request) : rf_ref(quick);
        decode_all(shown->ports[RF_PORT_MAIN]);
        printf("%f %f %u\n", on_screen, seconds_since(start), quick->steps_computed);
    }
    return 0;
}
