#include "form/formula-input.h"

#include "form/completion.h"
#include "form/text-area.h"
#include "formula/formula.h"
#include "formula/functions.h"
#include "model/formula-check.h"
#include "model/translation.h"

struct _RfFormulaInput {
    RfInput parent_instance;
    RfInput *area;
    GtkWidget *help;
    RfPicker *columns;
    RfSession *session;
    RfFunctionKind widest_kind;
};

G_DEFINE_FINAL_TYPE(RfFormulaInput, rf_formula_input, RF_TYPE_INPUT)

static void fill_columns(RfFormulaInput *self, RfPicker *picker)
{
    rf_picker_add_columns(picker, rf_session_table(self->session, RF_SIDE_FIRST), NULL);
}

static void insert_column(RfFormulaInput *self, const char *name)
{
    g_autofree char *spelled = rf_formula_quote_column(name);
    rf_text_area_insert(RF_TEXT_AREA(self->area), spelled);
}

/* The functions that only this kind of step has come first. */
static void fill_functions(RfFormulaInput *self, RfPicker *picker)
{
    for (int kind = self->widest_kind; kind >= RF_FUNCTION_SCALAR; kind--) {
        for (guint i = 0; i < rf_function_count(); i++) {
            const RfFunctionInfo *info = rf_function_info(i);
            if (info->kind == (RfFunctionKind)kind)
                rf_picker_add(picker, &(RfPickerItem){info->name, info->signature,
                                                      .subtitle = rf_translated(info->help),
                                                      .group = rf_translated(info->family),
                                                      .keywords = rf_translated(info->help)});
        }
    }
}

static void insert_function(RfFormulaInput *self, const char *name)
{
    g_autofree char *opening = g_strconcat(name, "(", NULL);
    rf_text_area_surround(RF_TEXT_AREA(self->area), opening, ")");
}

/* It stays when the focus leaves, or a click on something below would land elsewhere. */
static void show_help(RfFormulaInput *self, GParamSpec *spec, GtkTextBuffer *buffer)
{
    GtkTextIter start, cursor;
    gtk_text_buffer_get_start_iter(buffer, &start);
    gtk_text_buffer_get_iter_at_mark(buffer, &cursor, gtk_text_buffer_get_insert(buffer));
    g_autofree char *before = gtk_text_iter_get_text(&start, &cursor);
    const RfFunctionInfo *function = rf_formula_open_call(before);
    g_autofree char *help =
        function ? g_strjoin("\n", function->signature, rf_translated(function->help), NULL) : NULL;
    rf_label_show(self->help, help);
}

static void rf_formula_input_show_value(RfInput *input, const char *value)
{
    rf_input_set_value(RF_FORMULA_INPUT(input)->area, value);
}

static void rf_formula_input_class_init(RfFormulaInputClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    RF_INPUT_CLASS(class)->show_value = rf_formula_input_show_value;
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/formula-input.ui");
    gtk_widget_class_bind_template_child(widget_class, RfFormulaInput, columns);
    gtk_widget_class_bind_template_callback(widget_class, fill_columns);
    gtk_widget_class_bind_template_callback(widget_class, insert_column);
    gtk_widget_class_bind_template_callback(widget_class, fill_functions);
    gtk_widget_class_bind_template_callback(widget_class, insert_function);
}

static void rf_formula_input_init(RfFormulaInput *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

RfInput *rf_formula_input_new(const char *label, const RfSetting *setting, RfSession *session)
{
    RfFormulaInput *self = g_object_new(RF_TYPE_FORMULA_INPUT, NULL);
    self->session = session;
    if (setting->flags & RF_SETTING_WINDOW)
        self->widest_kind = RF_FUNCTION_WINDOW;
    else if (setting->flags & RF_SETTING_AGGREGATES)
        self->widest_kind = RF_FUNCTION_AGGREGATE;

    self->area = rf_text_area_new(label, 50);
    GtkSourceView *view = rf_text_area_hold_code(RF_TEXT_AREA(self->area), "sql", FALSE);
    GtkSourceCompletion *completion = gtk_source_view_get_completion(view);
    g_autoptr(GtkSourceCompletionProvider) provider = rf_completion_new(session, self->widest_kind);
    g_object_set(completion, "show-icons", FALSE, "select-on-show", TRUE, NULL);
    gtk_source_completion_add_provider(completion, provider);
    gtk_box_prepend(GTK_BOX(self), GTK_WIDGET(self->area));
    self->help = rf_paragraph_new(NULL, "function-help");
    gtk_box_append(GTK_BOX(self), self->help);
    g_signal_connect_object(gtk_text_view_get_buffer(GTK_TEXT_VIEW(view)), "notify::cursor-position",
                            G_CALLBACK(show_help), self, G_CONNECT_SWAPPED);
    rf_input_relay(RF_INPUT(self), self->area);
    g_signal_connect_object(session, "previewed", G_CALLBACK(rf_picker_retry), self->columns,
                            G_CONNECT_SWAPPED);
    return RF_INPUT(self);
}
