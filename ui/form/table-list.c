#include "form/table-list.h"

#include "jobs/databases.h"

#define LISTING "listing"

typedef struct {
    RfSession *session;
    RfStep *step;
    GCancellable *cancellable;
    GStrv tables;
} Listing;

static void forget(Listing *self)
{
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->tables, g_strfreev);
}

static void free_listing(gpointer data)
{
    Listing *self = data;
    forget(self);
    g_object_unref(self->session);
    g_object_unref(self->step);
    g_free(self);
}

static void on_listed(GObject *source, GAsyncResult *result, gpointer data)
{
    g_autoptr(GtkWidget) picker = data;
    Listing *self = g_object_get_data(G_OBJECT(picker), LISTING);
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) tables = rf_list_tables_finish(result, &error);
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED) || !gtk_widget_get_mapped(picker))
        return;
    if (!tables) {
        gtk_popover_popdown(GTK_POPOVER(picker));
        g_signal_emit_by_name(self->session, "told", error->message);
        return;
    }
    g_strfreev(self->tables);
    self->tables = g_steal_pointer(&tables);
    rf_picker_retry(RF_PICKER(picker));
}

static void on_fill(RfPicker *picker, Listing *self)
{
    if (!self->cancellable) {
        self->cancellable = g_cancellable_new();
        rf_list_tables_async(rf_session_flow(self->session), self->step, self->cancellable, on_listed,
                             g_object_ref(picker));
    }
    for (GStrv table = self->tables; table && *table; table++)
        rf_picker_add(picker, &(RfPickerItem){*table, *table});
}

void rf_list_tables_in(RfPicker *picker, RfSession *session, RfStep *step)
{
    Listing *self = g_new(Listing, 1);
    *self = (Listing){g_object_ref(session), g_object_ref(step)};
    g_object_set_data_full(G_OBJECT(picker), LISTING, self, free_listing);
    g_signal_connect(picker, "fill", G_CALLBACK(on_fill), self);
    g_signal_connect_swapped(picker, "closed", G_CALLBACK(forget), self);
}
