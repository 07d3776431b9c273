#include "canvas/step-card.h"

#include "model/graph.h"
#include "model/step-wording.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

/* Larger than what is drawn, to be easy to hit. */
#define DOT_SIZE 20
#define BADGE_SIZE 18

typedef struct {
    GtkWidget *widget;
    GtkWidget *label; /* NULL for inputs and the main port */
    RfDotKind kind;
    guint index;
} Dot;

struct _RfStepCard {
    GtkWidget parent_instance;
    GtkWidget *body;
    GtkBox *heading;
    GtkLabel *title;
    GtkLabel *summary;
    GtkWidget *badge;
    GtkWidget *pills;
    GtkWidget *mode;
    GtkWidget *sample;
    GtkWidget *result;
    GtkWidget *note;
    RfStep *step;
    GArray *dots;
    char *shape; /* what the dots were made for */
};

G_DEFINE_FINAL_TYPE(RfStepCard, rf_step_card, GTK_TYPE_WIDGET)

graphene_point_t rf_step_dot(RfStep *step, RfDotKind kind, guint index)
{
    return kind == RF_DOT_INPUT ? GRAPHENE_POINT_INIT(0, rf_step_input_level(step, index))
                                : GRAPHENE_POINT_INIT(RF_STEP_WIDTH, rf_step_port_level(step, index));
}

RfDotKind rf_step_card_identify(GtkWidget *widget, guint *index)
{
    GtkWidget *card = gtk_widget_get_parent(widget);
    for (guint i = 0; card && RF_IS_STEP_CARD(card) && i < RF_STEP_CARD(card)->dots->len; i++) {
        const Dot *dot = &g_array_index(RF_STEP_CARD(card)->dots, Dot, i);
        if (dot->widget == widget) {
            *index = dot->index;
            return dot->kind;
        }
    }
    return RF_DOT_NONE;
}

static void dot_clear(gpointer data)
{
    Dot *dot = data;
    g_clear_pointer(&dot->widget, gtk_widget_unparent);
    g_clear_pointer(&dot->label, gtk_widget_unparent);
}

static void add_dot(RfStepCard *self, RfDotKind kind, guint index, const char *name)
{
    Dot dot = {g_object_new(GTK_TYPE_IMAGE, "tooltip-text", name, "pixel-size", 1, NULL), NULL, kind, index};
    gtk_widget_add_css_class(dot.widget, "dot");
    gtk_widget_set_cursor_from_name(dot.widget, "crosshair");
    rf_widget_set_label(dot.widget, name);
    if (kind == RF_DOT_PORT && index != RF_PORT_MAIN) {
        dot.label = rf_label_new(name, "port-name");
        gtk_label_set_xalign(GTK_LABEL(dot.label), 1);
        gtk_widget_set_parent(dot.label, GTK_WIDGET(self));
    }
    gtk_widget_set_parent(dot.widget, GTK_WIDGET(self));
    g_array_append_val(self->dots, dot);
}

static void update_dots(RfStepCard *self)
{
    g_autoptr(GString) shape = g_string_new(NULL);
    g_string_printf(shape, "%u", rf_step_n_sockets(self->step));
    for (guint port = 0; port < rf_step_n_ports(self->step); port++)
        if (rf_step_has_port(self->step, port))
            g_string_append_printf(shape, "\n%s", rf_step_port_label(self->step, port));
    if (g_strcmp0(shape->str, self->shape) == 0)
        return;
    g_free(self->shape);
    self->shape = g_strdup(shape->str);

    gtk_widget_queue_resize(GTK_WIDGET(self));
    g_array_set_size(self->dots, 0);
    for (guint input = 0; input < rf_step_n_sockets(self->step); input++) {
        g_autofree char *name = rf_graph_input_label(self->step, input);
        add_dot(self, RF_DOT_INPUT, input, name);
    }
    for (guint port = 0; port < rf_step_n_ports(self->step); port++)
        if (rf_step_has_port(self->step, port))
            add_dot(self, RF_DOT_PORT, port, rf_translated(rf_step_port_label(self->step, port)));
}

/* Setting one asks the display where the pointer is. Returns whether it was another. */
static gboolean set_tooltip(GtkWidget *widget, const char *text)
{
    if (g_strcmp0(text, gtk_widget_get_tooltip_text(widget)) == 0)
        return FALSE;
    gtk_widget_set_tooltip_text(widget, text);
    return TRUE;
}

void rf_step_card_update(RfStepCard *self)
{
    g_autofree char *title = rf_word_step_title(self->step);
    g_autofree char *summary = rf_word_step_summary(self->step);
    g_autofree char *tooltip = g_strjoin("\n", title, summary, NULL);
    if (set_tooltip(self->body, tooltip)) {
        gtk_label_set_text(self->title, title);
        gtk_label_set_text(self->summary, summary);
        gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                       GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, summary, -1);
    }
    update_dots(self);
}

