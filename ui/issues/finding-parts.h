#pragma once

#include "inspect/finding.h"
#include "widgets.h"

/* What the issue list and the report browser both show of a finding. */

/* A shape of its own for each severity, in its colour. */
GtkWidget *rf_severity_icon_new(RfSeverity severity);
void rf_severity_icon_set(GtkWidget *icon, RfSeverity severity);
/* Its icon and description, over its severity, type and step. `flow_name`, if not NULL, precedes the step. */
GtkWidget *rf_finding_heading_new(RfFinding *finding, const char *flow_name);
/* A GtkBox with its cell values, why it matters, and what to do. */
GtkWidget *rf_finding_details_new(RfFinding *finding);
