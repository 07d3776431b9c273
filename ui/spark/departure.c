#include "spark/departure.h"

#include "model/spark-setup.h"
#include "question.h"

#include <glib/gi18n.h>

/* Work that waits for an answer. Its window keeps it, and has one at a time. */
G_DECLARE_FINAL_TYPE(RfDeparture, rf_departure, RF, DEPARTURE, GObject)

struct _RfDeparture {
    GObject parent_instance;
    GtkWindow *window;
    RfSession *session;
    RfSample *sample; /* with the step, the port, the options and the id that it replaces; NULL for a run */
    GStrv only;
    gboolean full_refresh;
};

G_DEFINE_FINAL_TYPE(RfDeparture, rf_departure, G_TYPE_OBJECT)

static void rf_departure_finalize(GObject *object)
{
    RfDeparture *self = RF_DEPARTURE(object);
    g_clear_object(&self->sample);
    g_strfreev(self->only);
    G_OBJECT_CLASS(rf_departure_parent_class)->finalize(object);
}

static void rf_departure_class_init(RfDepartureClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_departure_finalize;
}

static void rf_departure_init(RfDeparture *self)
{
}

static void depart(RfDeparture *self)
{
    const RfSample *sample = self->sample;
    if (sample)
        rf_session_take_sample(self->session, sample->step, sample->port, &sample->options, sample->id);
    else if (!rf_session_running(self->session))
        rf_session_run(self->session, &(RfRunOptions){.only = (const char *const *)self->only,
                                                      .full_refresh = self->full_refresh});
}

static void add_place(GtkWidget *list, const char *heading, const char *place)
{
    if (heading)
        gtk_box_append(GTK_BOX(list), rf_label_new(heading, "heading"));
    gtk_box_append(GTK_BOX(list), rf_quotation_new(place));
}

static const char *word_what_leaves(const RfSparkRoute *route)
{
    if (!route->remote->len)
        return route->sends_rows ? _("Spark runs here, but sends rows to other computers.")
                                 : _("Spark runs here, but contacts other computers.");
    return route->sends_rows ? _("The flow’s steps and parameters leave this computer, and so do the rows of "
                                 "the sources that it reads here.")
                             : _("The flow’s steps and parameters leave this computer.");
}

static AdwMessageDialog *new_question(RfDeparture *self, const RfSparkRoute *route)
{
    AdwMessageDialog *dialog = rf_question_new(
        self->window, route->remote->len ? _("Send This Job to the Cluster?") : _("Send This Job to Spark?"),
        word_what_leaves(route));
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 6);
    for (guint i = 0; i < route->remote->len; i++) {
        const RfSparkProfile *profile = route->remote->pdata[i];
        add_place(list, profile->name, profile->master);
    }
    for (guint i = 0; i < route->addresses->len; i++)
        add_place(list, i ? NULL : _("Addresses"), route->addresses->pdata[i]);
    rf_question_set_list(dialog, list);
    /* Not the default: a stray Enter must send nothing. */
    adw_message_dialog_add_response(dialog, "send", _("_Send"));
    adw_message_dialog_set_response_appearance(dialog, "send", ADW_RESPONSE_SUGGESTED);
    g_signal_connect_object(dialog, "response::send", G_CALLBACK(depart), self, G_CONNECT_SWAPPED);
    return dialog;
}

static void on_route(gpointer owner, const RfSparkRoute *route, const GError *error)
{
    RfDeparture *self = owner;
    if (!gtk_widget_get_visible(GTK_WIDGET(self->window)))
        return;
    if (error)
        rf_show_failure(self->window,
                        route->lacks_spark ? _("Spark Is Not Installed") : _("Nothing Was Sent to Spark"),
                        error->message);
    else if (route->remote->len || route->addresses->len)
        gtk_window_present(GTK_WINDOW(new_question(self, route)));
    else
        depart(self);
}

static RfDeparture *new_departure(gpointer owner, RfSession *session)
{
    RfDeparture *self = g_object_new(rf_departure_get_type(), NULL);
    self->window = GTK_WINDOW(gtk_widget_get_root(owner));
    self->session = session;
    g_object_set_data_full(G_OBJECT(self->window), "departure", self, g_object_unref);
    return self;
}

void rf_depart_on_run(gpointer owner, RfSession *session, const RfRunOptions *options)
{
    if (options->sample.coefficient || !rf_backend_is_spark(options->backend, rf_session_flow(session))) {
        rf_session_run(session, options);
        return;
    }
    RfDeparture *self = new_departure(owner, session);
    self->only = g_strdupv((GStrv)options->only);
    self->full_refresh = options->full_refresh;
    rf_session_find_spark_route(session, NULL, NULL, options->only, on_route, self);
}

void rf_depart_on_sample(gpointer owner, RfSession *session, const char *step, const char *port,
                         const RfSampleOptions *options, const char *replaces)
{
    if (!options->on_spark) {
        rf_session_take_sample(session, step, port, options, replaces);
        return;
    }
    RfDeparture *self = new_departure(owner, session);
    self->sample = rf_sample_new(options);
    self->sample->step = g_strdup(step);
    self->sample->port = g_strdup(port);
    self->sample->id = g_strdup(replaces);
    rf_session_find_spark_route(session, step, options->spark_profile, NULL, on_route, self);
}
