#include "flow/json.h"
#include "flow/setting.h"
#include "flow/step-private.h"

static void clear_link(gpointer data)
{
    RfLink *link = data;
    g_free((char *)link->step);
    g_free((char *)link->port);
}

static void clear_state(gpointer data)
{
    RfStepState *state = data;
    g_free(state->id);
    g_clear_pointer(&state->settings, json_node_unref);
    g_clear_pointer(&state->unknown, json_node_unref);
    g_array_unref(state->links);
}

RfStepState *rf_step_state_new(const RfStepType *type, const char *id)
{
    RfStepState *state = rf_shared_new(sizeof *state, clear_state);
    state->type = type;
    state->id = g_strdup(id);
    state->links = g_array_new(FALSE, TRUE, sizeof(RfLink));
    g_array_set_clear_func(state->links, clear_link);
    if (type->n_inputs != RF_ANY_INPUTS)
        g_array_set_size(state->links, type->n_inputs);
    return state;
}

RfStepState *rf_step_state_copy(const RfStepState *state)
{
    RfStepState *copy = rf_step_state_new(state->type, state->id);
    copy->settings = state->settings ? json_node_ref(state->settings) : NULL;
    copy->unknown = state->unknown ? json_node_ref(state->unknown) : NULL;
    for (guint i = 0; i < state->links->len; i++)
        rf_step_state_link(copy, i, g_array_index(state->links, RfLink, i));
    copy->x = state->x;
    copy->y = state->y;
    return copy;
}

gboolean rf_step_state_set(RfStepState *state, const char *name, JsonNode *value, GError **error)
{
    const RfSetting *setting = rf_step_type_find_setting(state->type, name);
    if (!setting) {
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        rf_settings_add_names(state->type->settings, known);
        rf_settings_add_names(rf_step_common_settings(), known);
        g_ptr_array_add(known, "from");
        return rf_fail_unknown(error, "setting", name, known);
    }
    if (value && !rf_setting_check(setting, value, error))
        return FALSE;

    JsonNode *settings =
        rf_json_with_member(state->settings, name, rf_setting_unless_default(setting, value));
    g_clear_pointer(&state->settings, json_node_unref);
    state->settings = settings;
    return TRUE;
}

void rf_step_state_link(RfStepState *state, guint input, RfLink link)
{
    if (state->type->n_inputs == RF_ANY_INPUTS && !link.step) {
        if (input < state->links->len)
            g_array_remove_index(state->links, input);
        return;
    }

    RfLink copy = {g_strdup(link.step), g_strdup(link.port)};
    if (input >= state->links->len) {
        g_assert(state->type->n_inputs == RF_ANY_INPUTS);
        g_array_append_val(state->links, copy);
        return;
    }
    clear_link(&g_array_index(state->links, RfLink, input));
    g_array_index(state->links, RfLink, input) = copy;
}
