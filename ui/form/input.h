#pragma once

#include "model/session.h"
#include "picker.h"

/* A control that edits one piece of text, by typing or by picking. Forms are built of these.
 *
 * Signal "changed" (gboolean typed) follows each change that the user makes, and no other. */
#define RF_TYPE_INPUT (rf_input_get_type())
G_DECLARE_DERIVABLE_TYPE(RfInput, rf_input, RF, INPUT, GtkBox)

struct _RfInputClass {
    GtkBoxClass parent_class;
    void (*show_value)(RfInput *input, const char *value);
};

/* NULL is no value. */
const char *rf_input_value(RfInput *self);
void rf_input_set_value(RfInput *self, const char *value);

/* For subclasses: the user has changed the value. Ignored while `show_value` runs. */
void rf_input_report(RfInput *self, const char *value, gboolean typed);
/* Shows a value that the user has chosen, and reports it. */
void rf_input_choose(RfInput *self, const char *value);
/* Makes it report whatever its part `part` does. */
void rf_input_relay(RfInput *self, RfInput *part);
