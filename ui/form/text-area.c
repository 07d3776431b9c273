#include "form/text-area.h"

#include "formula/formula.h"

struct _RfTextArea {
    RfInput parent_instance;
    GtkWidget *scroller;
    GtkWidget *view;
    GtkTextBuffer *buffer;
    GtkTextTag *fault;
};

G_DEFINE_FINAL_TYPE(RfTextArea, rf_text_area, RF_TYPE_INPUT)

static void on_typed(GtkTextBuffer *buffer, RfInput *input)
{
    g_autofree char *text = NULL;
    g_object_get(buffer, "text", &text, NULL);
    rf_input_report(input, *text ? text : NULL, TRUE);
}

static void rf_text_area_show_value(RfInput *input, const char *value)
{
    gtk_text_buffer_set_text(RF_TEXT_AREA(input)->buffer, value ? value : "", -1);
}

void rf_text_area_insert(RfTextArea *self, const char *text)
{
    gtk_text_buffer_delete_selection(self->buffer, TRUE, TRUE);
    gtk_text_buffer_insert_at_cursor(self->buffer, text, -1);
    gtk_widget_grab_focus(self->view);
}

void rf_text_area_surround(RfTextArea *self, const char *before, const char *after)
{
    GtkTextIter start, end;
    gtk_text_buffer_get_selection_bounds(self->buffer, &start, &end);
    g_autofree char *selected = gtk_text_buffer_get_text(self->buffer, &start, &end, FALSE);
    g_autofree char *text = g_strconcat(before, selected, after, NULL);
    rf_text_area_insert(self, text);

    gtk_text_buffer_get_iter_at_mark(self->buffer, &end, gtk_text_buffer_get_insert(self->buffer));
    gtk_text_iter_backward_chars(&end, (int)g_utf8_strlen(after, -1));
    gtk_text_buffer_place_cursor(self->buffer, &end);
}

static void rf_text_area_mark_fault(RfInput *input, const char *message)
{
    RfTextArea *self = RF_TEXT_AREA(input);
    GtkTextIter start, end;
    gtk_text_buffer_get_bounds(self->buffer, &start, &end);
    gtk_text_buffer_remove_tag(self->buffer, self->fault, &start, &end);
    int first = 0;
    int count = 0;
    if (!message || !rf_input_value(input) ||
        !rf_formula_find_fault(rf_input_value(input), message, &first, &count))
        return;
    GdkRGBA color;
    rf_widget_theme_color(self, "error_color", &color);
    g_object_set(self->fault, "underline-rgba", &color, NULL);
    gtk_text_iter_set_offset(&start, first);
    gtk_text_iter_set_offset(&end, first + count);
    gtk_text_buffer_apply_tag(self->buffer, self->fault, &start, &end);
}

static void follow_style(RfTextArea *self)
{
    const char *name =
        adw_style_manager_get_dark(adw_style_manager_get_default()) ? "Adwaita-dark" : "Adwaita";
    gtk_source_buffer_set_style_scheme(
        GTK_SOURCE_BUFFER(self->buffer),
        gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(), name));
}

GtkSourceView *rf_text_area_hold_code(RfTextArea *self, const char *language, gboolean is_program)
{
    gtk_source_buffer_set_language(
        GTK_SOURCE_BUFFER(self->buffer),
        gtk_source_language_manager_get_language(gtk_source_language_manager_get_default(), language));
    g_object_set(self->view, "monospace", TRUE, "show-line-numbers", is_program, "auto-indent", is_program,
                 "accepts-tab", is_program, "insert-spaces-instead-of-tabs", TRUE, "tab-width", 4, NULL);
    g_object_set(self->buffer, "highlight-matching-brackets", TRUE, NULL);
    gtk_widget_add_css_class(self->scroller, "code");
    return GTK_SOURCE_VIEW(self->view);
}

static void rf_text_area_class_init(RfTextAreaClass *class)
{
    RF_INPUT_CLASS(class)->show_value = rf_text_area_show_value;
    RF_INPUT_CLASS(class)->mark_fault = rf_text_area_mark_fault;
    gtk_source_init();
}

static void rf_text_area_init(RfTextArea *self)
{
    self->view = g_object_new(GTK_SOURCE_TYPE_VIEW, "wrap-mode", GTK_WRAP_WORD_CHAR, "accepts-tab", FALSE,
                              "top-margin", 6, "bottom-margin", 6, "left-margin", 8, "right-margin", 8, NULL);
    self->buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view));
    g_object_set(self->buffer, "enable-undo", FALSE, "highlight-matching-brackets", FALSE, NULL);
    self->fault = gtk_text_buffer_create_tag(self->buffer, NULL, "underline", PANGO_UNDERLINE_ERROR, NULL);
    follow_style(self);
    g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(follow_style), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->buffer, "changed", G_CALLBACK(on_typed), self, G_CONNECT_DEFAULT);

    self->scroller = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, "hexpand", TRUE,
                                  "hscrollbar-policy", GTK_POLICY_EXTERNAL, "propagate-natural-height", TRUE,
                                  "max-content-height", 260, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    gtk_widget_add_css_class(self->scroller, "text-area");
    gtk_box_append(GTK_BOX(self), self->scroller);
}

RfInput *rf_text_area_new(const char *label, int least_height)
{
    RfTextArea *self = g_object_new(RF_TYPE_TEXT_AREA, NULL);
    gtk_scrolled_window_set_min_content_height(GTK_SCROLLED_WINDOW(self->scroller), least_height);
    rf_widget_set_label(self->view, label);
    return RF_INPUT(self);
}
