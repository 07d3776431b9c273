#include "grid/trace-panel.h"

#include "grid/grid.h"
#include "model/step-wording.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

struct _RfTracePanel {
    GtkBox parent_instance;
    RfSession *session;
    RfTrace *trace;
    GCancellable *work;
    char *step;    /* the id of the step that the row is in */
    gint64 origin; /* of a row that is traced on; else 0 */
    char *stamp;   /* of the steps that the trace depends on */
    GtkWidget *outdated;
    GtkWidget *again;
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
    gtk_button_set_label(GTK_BUTTON(self->button), working ? _("Cancel") : _("Close"));
}

static void clear(RfTracePanel *self)
{
    rf_background_stop(&self->work);
    gtk_list_box_unselect_all(GTK_LIST_BOX(self->stops));
    rf_list_box_clear(GTK_LIST_BOX(self->stops));
    g_clear_pointer(&self->trace, rf_unref);
    rf_grid_set_table(self->grid, NULL);
    gtk_widget_set_visible(self->rows, FALSE);
    gtk_widget_set_visible(self->outdated, FALSE);
    gtk_widget_set_visible(self->again, FALSE);
    rf_session_light(self->session, NULL);
}

static void close_trace(RfTracePanel *self)
{
    if (!gtk_widget_get_visible(GTK_WIDGET(self)))
        return;
    clear(self);
    gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}

static char *dup_stamp(RfTracePanel *self)
{
    return rf_session_dup_stamp(self->session, self->origin ? NULL : self->step);
}

static void judge(RfTracePanel *self)
{
    if (!self->trace || rf_session_is_busy(self->session))
        return;
    g_autofree char *stamp = dup_stamp(self);
    gboolean outdated = !g_str_equal(stamp, self->stamp);
    gtk_widget_set_visible(self->outdated, outdated);
    gtk_widget_set_visible(self->again,
                           outdated && self->origin && rf_session_find(self->session, self->step));
    rf_session_light(self->session, outdated ? NULL : self->trace);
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
    g_autofree char *title = step ? rf_word_step_title(step) : g_utf8_make_valid(stop->step, -1);
    g_autofree char *sentence = g_utf8_make_valid(rf_translated(stop->sentence), -1);
    g_autofree char *name = g_strdup_printf(_("%s: %s"), title, sentence);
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
        rf_label_show(self->title, error ? rf_translated(error->message) : _("This row cannot be traced."));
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
    judge(self);
}

static void begin(RfTracePanel *self, RfStep *step, gint64 origin, const char *title)
{
    clear(self);
    g_free(self->step);
    g_free(self->stamp);
    self->step = rf_session_dup_id(self->session, step);
    self->origin = origin;
    self->stamp = dup_stamp(self);
    rf_label_show(self->title, title);
    set_working(self, TRUE);
    gtk_widget_set_visible(GTK_WIDGET(self), TRUE);
}

void rf_trace_panel_trace_back(RfTracePanel *self, guint64 row)
{
    RfStep *step = rf_session_step(self->session);
    g_autofree char *name = rf_word_step_title(step);
    g_autofree char *number = rf_word_number(row + 1);
    g_autofree char *title = g_strdup_printf(rf_session_preview(self->session)->whole
                                                 ? _("Where row %s of “%s” came from")
                                                 : _("Where row %s of “%s” came from, within the sample"),
                                             number, name);
    begin(self, step, 0, title);
    rf_session_trace_back(self->session, row, &self->work, on_traced, self);
}

static void trace_on(RfTracePanel *self, RfStep *source, gint64 origin)
{
    g_autofree char *line = rf_origin_describe(origin);
    g_autofree char *title = g_strdup_printf(_("What becomes of %s, in the full data"), rf_translated(line));
    begin(self, source, origin, title);
    rf_session_trace_on(self->session, source, origin, &self->work, on_traced, self);
}

void rf_trace_panel_trace_on(RfTracePanel *self, gint64 origin)
{
    trace_on(self, rf_session_step(self->session), origin);
}

static void trace_again(RfTracePanel *self)
{
    RfStep *source = rf_session_find(self->session, self->step);
    if (source)
        trace_on(self, source, self->origin);
}

RfTracePanel *rf_trace_panel_new(RfSession *session)
{
    RfTracePanel *self =
        g_object_new(RF_TYPE_TRACE_PANEL, "orientation", GTK_ORIENTATION_VERTICAL, "visible", FALSE, NULL);
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "previewed", G_CALLBACK(judge), self, G_CONNECT_SWAPPED);
    return self;
}

static void rf_trace_panel_dispose(GObject *object)
{
    RfTracePanel *self = RF_TRACE_PANEL(object);
    rf_background_stop(&self->work);
    G_OBJECT_CLASS(rf_trace_panel_parent_class)->dispose(object);
    g_clear_pointer(&self->trace, rf_unref);
    g_clear_pointer(&self->step, g_free);
    g_clear_pointer(&self->stamp, g_free);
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
    self->outdated = gtk_label_new(NULL);
    self->again = gtk_button_new_with_label(_("Trace Again"));
    self->stops = gtk_list_box_new();
    self->grid = g_object_new(RF_TYPE_GRID, NULL);
    self->rows = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->grid, "hexpand", TRUE, NULL);
    GtkWidget *path = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->stops, "hscrollbar-policy",
                                   GTK_POLICY_NEVER, "width-request", 240, NULL);
    g_object_bind_property(self->rows, "visible", path, "hexpand",
                           G_BINDING_INVERT_BOOLEAN | G_BINDING_SYNC_CREATE);
    rf_grid_show_origins(self->grid);
    rf_widget_set_label(self->grid, _("Source Rows"));
    rf_widget_set_label(self->stops, _("Path"));
    gtk_widget_set_hexpand(self->title, TRUE);
    gtk_widget_add_css_class(bar, "banner");
    gtk_widget_add_css_class(bar, "mild");
    gtk_widget_add_css_class(self->button, "quiet");
    gtk_widget_add_css_class(self->again, "quiet");
    rf_pill_show(self->outdated, _("Out of date"), "warning");
    g_object_set(self->outdated, "valign", GTK_ALIGN_CENTER, "tooltip-text",
                 _("The flow has changed since this row was traced"), NULL);
    g_signal_connect_swapped(self->again, "clicked", G_CALLBACK(trace_again), self);
    gtk_widget_add_css_class(self->stops, "navigation-sidebar");
    gtk_widget_add_css_class(self->stops, "trace");
    g_signal_connect_swapped(self->button, "clicked", G_CALLBACK(close_trace), self);
    g_signal_connect_swapped(self->stops, "row-selected", G_CALLBACK(on_stop_selected), self);

    gtk_box_append(GTK_BOX(bar), self->title);
    gtk_box_append(GTK_BOX(bar), self->spinner);
    gtk_box_append(GTK_BOX(bar), self->outdated);
    gtk_box_append(GTK_BOX(bar), self->again);
    gtk_box_append(GTK_BOX(bar), self->button);
    gtk_box_append(GTK_BOX(body), path);
    gtk_box_append(GTK_BOX(body), gtk_separator_new(GTK_ORIENTATION_VERTICAL));
    gtk_box_append(GTK_BOX(body), self->rows);
    gtk_box_append(GTK_BOX(self), bar);
    gtk_box_append(GTK_BOX(self), body);
}
