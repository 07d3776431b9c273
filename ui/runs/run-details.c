#include "runs/run-details.h"

#include "model/run-wording.h"
#include "model/step-wording.h"
#include "model/translation.h"
#include "model/wording.h"
#include "picker.h"
#include "runs/step-times.h"

#include <glib/gi18n.h>

/* Lines are widgets, so a large run is shown in part until all of it is asked for. */
#define MOST_STEPS_AT_FIRST 24
#define LINES_OF_LARGE_RUN 8

typedef struct {
    RfPicker *picker;
    GtkWidget *button;
    GtkWidget *label;
    gint64 started; /* of its run; 0 for none */
} Chooser;

struct _RfRunDetails {
    AdwBin parent_instance;
    GtkStack *pages;
    GtkLabel *activity;
    GtkProgressBar *progress;
    GtkLabel *progress_text;
    GtkImage *verdict_icon;
    GtkLabel *verdict;
    GtkWidget *outcomes;
    GtkBox *times;
    GtkBox *heading;

    RfSession *session;
    Chooser chosen;
    Chooser compared;
    gboolean shows_all;
};

G_DEFINE_FINAL_TYPE(RfRunDetails, rf_run_details, ADW_TYPE_BIN)

static void on_progress(RfRunDetails *self, RfSession *session)
{
    guint64 written;
    double share = rf_run_progress(rf_session_running(session), &written);
    const RfSparkProgress *spark = rf_run_spark_progress(rf_session_running(session));
    g_autofree char *rows = rf_word_number(written);
    g_autofree char *text =
        spark
            ? rf_word_spark_progress(spark)
            : g_strdup_printf(ngettext("%d%% read · %s row written", "%d%% read · %s rows written", written),
                              (int)(share * 100), rows);
    gtk_label_set_text(self->activity, spark ? _("Running on Spark") : _("Running"));
    gtk_progress_bar_set_fraction(self->progress, share);
    gtk_label_set_text(self->progress_text, rf_session_is_stopping(session) ? _("Stopping…") : text);
    gtk_stack_set_visible_child_name(self->pages, "running");
}

static GtkBox *add_outcome(RfRunDetails *self, const char *text, const char *css_class)
{
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    GtkWidget *label = rf_paragraph_new(NULL, css_class);
    rf_label_show(label, text);
    g_object_set(label, "hexpand", TRUE, "selectable", TRUE, "can-focus", FALSE, NULL);
    gtk_widget_add_css_class(line, "setting");
    gtk_box_append(GTK_BOX(line), label);
    gtk_box_append(GTK_BOX(self->outcomes), line);
    return GTK_BOX(line);
}

static void add_button(GtkBox *line, const char *label, const char *action, const char *target)
{
    if (!g_utf8_validate(target, -1, NULL))
        return;
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "label", label, "valign", GTK_ALIGN_CENTER, "action-target",
                     g_variant_new_string(target), "action-name", action, NULL);
    gtk_widget_add_css_class(button, "quiet");
    gtk_box_append(line, button);
}

static void add_message(RfRunDetails *self, const char *step, const char *message, const char *css_class)
{
    g_autofree char *text = rf_word_about_step(self->session, message);
    add_button(add_outcome(self, text, css_class), _("Show Step"), "win.show-step", step);
}

static void add_output(RfRunDetails *self, const RfRunRecord *record, const RfStepRecord *step)
{
    g_autofree char *text = rf_word_output(step);
    g_autofree char *cost = rf_word_output_cost(record, step);
    GtkBox *line = add_outcome(self, text, NULL);
    if (cost)
        gtk_box_append(line, rf_label_new(cost, "aside"));
    if (step->status == RF_STATUS_RAN && step->path && g_path_is_absolute(step->path))
        add_button(line, _("Open Folder"), "run.open-folder", step->path);
}

static void show_outcomes(RfRunDetails *self, const RfRunRecord *record, guint most)
{
    rf_widget_remove_children(self->outcomes);
    if (record->error && !record->cancelled)
        add_outcome(self, rf_translated(record->error), "error");
    for (guint i = 0; i < record->n_steps && !record->cancelled; i++)
        if (record->steps[i].error)
            add_message(self, record->steps[i].id, record->steps[i].error, "error");
    if (record->on_sample) {
        g_autofree char *trial = rf_word_trial(record);
        add_outcome(self, trial, "accent");
    }
    for (guint i = 0, shown = 0; i < record->n_steps; i++)
        if (record->steps[i].is_output && shown++ < most)
            add_output(self, record, &record->steps[i]);
    for (guint i = 0; i < record->n_steps; i++)
        if (record->steps[i].warning)
            add_message(self, record->steps[i].id, record->steps[i].warning, "warning");
    if (most < record->n_steps)
        add_button(add_outcome(self, _("Only the first outputs and the slowest steps are listed"), "aside"),
                   _("Show All"), "run.show-all", "");
    gtk_widget_set_visible(self->outcomes, gtk_widget_get_first_child(self->outcomes) != NULL);
}

