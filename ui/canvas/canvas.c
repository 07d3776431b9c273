#include "canvas/canvas-private.h"
#include "flow/revisions.h"

G_DEFINE_FINAL_TYPE(RfCanvas, rf_canvas, GTK_TYPE_WIDGET)

static void measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *least, int *natural,
                    int *least_baseline, int *natural_baseline)
{
    *least = *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? 500 : 160;
}

static void outdate_cards(RfCanvas *self)
{
    g_hash_table_remove_all(self->current);
    rf_canvas_redraw(self);
}

static void outdate_outline(RfCanvas *self)
{
    g_clear_pointer(&self->outline, cairo_surface_destroy);
    rf_canvas_redraw(self);
}

static void on_edited(RfCanvas *self)
{
    /* The end of a save is no reason to let go of what is being dragged. */
    guint64 revision = rf_flow_revision(rf_session_flow(self->session));
    if (revision != self->revision || !revision)
        rf_canvas_end_drag(self);
    self->revision = revision;
    outdate_cards(self);
    outdate_outline(self);
    rf_canvas_update_notes(self);
    rf_canvas_update_cards(self);
    rf_canvas_measure_extent(self);
}

static void follow(RfCanvas *self, gpointer source, const char *signal, void (*handler)(RfCanvas *))
{
    g_signal_connect_object(source, signal, G_CALLBACK(handler), self, G_CONNECT_SWAPPED);
}

void rf_canvas_set_session(RfCanvas *self, RfSession *session)
{
    self->session = g_object_ref(session);
    rf_note_editor_set_session(self->note_editor, session);
    follow(self, session, "edited", on_edited);
    follow(self, session, "selected", rf_canvas_show_selection);
    follow(self, session, "counted", outdate_cards);
    follow(self, session, "running", rf_canvas_redraw);
    follow(self, rf_issues_of(session), "changed", outdate_cards);
    follow(self, rf_checker_of(session), "changed", rf_canvas_redraw);
    follow(self, adw_style_manager_get_default(), "notify", outdate_outline);
}

GtkWidget *rf_canvas_toolbar(RfCanvas *self)
{
    return self->toolbar;
}

GtkWidget *rf_canvas_find_button(RfCanvas *self)
{
    return self->find_button;
}

static void rf_canvas_dispose(GObject *object)
{
    RfCanvas *self = RF_CANVAS(object);
    g_hash_table_remove_all(self->cards);
    g_ptr_array_set_size(self->notes, 0);
    g_clear_object(&self->session);
    gtk_widget_dispose_template(GTK_WIDGET(self), RF_TYPE_CANVAS);
    G_OBJECT_CLASS(rf_canvas_parent_class)->dispose(object);
}

static void rf_canvas_finalize(GObject *object)
{
    RfCanvas *self = RF_CANVAS(object);
    g_hash_table_unref(self->selected);
    g_hash_table_unref(self->cards);
    g_hash_table_unref(self->current);
    g_ptr_array_unref(self->notes);
    g_clear_pointer(&self->still, gsk_render_node_unref);
    g_clear_pointer(&self->outline, cairo_surface_destroy);
    G_OBJECT_CLASS(rf_canvas_parent_class)->finalize(object);
}

static void rf_canvas_class_init(RfCanvasClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_canvas_dispose;
    G_OBJECT_CLASS(class)->finalize = rf_canvas_finalize;
    widget_class->snapshot = rf_canvas_snapshot;
    g_signal_new("step-wanted", RF_TYPE_CANVAS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                 G_TYPE_POINTER, G_TYPE_POINTER);

    g_type_ensure(RF_TYPE_NOTE_EDITOR);
    rf_canvas_add_keys(widget_class);
    rf_canvas_add_note_actions(widget_class);
    gtk_widget_class_set_css_name(widget_class, "canvas");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/canvas.ui");
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, toolbar);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, open_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, sample_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, persist_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, build_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, extract_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, next_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, insert_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, controls);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, zoom_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, find_button);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, minimap);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, menu);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, note_editor);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, step_menu);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, link_menu);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, note_menu);
    gtk_widget_class_bind_template_child(widget_class, RfCanvas, canvas_menu);
}

static void rf_canvas_init(RfCanvas *self)
{
    gtk_widget_set_layout_manager(GTK_WIDGET(self), gtk_custom_layout_new(NULL, measure, rf_canvas_allocate));
    gtk_widget_init_template(GTK_WIDGET(self));
    self->cards = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)gtk_widget_unparent);
    self->selected = g_hash_table_new(NULL, NULL);
    self->current = g_hash_table_new(NULL, NULL);
    self->notes = g_ptr_array_new_with_free_func((GDestroyNotify)gtk_widget_unparent);
    self->zoom = 1;
    self->pointer = GRAPHENE_POINT_INIT(-1, -1);
    rf_canvas_init_minimap(self);
    rf_canvas_add_gestures(self);
}
