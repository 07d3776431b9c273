/* What the window says about files: work that can be recovered, and changes by other programs. */

#include "model/autosave.h"
#include "model/document.h"
#include "model/file-watch.h"
#include "model/wording.h"
#include "window-private.h"

#include <glib/gi18n.h>

/* The draft of this window's flow. The application's first window offers the others too. */
static RfDraft *choose_draft(RfWindow *self)
{
    const GPtrArray *drafts = rf_autosave_found(rf_autosave_of(self->session));
    for (guint i = 0; i < drafts->len; i++) {
        RfDraft *draft = drafts->pdata[i];
        if (draft->saved && rf_window_find(self, rf_flow_path(draft->saved)) == self)
            return draft;
    }
    gboolean is_first = gtk_application_window_get_id(GTK_APPLICATION_WINDOW(self)) == 1;
    return is_first && drafts->len ? drafts->pdata[0] : NULL;
}

static char *word_draft(const RfDraft *draft)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(draft->time / G_USEC_PER_SEC);
    /* Translators: a date and a time, as for strftime(). */
    g_autofree char *when = time ? g_date_time_format(time, _("%-d %b, %H:%M")) : g_strdup("");
    if (!draft->saved)
        return g_strdup_printf(_("Riffle ended before a new flow was saved (%s)."), when);
    g_autofree char *name = g_filename_display_basename(rf_flow_path(draft->saved));
    return g_strdup_printf(draft->outdated ? _("Riffle ended before changes to “%s” were saved (%s). The "
                                               "file has been changed since.")
                                           : _("Riffle ended before changes to “%s” were saved (%s)."),
                           name, when);
}

static void offer_draft(RfWindow *self)
{
    rf_unref(self->draft);
    self->draft = rf_ref(choose_draft(self));
    g_autofree char *text = self->draft ? word_draft(self->draft) : NULL;
    rf_window_enable(self, "recover", self->draft != NULL);
    rf_window_enable(self, "discard-draft", self->draft != NULL);
    rf_notice_show(self->draft_notice, text);
}

static void recover(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    RfWindow *self = window;
    g_autoptr(RfDraft) draft = rf_ref(self->draft);
    RfWindow *into = draft->saved ? rf_window_open_flow(self, draft->saved) : rf_window_find_room(self);
    rf_autosave_recover(rf_autosave_of(self->session), draft, into->session);
    rf_window_show_flow(into);
}

static void on_discard_confirmed(RfWindow *self)
{
    if (self->draft)
        rf_autosave_discard(rf_autosave_of(self->session), self->draft);
}

static void discard_draft(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    AdwMessageDialog *dialog =
        rf_question_new(window, _("Discard the Unsaved Work?"), _("It cannot be recovered afterwards."));
    rf_question_add_answer(dialog, "discard", _("_Discard"), ADW_RESPONSE_DESTRUCTIVE);
    g_signal_connect_object(dialog, "response::discard", G_CALLBACK(on_discard_confirmed), window,
                            G_CONNECT_SWAPPED);
    gtk_window_present(GTK_WINDOW(dialog));
}

static void on_file_changed(RfWindow *self)
{
    RfFileState state = rf_document_state(rf_document_of(self->session));
    rf_window_enable(self, "reload", state == RF_FILE_CHANGED);
    if (state == RF_FILE_KNOWN) {
        rf_notice_show(self->file_notice, NULL);
        return;
    }
    g_autofree char *name = g_filename_display_basename(rf_flow_path(rf_session_flow(self->session)));
    g_autofree char *text = g_strdup_printf(
        state == RF_FILE_CHANGED ? _("“%s” was changed by another program. Reloading it can be undone.")
        : state == RF_FILE_GONE  ? _("“%s” was moved or deleted. Save the flow to keep it.")
                                : _("“%s” was changed by another program, and no longer opens as a flow."),
        name);
    rf_notice_show(self->file_notice, text);
}

static void reload(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    rf_document_reload(rf_document_of(RF_WINDOW(window)->session));
}

/* Files are read again unasked, but databases are not. */
static gboolean has_volatile_step(RfFlow *flow)
{
    for (guint i = 0; i < rf_flow_n_steps(flow); i++)
        if (rf_step_flags(rf_flow_step(flow, i)) & RF_STEP_VOLATILE)
            return TRUE;
    return FALSE;
}

static void on_sources_changed(RfWindow *self, const GPtrArray *paths)
{
    g_autofree char *name = g_filename_display_basename(paths->pdata[0]);
    g_autofree char *text = paths->len == 1
                                ? g_strdup_printf(_("“%s” has changed on disk."), name)
                                : rf_word_counted(ngettext("%s file has changed on disk.",
                                                           "%s files have changed on disk.", paths->len),
                                                  paths->len);
    rf_window_enable(self, "reread", has_volatile_step(rf_session_flow(self->session)));
    rf_notice_show(self->source_notice, text);
}

static void reread(GSimpleAction *action, GVariant *parameter, gpointer window)
{
    rf_session_recompute(RF_WINDOW(window)->session);
    rf_notice_show(RF_WINDOW(window)->source_notice, NULL);
}

static void on_active_changed(RfWindow *self)
{
    if (self->session && gtk_window_is_active(GTK_WINDOW(self)))
        rf_file_watch_look(rf_file_watch_of(self->session));
}

static RfNotice *add_notice(RfWindow *self)
{
    RfNotice *notice = rf_notice_new();
    gtk_widget_insert_before(GTK_WIDGET(notice), self->content, GTK_WIDGET(self->toasts));
    return notice;
}

void rf_window_init_notices(RfWindow *self)
{
    static const GActionEntry actions[] = {
        {"recover", recover}, {"discard-draft", discard_draft}, {"reload", reload}, {"reread", reread}};
    g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
    self->draft_notice = add_notice(self);
    rf_notice_add_button(self->draft_notice, _("_Discard…"), "win.discard-draft");
    rf_notice_add_button(self->draft_notice, _("Re_cover"), "win.recover");
    self->file_notice = add_notice(self);
    rf_notice_add_button(self->file_notice, _("_Reload"), "win.reload");
    self->source_notice = add_notice(self);
    rf_notice_add_button(self->source_notice, _("Re_fresh"), "win.reread");
    gtk_widget_add_css_class(GTK_WIDGET(self->source_notice), "mild");

    rf_window_follow(self, rf_autosave_of(self->session), "found", G_CALLBACK(offer_draft));
    rf_window_follow(self, rf_document_of(self->session), "changed", G_CALLBACK(on_file_changed));
    rf_window_follow(self, rf_file_watch_of(self->session), "changed", G_CALLBACK(on_sources_changed));
    g_signal_connect_object(self->session, "edited", G_CALLBACK(gtk_widget_hide), self->source_notice,
                            G_CONNECT_SWAPPED);
    g_signal_connect(self, "notify::is-active", G_CALLBACK(on_active_changed), NULL);
    offer_draft(self);
    on_file_changed(self);
    rf_autosave_search(rf_autosave_of(self->session));
}
