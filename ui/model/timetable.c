#include "model/timetable.h"

#include "model/background.h"
#include "model/step-wording.h"
#include "plan/links.h"

G_DEFINE_FINAL_TYPE(RfTimetable, rf_timetable, G_TYPE_OBJECT)

typedef struct {
    RfSchedule *to_add;
    char *to_remove;
    char *flow_path;
    RfFlow *flow; /* only the first time */
    GArray *outputs;
    GPtrArray *schedules;
    gboolean has_systemd;
} Change;

static void clear_change(gpointer data)
{
    Change *change = data;
    g_clear_pointer(&change->to_add, rf_schedule_free);
    g_clear_pointer(&change->schedules, g_ptr_array_unref);
    g_free(change->to_remove);
    g_free(change->flow_path);
    g_clear_object(&change->flow);
    g_clear_pointer(&change->outputs, g_array_unref);
}

static void clear_output(gpointer data)
{
    RfScheduledOutput *output = data;
    g_free(output->id);
    g_free(output->title);
}

static char *title_within_flows(const RfLinks *links, guint index)
{
    g_autofree char *title = rf_word_step_title(links->steps[index].step);
    if (links->steps[index].parent == RF_NO_STEP)
        return g_steal_pointer(&title);
    g_autofree char *outer = title_within_flows(links, links->steps[index].parent);
    return g_strconcat(outer, " › ", title, NULL);
}

static gboolean list_outputs(Change *change, GError **error)
{
    g_autoptr(RfEnvironment) environment = rf_environment_new(change->flow, NULL, NULL, error);
    g_autoptr(RfLinks) links = environment ? rf_links_new(environment, NULL) : NULL;
    change->outputs = g_array_new(FALSE, FALSE, sizeof(RfScheduledOutput));
    g_array_set_clear_func(change->outputs, clear_output);
    for (guint i = 0; links && i < links->n_steps; i++) {
        if (links->steps[i].flags & RF_STEP_OUTPUT) {
            RfScheduledOutput output = {g_strdup(links->steps[i].id), title_within_flows(links, i)};
            g_array_append_val(change->outputs, output);
        }
    }
    return links != NULL;
}

static gboolean make_and_read(gpointer data, GError **error)
{
    Change *change = data;
    gboolean ok = change->flow     ? list_outputs(change, error)
                  : change->to_add ? rf_schedules_add(change->to_add, error)
                                   : !change->to_remove || rf_schedules_remove(change->to_remove, error);
    change->has_systemd = rf_schedules_available();
    change->schedules = rf_schedules_list(change->flow_path);
    return ok;
}

static void on_read(gpointer owner, gpointer data, const GError *error)
{
    RfTimetable *self = owner;
    Change *change = data;
    g_clear_pointer(&self->schedules, g_ptr_array_unref);
    g_free(self->error);
    self->schedules = g_steal_pointer(&change->schedules);
    if (change->outputs)
        self->outputs = g_steal_pointer(&change->outputs);
    self->has_systemd = change->has_systemd;
    self->error = error ? g_strdup(error->message) : NULL;
    g_signal_emit_by_name(self, "changed");
}

static void start(RfTimetable *self, RfSchedule *to_add, const char *to_remove, RfFlow *frozen)
{
    static const RfErrand errand = {sizeof(Change), make_and_read, on_read, clear_change};
    rf_errand_start(self, &errand, &(Change){to_add, g_strdup(to_remove), g_strdup(self->flow_path), frozen});
}

void rf_timetable_add(RfTimetable *self, RfSchedule *schedule)
{
    start(self, schedule, NULL, NULL);
}

void rf_timetable_remove(RfTimetable *self, const char *name)
{
    start(self, NULL, name, NULL);
}

static void rf_timetable_finalize(GObject *object)
{
    RfTimetable *self = RF_TIMETABLE(object);
    g_clear_pointer(&self->schedules, g_ptr_array_unref);
    g_clear_pointer(&self->outputs, g_array_unref);
    g_free(self->flow_path);
    g_free(self->error);
    G_OBJECT_CLASS(rf_timetable_parent_class)->finalize(object);
}

static void rf_timetable_class_init(RfTimetableClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_timetable_finalize;
    g_signal_new("changed", RF_TYPE_TIMETABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void rf_timetable_init(RfTimetable *self)
{
}

RfTimetable *rf_timetable_new(RfFlow *flow)
{
    RfTimetable *self = g_object_new(RF_TYPE_TIMETABLE, NULL);
    self->flow_path = g_strdup(rf_flow_path(flow));
    start(self, NULL, NULL, rf_flow_freeze(flow));
    return self;
}
