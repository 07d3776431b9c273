#include "form/clause-editor.h"

#include "form/pick-input.h"
#include "form/text-input.h"
#include "model/cells.h"

#include <glib/gi18n.h>

struct _RfClauseEditor {
    GtkGrid parent_instance;
    RfInput *column;
    RfInput *phrase;
    RfInput *value;
    RfSession *session;
    RfSide side;
    const RfPhrase *phrases;
    RfClause clause;
};

G_DEFINE_FINAL_TYPE(RfClauseEditor, rf_clause_editor, GTK_TYPE_GRID)

static guint changed_signal;

static const RfField *find_field(RfClauseEditor *self)
{
    return rf_cells_field(rf_session_table(self->session, self->side), self->clause.column, NULL);
}

/* One formula has several wordings: numbers are "more than", and dates "after". */
static void show_phrase(RfClauseEditor *self)
{
    const RfField *field = find_field(self);
    for (const RfPhrase *phrase = self->phrases; field && phrase->label; phrase++)
        if (g_str_equal(phrase->pattern, self->clause.phrase->pattern) &&
            rf_phrase_suits(phrase, field->type))
            self->clause.phrase = phrase;

    rf_input_set_value(self->phrase, _(self->clause.phrase->label));
    gtk_widget_set_visible(GTK_WIDGET(self->column), rf_phrase_takes_column(self->clause.phrase));
    gtk_widget_set_visible(GTK_WIDGET(self->value), rf_phrase_takes_value(self->clause.phrase));
}

static void on_value_changed(RfClauseEditor *self, gboolean typed)
{
    const RfField *field = find_field(self);
    const char *value = rf_input_value(self->value) ? rf_input_value(self->value) : "";
    JsonObject *parameters = rf_flow_parameters(rf_session_flow(self->session));
    rf_clause_set_value(&self->clause, value, field ? field->type : RF_TYPE_TEXT,
                        *value == '$' && json_object_has_member(parameters, value + 1));
    g_signal_emit(self, changed_signal, 0, typed);
}

static void on_phrase_changed(RfClauseEditor *self)
{
    for (const RfPhrase *phrase = self->phrases; phrase->label; phrase++)
        if (g_str_equal(_(phrase->label), rf_input_value(self->phrase)))
            self->clause.phrase = phrase;
    show_phrase(self);
    on_value_changed(self, FALSE);
    if (rf_phrase_takes_value(self->clause.phrase))
        gtk_widget_grab_focus(GTK_WIDGET(self->value));
}

static void on_column_changed(RfClauseEditor *self)
{
    g_free(self->clause.column);
    self->clause.column = g_strdup(rf_input_value(self->column));
    show_phrase(self);
    on_value_changed(self, FALSE);
}

static void fill_phrases(RfClauseEditor *self, RfPicker *picker)
{
    const RfField *field = find_field(self);
    for (const RfPhrase *phrase = self->phrases; phrase->label; phrase++)
        if (rf_phrase_suits(phrase, field ? field->type : RF_TYPE_TEXT))
            rf_picker_add(picker, &(RfPickerItem){_(phrase->label), _(phrase->label),
                                                  .checked = phrase == self->clause.phrase});
}

static void fill_values(RfClauseEditor *self, RfPicker *picker)
{
    g_autoptr(GList) names = json_object_get_members(rf_flow_parameters(rf_session_flow(self->session)));
    for (GList *name = names; name; name = name->next) {
        g_autofree char *spelled = g_strconcat("$", name->data, NULL);
        rf_picker_add(picker, &(RfPickerItem){spelled, spelled, _("parameter")});
    }
    static const char *const days[] = {"7", "30", "90", "365"};
    gboolean counts_days = rf_phrase_takes_days(self->clause.phrase);
    for (guint i = 0; counts_days && i < G_N_ELEMENTS(days); i++)
        rf_picker_add(picker, &(RfPickerItem){days[i], days[i], _("days")});
    if (!counts_days)
        rf_picker_add_values(picker, rf_session_table(self->session, self->side), self->clause.column);
}

static void rf_clause_editor_finalize(GObject *object)
{
    rf_clause_clear(&RF_CLAUSE_EDITOR(object)->clause);
    G_OBJECT_CLASS(rf_clause_editor_parent_class)->finalize(object);
}

static void rf_clause_editor_class_init(RfClauseEditorClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_clause_editor_finalize;
    changed_signal = g_signal_new("changed", RF_TYPE_CLAUSE_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_BOOLEAN);
}

static void rf_clause_editor_init(RfClauseEditor *self)
{
    g_object_set(self, "row-spacing", 6, "column-spacing", 6, "column-homogeneous", TRUE, "hexpand", TRUE,
                 NULL);
}

GtkWidget *rf_clause_editor_new(const RfPhrase *phrases, RfClause *clause, RfSession *session, RfSide side)
{
    RfClauseEditor *self = g_object_new(RF_TYPE_CLAUSE_EDITOR, NULL);
    gboolean compares = phrases == rf_comparisons;
    self->session = session;
    self->side = side;
    self->phrases = phrases;
    self->clause =
        (RfClause){clause->phrase, g_steal_pointer(&clause->column), g_steal_pointer(&clause->literal)};

    self->column = rf_pick_input_new_for_column(_("Column"), _("Column"), session, self->side);
    self->phrase = rf_pick_input_new(compares ? _("Comparison") : _("Total"), "");
    self->value = rf_text_input_new(_("Value"), _("Value"));
    gtk_grid_attach(GTK_GRID(self), GTK_WIDGET(self->column), compares ? 0 : 1, 0, compares ? 2 : 1, 1);
    gtk_grid_attach(GTK_GRID(self), GTK_WIDGET(self->phrase), 0, compares ? 1 : 0, 1, 1);
    gtk_grid_attach(GTK_GRID(self), GTK_WIDGET(self->value), 1, 1, 1, 1);

    g_autofree char *value = rf_clause_dup_value(&self->clause);
    rf_input_set_value(self->column, self->clause.column);
    rf_input_set_value(self->value, value);
    show_phrase(self);

    g_signal_connect_swapped(self->column, "changed", G_CALLBACK(on_column_changed), self);
    g_signal_connect_swapped(self->phrase, "changed", G_CALLBACK(on_phrase_changed), self);
    g_signal_connect_swapped(self->value, "changed", G_CALLBACK(on_value_changed), self);
    g_signal_connect_swapped(rf_pick_input_picker(self->phrase), "fill", G_CALLBACK(fill_phrases), self);
    g_signal_connect_swapped(rf_text_input_add_list(self->value), "fill", G_CALLBACK(fill_values), self);
    g_signal_connect_object(session, "previewed", G_CALLBACK(show_phrase), self, G_CONNECT_SWAPPED);
    return GTK_WIDGET(self);
}

const RfClause *rf_clause_editor_clause(RfClauseEditor *self)
{
    return &self->clause;
}
