#pragma once

#include "widgets.h"

/* Asks for a line of text that says something. Connect to "response::accept". */
AdwMessageDialog *rf_question_show(gpointer owner, const char *heading, const char *body, const char *label,
                                   const char *verb);
const char *rf_question_answer(AdwMessageDialog *dialog);
