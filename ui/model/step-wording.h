#pragma once

#include "model/session.h"

/* What a step is called, and what it does, each on one line and in the user's language. */
char *rf_word_step_title(RfStep *step);
/* Its title, followed by the name of any port but the main one. */
char *rf_word_port(RfStep *step, guint port);
/* From its settings; while those say nothing, what any step of its type does. Never empty. */
char *rf_word_step_summary(RfStep *step);
/* Translates a message of the engine. If that starts with a step's id, the step gets its title instead. */
char *rf_word_about_step(RfSession *session, const char *message);
/* All the text that a step can be found by. */
char *rf_word_step_keywords(RfStep *step);
