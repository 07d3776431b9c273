#pragma once

#include "model/session.h"
#include "widgets.h"

/* The selected step as SQL, to copy or save. */
#define RF_TYPE_SQL_DIALOG (rf_sql_dialog_get_type())
G_DECLARE_FINAL_TYPE(RfSqlDialog, rf_sql_dialog, RF, SQL_DIALOG, AdwWindow)

/* `folder` is where it offers to save. */
void rf_sql_dialog_show(GtkWindow *parent, RfSession *session, const char *folder);
