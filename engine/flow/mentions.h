#pragma once

#include "flow/flow.h"
#include "formula/lexer.h"

/* The places where a step's settings name a column of one of its inputs, in formulas too. */

/* Not a function, a keyword, or the word before a literal as in date '2024-01-31'. */
gboolean rf_token_is_column(RfToken token);
/* The text of each of its formulas, which lasts until the step is next changed. */
GPtrArray *rf_step_formulas(RfStep *step);

/* Returns another name for the column, or NULL to leave it. */
typedef const char *(*RfMentionFunc)(const char *name, guint input, gpointer data);

void rf_step_visit_mentions(RfStep *step, RfMentionFunc visit, gpointer data);
/* As one edit. A formula that replaces a column goes on replacing it under its new name. */
void rf_flow_rewrite_mentions(RfFlow *flow, RfStep *step, RfMentionFunc rename, gpointer data);

/* Whether a setting gives names to columns. */
gboolean rf_setting_names_columns(const RfSetting *setting);
/* Whether two states of a step differ, and only in the names that it gives to columns. */
gboolean rf_steps_differ_in_names(RfStep *a, RfStep *b);
