#include "grid/data-panel.h"

#include "grid/grid.h"
#include "issues/check-status.h"
#include "model/graph.h"
#include "model/issues.h"
#include "model/matches.h"
#include "model/sample-wording.h"
#include "model/step-wording.h"
#include "model/wording.h"

#include <glib/gi18n.h>

/* A spinner for less would only flicker. */
#define PATIENCE_MS 300

struct _RfDataPanel {
    GtkBox parent_instance;
    GtkWidget *banner;
    GtkLabel *banner_text;
    GtkWidget *banner_button;
    GtkStack *pages;
    RfGrid *grid;
    AdwStatusPage *status;
    GtkLabel *footer;
    GtkWidget *spinner;
    GtkWidget *partial;
    GtkWidget *glanced;
    GtkWidget *recompute;

    RfSession *session;
    RfPreview *shown;
    guint shown_port;
    guint shown_columns;
    guint patience;
};

G_DEFINE_FINAL_TYPE(RfDataPanel, rf_data_panel, GTK_TYPE_BOX)

static void show_status(RfDataPanel *self, const char *title, const char *description)
{
    g_autofree char *text = rf_word_problem(description);
    g_autofree char *markup = g_markup_escape_text(text, -1);
    adw_status_page_set_title(self->status, title);
    adw_status_page_set_description(self->status, markup);
    gtk_stack_set_visible_child_name(self->pages, "status");
    gtk_label_set_text(self->footer, "");
    rf_grid_set_table(self->grid, NULL);
}

static void show_table(RfDataPanel *self, const RfPreview *preview, RfTable *table)
{
    g_autofree char *footer = rf_word_shown_rows(preview, table);
    gtk_label_set_text(self->footer, footer);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->footer), footer);
    rf_grid_set_table(self->grid, table);
    gtk_stack_set_visible_child_name(self->pages, "grid");
}

/* The step's own error is in its form; here is why the rows are not its result. */
static char *explain(RfDataPanel *self, const RfPreview *preview, const char **culprit)
{
    if (!preview->error) {
        GString *text = g_string_new(NULL);
        for (guint i = 0; preview->warnings && i < preview->warnings->len; i++) {
            g_autofree char *warning = rf_word_about_step(self->session, preview->warnings->pdata[i]);
            g_string_append_printf(text, "%s%s", i ? "\n" : "", warning);
        }
        return g_string_free(text, FALSE);
    }
    if (preview->failed_step && !g_str_equal(preview->failed_step, preview->step))
        *culprit = preview->failed_step;
    if (*culprit) {
        RfStep *step = rf_session_find(self->session, *culprit);
        g_autofree char *title = step ? rf_word_step_title(step) : g_strdup(*culprit);
        g_autofree char *problem = rf_word_problem(preview->error);
        return g_strdup_printf(_("The earlier step “%s” needs attention: %s"), title, problem);
    }
    if (!preview->n_inputs || !preview->inputs[0])
        return g_strdup("");
    return g_strdup(
        preview->needs_trust
            ? _("These are the rows going into this step. Its result appears once you allow it to run.")
            : _("These are the rows going into this step. Its result appears once its settings are right."));
}

static void show_banner(RfDataPanel *self, const RfPreview *preview)
{
    const char *culprit = NULL;
    g_autofree char *text = explain(self, preview, &culprit);
    rf_label_show(self->banner_text, text);
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->banner_text), gtk_label_get_text(self->banner_text));
    gtk_widget_set_visible(self->banner, *text != '\0');
    rf_widget_set_class(self->banner, "mild", preview->error && !culprit);
    gtk_widget_set_visible(self->banner_button, culprit != NULL);
    if (culprit)
        gtk_actionable_set_action_target(GTK_ACTIONABLE(self->banner_button), "s", culprit);
}

static RfTable *find_table(RfDataPanel *self, const RfPreview *preview, guint port)
{
    if (preview->error)
        return preview->n_inputs ? rf_ref(preview->inputs[0]) : NULL;
    if (port == RF_PORT_MATCHED && (preview->at_sample || !preview->ports[RF_PORT_EXTRA]))
        return NULL;
    if (port == RF_PORT_MATCHED)
        return rf_matches_rows(rf_session_step(self->session), preview->inputs[0],
                               preview->ports[RF_PORT_EXTRA]);
    return port < preview->n_ports ? rf_ref(preview->ports[port]) : NULL;
}

static gboolean follows_shown(RfDataPanel *self, RfStep *step)
{
    RfStep *before = self->shown ? rf_session_find(self->session, self->shown->step) : NULL;
    return before && rf_graph_origin(rf_session_flow(self->session), step, 0, NULL) == before;
}

