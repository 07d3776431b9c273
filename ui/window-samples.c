/* New Sample and Persist. */

#include "flow/setting.h"
#include "model/translation.h"
#include "samples/sample-dialog.h"
#include "trust-dialog.h"
#include "window-private.h"

#include <glib/gi18n.h>

static void ask_for_sample(gpointer window)
{
    rf_sample_dialog_show(window, RF_WINDOW(window)->session);
}

static void new_sample(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    rf_ask_trust(window, RF_WINDOW(window)->session, ask_for_sample);
}

static void recompute(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    rf_session_recompute(RF_WINDOW(window)->session);
}

static void persist(GSimpleAction *action, GVariant *state, gpointer window)
{
    RfSession *session = RF_WINDOW(window)->session;
    rf_flow_set(rf_session_flow(session), rf_session_step(session), "persist",
                rf_json_new_boolean(g_variant_get_boolean(state)), NULL);
}

static void set_mode(GSimpleAction *action, GVariant *mode, gpointer window)
{
    RfSession *session = RF_WINDOW(window)->session;
    RfFlow *flow = rf_session_flow(session);
    g_autoptr(GPtrArray) steps = rf_window_dup_selection(window);
    rf_flow_begin_edit(flow, NULL);
    for (guint i = 0; i < steps->len; i++)
        rf_flow_set(flow, steps->pdata[i], "mode",
                    json_node_init_string(json_node_alloc(), g_variant_get_string(mode, NULL)), NULL);
    rf_flow_end_edit(flow);
}

static void on_max_age_chosen(RfWindow *self, const char *response)
{
    RfFlow *flow = rf_session_flow(self->session);
    RfStep *step = rf_session_step(self->session);
    if (step && g_str_equal(response, "cancel"))
        rf_flow_set(flow, step, "persist", NULL, NULL);
    else if (step)
        rf_flow_set(flow, step, "max_age", json_node_init_string(json_node_alloc(), response), NULL);
}

/* Only a preview can tell whether the step that has just been persisted needs one. */
static void ask_for_max_age(RfWindow *self)
{
    if (!self->newly_persisted || rf_session_is_busy(self->session))
        return;
    self->newly_persisted = FALSE;
    const RfStepFacts *facts = rf_session_facts(self->session, rf_session_step(self->session));
    if (!facts || !facts->persisted || !facts->result.needs_max_age)
        return;

    AdwMessageDialog *dialog =
        rf_question_new(self, _("How Long May It Be Reused?"),
                        _("This result depends on a server, a script, the clock or chance, so Riffle "
                          "cannot tell when it is out of date."));
    adw_message_dialog_set_response_label(dialog, "cancel", _("Do _Not Persist"));
    for (const RfChoice *age = rf_setting_find(rf_step_common_settings(), "max_age")->choices; age->value;
         age++)
        adw_message_dialog_add_response(dialog, age->value, rf_translated(age->label));
    g_signal_connect_object(dialog, "response", G_CALLBACK(on_max_age_chosen), self, G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_unsampled(RfWindow *self, const char *problem)
{
    rf_show_failure(self, _("No Sample Was Taken"), problem);
}

static void on_selected(RfWindow *self)
{
    RfStep *step = rf_session_step(self->session);
    gboolean is_alone = rf_session_steps(self->session)->len == 1;
    gboolean is_output = step && rf_step_type(step)->flags & RF_STEP_OUTPUT;
    const char *mode = step ? rf_step_get_text(step, "mode") : NULL;
    self->newly_persisted = FALSE;
    rf_window_enable(self, "new-sample", is_alone);
    g_simple_action_set_state(rf_window_enable(self, "persist", is_alone && !is_output),
                              g_variant_new_boolean(step && rf_step_get_boolean(step, "persist")));
    g_simple_action_set_state(rf_window_enable(self, "mode", step != NULL),
                              g_variant_new_string(mode ? mode : "on"));
}

static void on_edited(RfWindow *self)
{
    RfStep *step = rf_session_step(self->session);
    g_autoptr(GVariant) before = g_action_group_get_action_state(G_ACTION_GROUP(self), "persist");
    on_selected(self);
    self->newly_persisted = step && rf_step_get_boolean(step, "persist") && !g_variant_get_boolean(before);
}

void rf_window_init_samples(RfWindow *self)
{
    static const GActionEntry actions[] = {
        {"new-sample", new_sample},
        {"recompute", recompute},
        {"persist", .state = "false", .change_state = persist},
        {"mode", .parameter_type = "s", .state = "'on'", .change_state = set_mode},
    };
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    rf_sample_panel_set_session(self->samples, self->session);
    g_signal_connect_swapped(self->session, "selected", G_CALLBACK(on_selected), self);
    g_signal_connect_swapped(self->session, "edited", G_CALLBACK(on_edited), self);
    g_signal_connect_object(self->session, "unsampled", G_CALLBACK(on_unsampled), self, G_CONNECT_SWAPPED);
    g_signal_connect_swapped(self->session, "counted", G_CALLBACK(ask_for_max_age), self);
    on_selected(self);
}
