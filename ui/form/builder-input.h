#pragma once

#include "form/input.h"

/* A condition or a total, put together by picking for as long as that can say it, and typed otherwise. */
#define RF_TYPE_BUILDER_INPUT (rf_builder_input_get_type())
G_DECLARE_FINAL_TYPE(RfBuilderInput, rf_builder_input, RF, BUILDER_INPUT, RfInput)

/* A plain formula input, if the setting holds neither. */
RfInput *rf_builder_input_new(const char *label, const RfSetting *setting, RfSession *session);
