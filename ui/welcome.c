#include "welcome.h"

#include "model/background.h"
#include "model/examples.h"
#include "model/graph.h"
#include "model/recent-flows.h"

#include <glib/gi18n.h>

#define MOST_RECENT 8

struct _RfWelcome {
    AdwBin parent_instance;
    GtkWidget *open;
    GtkWidget *recent_part;
    GtkBox *recent;
    GtkBox *examples;
};

G_DEFINE_FINAL_TYPE(RfWelcome, rf_welcome, ADW_TYPE_BIN)

typedef struct {
    const char *name; /* of its folder in the resources, and of its flow */
    const char *step; /* the type whose icon it has */
    const char *title, *help;
} Example;

static const Example examples[] = {
    {"sales", "join", N_("Sales by Region"), N_("Join orders to prices and customers, then total them")},
    {"contacts", "clean", N_("Tidy a Contact List"),
     N_("Mend spellings, drop duplicates and set bad addresses aside")},
    {"budget", "unpivot", N_("Budget Against Spending"),
     N_("Turn a sheet of months into rows and compare it with the books")},
};

static GtkWidget *new_choice(GtkWidget *icon, const char *title, GtkWidget *subtitle)
{
    GtkBox *lines =
        g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "valign", GTK_ALIGN_CENTER, NULL);
    GtkBox *content = GTK_BOX(gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12));
    gtk_box_append(lines, rf_label_new(title, NULL));
    gtk_box_append(lines, subtitle);
    gtk_box_append(content, icon);
    gtk_box_append(content, GTK_WIDGET(lines));
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "child", content, "has-frame", FALSE, "hexpand", TRUE, NULL);
    gtk_widget_add_css_class(button, "choice");
    gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                   GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                   gtk_label_get_text(GTK_LABEL(subtitle)), -1);
    return button;
}

static RfWelcome *welcome_of(GtkWidget *button)
{
    return RF_WELCOME(gtk_widget_get_ancestor(button, RF_TYPE_WELCOME));
}

typedef struct {
    const Example *example;
    char *path;
} Copy;

static gboolean copy_example(gpointer data, GError **error)
{
    Copy *copy = data;
    copy->path = rf_example_copy(RF_RESOURCES "/examples", copy->example->name, error);
    return copy->path != NULL;
}

static void on_copied(gpointer owner, gpointer data, const GError *error)
{
    if (!gtk_widget_get_root(owner))
        return;
    gtk_widget_set_sensitive(GTK_WIDGET(RF_WELCOME(owner)->examples), TRUE);
    if (error)
        gtk_widget_activate_action(owner, "win.tell", "s", error->message);
    else
        g_signal_emit_by_name(owner, "chosen", ((Copy *)data)->path);
}

static void clear_copy(gpointer data)
{
    g_free(((Copy *)data)->path);
}

static void on_example_clicked(GtkWidget *button, const Example *example)
{
    static const RfErrand errand = {sizeof(Copy), copy_example, on_copied, clear_copy};
    RfWelcome *self = welcome_of(button);
    gtk_widget_set_sensitive(GTK_WIDGET(self->examples), FALSE);
    rf_errand_start(self, &errand, &(Copy){example});
}

static void add_example(RfWelcome *self, const Example *example)
{
    GtkWidget *button = new_choice(rf_step_icon_new(rf_graph_step_type(example->step)), _(example->title),
                                   rf_paragraph_new(_(example->help), "aside"));
    g_signal_connect(button, "clicked", G_CALLBACK(on_example_clicked), (gpointer)example);
    gtk_box_append(self->examples, button);
}

static void on_recent_clicked(GtkWidget *button, GObject *row)
{
    g_signal_emit_by_name(welcome_of(button), "chosen", g_object_get_data(row, "path"));
}

static void on_forget_clicked(GtkWidget *button, GObject *row)
{
    gtk_widget_grab_focus(welcome_of(button)->open);
    rf_recent_flows_forget(rf_recent_flows_get(), g_object_get_data(row, "path"));
}

static char *describe_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *home = g_strconcat(g_get_home_dir(), G_DIR_SEPARATOR_S, NULL);
    g_autofree char *shortened =
        g_str_has_prefix(path, home) ? g_strconcat("~", folder + strlen(home) - 1, NULL) : g_strdup(folder);
    return g_filename_display_name(shortened);
}

static void add_recent(RfWelcome *self, const char *path)
{
    g_autofree char *name = g_filename_display_basename(path);
    g_autofree char *folder = describe_folder(path);
    g_autofree char *forget_label = g_strdup_printf(_("Remove %s From This List"), name);
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    GtkWidget *subtitle = rf_label_new(folder, "aside");
    GtkWidget *open = new_choice(gtk_image_new_from_icon_name(RF_APPLICATION_ID "-symbolic"), name, subtitle);
    GtkWidget *forget = rf_icon_button_new("window-close-symbolic", forget_label);

    gtk_label_set_ellipsize(GTK_LABEL(subtitle), PANGO_ELLIPSIZE_MIDDLE);
    g_object_set_data_full(G_OBJECT(row), "path", g_strdup(path), g_free);
    g_signal_connect(open, "clicked", G_CALLBACK(on_recent_clicked), row);
    g_signal_connect(forget, "clicked", G_CALLBACK(on_forget_clicked), row);
    gtk_box_append(GTK_BOX(row), open);
    gtk_box_append(GTK_BOX(row), forget);
    gtk_box_append(self->recent, row);
}

static void on_listed(RfWelcome *self, GStrv paths)
{
    if (!gtk_widget_get_mapped(GTK_WIDGET(self)))
        return;
    rf_widget_remove_children(self->recent);
    for (guint i = 0; paths[i] && i < MOST_RECENT; i++)
        add_recent(self, paths[i]);
    gtk_widget_set_visible(self->recent_part, *paths != NULL);
}

static void rf_welcome_map(GtkWidget *widget)
{
    GTK_WIDGET_CLASS(rf_welcome_parent_class)->map(widget);
    rf_recent_flows_list(rf_recent_flows_get());
    if (!gtk_root_get_focus(gtk_widget_get_root(widget)))
        gtk_widget_grab_focus(RF_WELCOME(widget)->open);
}

static void rf_welcome_class_init(RfWelcomeClass *class)
{
    GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(class);
    widget_class->map = rf_welcome_map;
    g_signal_new("chosen", RF_TYPE_WELCOME, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
    gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
    gtk_widget_class_set_template_from_resource(widget_class, RF_RESOURCES "/ui/welcome.ui");
    gtk_widget_class_bind_template_child(widget_class, RfWelcome, open);
    gtk_widget_class_bind_template_child(widget_class, RfWelcome, recent_part);
    gtk_widget_class_bind_template_child(widget_class, RfWelcome, recent);
    gtk_widget_class_bind_template_child(widget_class, RfWelcome, examples);
}

static void rf_welcome_init(RfWelcome *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
    for (guint i = 0; i < G_N_ELEMENTS(examples); i++)
        add_example(self, &examples[i]);
    g_signal_connect_object(rf_recent_flows_get(), "listed", G_CALLBACK(on_listed), self, G_CONNECT_SWAPPED);
}
