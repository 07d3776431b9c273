#pragma once

#include "flow/flow.h"
#include "flow/json.h"
#include "steps/registry.h"

/* In the JSON of these tests, ' stands for ". */
static inline char *quote(const char *json)
{
    return g_strdelimit(g_strdup(json), "'", '"');
}

static inline JsonNode *value(const char *json)
{
    g_autofree char *text = quote(json);
    g_autoptr(GError) error = NULL;
    JsonNode *node = rf_json_parse(text, strlen(text), &error);
    g_assert_no_error(error);
    return node;
}

/* `keys` are all but the version. */
static inline RfFlow *try_flow(const char *keys, GError **error)
{
    g_autofree char *json = g_strdup_printf("{'riffle': 1, %s}", keys);
    g_autofree char *text = quote(json);
    return rf_flow_parse(text, strlen(text), "/data/flows/test.riffle", rf_step_types(), error);
}

static inline RfFlow *flow_of(const char *keys)
{
    g_autoptr(GError) error = NULL;
    RfFlow *flow = try_flow(keys, &error);
    g_assert_no_error(error);
    return flow;
}

static inline void set(RfFlow *flow, const char *id, const char *name, const char *json)
{
    g_autoptr(GError) error = NULL;
    rf_flow_set(flow, rf_flow_find(flow, id), name, json ? value(json) : NULL, &error);
    g_assert_no_error(error);
}

static inline void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        g_error("<%s> lacks <%s>", text, part);
}

/* Clears the error too. */
static inline void assert_says(GError **error, const char *part)
{
    g_assert_nonnull(*error);
    assert_contains((*error)->message, part);
    g_clear_error(error);
}

static inline void assert_link(RfFlow *flow, const char *id, guint input, const char *step, const char *port)
{
    RfLink link = rf_step_input(rf_flow_find(flow, id), input);
    g_assert_cmpstr(link.step, ==, step);
    g_assert_cmpstr(link.port, ==, port);
}
