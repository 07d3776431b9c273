#include "form/advice.h"

#include "form/pick-input.h"
#include "jobs/renaming.h"
#include "jobs/trust.h"
#include "model/detected.h"
#include "model/translation.h"
#include "trust-dialog.h"

#include <glib/gi18n.h>

enum {
    MOST_BUTTONS = 2,
    MOST_LOST_COLUMNS = 5
};

struct _RfAdvice {
    GtkBox parent_instance;
    RfSession *session;
    gboolean edited; /* since the form was opened */
    char *shown;     /* what the cards stand for, so that one in use is not rebuilt */
};

G_DEFINE_FINAL_TYPE(RfAdvice, rf_advice, GTK_TYPE_BOX)

/* Returns the box for its buttons. */
static GtkBox *add_card(RfAdvice *self, const char *text)
{
    GtkWidget *card = gtk_box_new(GTK_ORIENTATION_VERTICAL, 9);
    GtkWidget *buttons = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 6);
    gtk_widget_add_css_class(card, "problem");
    gtk_box_append(GTK_BOX(card), rf_paragraph_new(text, NULL));
    gtk_box_append(GTK_BOX(card), buttons);
    gtk_box_append(GTK_BOX(self), card);
    return GTK_BOX(buttons);
}

static void answer(RfAdvice *self, const char *setting, const char *value)
{
    rf_flow_set(rf_session_flow(self->session), rf_session_step(self->session), setting,
                rf_json_new_text(value), NULL);
}

static void on_answered(GtkWidget *widget, const char *action, GVariant *parameter)
{
    const char *setting = NULL;
    const char *value = NULL;
    g_variant_get(parameter, "(&s&s)", &setting, &value);
    answer(RF_ADVICE(widget), setting, value);
}

static void on_answer_picked(RfInput *input, gboolean typed, RfAdvice *self)
{
    answer(self, g_object_get_data(G_OBJECT(input), "setting"), rf_input_value(input));
}

static const char *word_question(const RfSetting *setting)
{
    if (g_str_equal(setting->name, "date_order"))
        return _("Every date in a column fits both orders. Does the day or the month come first?");
    if (g_str_equal(setting->name, "decimal"))
        return _("Numbers such as 1,234 can be read in two ways. Which mark comes before the fraction?");
    return g_str_equal(setting->name, "encoding")
               ? _("The file is not in this encoding. Which one was it saved in?")
               : rf_translated(setting->help);
}

static void add_question(RfAdvice *self, const RfSetting *setting)
{
    GtkBox *buttons = add_card(self, word_question(setting));
    g_autofree char *present = rf_step_dup_written(rf_session_step(self->session), setting->name);
    guint count = 0;
    const RfChoice *choice = setting->choices;
    for (; choice->value && count < MOST_BUTTONS; choice++) {
        if (g_strcmp0(choice->value, present) == 0)
            continue;
        gtk_box_append(buttons,
                       g_object_new(GTK_TYPE_BUTTON, "label", rf_translated(choice->label), "action-target",
                                    g_variant_new("(ss)", setting->name, choice->value), "action-name",
                                    "advice.answer", NULL));
        count++;
    }
    if (!choice->value)
        return;
    RfInput *others = rf_pick_input_new_for_choices(_("Other"), _("Other"), setting->choices);
    rf_picker_allow_other(rf_pick_input_picker(others));
    g_object_set_data(G_OBJECT(others), "setting", (gpointer)setting->name);
    g_signal_connect(others, "changed", G_CALLBACK(on_answer_picked), self);
    gtk_box_append(buttons, GTK_WIDGET(others));
}

static void on_trust(GtkWidget *widget, const char *action, GVariant *parameter)
{
    rf_ask_trust(widget, RF_ADVICE(widget)->session, NULL);
}

static void on_column_mapped(RfInput *input, gboolean typed, RfAdvice *self)
{
    g_autofree char *lost = g_strdup(g_object_get_data(G_OBJECT(input), "lost"));
    g_autofree char *found = g_strdup(rf_input_value(input));
    RfSide side = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(input), "side"));
    g_autoptr(RfPreview) known = rf_ref(rf_session_preview(self->session));
    RfFlow *flow = rf_session_flow(self->session);
    RfStep *source = rf_session_step(self->session);
    if (found && known && side != RF_SIDE_OWN)
        source = rf_find_column_origin(flow, source, side, found, known);
    if (found && known && source)
        rf_follow_mapping(flow, source, lost, found, known);
    self->edited = FALSE;
}

