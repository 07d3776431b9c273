#pragma once

#include "formula/binder.h"

/* Equality as =, IN, CASE and nullif() see it: empty equals empty, a mismatched cell equals only the same
 * text, and nothing is a row error. */

/* Checks that `other` can equal `subject`, and returns what to compare in its place. */
RfNode *rf_bind_key(RfBinder *binder, const RfNode *subject, RfNode *other);

/* Of RfValue: the constants that an IN node keeps apart from its arguments, as a long list's are. */
GPtrArray *rf_in_constants(const RfNode *node);

/* Sets each of `truths`. The columns' types may differ as far as rf_bind_key() allows. */
void rf_equal_rows(RfColumn *a, RfColumn *b, gint64 *truths, guint n_rows);
