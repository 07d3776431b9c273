/* Times the inspection of a flow after edits, as the editor asks for it. See inspection.py.
 *
 *   inspect-edits FLOW STEP
 *
 * Each edit gives the filter STEP a new condition. A line is printed for each: the seconds and the findings.
 */
#include "base/allocate.h"
#include "jobs/inspection.h"
#include "steps/registry.h"

#include <stdio.h>

enum {
    EDITS = 40
};

int main(int argc, char **argv)
{
    rf_allocate_init();
    g_autoptr(RfFlow) flow = argc == 3 ? rf_flow_load(argv[1], rf_step_types(), NULL) : NULL;
    RfStep *step = flow ? rf_flow_find(flow, argv[2]) : NULL;
    if (!step) {
        fputs("Usage: inspect-edits FLOW STEP\n", stderr);
        return 2;
    }
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    for (guint edit = 0; edit < EDITS; edit++) {
        g_autofree char *where = g_strdup_printf("n > -%u", edit);
        rf_flow_set(flow, step, "where", rf_json_new_text(where), NULL);
        gint64 start = g_get_monotonic_time();
        g_autoptr(RfReport) report = rf_inspect(previewer, &(RfPreviewRequest){flow}, NULL, NULL, NULL);
        printf("%f %u\n", (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC, report->findings->len);
    }
    return 0;
}
