#pragma once

#include "flow/step-type.h"

#include <adwaita.h>

#define RF_APPLICATION_ID "org.riffle.Riffle"
#define RF_RESOURCES "/org/riffle/Riffle"

/* Small things that many widgets need. */

/* What a screen reader calls the widget. */
void rf_widget_set_label(gpointer widget, const char *label);
void rf_widget_set_class(gpointer widget, const char *css_class, gboolean on);
/* While the focus is in the widget. `trigger` is like "<Control>f"; takes over `action`. */
void rf_widget_add_key(gpointer widget, const char *trigger, GtkShortcutAction *action);
void rf_widget_remove_children(gpointer widget);
void rf_list_box_clear(GtkListBox *list);
gboolean rf_widget_theme_color(gpointer widget, const char *name, GdkRGBA *color);

/* For drawn text and lines that are faint by design: `alpha`, but much nearer to 1 in high contrast. */
float rf_legible_alpha(float alpha);

/* Plain text that starts at the left and is cut short if need be. `css_class` may be NULL. */
GtkWidget *rf_label_new(const char *text, const char *css_class);
/* The same, but it wraps. */
GtkWidget *rf_paragraph_new(const char *text, const char *css_class);
/* Sets the text, and hides the label while that is NULL or empty. */
void rf_label_show(gpointer label, const char *text);

/* The same for a word or two on a rounded ground. `tone` is "plain", "accent", "success", "warning" or
 * "error". */
void rf_pill_show(gpointer label, const char *text, const char *tone);

GtkWidget *rf_icon_button_new(const char *icon, const char *label);
/* A flat button with a plus before its label. */
GtkWidget *rf_add_button_new(const char *label);

/* A step type's icon on its category's colour. */
GtkWidget *rf_step_icon_new(const RfStepType *type);
/* That colour, for rf_widget_theme_color(), and the path of that icon's SVG. */
char *rf_step_color_name(const RfStepType *type);
char *rf_step_icon_resource(const RfStepType *type);
