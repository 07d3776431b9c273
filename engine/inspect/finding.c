#include "inspect/finding.h"

static const struct {
    const char *name, *label, *code;
} severities[RF_N_SEVERITIES] = {
    {"none", "None", NULL},
    {"info", "Info", "INFO"},
    {"minor", "Minor", "MINOR"},
    {"major", "Major", "MAJOR"},
    {"critical", "Critical", "CRITICAL"},
};

const char *rf_severity_name(RfSeverity severity)
{
    return severities[severity].name;
}

const char *rf_severity_label(RfSeverity severity)
{
    return severities[severity].label;
}

const char *rf_severity_code(RfSeverity severity)
{
    return severities[severity].code;
}

gboolean rf_severity_parse(const char *text, RfSeverity *severity)
{
    for (guint each = 0; text && each < RF_N_SEVERITIES; each++) {
        if (g_ascii_strcasecmp(text, severities[each].name) == 0) {
            *severity = each;
            return TRUE;
        }
    }
    return FALSE;
}

G_DEFINE_FINAL_TYPE(RfFinding, rf_finding, G_TYPE_OBJECT)

static void rf_finding_finalize(GObject *object)
{
    RfFinding *self = RF_FINDING(object);
    char *texts[] = {self->issue_type,       self->description, self->why,
                     self->suggestion,       self->flow_id,     self->flow_name,
                     self->step_title,       self->rule,        self->values,
                     self->flow_path,        self->step,        self->linked_step,
                     self->column,           self->dismissal,   self->fix.arguments[0],
                     self->fix.arguments[1], self->rows.step,   self->rows.port_name,
                     self->rows.where,       self->canvas_title};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    G_OBJECT_CLASS(rf_finding_parent_class)->finalize(object);
}

static void rf_finding_class_init(RfFindingClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_finding_finalize;
}

static void rf_finding_init(RfFinding *self)
{
}

char *rf_finding_key(RfFinding *self)
{
    return g_strjoin("\n", self->flow_path ? self->flow_path : self->flow_id,
                     self->rule ? self->rule : self->description, self->step ? self->step : self->step_title,
                     self->column, NULL);
}
