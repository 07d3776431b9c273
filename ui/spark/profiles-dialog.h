#pragma once

#include "model/session.h"
#include "widgets.h"

/* The Spark profiles of the session's workspace. */
#define RF_TYPE_SPARK_PROFILES_DIALOG (rf_spark_profiles_dialog_get_type())
G_DECLARE_FINAL_TYPE(RfSparkProfilesDialog, rf_spark_profiles_dialog, RF, SPARK_PROFILES_DIALOG, AdwWindow)

void rf_spark_profiles_dialog_show(GtkWindow *parent, RfSession *session);
