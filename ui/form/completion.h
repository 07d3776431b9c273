#pragma once

#include "formula/functions.h"
#include "model/session.h"

#include <gtksourceview/gtksource.h>

/* Completes the columns and functions of a formula, with each one's type or help. */
#define RF_TYPE_COMPLETION (rf_completion_get_type())
G_DECLARE_FINAL_TYPE(RfCompletion, rf_completion, RF, COMPLETION, GObject)

GtkSourceCompletionProvider *rf_completion_new(RfSession *session, RfFunctionKind widest_kind);
