#pragma once

#include "../flow/flows.h"
#include "jobs/preview.h"

/* Its one step, "in", has a column x of this type. */
static inline RfFlow *flow_with(const char *csv, const char *type)
{
    RfFlow *flow = flow_of("'steps': [{'id': 'in', 'type': 'table', 'csv': 'x'}]");
    g_autofree char *types = g_strdup_printf("{'x': '%s'}", type);
    rf_flow_set(flow, rf_flow_find(flow, "in"), "csv", rf_json_new_text(csv), NULL);
    set(flow, "in", "types", types);
    return flow;
}

static inline RfTable *rows_at(RfFlow *flow, const char *step)
{
    g_autoptr(RfPreviewer) previewer = rf_previewer_new();
    g_autoptr(RfPreview) preview =
        rf_previewer_request(previewer, &(RfPreviewRequest){flow, .step = step}, NULL, NULL);
    g_assert_cmpstr(preview->error, ==, NULL);
    return rf_ref(preview->ports[RF_PORT_MAIN]);
}
