/* Edits and saves a flow as the editor does, again and again until it is killed. Each version has its number
 * as its name and in all its notes, and that is printed once it is saved. */
#include "flow/notes.h"
#include "model/document.h"
#include "steps/registry.h"

static guint64 version;

static void save_next(RfSession *session)
{
    RfFlow *flow = rf_session_flow(session);
    g_autofree char *name = g_strdup_printf("%" G_GUINT64_FORMAT, ++version);
    rf_flow_begin_edit(flow, NULL);
    rf_flow_set_name(flow, name);
    for (guint i = 0; i < rf_flow_n_notes(flow); i++)
        rf_flow_set_note(flow, i, &(RfNote){name});
    rf_flow_end_edit(flow);
    rf_document_save(rf_document_of(session), NULL);
}

static void on_saved(RfSession *session, const GError *error)
{
    g_assert_no_error(error);
    g_print("%" G_GUINT64_FORMAT "\n", version);
    save_next(session);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = rf_flow_load_leniently(argv[1], rf_step_types(), &error);
    g_assert_no_error(error);
    g_autoptr(RfSession) session = rf_session_new();
    rf_session_set_flow(session, flow);
    version = g_ascii_strtoull(rf_flow_name(flow), NULL, 10);
    g_signal_connect_swapped(rf_document_of(session), "saved", G_CALLBACK(on_saved), session);
    save_next(session);
    for (;;)
        g_main_context_iteration(NULL, TRUE);
}
