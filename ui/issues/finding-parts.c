#include "issues/finding-parts.h"

#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

void rf_severity_icon_set(GtkWidget *icon, RfSeverity severity)
{
    static const char *const icons[RF_N_SEVERITIES] = {
        "text-x-generic-symbolic", "dialog-information-symbolic", "dialog-question-symbolic",
        "dialog-warning-symbolic", "dialog-error-symbolic",
    };
    gtk_image_set_from_icon_name(GTK_IMAGE(icon), icons[severity]);
    gtk_widget_set_css_classes(icon, (const char *[]){"severity", rf_severity_name(severity), NULL});
}

GtkWidget *rf_severity_icon_new(RfSeverity severity)
{
    GtkWidget *icon = gtk_image_new();
    rf_severity_icon_set(icon, severity);
    return icon;
}

/* A report from elsewhere may have others. */
static const char *word_issue_type(const char *type)
{
    return g_str_equal(type, "STRUCTURE")     ? _("Structure")
           : g_str_equal(type, "PERFORMANCE") ? _("Performance")
                                              : type;
}

static char *describe_place(RfFinding *finding, const char *flow_name)
{
    GString *text = g_string_new(rf_translated(rf_severity_label(finding->severity)));
    if (*finding->issue_type)
        g_string_append_printf(text, " · %s", word_issue_type(finding->issue_type));
    if (flow_name)
        g_string_append_printf(text, " · %s", flow_name);
    if (*finding->step_title)
        g_string_append_printf(
            text, "%s%s", flow_name ? " › " : " · ",
            rf_translated(finding->canvas_title ? finding->canvas_title : finding->step_title));
    if (finding->column)
        g_string_append_printf(text, " · %s", finding->column);
    return g_string_free(text, FALSE);
}

static GtkWidget *add_paragraph(GtkWidget *box, const char *text, const char *css_class)
{
    GtkWidget *label = rf_paragraph_new("", css_class);
    rf_label_show(label, text);
    gtk_box_append(GTK_BOX(box), label);
    return label;
}

GtkWidget *rf_finding_heading_new(RfFinding *finding, const char *flow_name)
{
    g_autofree char *place = describe_place(finding, flow_name);
    GtkWidget *heading = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
    GtkWidget *lines = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 2,
                                    "hexpand", TRUE, NULL);
    GtkWidget *icon = rf_severity_icon_new(finding->severity);
    gtk_widget_set_valign(icon, GTK_ALIGN_START);
    g_autofree char *description = rf_word_problem(finding->description);
    add_paragraph(lines, description, "finding-title");
    add_paragraph(lines, place, "aside");
    gtk_box_append(GTK_BOX(heading), icon);
    gtk_box_append(GTK_BOX(heading), lines);
    return heading;
}

GtkWidget *rf_finding_details_new(RfFinding *finding)
{
    g_autofree char *dismissal =
        finding->dismissal ? g_strdup_printf(_("Dismissed: %s"), finding->dismissal) : NULL;
    const char *texts[] = {dismissal, finding->values, finding->why, finding->suggestion};
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
    gtk_widget_add_css_class(box, "finding-details");
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i])
            add_paragraph(box, rf_translated(texts[i]), NULL);
    return box;
}