static const RfRunRecord *find_run(RfRunDetails *self, const Chooser *chooser)
{
    const GPtrArray *history = rf_session_history(self->session);
    for (guint i = 0; i < history->len; i++)
        if (((const RfRunRecord *)history->pdata[i])->started == chooser->started)
            return history->pdata[i];
    return NULL;
}

static void show_choice(Chooser *chooser, const RfRunRecord *record)
{
    g_autofree char *when = record ? rf_word_run(record) : NULL;
    chooser->started = record ? record->started : 0;
    gtk_label_set_text(GTK_LABEL(chooser->label), when ? when : _("Compare with…"));
}

static void show_result(RfRunDetails *self)
{
    const GPtrArray *history = rf_session_history(self->session);
    if (rf_session_running(self->session))
        return;
    gtk_stack_set_visible_child_name(self->pages, history->len ? "result" : "none");
    const RfRunRecord *record = find_run(self, &self->chosen);
    const RfRunRecord *other = find_run(self, &self->compared);
    if (!record && history->len)
        record = history->pdata[0];
    if (!record)
        return;

    other = other != record ? other : NULL;
    show_choice(&self->chosen, record);
    show_choice(&self->compared, other);

    g_autofree char *own = rf_word_verdict(record);
    g_autofree char *time = other ? rf_word_seconds(other->seconds) : NULL;
    g_autofree char *verdict = other ? g_strdup_printf(_("%s, against %s"), own, time) : g_strdup(own);
    const char *tone = record->ok ? "success" : record->cancelled ? "dim-label" : "error";
    gtk_label_set_text(self->verdict, verdict);
    gtk_image_set_from_icon_name(self->verdict_icon,
                                 record->ok ? "emblem-ok-symbolic" : "process-stop-symbolic");
    gtk_widget_set_css_classes(GTK_WIDGET(self->verdict_icon), (const char *[]){tone, NULL});
    gtk_widget_set_visible(self->compared.button, history->len > 1);
    guint most = self->shows_all || record->n_steps <= MOST_STEPS_AT_FIRST ? G_MAXUINT : LINES_OF_LARGE_RUN;
    show_outcomes(self, record, most);
    rf_step_times_show(self->times, self->session, record, other, most);
}

static void show_newest(RfRunDetails *self)
{
    self->chosen.started = 0;
    self->shows_all = FALSE;
    show_result(self);
}

static void show_all(GtkWidget *widget, const char *action, GVariant *parameter)
{
    RF_RUN_DETAILS(widget)->shows_all = TRUE;
    show_result(RF_RUN_DETAILS(widget));
}

static Chooser *chooser_of(RfRunDetails *self, RfPicker *picker)
{
    return picker == self->chosen.picker ? &self->chosen : &self->compared;
}

static void fill_runs(RfRunDetails *self, RfPicker *picker)
{
    const GPtrArray *history = rf_session_history(self->session);
    const Chooser *chooser = chooser_of(self, picker);
    if (chooser == &self->compared && chooser->started)
        rf_picker_add(picker, &(RfPickerItem){"0", _("No comparison")});
    for (guint i = 0; i < history->len; i++) {
        const RfRunRecord *record = history->pdata[i];
        g_autofree char *started = g_strdup_printf("%" G_GINT64_FORMAT, record->started);
        g_autofree char *when = rf_word_run(record);
        g_autofree char *verdict = rf_word_verdict(record);
        if (chooser == &self->chosen || record->started != self->chosen.started)
            rf_picker_add(picker, &(RfPickerItem){started, when, .subtitle = verdict,
                                                  .checked = record->started == chooser->started});
    }
}

static void on_picked(RfRunDetails *self, const char *started, RfPicker *picker)
{
    chooser_of(self, picker)->started = g_ascii_strtoll(started, NULL, 10);
    show_result(self);
}

static void add_chooser(RfRunDetails *self, Chooser *chooser, const char *label)
{
    chooser->picker = rf_picker_new();
    chooser->button = rf_picker_button_new(chooser->picker, label, &chooser->label);
    g_object_set(chooser->button, "hexpand", FALSE, "width-request", 150, "tooltip-text", label, NULL);
    g_signal_connect_swapped(chooser->picker, "fill", G_CALLBACK(fill_runs), self);
    g_signal_connect_swapped(chooser->picker, "picked", G_CALLBACK(on_picked), self);
    gtk_box_append(self->heading, chooser->button);
}

void rf_run_details_set_session(RfRunDetails *self, RfSession *session)
{
    self->session = session;
    add_chooser(self, &self->chosen, _("Earlier Runs"));
    add_chooser(self, &self->compared, _("Compare With"));
    g_signal_connect_object(session, "running", G_CALLBACK(on_progress), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "ran", G_CALLBACK(show_newest), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "recalled", G_CALLBACK(show_newest), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self, "map", G_CALLBACK(rf_session_recall_runs), session, G_CONNECT_SWAPPED);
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
    gtk_widget_class_install_action(widget_class, "run.show-all", "s", show_all);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/run-details.ui");
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, pages);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, activity);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, progress);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, progress_text);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, verdict_icon);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, verdict);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, outcomes);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, times);
    gtk_widget_class_bind_template_child(widget_class, RfRunDetails, heading);
}

static void rf_run_details_init(RfRunDetails *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}
