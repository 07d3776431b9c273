#include "runs/step-times.h"

#include "model/run-wording.h"
#include "model/step-wording.h"
#include "model/wording.h"

#include <glib/gi18n.h>

#define MOST_COLUMNS 8

typedef struct {
    GtkBox *box;
    RfSession *session;
    const RfRunRecord *runs[2]; /* the second may be NULL */
    double longest;             /* of both, so that their bars compare */
    GtkSizeGroup *widths[MOST_COLUMNS];
} Table;

/* A subflow step's time is that of the steps in it, so it is not the slowest itself. */
static gboolean has_inner_steps(const RfRunRecord *record, const RfStepRecord *step)
{
    gsize length = strlen(step->id);
    for (guint i = 0; i < record->n_steps; i++)
        if (g_str_has_prefix(record->steps[i].id, step->id) && record->steps[i].id[length] == '/')
            return TRUE;
    return FALSE;
}

static const RfStepRecord *find_slowest(const RfRunRecord *record)
{
    const RfStepRecord *slowest = NULL;
    for (guint i = 0; i < record->n_steps; i++)
        if (record->steps[i].seconds > (slowest ? slowest->seconds : 0) &&
            !has_inner_steps(record, &record->steps[i]))
            slowest = &record->steps[i];
    return slowest;
}

static void add_cell(Table *table, GtkWidget *line, GtkWidget *cell)
{
    guint column = 0;
    for (GtkWidget *child = gtk_widget_get_first_child(line); child;
         child = gtk_widget_get_next_sibling(child))
        column++;
    if (!table->widths[column])
        table->widths[column] = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    gtk_size_group_add_widget(table->widths[column], cell);
    gtk_box_append(GTK_BOX(line), cell);
}

static void add_figure(Table *table, GtkWidget *line, const char *text, const char *css_class)
{
    GtkWidget *label = rf_label_new(text, css_class);
    g_object_set(label, "xalign", 1.0, "ellipsize", PANGO_ELLIPSIZE_NONE, NULL);
    add_cell(table, line, label);
}

static void add_name(Table *table, GtkWidget *line, const char *text, const char *css_class)
{
    GtkWidget *label = rf_label_new(text, css_class);
    gtk_label_set_max_width_chars(GTK_LABEL(label), 20);
    add_cell(table, line, label);
}

static void add_headings(Table *table)
{
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    gtk_widget_add_css_class(line, "step-time");
    add_name(table, line, _("Step"), "aside");
    for (guint i = 0; i < 2 && table->runs[i]; i++) {
        g_autofree char *when = table->runs[1] ? rf_word_run(table->runs[i]) : NULL;
        GtkWidget *label = rf_label_new(when, "aside");
        g_object_set(label, "hexpand", TRUE, "max-width-chars", 1, NULL);
        add_cell(table, line, label);
        add_figure(table, line, _("Time"), "aside");
        if (!table->runs[1])
            add_figure(table, line, _("Rows in"), "aside");
        add_figure(table, line, _("Rows out"), "aside");
    }
    if (table->runs[1])
        add_figure(table, line, _("Change"), "aside");
    gtk_box_append(table->box, line);
}

