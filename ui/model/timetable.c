#include "model/timetable.h"

#include "model/background.h"

G_DEFINE_FINAL_TYPE(RfTimetable, rf_timetable, G_TYPE_OBJECT)

typedef struct {
    RfSchedule *to_add;
    char *to_remove;
    char *flow_path;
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
}

static gboolean make_and_read(gpointer data, GError **error)
{
    Change *change = data;
    gboolean ok = change->to_add ? rf_schedules_add(change->to_add, error)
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
    self->has_systemd = change->has_systemd;
    self->error = error ? g_strdup(error->message) : NULL;
    g_signal_emit_by_name(self, "changed");
}

static void start(RfTimetable *self, RfSchedule *to_add, const char *to_remove)
{
    static const RfErrand errand = {sizeof(Change), make_and_read, on_read, clear_change};
    rf_errand_start(self, &errand, &(Change){to_add, g_strdup(to_remove), g_strdup(self->flow_path)});
}

void rf_timetable_add(RfTimetable *self, RfSchedule *schedule)
{
    start(self, schedule, NULL);
}

void rf_timetable_remove(RfTimetable *self, const char *name)
{
    start(self, NULL, name);
}

static void rf_timetable_finalize(GObject *object)
{
    RfTimetable *self = RF_TIMETABLE(object);
    g_clear_pointer(&self->schedules, g_ptr_array_unref);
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

RfTimetable *rf_timetable_new(const char *flow_path)
{
    RfTimetable *self = g_object_new(RF_TYPE_TIMETABLE, NULL);
    self->flow_path = g_strdup(flow_path);
    start(self, NULL, NULL);
    return self;
}
