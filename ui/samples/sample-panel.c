#include "samples/sample-panel.h"

#include "model/graph.h"
#include "model/step-wording.h"
#include "model/translation.h"
#include "model/wording.h"
#include "question.h"
#include "samples/sample-card.h"
#include "spark/departure.h"

#include <glib/gi18n.h>

#define AGEING_SECONDS 30

struct _RfSamplePanel {
    GtkBox parent_instance;
    GtkWidget *list;
    GtkAdjustment *scroll;
    RfSession *session;
    GHashTable *cards; /* by id; kept through updates, since a card's menu may be open */
    guint ageing;
};

G_DEFINE_FINAL_TYPE(RfSamplePanel, rf_sample_panel, GTK_TYPE_BOX)

static RfSample *find_in(const GPtrArray *samples, const char *id)
{
    for (guint i = 0; i < samples->len; i++)
        if (g_str_equal(((RfSample *)samples->pdata[i])->id, id))
            return samples->pdata[i];
    return NULL;
}

static RfSample *find_sample(GtkWidget *widget, GVariant *id)
{
    RfPreview *overview = rf_session_overview(RF_SAMPLE_PANEL(widget)->session);
    return overview ? find_in(overview->samples, g_variant_get_string(id, NULL)) : NULL;
}

/* The card for `id`, moved to follow `*last`. */
static RfSampleCard *next_card(RfSamplePanel *self, const char *id, GtkWidget **last)
{
    GtkWidget *card = g_hash_table_lookup(self->cards, id);
    if (!card) {
        card = GTK_WIDGET(rf_sample_card_new(id));
        g_hash_table_insert(self->cards, g_strdup(id), card);
        gtk_box_insert_child_after(GTK_BOX(self->list), card, *last);
        gtk_adjustment_set_value(self->scroll, 0);
    }
    gtk_box_reorder_child_after(GTK_BOX(self->list), card, *last);
    *last = card;
    return RF_SAMPLE_CARD(card);
}

static gboolean is_card(gpointer id, gpointer card, gpointer wanted)
{
    return card == wanted;
}

static void show_initial(RfSamplePanel *self, RfSampleCard *card, const RfPreview *overview, gboolean in_use)
{
    RfFlow *flow = rf_session_flow(self->session);
    guint n_sources = 0;
    RfStep *source = NULL;
    for (guint i = 0; !rf_session_outer(self->session) && i < rf_flow_n_steps(flow); i++) {
        if (rf_graph_is_source(rf_flow_step(flow, i))) {
            source = rf_flow_step(flow, i);
            n_sources++;
        }
    }
    g_autofree char *size = rf_word_bytes(overview->sample_bytes);
    g_autofree char *title = g_strdup_printf(_("Initial · first %s"), size);
    g_autofree char *name = source ? rf_word_step_title(source) : NULL;
    g_autofree char *place =
        n_sources == 1 ? g_strdup_printf(_("at %s"), name) : g_strdup(_("at each source"));
    rf_sample_card_show_initial(card, title, place, in_use);
}

static void update(RfSamplePanel *self)
{
    const GPtrArray *samplings = rf_session_samplings(self->session);
    const RfPreview *overview = rf_session_overview(self->session);
    const RfPreview *preview = rf_session_preview(self->session);
    GtkWidget *last = NULL;
    for (guint i = 0; i < samplings->len; i++) {
        const RfSampling *sampling = samplings->pdata[i];
        RfStep *step = rf_session_find(self->session, sampling->step);
        g_autofree char *id = g_strdup_printf("%p", (void *)sampling->cancellable);
        g_autofree char *title = step ? rf_word_step_title(step) : g_strdup(sampling->step);
        rf_sample_card_show_sampling(next_card(self, id, &last), sampling, title);
    }
    for (guint i = 0; overview && i < overview->samples->len; i++) {
        const RfSample *sample = overview->samples->pdata[i];
        rf_sample_card_show(next_card(self, sample->id, &last), sample,
                            preview && find_in(preview->used, sample->id));
    }
    if (overview)
        show_initial(self, next_card(self, RF_INITIAL_SAMPLE, &last), overview,
                     preview && preview->uses_initial && !preview->used->len);

    for (GtkWidget *gone;
         (gone = last ? gtk_widget_get_next_sibling(last) : gtk_widget_get_first_child(self->list));) {
        g_hash_table_foreach_remove(self->cards, is_card, gone);
        gtk_box_remove(GTK_BOX(self->list), gone);
    }
}

