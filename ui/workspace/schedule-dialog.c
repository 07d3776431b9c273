#include "workspace/schedule-dialog.h"

#include "model/timetable.h"
#include "model/translation.h"

#include <glib/gi18n.h>

struct _RfScheduleDialog {
    AdwWindow parent_instance;
    GtkWidget *unsaved;
    GtkWidget *existing;
    GtkListBox *schedules;
    GtkDropDown *repeat, *weekday;
    GtkSpinButton *day, *hour, *minute;
    GtkListBox *choices;
    GtkLabel *error;
    GtkWidget *add;
    GtkWidget *cron;
    GtkLabel *cron_line;
    GtkWidget *copy;

    RfSession *session;
    RfTimetable *timetable;
    GPtrArray *outputs; /* of GtkCheckButton, each with a step's id */
};

G_DEFINE_FINAL_TYPE(RfScheduleDialog, rf_schedule_dialog, ADW_TYPE_WINDOW)

/* NULL if no output is chosen. */
static RfSchedule *read_form(RfScheduleDialog *self)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < self->outputs->len; i++)
        if (gtk_check_button_get_active(self->outputs->pdata[i]))
            g_strv_builder_add(builder, g_object_get_data(self->outputs->pdata[i], "id"));
    g_auto(GStrv) only = g_strv_builder_end(builder);
    if (!only || !*only)
        return NULL;

    RfSchedule *schedule =
        rf_schedule_new(self->timetable->flow_path, rf_workspace_folder(rf_session_workspace(self->session)));
    schedule->only = g_strv_length(only) < self->outputs->len ? g_steal_pointer(&only) : NULL;
    schedule->repeat = gtk_drop_down_get_selected(self->repeat);
    if (schedule->repeat == RF_EVERY_WEEK)
        schedule->day = gtk_drop_down_get_selected(self->weekday) + 1;
    else if (schedule->repeat == RF_EVERY_MONTH)
        schedule->day = (guint)gtk_spin_button_get_value_as_int(self->day);
    schedule->hour = (guint)gtk_spin_button_get_value_as_int(self->hour);
    schedule->minute = (guint)gtk_spin_button_get_value_as_int(self->minute);
    return schedule;
}

static void show_row_of(gpointer control, gboolean visible)
{
    gtk_widget_set_visible(gtk_widget_get_ancestor(control, ADW_TYPE_ACTION_ROW), visible);
}

static void update_form(RfScheduleDialog *self)
{
    RfRepeat repeat = gtk_drop_down_get_selected(self->repeat);
    gboolean needs_cron = self->timetable->schedules && !self->timetable->has_systemd;
    g_autoptr(RfSchedule) schedule = read_form(self);
    g_autoptr(GError) error = NULL;
    g_autofree char *line = schedule && needs_cron ? rf_schedule_cron_line(schedule, &error) : NULL;

    show_row_of(self->weekday, repeat == RF_EVERY_WEEK);
    show_row_of(self->day, repeat == RF_EVERY_MONTH);
    gtk_widget_set_visible(GTK_WIDGET(self->hour), repeat != RF_EVERY_HOUR);
    adw_preferences_row_set_title(
        ADW_PREFERENCES_ROW(gtk_widget_get_ancestor(GTK_WIDGET(self->hour), ADW_TYPE_ACTION_ROW)),
        repeat == RF_EVERY_HOUR ? _("Minutes Past the Hour") : _("Time"));
    gtk_widget_set_visible(self->add, !needs_cron);
    gtk_widget_set_sensitive(self->add, schedule && self->timetable->has_systemd);
    gtk_widget_set_visible(self->cron, line != NULL);
    rf_label_show(self->cron_line, line);
    rf_label_show(self->error, !schedule && self->timetable->outputs && !self->timetable->error
                                   ? _("Choose at least one output.")
                               : error ? rf_translated(error->message)
                                       : rf_translated(self->timetable->error));
}

static void on_remove(GObject *button, RfScheduleDialog *self)
{
    rf_timetable_remove(self->timetable, g_object_get_data(button, "name"));
}

static void add_schedule_row(RfScheduleDialog *self, const RfSchedule *schedule)
{
    g_autofree char *when = rf_schedule_describe(schedule);
    g_autofree char *outputs = schedule->only ? g_strjoinv(", ", schedule->only) : g_strdup(_("All outputs"));
    g_autofree char *valid = g_utf8_make_valid(outputs, -1);
    g_autofree char *subtitle = g_markup_escape_text(valid, -1);
    AdwActionRow *row =
        g_object_new(ADW_TYPE_ACTION_ROW, "title", rf_translated(when), "subtitle", subtitle, NULL);
    GtkWidget *remove = rf_icon_button_new("user-trash-symbolic", _("Remove Schedule"));
    g_object_set_data_full(G_OBJECT(remove), "name", g_strdup(schedule->name), g_free);
    g_signal_connect(remove, "clicked", G_CALLBACK(on_remove), self);
    adw_action_row_add_suffix(row, remove);
    gtk_list_box_append(self->schedules, GTK_WIDGET(row));
}

