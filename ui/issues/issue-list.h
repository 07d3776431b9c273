#pragma once

#include "model/session.h"
#include "widgets.h"

/* The findings of the flow, under counts by severity that filter them. */
#define RF_TYPE_ISSUE_LIST (rf_issue_list_get_type())
G_DECLARE_FINAL_TYPE(RfIssueList, rf_issue_list, RF, ISSUE_LIST, GtkBox)

void rf_issue_list_set_session(RfIssueList *self, RfSession *session);
