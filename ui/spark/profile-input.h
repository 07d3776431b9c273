#pragma once

#include "form/input.h"
#include "model/session.h"

/* Picks one of the workspace's Spark profiles, and leads to where they are edited. */
RfInput *rf_spark_profile_input_new(const char *label, const char *placeholder, RfSession *session);

/* A paragraph that says what to install, and is hidden where Spark is there. */
GtkWidget *rf_spark_notice_new(RfSession *session);
/* The same, but only while the session's flow is to run on Spark. */
GtkWidget *rf_spark_backend_notice_new(RfSession *session);
