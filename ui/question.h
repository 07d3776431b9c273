#pragma once

#include "widgets.h"

/* Dialogs that ask or say one thing, over the window of `owner`. A body may be NULL, or any bytes. */

/* It has Cancel, and is for the caller to present. */
AdwMessageDialog *rf_question_new(gpointer owner, const char *heading, const char *body);
/* Shows a GtkBox under the body, with a scroll bar if it is long. */
void rf_question_set_list(AdwMessageDialog *dialog, GtkWidget *list);
/* For such a list: a flow's own text, such as a command or an address. */
GtkWidget *rf_quotation_new(const char *text);
/* A suggested answer is the default. */
void rf_question_add_answer(AdwMessageDialog *dialog, const char *id, const char *label,
                            AdwResponseAppearance appearance);

/* Asks for a line of text that says something. Connect to "response::accept". */
AdwMessageDialog *rf_question_show(gpointer owner, const char *heading, const char *body, const char *label,
                                   const char *verb);
void rf_question_propose(AdwMessageDialog *dialog, const char *text);
const char *rf_question_answer(AdwMessageDialog *dialog);

/* In these two, `message` may be the engine's. */
AdwToast *rf_toast_new(const char *message);
void rf_show_failure(gpointer owner, const char *heading, const char *message);
