#include "canvas/note-editor.h"

#include "flow/json.h"

struct _RfNoteEditor {
    GtkPopover parent_instance;
    GtkTextBuffer *buffer;
    GtkWidget *view;

    RfSession *session; /* the canvas keeps it */
    RfStep *step;       /* whose note it is; NULL for one on the canvas, which is at */
    guint index;
    int x, y;
    char *undo_key;
};

G_DEFINE_FINAL_TYPE(RfNoteEditor, rf_note_editor, GTK_TYPE_POPOVER)

static const char *text_in_flow(RfNoteEditor *self)
{
    RfFlow *flow = rf_session_flow(self->session);
    const char *text = self->step                            ? rf_step_get_text(self->step, "note")
                       : self->index < rf_flow_n_notes(flow) ? rf_flow_note(flow, self->index).text
                                                             : NULL;
    return text ? text : "";
}

static char *dup_typed(RfNoteEditor *self)
{
    char *text;
    g_object_get(self->buffer, "text", &text, NULL);
    return text;
}

static void on_typed(RfNoteEditor *self)
{
    if (!gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    RfFlow *flow = rf_session_flow(self->session);
    g_autofree char *text = dup_typed(self);
    rf_session_begin_typing(self->session, self->undo_key);
    if (self->step)
        rf_flow_set(flow, self->step, "note", *text ? rf_json_new_text(text) : NULL, NULL);
    else
        rf_flow_set_note(flow, self->index, *text ? &(RfNote){text, self->x, self->y} : NULL);
    if (!*text)
        self->index = rf_flow_n_notes(flow);
    rf_session_end_typing(self->session);
}

/* An undo may have changed the note, or taken its step away. */
static void on_edited(RfNoteEditor *self)
{
    if (!gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    RfFlow *flow = rf_session_flow(self->session);
    g_autofree char *text = dup_typed(self);
    gboolean is_gone = self->step ? rf_flow_find(flow, rf_step_id(self->step)) != self->step
                                  : self->index > rf_flow_n_notes(flow);
    if (is_gone || !g_str_equal(text, text_in_flow(self)))
        gtk_popover_popdown(GTK_POPOVER(self));
}

static void begin(RfNoteEditor *self, RfStep *step)
{
    gtk_popover_popdown(GTK_POPOVER(self));
    g_set_object(&self->step, step);
    g_free(self->undo_key);
    self->undo_key = g_uuid_string_random();
    gtk_text_buffer_set_text(self->buffer, text_in_flow(self), -1);
    gtk_popover_popup(GTK_POPOVER(self));
    gtk_widget_grab_focus(self->view);
}

void rf_note_editor_edit_step(RfNoteEditor *self, RfStep *step)
{
    begin(self, step);
}

void rf_note_editor_edit(RfNoteEditor *self, guint index, int x, int y)
{
    self->index = index;
    self->x = x;
    self->y = y;
    begin(self, NULL);
}

void rf_note_editor_set_session(RfNoteEditor *self, RfSession *session)
{
    self->session = session;
    g_signal_connect_object(session, "edited", G_CALLBACK(on_edited), self, G_CONNECT_SWAPPED);
}

static void rf_note_editor_finalize(GObject *object)
{
    RfNoteEditor *self = RF_NOTE_EDITOR(object);
    g_clear_object(&self->step);
    g_free(self->undo_key);
    G_OBJECT_CLASS(rf_note_editor_parent_class)->finalize(object);
}

static void rf_note_editor_class_init(RfNoteEditorClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_note_editor_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/note-editor.ui");
    gtk_widget_class_bind_template_child(widget_class, RfNoteEditor, buffer);
    gtk_widget_class_bind_template_child(widget_class, RfNoteEditor, view);
    gtk_widget_class_bind_template_callback(widget_class, on_typed);
    gtk_widget_class_bind_template_callback(widget_class, gtk_popover_popdown);
}

static void rf_note_editor_init(RfNoteEditor *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
