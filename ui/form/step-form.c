#include "form/step-form.h"

#include "form/advice.h"
#include "form/link-row.h"
#include "form/match-summary.h"
#include "form/setting-row.h"
#include "model/graph.h"
#include "model/step-wording.h"
#include "model/translation.h"
#include "model/wording.h"
#include "samples/persist-card.h"

struct _RfStepForm {
    AdwBin parent_instance;
    GtkStack *pages;
    GtkScrolledWindow *scroller;
    AdwBin *icon;
    GtkEditable *title;
    GtkLabel *type;
    GtkWidget *help;
    GtkWidget *problem;
    GtkWidget *advice;
    GtkWidget *links;
    GtkWidget *settings;
    AdwBin *matches;
    AdwBin *persist;
    GtkWidget *more_settings;

    RfSession *session;
    RfStep *step;
    guint n_links;
};

G_DEFINE_FINAL_TYPE(RfStepForm, rf_step_form, ADW_TYPE_BIN)

/* The heading edits this setting, so it has no row. */
#define LABEL_SETTING "label"

static gboolean has_visible_child(GtkWidget *box)
{
    for (GtkWidget *child = gtk_widget_get_first_child(box); child;
         child = gtk_widget_get_next_sibling(child))
        if (gtk_widget_get_visible(child))
            return TRUE;
    return FALSE;
}

/* A single input that is linked needs no row: the canvas shows it. */
static void update_links(RfStepForm *self)
{
    guint count = rf_step_n_sockets(self->step);
    for (; self->n_links < count; self->n_links++)
        gtk_box_append(GTK_BOX(self->links), rf_link_row_new(self->session, self->step, self->n_links));
    for (; self->n_links > count; self->n_links--)
        gtk_box_remove(GTK_BOX(self->links), gtk_widget_get_last_child(self->links));
    gboolean unlinked = count == 1 && !rf_graph_origin(rf_session_flow(self->session), self->step, 0, NULL);
    gtk_widget_set_visible(self->links, count > 1 || unlinked);
}

static void on_title_typed(RfStepForm *self)
{
    const char *text = gtk_editable_get_text(self->title);
    g_autofree char *key = g_strconcat(LABEL_SETTING, rf_step_id(self->step), NULL);
    rf_session_begin_typing(self->session, key);
    rf_flow_set(rf_session_flow(self->session), self->step, LABEL_SETTING,
                *text ? json_node_init_string(json_node_alloc(), text) : NULL, NULL);
    rf_session_end_typing(self->session);
}

static void on_edited(RfStepForm *self)
{
    if (!self->step)
        return;
    const char *label = rf_step_get_text(self->step, LABEL_SETTING);
    if (!g_str_equal(label ? label : "", gtk_editable_get_text(self->title))) {
        g_signal_handlers_block_by_func(self->title, on_title_typed, self);
        gtk_editable_set_text(self->title, label ? label : "");
        g_signal_handlers_unblock_by_func(self->title, on_title_typed, self);
    }
    g_autofree char *title = rf_word_step_title(self->step);
    gtk_entry_set_placeholder_text(GTK_ENTRY(self->title), title);
    gtk_label_set_text(self->type, rf_translated(rf_step_type(self->step)->label));
    gtk_widget_set_visible(GTK_WIDGET(self->type),
                           !g_str_equal(rf_step_title(self->step), rf_step_type(self->step)->label));
    update_links(self);
    gtk_widget_set_visible(self->settings, has_visible_child(self->settings));
}

static gboolean check_rows(GtkWidget *box, gboolean failing)
{
    gboolean shown = FALSE;
    for (GtkWidget *row = gtk_widget_get_first_child(box); row; row = gtk_widget_get_next_sibling(row))
        shown |= rf_setting_row_check(RF_SETTING_ROW(row), failing);
    return shown;
}

