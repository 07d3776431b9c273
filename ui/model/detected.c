#include "model/detected.h"

#include "flow/setting.h"
#include "model/document.h"
#include "model/graph.h"
#include "model/translation.h"

#include <glib/gi18n.h>

#define KEPT_FOR "conventions kept for"

static const char *const conventions[] = {"decimal", "date_order"};

static const GArray *list_of(RfSession *session)
{
    RfPreview *preview = rf_session_preview(session);
    const RfStepFacts *facts = preview ? rf_preview_facts(preview, preview->step) : NULL;
    return facts ? facts->detected : NULL;
}

static JsonNode *dup_value(RfSession *session, const char *name)
{
    const RfDetected *found = rf_detected_find(list_of(session), name);
    return found && found->json ? rf_json_parse(found->json, strlen(found->json), NULL) : NULL;
}

static const char *label_of(const RfSetting *setting, const char *value)
{
    for (const RfChoice *choice = setting->choices; choice && choice->value; choice++)
        if (choice->label && g_strcmp0(choice->value, value) == 0)
            return rf_translated(choice->label);
    return value;
}

char *rf_detected_dup_shown(RfSession *session, const RfSetting *setting)
{
    g_autoptr(JsonNode) value = dup_value(session, setting->name);
    g_autofree char *written = value ? rf_json_written(value) : NULL;
    return g_strdup(label_of(setting, written));
}

GStrv rf_detected_dup_options(RfSession *session, const RfSetting *setting)
{
    g_autofree char *plural = g_strconcat(setting->name, "s", NULL);
    g_autoptr(JsonNode) list = dup_value(session, plural);
    GStrv options = list ? g_new0(char *, rf_json_length(list) + 1) : NULL;
    for (guint i = 0; options && i < rf_json_length(list); i++)
        options[i] = rf_json_written(rf_json_element(list, i));
    return options;
}

char *rf_detected_dup_summary(RfSession *session)
{
    RfStep *step = rf_session_step(session);
    g_autoptr(GString) summary = g_string_new(NULL);
    for (const RfSetting *setting = step ? rf_step_type(step)->settings : NULL; setting && setting->name;
         setting++) {
        g_autofree char *shown =
            rf_step_get(step, setting->name) ? NULL : rf_detected_dup_shown(session, setting);
        if (shown && (setting->flags & RF_SETTING_ADVANCED) && !g_str_equal(shown, "0"))
            g_string_append_printf(g_string_append(summary, summary->len ? " · " : ""), _("%s: %s"),
                                   rf_translated(setting->label), shown);
    }
    return summary->len ? g_strdup(summary->str) : NULL;
}

GPtrArray *rf_detected_questions(RfSession *session)
{
    GPtrArray *questions = g_ptr_array_new();
    const GArray *list = list_of(session);
    for (guint i = 0; list && i < list->len; i++) {
        const RfDetected *found = &g_array_index(list, RfDetected, i);
        const RfSetting *setting =
            rf_step_type_find_setting(rf_step_type(rf_session_step(session)), found->setting);
        if (!found->json && setting && setting->choices)
            g_ptr_array_add(questions, (gpointer)setting);
    }
    return questions;
}

static const char *path_of(RfStep *step)
{
    const RfSetting *setting = rf_graph_find_setting(rf_step_type(step), RF_SETTING_SOURCE_PATH);
    return setting ? rf_step_get_text(step, setting->name) : NULL;
}

/* The step notes the file that it took each from. They go again when the user turns to another file, whose
 * own spelling may differ; saving the flow elsewhere respells the path but keeps the name. */
static void keep_convention(RfSession *session, RfStep *step, const char *name)
{
    g_autofree char *key = g_strconcat(KEPT_FOR, name, NULL);
    g_autofree char *file = g_path_get_basename(path_of(step));
    const char *kept_for = g_object_get_data(G_OBJECT(step), key);
    if (kept_for ? g_str_equal(kept_for, file) : rf_step_get(step, name) != NULL)
        return;
    JsonNode *value = kept_for ? NULL : dup_value(session, name);
    g_object_set_data_full(G_OBJECT(step), key, value ? g_steal_pointer(&file) : NULL, g_free);
    if (value || kept_for)
        rf_flow_set(rf_session_flow(session), step, name, value, NULL);
}

/* Not in a flow that is only being looked at or is being saved, and not at the cost of its samples or of what
 * could be redone. */
static void on_previewed(RfSession *session)
{
    RfFlow *flow = rf_session_flow(session);
    RfStep *step = rf_session_step(session);
    RfPreview *preview = rf_session_preview(session);
    if (!preview || rf_session_is_busy(session) || !path_of(step) || preview->samples->len ||
        !rf_flow_is_modified(flow) || rf_flow_can_redo(flow) ||
        rf_document_is_saving(rf_document_of(session)))
        return;
    rf_flow_begin_amendment(flow);
    for (guint i = 0; i < G_N_ELEMENTS(conventions); i++)
        if (rf_step_type_find_setting(rf_step_type(step), conventions[i]))
            keep_convention(session, step, conventions[i]);
    rf_flow_end_edit(flow);
}

char *rf_detected_dup_json_without_conventions(RfFlow *flow)
{
    g_autoptr(RfFlow) copy = rf_flow_freeze(flow);
    for (guint i = 0; i < rf_flow_n_steps(copy); i++)
        for (guint j = 0; j < G_N_ELEMENTS(conventions); j++)
            if (rf_step_get(rf_flow_step(copy, i), conventions[j]))
                rf_flow_set(copy, rf_flow_step(copy, i), conventions[j], NULL, NULL);
    return rf_flow_to_json(copy);
}

void rf_detected_keep_conventions(RfSession *session)
{
    g_signal_connect_after(session, "previewed", G_CALLBACK(on_previewed), NULL);
}
