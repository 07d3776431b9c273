#pragma once

#include "form/input.h"

/* A button that shows one value, and lists the others. */
#define RF_TYPE_PICK_INPUT (rf_pick_input_get_type())
G_DECLARE_FINAL_TYPE(RfPickInput, rf_pick_input, RF, PICK_INPUT, RfInput)

/* `placeholder` is shown for no value. The caller fills the list. */
RfInput *rf_pick_input_new(const char *label, const char *placeholder);
RfInput *rf_pick_input_new_for_choices(const char *label, const char *placeholder, const RfChoice *choices);
RfInput *rf_pick_input_new_for_column(const char *label, const char *placeholder, RfSession *session,
                                      RfSide side);

/* Starts the list with the placeholder, which stands for no value. */
void rf_pick_input_allow_none(RfInput *input);
RfPicker *rf_pick_input_picker(RfInput *input);