static void on_previewed(RfStepForm *self)
{
    RfPreview *preview = rf_session_preview(self->session);
    if (!preview || rf_session_is_busy(self->session))
        return;
    gboolean failing = preview->error && g_strcmp0(preview->failed_step, preview->step) == 0;
    gboolean shown = check_rows(self->settings, failing);
    /* Some problems stop only a run. */
    const char *message = failing ? preview->error : g_hash_table_lookup(preview->problems, preview->step);
    /* The advice above asks for trust. */
    shown |= failing && preview->needs_trust;
    g_autofree char *problem = message && !shown ? rf_word_problem(message) : NULL;
    rf_label_show(self->problem, problem);
}

static void add_rows(RfStepForm *self, const RfSetting *settings, RfSettingFlags folded)
{
    for (const RfSetting *setting = settings; setting && setting->name; setting++)
        if (!g_str_equal(setting->name, LABEL_SETTING) && !rf_persist_card_has(setting))
            gtk_box_append(GTK_BOX(setting->flags & folded ? self->more_settings : self->settings),
                           rf_setting_row_new(self->session, self->step, setting));
}

static void on_selected(RfStepForm *self)
{
    if (!g_set_object(&self->step, rf_session_step(self->session)))
        return;

    self->n_links = 0;
    g_clear_pointer(&self->advice, gtk_widget_unparent);
    rf_widget_remove_children(self->links);
    rf_widget_remove_children(self->settings);
    rf_widget_remove_children(self->more_settings);
    adw_bin_set_child(self->matches, NULL);
    adw_bin_set_child(self->persist, self->step ? rf_persist_card_new(self->session, self->step) : NULL);
    rf_label_show(self->problem, NULL);
    gtk_stack_set_visible_child_name(self->pages, self->step ? "step" : "nothing");
    if (!self->step)
        return;

    const RfStepType *type = rf_step_type(self->step);
    g_autofree char *help = rf_word_first_sentence(rf_translated(type->help));
    rf_label_show(self->help, help);
    gtk_widget_set_tooltip_text(self->help, rf_translated(type->help));
    adw_bin_set_child(self->icon, rf_step_icon_new(type));
    self->advice = rf_advice_new(self->session);
    gtk_widget_insert_before(self->advice, gtk_widget_get_parent(self->links), self->links);
    add_rows(self, type->settings, RF_SETTING_ADVANCED);
    add_rows(self, rf_step_common_settings(), RF_SETTING_ADVANCED | RF_SETTING_COSMETIC);
    gtk_widget_set_visible(GTK_WIDGET(self->matches), (type->flags & RF_STEP_MATCHES) != 0);
    if (type->flags & RF_STEP_MATCHES)
        adw_bin_set_child(self->matches, rf_match_summary_new(self->session));
    gtk_adjustment_set_value(gtk_scrolled_window_get_vadjustment(self->scroller), 0);
    on_edited(self);
}

void rf_step_form_focus(RfStepForm *self)
{
    if (self->step && !gtk_widget_get_focus_child(self->settings))
        gtk_widget_child_focus(self->settings, GTK_DIR_TAB_FORWARD);
}

void rf_step_form_rename(RfStepForm *self)
{
    gtk_widget_grab_focus(GTK_WIDGET(self->title));
}

void rf_step_form_set_session(RfStepForm *self, RfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "selected", G_CALLBACK(on_selected), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "previewed", G_CALLBACK(on_previewed), self, G_CONNECT_SWAPPED);
    /* After the rows, which show and hide themselves. */
    g_signal_connect_object(session, "edited", G_CALLBACK(on_edited), self,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
}

static void rf_step_form_finalize(GObject *object)
{
    g_clear_object(&RF_STEP_FORM(object)->step);
    g_clear_object(&RF_STEP_FORM(object)->session);
    G_OBJECT_CLASS(rf_step_form_parent_class)->finalize(object);
}

static void rf_step_form_class_init(RfStepFormClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_step_form_finalize;
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/step-form.ui");
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, pages);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, scroller);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, icon);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, title);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, type);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, help);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, problem);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, links);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, settings);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, matches);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, persist);
    gtk_widget_class_bind_template_child(widget_class, RfStepForm, more_settings);
    gtk_widget_class_bind_template_callback(widget_class, on_title_typed);
}

static void rf_step_form_init(RfStepForm *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
