#pragma once

#include "model/issues.h"
#include "widgets.h"

/* A finding in the issue list. While it is the open one, it has its details and its buttons. */
#define RF_TYPE_FINDING_CARD (rf_finding_card_get_type())
G_DECLARE_FINAL_TYPE(RfFindingCard, rf_finding_card, RF, FINDING_CARD, GtkBox)

GtkWidget *rf_finding_card_new(RfIssues *issues, RfFinding *finding);