static void show_step(GtkWidget *widget, const char *action, GVariant *id)
{
    RfSession *session = RF_SAMPLE_PANEL(widget)->session;
    RfSample *found = find_sample(widget, id);
    if (!found)
        return;
    /* Selecting drops the preview that lists it. */
    g_autoptr(RfSample) sample = g_object_ref(found);
    RfStep *step = rf_session_find(session, sample->step);
    int port = step && sample->port ? rf_step_find_port(step, sample->port) : -1;
    if (port >= 0)
        rf_session_select(session, step, port);
    else
        rf_session_show(session, sample->step);
}

static void pick(GtkWidget *widget, const char *action, GVariant *id)
{
    RfSession *session = RF_SAMPLE_PANEL(widget)->session;
    const RfPreview *preview = rf_session_preview(session);
    const RfSample *sample = find_sample(widget, id);
    if (sample && sample->state == RF_SAMPLE_INVALID) {
        g_autofree char *message =
            g_strdup_printf(_("%s. Refresh the sample to use it again"), rf_translated(sample->reason));
        gtk_widget_activate_action(widget, "win.tell", "s", message);
    } else if (sample || g_str_equal(g_variant_get_string(id, NULL), RF_INITIAL_SAMPLE)) {
        /* One that does not serve the selected step is shown at its own. */
        if (sample && !(preview && find_in(preview->usable, sample->id)))
            show_step(widget, action, id);
        rf_session_pick_sample(session, g_variant_get_string(id, NULL));
    }
}

static void refresh(GtkWidget *widget, const char *action, GVariant *id)
{
    const RfSample *sample = find_sample(widget, id);
    if (sample)
        rf_depart_on_sample(widget, RF_SAMPLE_PANEL(widget)->session, sample->step, sample->port,
                            &sample->options, sample->id);
}

static void delete_sample(GtkWidget *widget, const char *action, GVariant *id)
{
    rf_session_delete_sample(RF_SAMPLE_PANEL(widget)->session, g_variant_get_string(id, NULL));
}

static void on_renamed(RfSession *session, const char *response, AdwMessageDialog *dialog)
{
    rf_session_rename_sample(session, g_object_get_data(G_OBJECT(dialog), "id"), rf_question_answer(dialog));
}

static void rename_sample(GtkWidget *widget, const char *action, GVariant *id)
{
    const RfSample *sample = find_sample(widget, id);
    if (!sample)
        return;
    AdwMessageDialog *dialog = rf_question_show(widget, _("Rename Sample"), NULL, _("Name"), _("_Rename"));
    rf_question_propose(dialog, sample->name);
    g_object_set_data_full(G_OBJECT(dialog), "id", g_strdup(sample->id), g_free);
    g_signal_connect_object(dialog, "response::accept", G_CALLBACK(on_renamed),
                            RF_SAMPLE_PANEL(widget)->session, G_CONNECT_SWAPPED);
}

static gboolean on_older(gpointer self)
{
    update(self);
    return G_SOURCE_CONTINUE;
}

void rf_sample_panel_set_session(RfSamplePanel *self, RfSession *session)
{
    self->session = g_object_ref(session);
    self->ageing = g_timeout_add_seconds(AGEING_SECONDS, on_older, self);
    g_signal_connect_object(session, "counted", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "sampling", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
}

static void rf_sample_panel_dispose(GObject *object)
{
    RfSamplePanel *self = RF_SAMPLE_PANEL(object);
    g_clear_handle_id(&self->ageing, g_source_remove);
    g_clear_pointer(&self->cards, g_hash_table_unref);
    g_clear_object(&self->session);
    G_OBJECT_CLASS(rf_sample_panel_parent_class)->dispose(object);
}

static void rf_sample_panel_class_init(RfSamplePanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_sample_panel_dispose;
    gtk_widget_class_install_action(widget_class, "samples.pick", "s", pick);
    gtk_widget_class_install_action(widget_class, "samples.show", "s", show_step);
    gtk_widget_class_install_action(widget_class, "samples.rename", "s", rename_sample);
    gtk_widget_class_install_action(widget_class, "samples.refresh", "s", refresh);
    gtk_widget_class_install_action(widget_class, "samples.delete", "s", delete_sample);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/sample-panel.ui");
    gtk_widget_class_bind_template_child(widget_class, RfSamplePanel, list);
    gtk_widget_class_bind_template_child(widget_class, RfSamplePanel, scroll);
}

static void rf_sample_panel_init(RfSamplePanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->cards = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}
