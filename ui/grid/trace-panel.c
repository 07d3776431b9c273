#include "grid/trace-panel.h"

#include "grid/grid.h"
#include "model/wording.h"

struct _RfTracePanel {
    GtkBox parent_instance;
    RfSession *session;
    RfTrace *trace;
    GCancellable *work;
    GtkWidget *title;
    GtkWidget *spinner;
    GtkWidget *button;
    GtkWidget *stops;
    GtkWidget *rows;
    RfGrid *grid;
};

G_DEFINE_FINAL_TYPE(RfTracePanel, rf_trace_panel, GTK_TYPE_BOX)

static void set_working(RfTracePanel *self, gboolean working)
{
    g_object_set(self->spinner, "visible", working, "spinning", working, NULL);
    gtk_button_set_label(GTK_BUTTON(self->button), working ? "Cancel" : "Close");
}

static void clear(RfTracePanel *self)
{
    rf_background_stop(&self->work);
    gtk_list_box_unselect_all(GTK_LIST_BOX(self->stops));
    for (GtkWidget *row; (row = gtk_widget_get_first_child(self->stops));)
        gtk_list_box_remove(GTK_LIST_BOX(self->stops), row);
    g_clear_pointer(&self->trace, rf_unref);
    rf_grid_set_table(self->grid, NULL);
    gtk_widget_set_visible(self->rows, FALSE);
    rf_session_light(self->session, NULL);
}

static void close_trace(RfTracePanel *self)
{
    if (!gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    clear(self);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static void on_stop_selected(RfTracePanel *self, GtkListBoxRow *row)
{
    RfTable *rows =
        row ? g_array_index(self->trace->stops, RfTraceStop, gtk_list_box_row_get_index(row)).rows : NULL;
    if (!rows)
        return;
    rf_grid_set_table(self->grid, rows);
    rf_grid_rewind(self->grid);
    gtk_widget_set_visible(self->rows, TRUE);
}

static GtkWidget *new_stop(RfTracePanel *self, const RfTraceStop *stop)
{
    RfStep *step = rf_session_find(self->session, stop->step);
    g_autofree char *title = g_utf8_make_valid(step ? rf_step_title(step) : stop->step, -1);
    g_autofree char *sentence = g_utf8_make_valid(stop->sentence, -1);
    g_autofree char *name = g_strdup_printf("%s: %s", title, sentence);
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9);
    GtkWidget *words = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    gtk_box_append(GTK_BOX(words), rf_label_new(title, "heading"));
    gtk_box_append(GTK_BOX(words), rf_paragraph_new(sentence, stop->dropped ? "fault" : "aside"));
    if (step)
        gtk_box_append(GTK_BOX(box), rf_step_icon_new(rf_step_type(step)));
    gtk_box_append(GTK_BOX(box), words);
    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "selectable", stop->rows != NULL,
                                  "activatable", stop->rows != NULL, NULL);
    rf_widget_set_label(row, name);
    return row;
}

static void on_traced(gpointer owner, gpointer trace, const GError *error)
{
    RfTracePanel *self = owner;
    set_working(self, FALSE);
    if (!trace) {
        rf_label_show(self->title, error ? error->message : "This row cannot be traced.");
        return;
    }
    self->trace = rf_ref(trace);
    for (guint i = 0; i < self->trace->stops->len; i++) {
        const RfTraceStop *stop = &g_array_index(self->trace->stops, RfTraceStop, i);
        GtkWidget *row = new_stop(self, stop);
        gtk_list_box_append(GTK_LIST_BOX(self->stops), row);
        if (stop->rows && !rf_grid_table(self->grid))
            gtk_list_box_select_row(GTK_LIST_BOX(self->stops), GTK_LIST_BOX_ROW(row));
    }
    rf_session_light(self->session, self->trace);
}

static void begin(RfTracePanel *self, const char *title)
{
    clear(self);
    rf_label_show(self->title, title);
    set_working(self, TRUE);
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

void rf_trace_panel_trace_back(RfTracePanel *self, guint64 row)
{
    g_autofree char *number = rf_word_number(row + 1);
    g_autofree char *title = g_strdup_printf(
        "Where row %s of “%s” came from%s", number, rf_step_title(rf_session_step(self->session)),
        rf_session_preview(self->session)->whole ? "" : ", within the sample");
    begin(self, title);
    rf_session_trace_back(self->session, row, &self->work, on_traced, self);
}

void rf_trace_panel_trace_on(RfTracePanel *self, gint64 origin)
{
    g_autofree char *line = rf_origin_describe(origin);
    g_autofree char *title = g_strdup_printf("What becomes of %s, in the full data", line);
    begin(self, title);
    rf_session_trace_on(self->session, origin, &self->work, on_traced, self);
}

RfTracePanel *rf_trace_panel_new(RfSession *session)
{
    RfTracePanel *self =
        g_object_new(RF_TYPE_TRACE_PANEL, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "edited", G_CALLBACK(close_trace), self, G_CONNECT_SWAPPED);
    return self;
}

static void rf_trace_panel_dispose(GObject *object)
{
    RfTracePanel *self = RF_TRACE_PANEL(object);
    rf_background_stop(&self->work);
    G_OBJECT_CLASS(rf_trace_panel_parent_class)->dispose(object);
    g_clear_pointer(&self->trace, rf_unref);
    g_clear_object(&self->session);
}

static void rf_trace_panel_class_init(RfTracePanelClass *class)
{
    G_OBJECT_CLASS(class)->dispose = rf_trace_panel_dispose;
}

static void rf_trace_panel_init(RfTracePanel *self)
{
    GtkWidget *bar = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 9);
    GtkWidget *body = g_object_new(GTK_TYPE_BOX, "vexpand", TRUE, NULL);
    self->title = rf_label_new("", NULL);
    self->spinner = gtk_spinner_new();
    self->button = gtk_button_new();
    self->stops = gtk_list_box_new();
    self->grid = g_object_new(RF_TYPE_GRID, NULL);
    self->rows = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->grid, "hexpand", TRUE, NULL);
    GtkWidget *path = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->stops, "hscrollbar-policy",
                                   GTK_POLICY_NEVER, "width-request", 240, NULL);
    g_object_bind_property(self->rows, "visible", path, "hexpand",
                           G_BINDING_INVERT_BOOLEAN | G_BINDING_SYNC_CREATE);
    rf_grid_show_origins(self->grid);
    rf_widget_set_label(self->grid, "Source Rows");
    rf_widget_set_label(self->stops, "Path");
    gtk_widget_set_hexpand(self->title, TRUE);
    gtk_widget_add_css_class(bar, "banner");
    gtk_widget_add_css_class(bar, "mild");
    gtk_widget_add_css_class(self->button, "quiet");
    gtk_widget_add_css_class(self->stops, "navigation-sidebar");
    gtk_widget_add_css_class(self->stops, "trace");
    g_signal_connect_swapped(self->button, "clicked", G_CALLBACK(close_trace), self);
    g_signal_connect_swapped(self->stops, "row-selected", G_CALLBACK(on_stop_selected), self);

    gtk_box_append(GTK_BOX(bar), self->title);
    gtk_box_append(GTK_BOX(bar), self->spinner);
    gtk_box_append(GTK_BOX(bar), self->button);
    gtk_box_append(GTK_BOX(body), path);
    gtk_box_append(GTK_BOX(body), gtk_separator_new(GTK_ORIENTATION_VERTICAL));
    gtk_box_append(GTK_BOX(body), self->rows);
    gtk_box_append(GTK_BOX(self), bar);
    gtk_box_append(GTK_BOX(self), body);
}
