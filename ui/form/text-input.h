#pragma once

#include "form/input.h"

/* One line of typed text. */
#define RF_TYPE_TEXT_INPUT (rf_text_input_get_type())
G_DECLARE_FINAL_TYPE(RfTextInput, rf_text_input, RF, TEXT_INPUT, RfInput)

/* `placeholder` may be NULL. */
RfInput *rf_text_input_new(const char *label, const char *placeholder);
/* Adds a button that lists values to choose from. The caller fills the list. */
RfPicker *rf_text_input_add_list(RfInput *input);