static void show_preview(RfDataPanel *self, RfPreview *preview, guint port)
{
    if (preview == self->shown && port == self->shown_port)
        return;
    gboolean same_place =
        self->shown && port == self->shown_port && g_str_equal(preview->step, self->shown->step);
    RfStep *step = rf_session_step(self->session);
    /* Work on a column far to the right goes on there. */
    gboolean keeps_column = !same_place && follows_shown(self, step);
    if (!same_place && !keeps_column)
        rf_grid_rewind(self->grid);
    rf_unref(self->shown);
    self->shown = rf_ref(preview);
    self->shown_port = port;

    g_autoptr(RfTable) table = find_table(self, preview, port);
    show_banner(self, preview);
    if (table)
        show_table(self, preview, table);
    else
        show_status(self, _("No Rows to Show"),
                    preview->error && !gtk_widget_get_visible(self->banner) ? preview->error : "");

    if (keeps_column)
        rf_grid_rewind_rows(self->grid);
    guint n_columns = table ? rf_schema_length(table->schema) : 0;
    gboolean joins = (rf_step_type(step)->flags & RF_STEP_MATCHES) && n_columns > self->shown_columns;
    if (same_place && self->shown_columns && (joins || n_columns == self->shown_columns + 1))
        rf_grid_show_last_column(self->grid);
    self->shown_columns = n_columns;
}

static void show_spinner(gpointer data)
{
    RfDataPanel *self = data;
    self->patience = 0;
    gtk_widget_set_visible(self->spinner, TRUE);
    if (!self->shown && rf_session_step(self->session))
        show_status(self, _("Reading…"), "");
}

static void update(RfDataPanel *self)
{
    gboolean busy = rf_session_is_busy(self->session);
    if (busy && !self->patience)
        self->patience = g_timeout_add_once(PATIENCE_MS, show_spinner, self);
    if (!busy) {
        g_clear_handle_id(&self->patience, g_source_remove);
        gtk_widget_set_visible(self->spinner, FALSE);
    }

    RfPreview *preview = rf_session_preview(self->session);
    gtk_widget_set_visible(self->partial, preview && preview->partial);
    gtk_widget_set_visible(self->glanced, preview && preview->glanced);
    gtk_widget_set_visible(self->recompute, preview && preview->is_volatile);
    if (!rf_session_step(self->session)) {
        g_clear_pointer(&self->shown, rf_unref);
        gtk_widget_set_visible(self->banner, FALSE);
        show_status(self, _("No Step Selected"), _("Select a step to see its rows."));
    } else if (preview && !busy) {
        show_preview(self, preview, rf_session_port(self->session));
        rf_grid_show_column(self->grid, rf_issues_take_column(rf_issues_of(self->session)));
    } else if (!self->shown) {
        show_status(self, gtk_widget_get_visible(self->spinner) ? _("Reading…") : "", "");
    }
}

void rf_data_panel_set_session(RfDataPanel *self, RfSession *session)
{
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "selected", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    gtk_box_append(GTK_BOX(gtk_widget_get_parent(GTK_WIDGET(self->footer))), rf_check_status_new(session));
    g_signal_connect_object(rf_issues_of(session), "pointed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "previewed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    update(self);
}

RfGrid *rf_data_panel_grid(RfDataPanel *self)
{
    return self->grid;
}

static void rf_data_panel_dispose(GObject *object)
{
    RfDataPanel *self = RF_DATA_PANEL(object);
    g_clear_handle_id(&self->patience, g_source_remove);
    g_clear_pointer(&self->shown, rf_unref);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(rf_data_panel_parent_class)->dispose(object);
}

static void rf_data_panel_class_init(RfDataPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_data_panel_dispose;
    g_type_ensure(RF_TYPE_GRID);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/data-panel.ui");
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, banner);
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, banner_text);
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, banner_button);
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, pages);
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, grid);
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, status);
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, footer);
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, spinner);
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, partial);
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, glanced);
    gtk_widget_class_bind_template_child(widget_class, RfDataPanel, recompute);
}

/* The bars always keep their room: GTK 4.8 misdraws a frame when one that takes room comes or goes. */
static void fade_if_needless(GtkAdjustment *adjustment, GtkWidget *bar)
{
    gtk_widget_set_opacity(bar,
                           gtk_adjustment_get_upper(adjustment) > gtk_adjustment_get_page_size(adjustment));
}

static void rf_data_panel_init(RfDataPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    GtkScrolledWindow *scroller = GTK_SCROLLED_WINDOW(gtk_widget_get_parent(GTK_WIDGET(self->grid)));
    g_signal_connect_object(gtk_scrolled_window_get_hadjustment(scroller), "changed",
                            G_CALLBACK(fade_if_needless), gtk_scrolled_window_get_hscrollbar(scroller),
                            G_CONNECT_DEFAULT);
    g_signal_connect_object(gtk_scrolled_window_get_vadjustment(scroller), "changed",
                            G_CALLBACK(fade_if_needless), gtk_scrolled_window_get_vscrollbar(scroller),
                            G_CONNECT_DEFAULT);
}
