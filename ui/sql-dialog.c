#include "sql-dialog.h"

#include "backends/export.h"
#include "base/replacement.h"
#include "file-dialog.h"
#include "form/text-area.h"
#include "model/background.h"
#include "model/step-wording.h"
#include "question.h"
#include "trust-dialog.h"

#include <glib/gi18n.h>

struct _RfSqlDialog {
    AdwWindow parent_instance;
    AdwWindowTitle *heading;
    GtkDropDown *dialect;
    AdwToastOverlay *toasts;
    GtkStack *pages;
    AdwBin *holder;
    GtkLabel *reason;
    GtkWidget *trust, *copy, *save;
    GtkTextBuffer *buffer;

    RfSession *session;
    char *step, *port;
    char *proposed_path;
    char *query; /* NULL while there is none to show */
    GCancellable *writing;
};

G_DEFINE_FINAL_TYPE(RfSqlDialog, rf_sql_dialog, ADW_TYPE_WINDOW)

/* In the order of the list. */
static const RfSqlDialect *const dialects[] = {&rf_sql_postgres, &rf_sql_sqlite, &rf_sql_spark};
static guint last_dialect;

typedef struct {
    RfShared shared;
    RfSqlExport request;
    RfTrustCheck *trust;
} Question;

static void clear_question(gpointer data)
{
    RfSqlExport *request = &((Question *)data)->request;
    rf_unref(((Question *)data)->trust);
    g_object_unref(request->flow);
    g_clear_object(&request->edited);
    g_free((char *)request->step);
    g_free((char *)request->port);
}

static gpointer write_query(gpointer data, GCancellable *cancellable, GError **error)
{
    Question *question = data;
    question->request.trusted = rf_trust_check_passes(question->trust);
    return rf_sql_export(&question->request, cancellable, error);
}

static void show_page(RfSqlDialog *self, const char *page, const char *query)
{
    g_free(self->query);
    self->query = g_strdup(query);
    gtk_text_buffer_set_text(self->buffer, query ? query : "", -1);
    gtk_stack_set_visible_child_name(self->pages, page);
    gtk_widget_set_sensitive(self->copy, query != NULL);
    gtk_widget_set_sensitive(self->save, query != NULL);
}

static void on_written(gpointer dialog, gpointer query, const GError *error)
{
    RfSqlDialog *self = dialog;
    g_autofree char *reason = error ? rf_word_about_step(self->session, error->message) : NULL;
    rf_label_show(self->reason, reason);
    gtk_widget_set_visible(self->trust, g_error_matches(error, RF_ERROR, RF_ERROR_TRUST));
    show_page(self, query ? "query" : "refused", query);
}

static void update(gpointer dialog)
{
    RfSqlDialog *self = dialog;
    RfSession *root = rf_session_root(self->session);
    last_dialect = gtk_drop_down_get_selected(self->dialect);
    Question *question = rf_shared_new(sizeof *question, clear_question);
    question->request = (RfSqlExport){
        .flow = rf_flow_freeze(rf_session_flow(root)),
        .edited = root != self->session ? rf_flow_freeze(rf_session_flow(self->session)) : NULL,
        .step = g_strdup(self->step),
        .port = g_strdup(self->port),
        .dialect = dialects[last_dialect],
    };
    question->trust = rf_session_trust_check(self->session);
    show_page(self, "busy", NULL);
    rf_background_start(&self->writing, write_query, question, g_free, on_written, self);
}

static void tell(RfSqlDialog *self, const char *message)
{
    adw_toast_overlay_add_toast(self->toasts, rf_toast_new(message));
}

static void on_trust(RfSqlDialog *self)
{
    rf_ask_trust(self, self->session, update);
}

static void on_copy(RfSqlDialog *self)
{
    gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), self->query);
    tell(self, _("Copied"));
}

typedef struct {
    char *path, *query;
} Saving;

static gboolean save(gpointer data, GError **error)
{
    const Saving *saving = data;
    return rf_replace_file(saving->path, saving->query, strlen(saving->query), error);
}

static void on_saved(gpointer dialog, gpointer data, const GError *error)
{
    g_autofree char *name = g_filename_display_basename(((Saving *)data)->path);
    g_autofree char *done = g_strdup_printf(_("Saved “%s”"), name);
    if (RF_SQL_DIALOG(dialog)->session)
        tell(dialog, error ? error->message : done);
}

