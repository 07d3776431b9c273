/* What follows for each step from the steps before it, and from the files that they read. */
#include "base/file.h"
#include "base/size.h"
#include "flow/fingerprint.h"
#include "flow/paths.h"
#include "flow/setting.h"
#include "plan/links-private.h"
#include "steps/flows/subflow.h"

static gboolean is_disabled(const RfLinks *links, guint index)
{
    for (; index != RF_NO_STEP; index = links->steps[index].parent)
        if (g_strcmp0(rf_step_get_text(links->steps[index].step, "mode"), "disabled") == 0)
            return TRUE;
    return FALSE;
}

static void read_persistence(const RfLinks *links, RfLinkedStep *linked)
{
    RfStep *step = linked->step;
    if (rf_step_type(step) == &rf_step_flow_output && linked->parent != RF_NO_STEP &&
        !rf_step_get_boolean(step, "persist"))
        step = links->steps[linked->parent].step;
    linked->persist =
        rf_step_get_boolean(step, "persist") && !linked->is_subflow && !(linked->flags & RF_STEP_OUTPUT);
    const char *age = linked->persist ? rf_step_get_text(step, "max_age") : NULL;
    g_autoptr(GError) error = NULL;
    if (age && !rf_duration_parse(age, &linked->max_age, &error) && !linked->problem) {
        rf_step_prefix_error(step, "max_age", &error);
        linked->problem = g_strdup(error->message);
    }
}

static void find_files(RfLinkedStep *linked)
{
    g_autofree char *path = rf_environment_file(linked->environment, linked->step, RF_SETTING_SOURCE_PATH);
    linked->output_file = rf_environment_file(linked->environment, linked->step, RF_SETTING_OUTPUT_PATH);
    if (!path)
        return;
    if (rf_path_is_uri(path)) {
        linked->flags |= RF_STEP_NEEDS_SPARK;
        return;
    }
    linked->files = rf_environment_source_files(linked->environment, linked->step);
    linked->is_volatile |= g_str_equal(path, "-");
    if (!linked->files->len && rf_step_get_boolean(linked->step, "ignore_missing"))
        linked->presence = RF_ABSENT;
}

static void take_fingerprint(const RfLinks *links, RfLinkedStep *linked)
{
    g_auto(GStrv) inputs = g_new0(char *, linked->n_inputs + 1);
    for (guint input = 0; input < linked->n_inputs; input++) {
        const RfLinkedStep *from = &links->steps[linked->inputs[input].step];
        inputs[input] = rf_port_fingerprint(from->fingerprint, linked->inputs[input].port);
        linked->is_volatile |= from->is_volatile;
    }
    linked->is_volatile |= (linked->flags & RF_STEP_VOLATILE) || rf_step_uses_clock(linked->step);
    linked->fingerprint = rf_step_fingerprint(linked->step, linked->environment, (const char *const *)inputs);
}

/* After the fingerprint, which a file's absence must not change. */
static void inherit_presence(const RfLinks *links, RfLinkedStep *linked)
{
    guint n_present = 0;
    for (guint input = 0; input < linked->n_inputs; input++)
        n_present += links->steps[linked->inputs[input].step].presence != RF_ABSENT;
    gboolean spares = n_present && (linked->flags & RF_STEP_SPARES_INPUTS);
    guint kept = 0;
    for (guint input = 0; input < linked->n_inputs; input++) {
        RfPresence presence = links->steps[linked->inputs[input].step].presence;
        if (spares && presence == RF_ABSENT)
            continue;
        linked->presence = MAX(linked->presence, presence);
        linked->input_ids[kept] = linked->input_ids[input];
        linked->inputs[kept++] = linked->inputs[input];
    }
    linked->n_inputs = kept;
}

void rf_links_assess(RfLinks *links)
{
    for (guint i = 0; i < links->n_steps; i++) {
        RfLinkedStep *linked = &links->steps[links->order[i]];
        find_files(linked);
        read_persistence(links, linked);
        take_fingerprint(links, linked);
        inherit_presence(links, linked);
        if (is_disabled(links, links->order[i]))
            linked->presence = RF_DISABLED;
    }
    for (guint i = 0; i < links->n_steps; i++)
        for (guint input = 0; input < links->steps[i].n_inputs; input++)
            if (links->steps[i].inputs[input].port == RF_PORT_ERRORS &&
                links->steps[i].presence != RF_DISABLED)
                links->steps[links->steps[i].inputs[input].step].loses_rows = FALSE;
}

/* A file source says so with true, and a database source with a column. */
gboolean rf_step_reads_increments(RfStep *step)
{
    JsonNode *value = step && rf_step_type_find_setting(rf_step_type(step), "incremental")
                          ? rf_step_get(step, "incremental")
                          : NULL;
    return rf_json_is_boolean(value) ? json_node_get_boolean(value) : !rf_json_is_empty(value);
}

void rf_links_leave_out(RfLinks *links, guint source)
{
    links->steps[source].presence = RF_ABSENT;
    for (guint i = 0; i < links->n_steps; i++)
        inherit_presence(links, &links->steps[links->order[i]]);
}

JsonNode *rf_links_versions(RfLinks *links, const guint8 *flags)
{
    JsonObject *versions = json_object_new();
    for (guint i = 0; i < links->n_steps; i++) {
        RfLinkedStep *linked = &links->steps[i];
        if (!flags[i] || !linked->files)
            continue;
        if (!linked->versions)
            linked->versions = g_ptr_array_new_with_free_func(g_free);
        for (guint file = 0; file < linked->files->len; file++) {
            /* What comes through a pipe is never the same twice. */
            const char *path = linked->files->pdata[file];
            if (file == linked->versions->len)
                g_ptr_array_add(linked->versions, g_file_test(path, G_FILE_TEST_IS_REGULAR)
                                                      ? rf_file_version(path)
                                                      : g_uuid_string_random());
            g_autofree char *name = g_filename_display_name(path);
            rf_json_set_text(versions, name, linked->versions->pdata[file]);
        }
    }
    return rf_json_seal_object(versions);
}

static char *describe_file(const char *path, const char *change)
{
    g_autofree char *name = g_path_get_basename(path);
    return g_strconcat(g_str_equal(path, "-") ? "Standard input" : name, " ", change, NULL);
}

char *rf_versions_difference(JsonNode *before, JsonNode *now)
{
    RF_JSON_FOR_MEMBERS (member, now) {
        JsonNode *old = rf_json_member(before, member.name);
        if (!old || !rf_json_equal(old, member.value))
            return describe_file(member.name, old ? "has changed" : "is new");
    }
    RF_JSON_FOR_MEMBERS (member, before && JSON_NODE_HOLDS_OBJECT(before) ? before : NULL)
        if (!rf_json_member(now, member.name))
            return describe_file(member.name, "is gone");
    return NULL;
}
