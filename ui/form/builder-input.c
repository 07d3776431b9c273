#include "form/builder-input.h"

#include "form/clause-editor.h"
#include "form/formula-input.h"
#include "form/pick-input.h"

#include <glib/gi18n.h>

struct _RfBuilderInput {
    RfInput parent_instance;
    GtkWidget *picked;
    GtkWidget *lines; /* boxes that each start with a clause editor */
    GtkWidget *add;
    GtkWidget *mode;
    RfInput *joiner;
    RfInput *formula;
    RfSession *session;
    const RfPhrase *phrases;
};

G_DEFINE_FINAL_TYPE(RfBuilderInput, rf_builder_input, RF_TYPE_INPUT)

static const RfChoice joiners[] = {{"and", N_("All of these")}, {"or", N_("Any of these")}, {NULL}};

static GArray *parse(RfBuilderInput *self, gboolean *any)
{
    const char *value = rf_input_value(RF_INPUT(self));
    return rf_clauses_parse(value ? value : "", self->phrases, any);
}

static void update_controls(RfBuilderInput *self)
{
    gboolean picking = gtk_widget_get_visible(self->picked);
    gboolean several = gtk_widget_get_first_child(self->lines) != gtk_widget_get_last_child(self->lines);
    gboolean any;
    g_autoptr(GArray) clauses = parse(self, &any);

    gtk_widget_set_visible(GTK_WIDGET(self->joiner), several);
    gtk_widget_set_visible(GTK_WIDGET(self->formula), !picking);
    gtk_widget_set_visible(self->add, picking && self->phrases == rf_comparisons);
    gtk_button_set_label(GTK_BUTTON(self->mode), picking ? _("Edit as Formula") : _("Pick Instead"));
    gtk_widget_set_visible(self->mode, picking || clauses);
    for (GtkWidget *line = gtk_widget_get_first_child(self->lines); line;
         line = gtk_widget_get_next_sibling(line))
        gtk_widget_set_visible(gtk_widget_get_last_child(line), several);
}

static void on_clause_changed(RfBuilderInput *self, gboolean typed)
{
    g_autoptr(GString) formula = g_string_new(NULL);
    gboolean any = g_strcmp0(rf_input_value(self->joiner), "or") == 0;
    for (GtkWidget *line = gtk_widget_get_first_child(self->lines); line;
         line = gtk_widget_get_next_sibling(line))
        rf_clause_append(rf_clause_editor_clause(RF_CLAUSE_EDITOR(gtk_widget_get_first_child(line))), any,
                         formula);
    rf_input_report(RF_INPUT(self), formula->len ? formula->str : NULL, typed);
}

static void on_remove(RfBuilderInput *self, GtkWidget *button)
{
    gtk_box_remove(GTK_BOX(self->lines), gtk_widget_get_parent(button));
    on_clause_changed(self, FALSE);
    update_controls(self);
}

static void add_line(RfBuilderInput *self, RfClause *clause)
{
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 3);
    GtkWidget *editor = rf_clause_editor_new(self->phrases, clause, self->session, RF_SIDE_FIRST);
    GtkWidget *remove = rf_icon_button_new("window-close-symbolic", _("Remove Condition"));
    g_signal_connect_swapped(editor, "changed", G_CALLBACK(on_clause_changed), self);
    g_signal_connect_swapped(remove, "clicked", G_CALLBACK(on_remove), self);
    gtk_box_append(GTK_BOX(line), editor);
    gtk_box_append(GTK_BOX(line), remove);
    gtk_box_append(GTK_BOX(self->lines), line);
}

static void add_clause(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfBuilderInput *self = RF_BUILDER_INPUT(widget);
    add_line(self, &(RfClause){self->phrases});
    update_controls(self);
}

static void present(RfBuilderInput *self, gboolean picking)
{
    gboolean any;
    g_autoptr(GArray) clauses = picking ? parse(self, &any) : NULL;
    rf_widget_remove_children(self->lines);
    rf_input_set_value(self->formula, rf_input_value(RF_INPUT(self)));
    gtk_widget_set_visible(self->picked, clauses != NULL);
    if (clauses) {
        rf_input_set_value(self->joiner, any ? "or" : "and");
        for (guint i = 0; i < clauses->len; i++)
            add_line(self, &g_array_index(clauses, RfClause, i));
        if (!clauses->len)
            add_line(self, &(RfClause){self->phrases});
    }
    update_controls(self);
}

static void switch_mode(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RfBuilderInput *self = RF_BUILDER_INPUT(widget);
    gboolean picking = !gtk_widget_get_visible(self->picked);
    present(self, picking);
    if (!picking)
        gtk_widget_grab_focus(GTK_WIDGET(self->formula));
}

/* Someone who is typing the formula goes on typing it after an undo. */
static void rf_builder_input_show_value(RfInput *input, const char *value)
{
    RfBuilderInput *self = RF_BUILDER_INPUT(input);
    present(self, gtk_widget_get_focus_child(GTK_WIDGET(self)) != GTK_WIDGET(self->formula));
}

static void rf_builder_input_class_init(RfBuilderInputClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    RF_INPUT_CLASS(class)->show_value = rf_builder_input_show_value;
    gtk_widget_class_install_action(widget_class, "builder.add", NULL, add_clause);
    gtk_widget_class_install_action(widget_class, "builder.switch", NULL, switch_mode);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/builder-input.ui");
    gtk_widget_class_bind_template_child(widget_class, RfBuilderInput, picked);
    gtk_widget_class_bind_template_child(widget_class, RfBuilderInput, lines);
    gtk_widget_class_bind_template_child(widget_class, RfBuilderInput, add);
    gtk_widget_class_bind_template_child(widget_class, RfBuilderInput, mode);
}

static void rf_builder_input_init(RfBuilderInput *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

static const RfPhrase *phrases_for(const RfSetting *setting)
{
    if (setting->flags & RF_SETTING_WINDOW)
        return rf_window_totals;
    if (setting->flags & RF_SETTING_AGGREGATES)
        return rf_totals;
    return setting->kind == RF_SETTING_FORMULAS ? NULL : rf_comparisons;
}

RfInput *rf_builder_input_new(const char *label, const RfSetting *setting, RfSession *session)
{
    RfInput *formula = rf_formula_input_new(label, setting, session);
    if (!phrases_for(setting))
        return formula;

    RfBuilderInput *self = g_object_new(RF_TYPE_BUILDER_INPUT, NULL);
    self->session = session;
    self->phrases = phrases_for(setting);
    self->formula = formula;
    self->joiner = rf_pick_input_new_for_choices(_("Combine Conditions"), "", joiners);
    gtk_widget_set_halign(GTK_WIDGET(self->joiner), GTK_ALIGN_START);
    gtk_box_prepend(GTK_BOX(self->picked), GTK_WIDGET(self->joiner));
    gtk_box_prepend(GTK_BOX(self), GTK_WIDGET(formula));

    rf_input_relay(RF_INPUT(self), formula);
    g_signal_connect_swapped(formula, "changed", G_CALLBACK(update_controls), self);
    g_signal_connect_swapped(self->joiner, "changed", G_CALLBACK(on_clause_changed), self);
    return RF_INPUT(self);
}