void rf_step_card_set_issues(RfStepCard *self, const char *problem, guint count, RfSeverity worst)
{
    gtk_widget_set_visible(self->badge, problem || count);
    if (!problem && !count)
        return;
    g_autofree char *number = rf_word_number(count);
    g_autofree char *text =
        problem ? rf_word_problem(problem)
                : g_strdup_printf(ngettext("%s issue, at worst %s", "%s issues, at worst %s", count), number,
                                  rf_translated(rf_severity_label(worst)));
    if (!set_tooltip(self->badge, text))
        return;
    gtk_label_set_text(GTK_LABEL(self->badge), problem ? "!" : number);
    gtk_widget_set_css_classes(
        self->badge,
        (const char *[]){"badge", rf_severity_name(problem ? RF_SEVERITY_CRITICAL : worst), NULL});
    rf_widget_set_label(self->badge, problem ? _("Problem") : text);
}

void rf_step_card_mark(RfStepCard *self, RfMark mark, const char *text, const char *tone, const char *tooltip)
{
    GtkWidget *pills[] = {[RF_MARK_MODE] = self->mode,
                          [RF_MARK_SAMPLE] = self->sample,
                          [RF_MARK_RESULT] = self->result,
                          [RF_MARK_NOTE] = self->note};
    GtkWidget *pill = pills[mark];
    if (!g_str_equal(text ? text : "", gtk_label_get_text(GTK_LABEL(pill))) ||
        (text && !gtk_widget_has_css_class(pill, tone)))
        rf_pill_show(pill, text, tone);
    set_tooltip(pill, text ? tooltip : NULL);
}

void rf_step_card_set_selected(RfStepCard *self, gboolean selected)
{
    if (selected == gtk_widget_get_focusable(GTK_WIDGET(self)))
        return;
    rf_widget_set_class(self, "selected", selected);
    gtk_widget_set_focusable(GTK_WIDGET(self), selected);
    gtk_accessible_update_state(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_STATE_SELECTED, selected, -1);
}

RfStep *rf_step_card_step(RfStepCard *self)
{
    return self->step;
}

static void place(GtkWidget *child, int x, int y, int width, int height)
{
    GtkRequisition least;
    gtk_widget_get_preferred_size(child, &least, NULL);
    if (gtk_widget_should_layout(child))
        gtk_widget_size_allocate(
            child, &(GtkAllocation){x, y, MAX(width, least.width), MAX(height, least.height)}, -1);
}

static void rf_step_card_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
    RfStepCard *self = RF_STEP_CARD(widget);
    place(self->body, 0, 0, width, height);
    place(self->pills, 0, height + 5, width, 0);
    place(self->badge, width - BADGE_SIZE + 6, -7, BADGE_SIZE, BADGE_SIZE);
    for (guint i = 0; i < self->dots->len; i++) {
        const Dot *dot = &g_array_index(self->dots, Dot, i);
        graphene_point_t middle = rf_step_dot(self->step, dot->kind, dot->index);
        place(dot->widget, (int)middle.x - DOT_SIZE / 2, (int)middle.y - DOT_SIZE / 2, DOT_SIZE, DOT_SIZE);
        if (dot->label)
            place(dot->label, 12, (int)middle.y - RF_PORT_PITCH / 2 - 1, width - 24, RF_PORT_PITCH);
    }
}

static void rf_step_card_dispose(GObject *object)
{
    RfStepCard *self = RF_STEP_CARD(object);
    g_clear_pointer(&self->dots, g_array_unref);
    g_clear_pointer(&self->shape, g_free);
    g_clear_object(&self->step);
    gtk_widget_dispose_template(GTK_WIDGET(self), RF_TYPE_STEP_CARD);
    G_OBJECT_CLASS(rf_step_card_parent_class)->dispose(object);
}

static void rf_step_card_class_init(RfStepCardClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->dispose = rf_step_card_dispose;
    widget_class->size_allocate = rf_step_card_size_allocate;
    gtk_widget_class_set_css_name(widget_class, "step");
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/step-card.ui");
    gtk_widget_class_bind_template_child(widget_class, RfStepCard, body);
    gtk_widget_class_bind_template_child(widget_class, RfStepCard, heading);
    gtk_widget_class_bind_template_child(widget_class, RfStepCard, title);
    gtk_widget_class_bind_template_child(widget_class, RfStepCard, summary);
    gtk_widget_class_bind_template_child(widget_class, RfStepCard, badge);
    gtk_widget_class_bind_template_child(widget_class, RfStepCard, pills);
    gtk_widget_class_bind_template_child(widget_class, RfStepCard, mode);
    gtk_widget_class_bind_template_child(widget_class, RfStepCard, sample);
    gtk_widget_class_bind_template_child(widget_class, RfStepCard, result);
    gtk_widget_class_bind_template_child(widget_class, RfStepCard, note);
}

static void rf_step_card_init(RfStepCard *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    self->dots = g_array_new(FALSE, FALSE, sizeof(Dot));
    g_array_set_clear_func(self->dots, dot_clear);
}

RfStepCard *rf_step_card_new(RfStep *step)
{
    RfStepCard *self = g_object_new(RF_TYPE_STEP_CARD, NULL);
    self->step = g_object_ref(step);
    gtk_box_prepend(self->heading, rf_step_icon_new(rf_step_type(step)));
    return self;
}
