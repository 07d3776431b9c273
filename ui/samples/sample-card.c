#include "samples/sample-card.h"

#include "model/run-wording.h"
#include "model/sample-wording.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

struct _RfSampleCard {
    AdwBin parent_instance;
    GtkWidget *button;
    GtkLabel *title;
    GtkLabel *place;
    GtkLabel *facts;
    GtkLabel *reason;
    GtkWidget *state;
    GtkWidget *in_use;
    GtkProgressBar *progress;
    GtkMenuButton *more;
    GtkWidget *cancel;
    GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE(RfSampleCard, rf_sample_card, ADW_TYPE_BIN)

static void show_heading(RfSampleCard *self, const char *title, const char *place, gboolean in_use)
{
    rf_label_show(self->title, title);
    rf_label_show(self->place, place);
    rf_widget_set_label(self->button, gtk_label_get_text(self->title));
    rf_widget_set_class(self, "in-use", in_use);
    gtk_widget_set_visible(self->in_use, in_use);
}

void rf_sample_card_show(RfSampleCard *self, const RfSample *sample, gboolean in_use)
{
    const char *kind = rf_sample_kind_info(sample->options.kind)->label;
    gboolean renamed = !g_str_has_prefix(sample->name, kind);
    g_autofree char *rows = rf_word_rows(sample->rows);
    g_autofree char *age = rf_word_age(sample->created, g_get_real_time());
    g_autofree char *name = rf_word_sample_name(sample);
    g_autofree char *place = renamed ? g_strdup_printf(C_("Random at Paid orders", "%s at %s"),
                                                       rf_translated(kind), sample->step_title)
                                     : g_strdup_printf(_("at %s"), sample->step_title);
    g_autofree char *facts = g_strjoin(" · ", rows, age, sample->options.on_spark ? _("Spark") : NULL, NULL);
    g_autofree char *tooltip = rf_word_sample(sample);

    show_heading(self, name, place, in_use);
    rf_label_show(self->facts, facts);
    rf_label_show(self->reason, rf_translated(sample->reason));
    rf_pill_show(self->state, rf_word_sample_state(sample->state),
                 sample->state == RF_SAMPLE_STALE ? "warning" : "error");
    gtk_widget_set_tooltip_text(self->button, tooltip);
    gtk_widget_set_visible(GTK_WIDGET(self->more), TRUE);
}

void rf_sample_card_show_initial(RfSampleCard *self, const char *title, const char *place, gboolean in_use)
{
    show_heading(self, title, NULL, in_use);
    rf_label_show(self->facts, place);
    gtk_widget_set_tooltip_text(self->button, _("The start of each source. Flow Settings has its size."));
}

void rf_sample_card_show_sampling(RfSampleCard *self, const RfSampling *sampling, const char *step_title)
{
    guint64 seen;
    gtk_progress_bar_set_fraction(self->progress, rf_sample_job_progress(sampling->job, &seen));
    const RfSparkProgress *spark = rf_sample_job_spark_progress(sampling->job);
    g_autofree char *facts = spark ? rf_word_spark_progress(spark)
                                   : rf_word_counted(ngettext("%s row seen", "%s rows seen", seen), seen);
    g_autofree char *place = g_strdup_printf(_("collecting at %s"), step_title);
    show_heading(self, sampling->name, place, FALSE);
    rf_label_show(self->facts, facts);
    g_set_object(&self->cancellable, sampling->cancellable);
    gtk_widget_set_visible(GTK_WIDGET(self->progress), TRUE);
    gtk_widget_set_visible(self->cancel, TRUE);
}

static void on_cancel(RfSampleCard *self)
{
    gtk_widget_set_sensitive(self->cancel, FALSE);
    g_cancellable_cancel(self->cancellable);
}

static void rf_sample_card_finalize(GObject *object)
{
    g_clear_object(&RF_SAMPLE_CARD(object)->cancellable);
    G_OBJECT_CLASS(rf_sample_card_parent_class)->finalize(object);
}

static void rf_sample_card_class_init(RfSampleCardClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = rf_sample_card_finalize;
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/sample-card.ui");
    gtk_widget_class_bind_template_child(widget_class, RfSampleCard, button);
    gtk_widget_class_bind_template_child(widget_class, RfSampleCard, title);
    gtk_widget_class_bind_template_child(widget_class, RfSampleCard, place);
    gtk_widget_class_bind_template_child(widget_class, RfSampleCard, facts);
    gtk_widget_class_bind_template_child(widget_class, RfSampleCard, reason);
    gtk_widget_class_bind_template_child(widget_class, RfSampleCard, state);
    gtk_widget_class_bind_template_child(widget_class, RfSampleCard, in_use);
    gtk_widget_class_bind_template_child(widget_class, RfSampleCard, progress);
    gtk_widget_class_bind_template_child(widget_class, RfSampleCard, more);
    gtk_widget_class_bind_template_child(widget_class, RfSampleCard, cancel);
    gtk_widget_class_bind_template_callback(widget_class, on_cancel);
}

static void rf_sample_card_init(RfSampleCard *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    rf_widget_set_label(self->progress, _("Progress"));
}

RfSampleCard *rf_sample_card_new(const char *id)
{
    static const char *const items[][2] = {
        {N_("Show Its Step"), "samples.show"},
        {N_("Rename…"), "samples.rename"},
        {N_("Refresh"), "samples.refresh"},
        {N_("Delete"), "samples.delete"},
    };
    RfSampleCard *self = g_object_new(RF_TYPE_SAMPLE_CARD, NULL);
    g_autoptr(GMenu) menu = g_menu_new();
    for (guint i = 0; i < G_N_ELEMENTS(items); i++) {
        g_autoptr(GMenuItem) item = g_menu_item_new(_(items[i][0]), NULL);
        g_menu_item_set_action_and_target(item, items[i][1], "s", id);
        g_menu_append_item(menu, item);
    }
    gtk_menu_button_set_menu_model(self->more, G_MENU_MODEL(menu));
    gtk_popover_set_has_arrow(gtk_menu_button_get_popover(self->more), FALSE);
    gtk_actionable_set_action_target(GTK_ACTIONABLE(self->button), "s", id);
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->button), "samples.pick");
    return self;
}