static void add_output(RfScheduleDialog *self, const RfScheduledOutput *output)
{
    g_autofree char *title = g_markup_escape_text(output->title, -1);
    GtkWidget *check = g_object_new(GTK_TYPE_CHECK_BUTTON, "active", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
    AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "title-lines", 1, NULL);
    g_object_set_data_full(G_OBJECT(check), "id", g_strdup(output->id), g_free);
    g_signal_connect_swapped(check, "toggled", G_CALLBACK(update_form), self);
    rf_widget_set_label(check, output->title);
    adw_action_row_add_suffix(row, check);
    adw_action_row_set_activatable_widget(row, check);
    gtk_list_box_append(self->choices, GTK_WIDGET(row));
    g_ptr_array_add(self->outputs, check);
}

static void on_read(RfScheduleDialog *self)
{
    const GPtrArray *schedules = self->timetable->schedules;
    const GArray *outputs = self->timetable->outputs;
    for (guint i = self->outputs->len; outputs && i < outputs->len; i++)
        add_output(self, &g_array_index(outputs, RfScheduledOutput, i));
    rf_list_box_clear(self->schedules);
    for (guint i = 0; i < schedules->len; i++)
        add_schedule_row(self, schedules->pdata[i]);
    gtk_widget_set_visible(self->existing, schedules->len > 0);
    update_form(self);
}

static void on_add(RfScheduleDialog *self)
{
    gtk_spin_button_update(self->hour);
    gtk_spin_button_update(self->minute);
    rf_timetable_add(self->timetable, read_form(self));
}

static void on_copy(RfScheduleDialog *self)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), gtk_label_get_text(self->cron_line));
}

static gboolean show_two_digits(GtkSpinButton *button)
{
    g_autofree char *text = g_strdup_printf("%02d", gtk_spin_button_get_value_as_int(button));
    gtk_editable_set_text(GTK_EDITABLE(button), text);
    return TRUE;
}

static void rf_schedule_dialog_finalize(GObject *object)
{
    RfScheduleDialog *self = RF_SCHEDULE_DIALOG(object);
    g_object_unref(self->timetable);
    g_object_unref(self->session);
    g_ptr_array_unref(self->outputs);
    G_OBJECT_CLASS(rf_schedule_dialog_parent_class)->finalize(object);
}

static void rf_schedule_dialog_class_init(RfScheduleDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_schedule_dialog_finalize;
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/schedule-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, unsaved);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, existing);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, schedules);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, repeat);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, weekday);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, day);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, hour);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, minute);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, choices);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, error);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, add);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, cron);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, cron_line);
    gtk_widget_class_bind_template_child(widget_class, RfScheduleDialog, copy);
}

static void rf_schedule_dialog_init(RfScheduleDialog *self)
{
    g_autoptr(GtkStringList) repeats = gtk_string_list_new(NULL);
    gtk_widget_init_template(GTK_WIDGET(self));
    self->outputs = g_ptr_array_new();
    rf_widget_set_label(self->repeat, _("Repeat"));
    rf_widget_set_label(self->weekday, _("Day of the Week"));
    for (RfRepeat repeat = 0; repeat < RF_N_REPEATS; repeat++)
        gtk_string_list_append(repeats, rf_translated(rf_repeat_label(repeat)));
    g_object_set(self->repeat, "model", repeats, "selected", RF_EVERY_DAY, NULL);

    GtkSpinButton *numbers[] = {self->day, self->hour, self->minute};
    for (guint i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_signal_connect(numbers[i], "output", G_CALLBACK(show_two_digits), NULL);
        g_signal_connect_object(numbers[i], "value-changed", G_CALLBACK(update_form), self,
                                G_CONNECT_SWAPPED);
        show_two_digits(numbers[i]);
    }
    g_signal_connect_object(self->repeat, "notify::selected", G_CALLBACK(update_form), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_object(self->weekday, "notify::selected", G_CALLBACK(update_form), self,
                            G_CONNECT_SWAPPED);
    g_signal_connect_swapped(self->add, "clicked", G_CALLBACK(on_add), self);
    g_signal_connect_swapped(self->copy, "clicked", G_CALLBACK(on_copy), self);
}

void rf_schedule_dialog_show(GtkWindow *parent, RfSession *session)
{
    RfScheduleDialog *self = g_object_new(RF_TYPE_SCHEDULE_DIALOG, "transient-for", parent, NULL);
    RfFlow *flow = rf_session_flow(session);
    self->session = g_object_ref(session);
    self->timetable = rf_timetable_new(flow);
    gtk_widget_set_visible(self->unsaved, rf_flow_is_modified(flow));
    g_signal_connect_object(self->timetable, "changed", G_CALLBACK(on_read), self, G_CONNECT_SWAPPED);
    update_form(self);
    gtk_window_present(GTK_WINDOW(self));
}