/* `step` is NULL if that run did not have it. */
static void add_figures(Table *table, GtkWidget *line, const RfStepRecord *step, gboolean is_slowest)
{
    gboolean ran = step && step->status != RF_STATUS_SKIPPED;
    g_autofree char *time = ran ? rf_word_seconds(step->seconds) : NULL;
    g_autofree char *rows_in = ran && step->rows_in ? rf_word_number(step->rows_in) : NULL;
    g_autofree char *rows_out = ran ? rf_word_number(step->rows_out) : NULL;
    GtkWidget *bar = g_object_new(GTK_TYPE_PROGRESS_BAR, "fraction",
                                  ran && table->longest > 0 ? step->seconds / table->longest : 0.0, "hexpand",
                                  TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    rf_widget_set_label(bar, _("Time"));
    rf_widget_set_class(bar, "slowest", is_slowest);
    rf_widget_set_class(bar, "cached", step && step->status == RF_STATUS_CACHED);
    add_cell(table, line, bar);
    add_figure(table, line, time ? time : step ? _("skipped") : "–", time ? "numeric" : "dim-label");
    if (!table->runs[1])
        add_figure(table, line, rows_in, "numeric");
    add_figure(table, line, rows_out, "numeric");
}

static char *dup_title(Table *table, const RfStepRecord *step)
{
    const char *slash = strrchr(step->id, '/');
    RfStep *present = rf_session_find(table->session, step->id);
    if (present || !slash)
        return present ? rf_word_step_title(present) : rf_word_one_line(rf_text(step->title), 200);
    g_autofree char *outer_id = g_strndup(step->id, slash - step->id);
    RfStep *outer = rf_session_find(table->session, outer_id);
    return g_strconcat(outer ? rf_step_title(outer) : outer_id, " › ", step->title, NULL);
}

static void add_step(Table *table, const RfStepRecord *const steps[2], const RfStepRecord *const slowest[2])
{
    const RfStepRecord *any = steps[0] ? steps[0] : steps[1];
    g_return_if_fail(any);
    g_autofree char *title = dup_title(table, any);
    GtkWidget *lines = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
    gtk_box_append(GTK_BOX(lines), line);
    add_name(table, line, title, NULL);
    for (guint i = 0; i < 2 && table->runs[i]; i++) {
        gboolean is_slowest = steps[i] && steps[i] == slowest[i];
        add_figures(table, line, steps[i], is_slowest);
        g_autofree char *own = steps[i] ? rf_word_step_remarks(steps[i]) : g_strdup(_("not in the flow"));
        g_autofree char *when = rf_word_run(table->runs[i]);
        g_autofree char *remarks = g_strconcat(i ? when : "", i ? ": " : "", is_slowest ? _("slowest") : "",
                                               is_slowest && *own ? " · " : "", own, NULL);
        if (*own || (is_slowest && !i))
            gtk_box_append(GTK_BOX(lines), rf_paragraph_new(remarks, "aside"));
    }
    if (table->runs[1]) {
        g_autofree char *change = steps[0] && steps[1] && steps[0]->status != RF_STATUS_SKIPPED
                                      ? rf_word_change(steps[1]->seconds, steps[0]->seconds)
                                      : NULL;
        add_figure(table, line, change, "numeric");
    }

    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "child", lines, "has-frame", FALSE, "action-target",
                                     g_variant_new_string(any->id), "action-name", "win.select-step", NULL);
    gtk_widget_add_css_class(button, "step-time");
    rf_widget_set_label(button, title);
    gtk_box_append(table->box, button);
}

/* Ties go to the earlier step. */
static gboolean is_among_slowest(const RfRunRecord *record, guint index, guint most)
{
    guint slower = 0;
    for (guint i = 0; i < record->n_steps && slower < most; i++)
        slower += record->steps[i].seconds > record->steps[index].seconds ||
                  (i < index && record->steps[i].seconds == record->steps[index].seconds);
    return slower < most;
}

void rf_step_times_show(GtkBox *box, RfSession *session, const RfRunRecord *record, const RfRunRecord *other,
                        guint most)
{
    Table table = {box, session, {record, other}};
    const RfStepRecord *slowest[2] = {find_slowest(record), other ? find_slowest(other) : NULL};
    for (guint run = 0; run < 2 && table.runs[run]; run++)
        for (guint i = 0; i < table.runs[run]->n_steps; i++)
            table.longest = MAX(table.longest, table.runs[run]->steps[i].seconds);

    rf_widget_remove_children(box);
    add_headings(&table);
    for (guint i = 0; i < record->n_steps; i++) {
        const RfStepRecord *step = &record->steps[i];
        if (most >= record->n_steps || is_among_slowest(record, i, most))
            add_step(&table,
                     (const RfStepRecord *[]){step, other ? rf_run_record_step(other, step->id) : NULL},
                     slowest);
    }
    for (guint i = 0; other && most >= record->n_steps && i < other->n_steps; i++)
        if (!rf_run_record_step(record, other->steps[i].id))
            add_step(&table, (const RfStepRecord *[]){NULL, &other->steps[i]}, slowest);
    for (guint column = 0; column < MOST_COLUMNS; column++)
        g_clear_object(&table.widths[column]);
}
