#include "run-details.h"

#include "jobs/run.h"
#include "model/wording.h"

struct _RfRunDetails {
    AdwBin parent_instance;
    GtkStack *pages;
    GtkProgressBar *progress;
    GtkLabel *progress_text;
    GtkImage *verdict_icon;
    GtkLabel *verdict;
    GtkWidget *outcomes;
    GtkWidget *times;
};

G_DEFINE_FINAL_TYPE(RfRunDetails, rf_run_details, ADW_TYPE_BIN)

static void on_progress(RfRunDetails *self, RfSession *session)
{
    guint64 written;
    double share = rf_run_progress(rf_session_running(session), &written);
    g_autofree char *rows = rf_word_count(written, "row");
    g_autofree char *text = g_strdup_printf("%d%% read · %s written", (int)(share * 100), rows);
    gtk_progress_bar_set_fraction(self->progress, share);
    gtk_label_set_text(self->progress_text, rf_session_is_stopping(session) ? "Stopping…" : text);
    gtk_stack_set_visible_child_name(self->pages, "running");
}

static void add_outcome(RfRunDetails *self, const char *text, const char *css_class, const char *button_label,
                        const char *action, const char *target)
{
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    GtkWidget *label = rf_paragraph_new(NULL, css_class);
    rf_label_show(label, text);
    g_object_set(label, "hexpand", TRUE, "selectable", TRUE, "can-focus", FALSE, NULL);
    gtk_widget_add_css_class(line, "setting");
    gtk_box_append(GTK_BOX(line), label);
    if (action && g_utf8_validate(target, -1, NULL))
        gtk_box_append(GTK_BOX(line),
                       g_object_new(GTK_TYPE_BUTTON, "label", button_label, "valign", GTK_ALIGN_CENTER,
                                    "action-target", g_variant_new_string(target), "action-name", action,
                                    NULL));
    gtk_box_append(GTK_BOX(self->outcomes), line);
}

static void show_outcomes(RfRunDetails *self, const RfRunRecord *record)
{
    rf_widget_remove_children(self->outcomes);
    if (record->error && !record->cancelled)
        add_outcome(self, record->error, "error", NULL, NULL, NULL);
    for (guint i = 0; i < record->n_steps && !record->cancelled; i++)
        if (record->steps[i].error)
            add_outcome(self, record->steps[i].error, "error", "Show Step", "win.show-step",
                        record->steps[i].id);

    for (guint i = 0; i < record->n_steps; i++) {
        const RfStepRecord *step = &record->steps[i];
        if (!step->is_output)
            continue;
        gboolean written = step->status == RF_STATUS_RAN;
        g_autofree char *name = step->path ? g_filename_display_basename(step->path) : g_strdup(step->title);
        g_autofree char *rows = rf_word_count(step->rows_in, "row");
        g_autofree char *text = written ? g_strdup_printf("Wrote %s to %s", rows, name)
                                        : g_strdup_printf("Nothing was written to %s", name);
        gboolean is_file = written && step->path && g_path_is_absolute(step->path);
        add_outcome(self, text, NULL, "Open Folder", is_file ? "run.open-folder" : NULL, step->path);
    }
    gtk_widget_set_visible(self->outcomes, gtk_widget_get_first_child(self->outcomes) != NULL);
}

static char *remark_on(const RfStepRecord *step)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *rejected = rf_word_count(step->rejected, "rejected row");
    g_autofree char *emptied = rf_word_count(step->emptied, "emptied error");
    g_autofree char *size = rf_word_bytes(step->spilled_bytes);
    g_autofree char *spilled = g_strconcat(size, " spilled to disk", NULL);
    const char *remarks[] = {step->status == RF_STATUS_FAILED ? "failed" : NULL,
                             step->status == RF_STATUS_SKIPPED ? "skipped" : NULL,
                             step->rejected ? rejected : NULL,
                             step->emptied ? emptied : NULL,
                             step->spilled_bytes ? spilled : NULL,
                             step->remarks};
    for (guint i = 0; i < G_N_ELEMENTS(remarks); i++)
        if (remarks[i])
            g_strv_builder_add(builder, remarks[i]);
    g_auto(GStrv) parts = g_strv_builder_end(builder);
    return g_strjoinv(", ", parts);
}

#define N_COLUMNS 5

static void add_times(RfRunDetails *self, int row, const char *const cells[N_COLUMNS])
{
    for (int column = 0; column < N_COLUMNS; column++) {
        gboolean is_figure = column > 0 && column < N_COLUMNS - 1;
        GtkWidget *label = rf_label_new(cells[column], row ? "numeric" : "aside");
        if (is_figure)
            g_object_set(label, "xalign", 1.0, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
        gtk_grid_attach(GTK_GRID(self->times), label, column, row, 1, 1);
    }
}

static void show_times(RfRunDetails *self, const RfRunRecord *record)
{
    rf_widget_remove_children(self->times);
    add_times(self, 0, (const char *[]){"Step", "Rows in", "Rows out", "Time", ""});
    for (guint i = 0; i < record->n_steps; i++) {
        const RfStepRecord *step = &record->steps[i];
        g_autofree char *rows_in = step->rows_in ? rf_word_number(step->rows_in) : NULL;
        g_autofree char *rows_out = step->is_output ? NULL : rf_word_number(step->rows_out);
        g_autofree char *time = rf_word_seconds(step->seconds);
        g_autofree char *remark = remark_on(step);
        add_times(self, (int)i + 1, (const char *[]){step->title, rows_in, rows_out, time, remark});
    }
}

static void on_finished(RfRunDetails *self, RfSession *session)
{
    const RfRunRecord *record = rf_session_record(session);
    g_autofree char *time = rf_word_seconds(record->seconds);
    const char *how = record->ok ? "Finished in" : record->cancelled ? "Cancelled after" : "Failed after";
    const char *tone = record->ok ? "success" : record->cancelled ? "dim-label" : "error";
    g_autofree char *verdict = g_strconcat(how, " ", time, NULL);

    gtk_label_set_text(self->verdict, verdict);
    gtk_image_set_from_icon_name(self->verdict_icon,
                                 record->ok ? "emblem-ok-symbolic" : "process-stop-symbolic");
    gtk_widget_set_css_classes(GTK_WIDGET(self->verdict_icon), (const char *[]){tone, NULL});
    show_outcomes(self, record);
    show_times(self, record);
    gtk_stack_set_visible_child_name(self->pages, "result");
}

void rf_run_details_set_session(RfRunDetails *self, RfSession *session)
{
    g_signal_connect_object(session, "running", G_CALLBACK(on_progress), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "ran", G_CALLBACK(on_finished), self, G_CONNECT_SWAPPED);
}

static void open_folder(GtkWidget *widget, const char *action, GVariant *path)
{
    g_autofree char *folder = g_path_get_dirname(g_variant_get_string(path, NULL));
    g_autofree char *uri = g_filename_to_uri(folder, NULL, NULL);
    gtk_show_uri(GTK_WINDOW(gtk_widget_get_root(widget)), uri, GDK_CURRENT_TIME);
}

static void rf_run_details_class_init(RfRunDetailsClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    gtk_widget_class_install_action(widget_class, "run.open-folder", "s", open_folder);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/run-details.ui");
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, pages);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, progress);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, progress_text);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, verdict_icon);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, verdict);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, outcomes);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, times);
}

static void rf_run_details_init(RfRunDetails *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
