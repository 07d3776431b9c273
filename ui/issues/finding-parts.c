#include "issues/finding-parts.h"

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

static char *describe_place(RfFinding *finding, const char *flow_name)
{
    GString *text = g_string_new(rf_severity_label(finding->severity));
    if (*finding->issue_type) {
        g_autofree char *rest = g_utf8_strdown(g_utf8_next_char(finding->issue_type), -1);
        g_string_append_unichar(g_string_append(text, " · "), g_utf8_get_char(finding->issue_type));
        g_string_append(text, rest);
    }
    if (flow_name)
        g_string_append_printf(text, " · %s", flow_name);
    if (*finding->step_title)
        g_string_append_printf(text, "%s%s", flow_name ? " › " : " · ", finding->step_title);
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
    add_paragraph(lines, finding->description, "finding-title");
    add_paragraph(lines, place, "aside");
    gtk_box_append(GTK_BOX(heading), icon);
    gtk_box_append(GTK_BOX(heading), lines);
    return heading;
}

GtkWidget *rf_finding_details_new(RfFinding *finding)
{
    g_autofree char *dismissal =
        finding->dismissal ? g_strconcat("Dismissed: ", finding->dismissal, NULL) : NULL;
    const char *texts[] = {dismissal, finding->values, finding->why, finding->suggestion};
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 4);
    gtk_widget_add_css_class(box, "finding-details");
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i])
            add_paragraph(box, texts[i], NULL);
    return box;
}
