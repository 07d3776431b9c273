#include "issues/offender-panel.h"

#include "grid/grid.h"
#include "model/offenders.h"
#include "model/translation.h"

#include <glib/gi18n.h>

struct _RfOffenderPanel {
    GtkBox parent_instance;
    GtkLabel *description;
    GtkWidget *more;
    RfGrid *grid;
    GtkLabel *remark;

    RfOffenders *offenders;
    gboolean awaited; /* the first rows have not come yet */
};

G_DEFINE_FINAL_TYPE(RfOffenderPanel, rf_offender_panel, GTK_TYPE_BOX)

static void update(RfOffenderPanel *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    GtkStack *tabs = GTK_STACK(gtk_widget_get_parent(widget));
    RfFinding *finding = rf_offenders_finding(self->offenders);
    RfTable *rows = rf_offenders_rows(self->offenders);
    GtkStackPage *page = gtk_stack_get_page(tabs, widget);
    gboolean appears = finding && !gtk_stack_page_get_visible(page);

    gtk_stack_page_set_visible(page, finding != NULL);
    if (appears)
        gtk_stack_set_visible_child(tabs, widget);
    rf_label_show(self->description, finding ? rf_translated(finding->description) : NULL);
    rf_label_show(self->remark, rf_offenders_remark(self->offenders));
    gtk_widget_set_visible(self->more, rows && rf_offenders_may_be_more(self->offenders));
    rf_grid_set_table(self->grid, rows);
    if (finding && rows && self->awaited) {
        rf_grid_rewind(self->grid);
        rf_grid_show_column(self->grid, finding->column);
    }
    self->awaited = !rows;
}

static void rf_offender_panel_dispose(GObject *object)
{
    g_clear_object(&RF_OFFENDER_PANEL(object)->offenders);
    G_OBJECT_CLASS(rf_offender_panel_parent_class)->dispose(object);
}

static void rf_offender_panel_class_init(RfOffenderPanelClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_offender_panel_dispose;
    g_type_ensure(RF_TYPE_GRID);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/offender-panel.ui");
    gtk_widget_class_bind_template_child(widget_class, RfOffenderPanel, description);
    gtk_widget_class_bind_template_child(widget_class, RfOffenderPanel, more);
    gtk_widget_class_bind_template_child(widget_class, RfOffenderPanel, grid);
    gtk_widget_class_bind_template_child(widget_class, RfOffenderPanel, remark);
}

static void rf_offender_panel_init(RfOffenderPanel *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void rf_offender_panel_add(GtkStack *tabs, RfSession *session)
{
    RfOffenderPanel *self = g_object_new(RF_TYPE_OFFENDER_PANEL, NULL);
    self->offenders = rf_offenders_new(session);
    gtk_stack_page_set_visible(gtk_stack_add_titled(tabs, GTK_WIDGET(self), "offenders", _("Offending Rows")),
                               FALSE);
    g_signal_connect_object(self->offenders, "changed", G_CALLBACK(update), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(self->more, "clicked", G_CALLBACK(rf_offenders_sample), self->offenders,
                            G_CONNECT_SWAPPED);
}
