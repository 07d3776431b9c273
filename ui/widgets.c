#include "widgets.h"

#define STEP_ICONS RF_RESOURCES "/icons/scalable/actions/riffle-"

void rf_widget_set_label(gpointer widget, const char *label)
{
    gtk_accessible_update_property(widget, GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
    /* It is the button inside that takes the focus. */
    if (GTK_IS_DROP_DOWN(widget))
        rf_widget_set_label(gtk_widget_get_first_child(widget), label);
}

void rf_widget_set_class(gpointer widget, const char *css_class, gboolean on)
{
    if (on)
        gtk_widget_add_css_class(widget, css_class);
    else
        gtk_widget_remove_css_class(widget, css_class);
}

void rf_widget_add_key(gpointer widget, const char *trigger, GtkShortcutAction *action)
{
    GtkEventController *keys = gtk_shortcut_controller_new();
    gtk_shortcut_controller_add_shortcut(
        GTK_SHORTCUT_CONTROLLER(keys), gtk_shortcut_new(gtk_shortcut_trigger_parse_string(trigger), action));
    gtk_widget_add_controller(widget, keys);
}

void rf_widget_remove_children(gpointer widget)
{
    for (GtkWidget *child; (child = gtk_widget_get_first_child(widget));)
        gtk_widget_unparent(child);
}

void rf_list_box_clear(GtkListBox *list)
{
    for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, 0));)
        gtk_list_box_remove(list, GTK_WIDGET(row));
}

gboolean rf_widget_theme_color(gpointer widget, const char *name, GdkRGBA *color)
{
    return gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), name, color);
}

float rf_legible_alpha(float alpha)
{
    return adw_style_manager_get_high_contrast(adw_style_manager_get_default()) ? MIN(alpha * 2.2F, 1)
                                                                                : alpha;
}

GtkWidget *rf_label_new(const char *text, const char *css_class)
{
    GtkWidget *label =
        g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    if (css_class)
        gtk_widget_add_css_class(label, css_class);
    return label;
}

GtkWidget *rf_paragraph_new(const char *text, const char *css_class)
{
    GtkWidget *label = rf_label_new(text, css_class);
    g_object_set(label, "ellipsize", PANGO_ELLIPSIZE_NONE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                 NULL);
    gtk_widget_set_visible(label, text && *text);
    return label;
}

void rf_label_show(gpointer label, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    gtk_label_set_text(label, valid);
    gtk_widget_set_visible(label, *valid != '\0');
}

void rf_pill_show(gpointer label, const char *text, const char *tone)
{
    rf_label_show(label, text);
    gtk_widget_set_css_classes(label, (const char *[]){"state", tone, NULL});
}

GtkWidget *rf_icon_button_new(const char *icon, const char *label)
{
    GtkWidget *button = g_object_new(GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", label, "has-frame",
                                     FALSE, "valign", GTK_ALIGN_CENTER, NULL);
    gtk_widget_add_css_class(button, "small");
    rf_widget_set_label(button, label);
    return button;
}

GtkWidget *rf_add_button_new(const char *label)
{
    GtkWidget *content =
        g_object_new(ADW_TYPE_BUTTON_CONTENT, "icon-name", "list-add-symbolic", "label", label, NULL);
    GtkWidget *button =
        g_object_new(GTK_TYPE_BUTTON, "child", content, "has-frame", FALSE, "halign", GTK_ALIGN_START, NULL);
    gtk_widget_add_css_class(button, "quiet");
    return button;
}

static const char *step_family(const RfStepType *type)
{
    static const char *const families[RF_N_CATEGORIES] = {"files",   "rows",      "columns", "arrange",
                                                          "combine", "summarize", "flows"};
    return type->flags & RF_STEP_OUTPUT ? "output" : families[type->category];
}

char *rf_step_color_name(const RfStepType *type)
{
    return g_strconcat("step_", step_family(type), NULL);
}

char *rf_step_icon_resource(const RfStepType *type)
{
    /* A type that this version does not know has no icon of its own. */
    g_autofree char *own = g_strconcat(STEP_ICONS, type->name, "-symbolic.svg", NULL);
    return g_resources_get_info(own, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL, NULL, NULL)
               ? g_steal_pointer(&own)
               : g_strdup(STEP_ICONS "step-symbolic.svg");
}

GtkWidget *rf_step_icon_new(const RfStepType *type)
{
    g_autofree char *resource = rf_step_icon_resource(type);
    g_autofree char *name = g_path_get_basename(resource);
    *strrchr(name, '.') = '\0';
    GtkWidget *image = g_object_new(GTK_TYPE_IMAGE, "icon-name", name, "valign", GTK_ALIGN_CENTER,
                                    "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_widget_add_css_class(image, "step-icon");
    gtk_widget_add_css_class(image, step_family(type));
    return image;
}
