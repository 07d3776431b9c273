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
    /* These two may be NULL. */
    void (*show_placeholder)(RfInput *input, const char *text);
    void (*mark_fault)(RfInput *input, const char *message);
};

/* NULL is no value. */
const char *rf_input_value(RfInput *self);
void rf_input_set_value(RfInput *self, const char *value);

/* What is shown while there is no value. */
void rf_input_set_placeholder(RfInput *self, const char *text);
/* Underlines the place that a formula's error points at; NULL for none. */
void rf_input_mark_fault(RfInput *self, const char *message);

/* For subclasses: the user has changed the value. Ignored while `show_value` runs. */
void rf_input_report(RfInput *self, const char *value, gboolean typed);
/* Shows a value that the user has chosen, and reports it. */
void rf_input_choose(RfInput *self, const char *value);
/* Makes it report whatever its part `part` does. */
void rf_input_relay(RfInput *self, RfInput *part);
