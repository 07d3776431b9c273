#include "base/error.h"
#include "flow/json.h"
#include "inspect/report.h"

typedef enum {
    ALWAYS_TEXT,
    TEXT_OR_NULL,
    OPTIONAL,
} Presence;

typedef struct {
    const char *key;
    glong offset;
    Presence presence;
} Member;

#define AT(member) G_STRUCT_OFFSET(RfFinding, member)

static const Member flow_members[] = {
    {"flowId", AT(flow_id)},
    {"flowName", AT(flow_name)},
    {"flowPath", AT(flow_path), OPTIONAL},
    {NULL},
};

static const Member issue_members[] = {
    {"issueType", AT(issue_type)},
    {"description", AT(description)},
    {"why", AT(why)},
    {"suggestion", AT(suggestion)},
    {"transformationName", AT(step_title)},
    {"columnName", AT(column), TEXT_OR_NULL},
    {"rule", AT(rule), OPTIONAL},
    {"stepId", AT(step), TEXT_OR_NULL},
    {"stepPath", AT(linked_step), OPTIONAL},
    {"stepTitle", AT(canvas_title), OPTIONAL},
    {"values", AT(values), OPTIONAL},
    {NULL},
};

static void set_text_or_null(JsonObject *object, const char *key, const char *text)
{
    if (text)
        rf_json_set_text(object, key, text);
    else
        json_object_set_null_member(object, key);
}

static JsonObject *to_object(RfFinding *finding, const Member *members)
{
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "severity", rf_severity_code(finding->severity));
    for (const Member *member = members; member->key; member++) {
        const char *text = G_STRUCT_MEMBER(char *, finding, member->offset);
        if (text || member->presence != OPTIONAL)
            set_text_or_null(object, member->key, text);
    }
    return object;
}

static JsonNode *flow_to_json(const GPtrArray *findings)
{
    JsonArray *issues = json_array_new();
    for (guint i = 0; i < findings->len; i++) {
        RfFinding *finding = findings->pdata[i];
        JsonObject *issue = to_object(finding, issue_members);
        set_text_or_null(issue, "taskName", NULL);
        rf_json_set_text(issue, "fix", finding->fix.label);
        json_array_add_element(issues, rf_json_seal_object(issue));
    }
    JsonObject *flow = to_object(findings->pdata[0], flow_members);
    json_object_set_member(flow, "issues", rf_json_seal_array(issues));
    return rf_json_seal_object(flow);
}

char *rf_report_to_json(RfReport *self, RfSeverity least)
{
    g_autoptr(GPtrArray) flows = rf_report_by_flow(self, least);
    JsonArray *entries = json_array_new();
    for (guint i = 0; i < flows->len; i++)
        json_array_add_element(entries, flow_to_json(flows->pdata[i]));

    JsonObject *root = json_object_new();
    set_text_or_null(root, "severity", flows->len ? rf_severity_code(rf_report_severity(self)) : NULL);
    rf_json_set_text(root, "flowId", self->flow_id);
    rf_json_set_text(root, "flowName", self->flow_name);
    rf_json_set_text(root, "flowPath", self->flow_path);
    rf_json_set_integer(root, "created", self->created);
    json_object_set_member(root, "flowIssues", rf_json_seal_array(entries));
    g_autoptr(JsonNode) node = rf_json_seal_object(root);
    return rf_json_to_text(node);
}

/* An id may be a number. */
static char *read_text(JsonNode *object, const char *key, Presence presence)
{
    char *text = rf_json_written(rf_json_member(object, key));
    return text || presence != ALWAYS_TEXT ? text : g_strdup("");
}

static void read_members(RfFinding *finding, JsonNode *object, const Member *members)
{
    for (const Member *member = members; member->key; member++)
        G_STRUCT_MEMBER(char *, finding, member->offset) = read_text(object, member->key, member->presence);
}

static JsonNode *get_list(JsonNode *object, const char *key, GError **error)
{
    JsonNode *list = rf_json_member(object, key);
    if (list && (JSON_NODE_HOLDS_ARRAY(list) || JSON_NODE_HOLDS_NULL(list)))
        return list;
    rf_fail(error, RF_ERROR_DATA, "A list “%s” is missing", key);
    return NULL;
}

static gboolean read_flow(RfReport *self, JsonNode *flow, GError **error)
{
    JsonNode *issues = get_list(flow, "issues", error);
    for (guint i = 0; i < rf_json_length(issues); i++) {
        JsonNode *issue = rf_json_element(issues, i);
        RfFinding *finding = g_object_new(RF_TYPE_FINDING, NULL);
        g_ptr_array_add(self->findings, finding);
        read_members(finding, flow, flow_members);
        read_members(finding, issue, issue_members);
        if (!rf_severity_parse(rf_json_get_text(issue, "severity"), &finding->severity) || !finding->severity)
            return rf_fail(error, RF_ERROR_DATA, "An issue has no severity from INFO to CRITICAL");
    }
    return issues != NULL;
}

static RfReport *read_report(JsonNode *root, GError **error)
{
    JsonNode *flows = get_list(root, "flowIssues", error);
    if (!flows)
        return NULL;
    g_autoptr(RfReport) self = g_object_new(RF_TYPE_REPORT, NULL);
    JsonNode *named = rf_json_member(root, "flowId") ? root : rf_json_element(flows, 0);
    self->flow_id = read_text(named, "flowId", ALWAYS_TEXT);
    self->flow_name = read_text(named, "flowName", ALWAYS_TEXT);
    self->flow_path = read_text(root, "flowPath", OPTIONAL);
    self->created = rf_json_get_integer(root, "created");
    for (guint i = 0; i < rf_json_length(flows); i++)
        if (!read_flow(self, rf_json_element(flows, i), error))
            return NULL;
    rf_report_sort(self);
    return g_steal_pointer(&self);
}

RfReport *rf_report_load(const char *path, GError **error)
{
    g_autofree char *text = NULL;
    gsize length = 0;
    if (!g_file_get_contents(path, &text, &length, error))
        return NULL;
    g_autoptr(JsonNode) root = rf_json_parse(text, length, error);
    RfReport *self = root ? read_report(root, error) : NULL;
    if (!self) {
        g_autofree char *name = g_filename_display_basename(path);
        g_prefix_error(error, "%s is damaged, or is not a report. ", name);
    }
    return self;
}
