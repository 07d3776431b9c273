#pragma once

#include "formula/tree.h"

/* Everything that a formula can apply. */

extern const RfFunction rf_operator_add, rf_operator_subtract, rf_operator_multiply, rf_operator_divide,
    rf_operator_remainder, rf_operator_negate, rf_operator_plus;
extern const RfFunction rf_operator_less, rf_operator_at_most, rf_operator_greater, rf_operator_at_least,
    rf_operator_between;
extern const RfFunction rf_operator_equal, rf_operator_unequal, rf_operator_in;
extern const RfFunction rf_operator_and, rf_operator_or, rf_operator_not, rf_operator_is_empty;
extern const RfFunction rf_operator_join_text;
/* Text, pattern and, optionally, the escape character. */
extern const RfFunction rf_operator_like, rf_operator_ilike;
/* Conditions and results in turn, and then the result otherwise. The second has a subject first, and values
 * to compare it with in place of conditions. */
extern const RfFunction rf_operator_case, rf_operator_case_of;
/* What rf_bind_as() and rf_bind_blend() insert. */
extern const RfFunction rf_operator_require, rf_operator_blend;

/* Each ends with an entry that has no name. */
extern const RfFunction rf_logic_functions[], rf_number_functions[], rf_text_functions[],
    rf_regex_functions[], rf_date_functions[], rf_conversion_functions[], rf_call_functions[];

/* By name, in any case. If there is none, the error says what to write instead. */
const RfFunction *rf_function_find(const char *name, GError **error);
