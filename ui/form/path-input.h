#pragma once

#include "form/input.h"

/* A file's path, typed or chosen in a dialog. */
#define RF_TYPE_PATH_INPUT (rf_path_input_get_type())
G_DECLARE_FINAL_TYPE(RfPathInput, rf_path_input, RF, PATH_INPUT, RfInput)

RfInput *rf_path_input_new(const RfSetting *setting, RfSession *session);
