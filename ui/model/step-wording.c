#include "model/step-wording.h"

#include "flow/json.h"
#include "flow/setting.h"
#include "model/translation.h"
#include "model/wording.h"

#define MOST_BYTES 300
#define MOST_SEARCHED_BYTES 2000

char *rf_word_step_title(RfStep *step)
{
    const char *title = rf_step_title(step);
    return rf_word_one_line(rf_text(title == rf_step_type(step)->label ? rf_translated(title) : title),
                            MOST_BYTES);
}

char *rf_word_port(RfStep *step, guint port)
{
    g_autofree char *title = rf_word_step_title(step);
    return g_strjoin(" · ", title,
                     port == RF_PORT_MAIN ? NULL : rf_translated(rf_step_port_label(step, port)), NULL);
}

char *rf_word_about_step(RfSession *session, const char *message)
{
    static const char start[] = "Step “";
    const char *end = g_str_has_prefix(message, start) ? strstr(message, "”") : NULL;
    g_autofree char *id = end ? g_strndup(message + strlen(start), end - message - strlen(start)) : NULL;
    RfStep *step = id ? rf_session_find(session, id) : NULL;
    GString *text = g_string_new(rf_translated(message));
    if (step) {
        g_autofree char *described = rf_step_describe(step, id);
        g_autofree char *title = rf_word_step_title(step);
        g_autofree char *quoted = g_strconcat("“", title, "”", NULL);
        g_string_replace(text, described, quoted, 1);
    }
    return g_string_free(text, FALSE);
}

/* The file that a label has taken the place of. */
static char *dup_hidden_file(RfStep *step)
{
    for (const RfSetting *setting = rf_step_type(step)->settings; setting && setting->name; setting++) {
        const char *path = rf_setting_is_path(setting) ? rf_step_get_text(step, setting->name) : NULL;
        if (path && *path && rf_step_get_text(step, "label"))
            return g_path_get_basename(path);
    }
    return NULL;
}

char *rf_word_step_summary(RfStep *step)
{
    const RfStepType *type = rf_step_type(step);
    g_autofree char *summary = type->summarize ? type->summarize(step) : NULL;
    g_autofree char *file = dup_hidden_file(step);
    if (summary && *summary)
        return rf_word_one_line(rf_text(rf_translated(summary)), MOST_BYTES);
    if (file)
        return rf_word_one_line(rf_text(file), MOST_BYTES);
    return rf_step_title(step) == type->label ? rf_word_first_sentence(rf_translated(type->help))
                                              : g_strdup(rf_translated(type->label));
}

char *rf_word_step_keywords(RfStep *step)
{
    const RfStepType *type = rf_step_type(step);
    g_autoptr(GString) words = g_string_new(NULL);
    const char *note = rf_step_get_text(step, "note");
    g_string_printf(words, "%s %s %s", rf_step_id(step), rf_translated(type->label), note ? note : "");
    for (const RfSetting *setting = type->settings; setting && setting->name; setting++) {
        JsonNode *value = rf_step_get(step, setting->name);
        g_autofree char *text = value && value != rf_setting_default(setting) ? rf_json_to_line(value) : NULL;
        if (text)
            g_string_append_printf(words, " %s", text);
    }
    return rf_word_one_line(rf_text(words->str), MOST_SEARCHED_BYTES);
}