static void clear_saving(gpointer data)
{
    g_free(((Saving *)data)->path);
    g_free(((Saving *)data)->query);
}

static void save_to(gpointer dialog, const char *path)
{
    static const RfErrand errand = {sizeof(Saving), save, on_saved, clear_saving};
    RfSqlDialog *self = dialog;
    if (self->query)
        rf_errand_start(self, &errand, &(Saving){g_strdup(path), g_strdup(self->query)});
}

static void on_save(RfSqlDialog *self)
{
    rf_file_dialog_show(self, _("Save SQL"), GTK_FILE_CHOOSER_ACTION_SAVE, 0, self->proposed_path, save_to);
}

static void rf_sql_dialog_dispose(GObject *object)
{
    RfSqlDialog *self = RF_SQL_DIALOG(object);
    rf_background_stop(&self->writing);
    g_clear_object(&self->session);
    g_clear_pointer(&self->step, g_free);
    g_clear_pointer(&self->port, g_free);
    g_clear_pointer(&self->proposed_path, g_free);
    g_clear_pointer(&self->query, g_free);
    G_OBJECT_CLASS(rf_sql_dialog_parent_class)->dispose(object);
}

static void rf_sql_dialog_class_init(RfSqlDialogClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_sql_dialog_dispose;
    gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/sql-dialog.ui");
    gtk_widget_class_bind_template_child(widget_class, RfSqlDialog, heading);
    gtk_widget_class_bind_template_child(widget_class, RfSqlDialog, dialect);
    gtk_widget_class_bind_template_child(widget_class, RfSqlDialog, toasts);
    gtk_widget_class_bind_template_child(widget_class, RfSqlDialog, pages);
    gtk_widget_class_bind_template_child(widget_class, RfSqlDialog, holder);
    gtk_widget_class_bind_template_child(widget_class, RfSqlDialog, reason);
    gtk_widget_class_bind_template_child(widget_class, RfSqlDialog, trust);
    gtk_widget_class_bind_template_child(widget_class, RfSqlDialog, copy);
    gtk_widget_class_bind_template_child(widget_class, RfSqlDialog, save);
}

static void rf_sql_dialog_init(RfSqlDialog *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    RfInput *area = rf_text_area_new(_("Query"), 0);
    GtkSourceView *view = rf_text_area_hold_code(RF_TEXT_AREA(area), "sql", FALSE);
    g_object_set(view, "editable", FALSE, "vexpand", TRUE, NULL);
    self->buffer = gtk_text_view_get_buffer(GTK_TEXT_VIEW(view));
    adw_bin_set_child(self->holder, GTK_WIDGET(area));
    rf_widget_set_label(self->dialect, _("Database"));
    gtk_drop_down_set_selected(self->dialect, last_dialect);
    g_signal_connect_swapped(self->dialect, "notify::selected", G_CALLBACK(update), self);
    g_signal_connect_swapped(self->trust, "clicked", G_CALLBACK(on_trust), self);
    g_signal_connect_swapped(self->copy, "clicked", G_CALLBACK(on_copy), self);
    g_signal_connect_swapped(self->save, "clicked", G_CALLBACK(on_save), self);
}

void rf_sql_dialog_show(GtkWindow *parent, RfSession *session, const char *folder)
{
    RfSqlDialog *self = g_object_new(RF_TYPE_SQL_DIALOG, "transient-for", parent, NULL);
    RfStep *step = rf_session_step(session);
    guint port = rf_session_port(session) < rf_step_n_ports(step) ? rf_session_port(session) : RF_PORT_MAIN;
    self->session = g_object_ref(session);
    self->step = rf_session_dup_id(session, step);
    self->port = g_strdup(rf_step_port_name(step, port));
    g_autofree char *stem = g_strdelimit(g_strjoin("_", rf_step_id(step), self->port, NULL), "/", '_');
    self->proposed_path = g_strconcat(folder, G_DIR_SEPARATOR_S, stem, ".sql", NULL);
    g_autofree char *subtitle = rf_word_port(step, port);
    adw_window_title_set_subtitle(self->heading, subtitle);
    update(self);
    gtk_window_present(GTK_WINDOW(self));
}