static void add_lost_column(RfAdvice *self, const char *name, RfSide side)
{
    g_autofree char *text = g_strdup_printf(
        side == RF_SIDE_OWN ? _("Later steps use a column “%s”, which is not here. Has it got another name?")
                            : _("No column “%s” reaches this step. Has it got another name? Other steps that "
                                "use it will change too."),
        name);
    RfInput *columns = rf_pick_input_new_for_column(_("Use Instead"), _("Use instead…"), self->session, side);
    g_object_set_data_full(G_OBJECT(columns), "lost", g_strdup(name), g_free);
    g_object_set_data(G_OBJECT(columns), "side", GUINT_TO_POINTER(side));
    g_signal_connect(columns, "changed", G_CALLBACK(on_column_mapped), self);
    gtk_box_append(add_card(self, text), GTK_WIDGET(columns));
}

/* A source lists what later steps miss, and a failing step what it misses itself. Not once it is being
 * edited, for then a name is more likely half typed than lost. */
static GStrv find_lost_columns(RfAdvice *self, const RfPreview *preview, RfSide *side)
{
    RfFlow *flow = rf_session_flow(self->session);
    RfStep *step = rf_session_step(self->session);
    *side = RF_SIDE_OWN;
    if (!rf_step_n_inputs(step) && !preview->error && g_hash_table_size(preview->problems))
        return rf_find_lost_columns(flow, step, preview);
    gboolean fails = preview->error && g_strcmp0(preview->failed_step, preview->step) == 0 && !self->edited;
    for (*side = RF_SIDE_FIRST; fails && *side < MIN(rf_step_n_inputs(step), RF_SIDE_OWN); ++*side) {
        g_auto(GStrv) missing = rf_find_missing_columns(flow, step, *side, preview);
        if (*missing)
            return g_steal_pointer(&missing);
    }
    return g_new0(char *, 1);
}

static void on_edited(RfAdvice *self)
{
    self->edited = TRUE;
}

static void on_previewed(RfAdvice *self)
{
    RfPreview *preview = rf_session_preview(self->session);
    RfStep *step = rf_session_step(self->session);
    if (!preview || rf_session_is_busy(self->session))
        return;
    gboolean wary = preview->needs_trust ||
                    ((rf_step_flags(step) & RF_STEP_NEEDS_TRUST) && !rf_session_was_trusted(self->session));
    g_autoptr(GPtrArray) questions = rf_detected_questions(self->session);
    RfSide side;
    g_auto(GStrv) lost = find_lost_columns(self, preview, &side);
    g_autofree char *summary = rf_detected_dup_summary(self->session);
    g_autofree char *names = g_strjoinv("\n", lost);
    g_autofree char *shown =
        g_strdup_printf("%d %u %s %s %s", wary, questions->len, names, summary ? summary : "",
                        questions->len && preview->error ? preview->error : "");
    if (g_strcmp0(shown, self->shown) == 0)
        return;
    g_free(self->shown);
    self->shown = g_steal_pointer(&shown);

    rf_widget_remove_children(self);
    if (wary)
        gtk_box_append(add_card(self, _("No script is run and no server is contacted until you allow it.")),
                       g_object_new(GTK_TYPE_BUTTON, "label", _("Review and Allow…"), "action-name",
                                    "advice.trust", NULL));
    for (guint i = 0; i < questions->len; i++)
        add_question(self, questions->pdata[i]);
    for (guint i = 0; lost[i] && i < MOST_LOST_COLUMNS; i++)
        add_lost_column(self, lost[i], side);
    if (summary) {
        g_autofree char *text = g_strdup_printf(_("Detected · %s"), summary);
        gtk_box_append(GTK_BOX(self), rf_paragraph_new(text, "aside"));
    }
    gtk_widget_set_visible(GTK_WIDGET(self), gtk_widget_get_first_child(GTK_WIDGET(self)) != NULL);
}

static void rf_advice_finalize(GObject *object)
{
    g_object_unref(RF_ADVICE(object)->session);
    g_free(RF_ADVICE(object)->shown);
    G_OBJECT_CLASS(rf_advice_parent_class)->finalize(object);
}

static void rf_advice_class_init(RfAdviceClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_advice_finalize;
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "advice.answer", "(ss)", on_answered);
    gtk_widget_class_install_action(GTK_WIDGET_CLASS(class), "advice.trust", NULL, on_trust);
}

static void rf_advice_init(RfAdvice *self)
{
    g_object_set(self, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 9, "visible", FALSE, NULL);
}

GtkWidget *rf_advice_new(RfSession *session)
{
    RfAdvice *self = g_object_new(RF_TYPE_ADVICE, NULL);
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "previewed", G_CALLBACK(on_previewed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "edited", G_CALLBACK(on_edited), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}
