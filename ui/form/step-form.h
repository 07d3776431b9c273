#pragma once

#include "model/session.h"
#include "widgets.h"

/* The settings of the selected step, made from what its type declares. */
#define RF_TYPE_STEP_FORM (rf_step_form_get_type())
G_DECLARE_FINAL_TYPE(RfStepForm, rf_step_form, RF, STEP_FORM, AdwBin)

void rf_step_form_set_session(RfStepForm *self, RfSession *session);
/* Puts the focus on the first setting. */
void rf_step_form_focus(RfStepForm *self);
/* Puts it on the name of the step. */
void rf_step_form_rename(RfStepForm *self);
