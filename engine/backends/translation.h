#pragma once

#include "plan/links.h"
#include "sql/step.h"

/* What a script for Spark and an export share. Errors do not name the step. */

/* Fails if the step is broken, or of a type that has no SQL. */
gboolean rf_translation_check(const RfLinkedStep *linked, const RfSqlDialect *dialect, GError **error);

/* Binds a step, ready for its `translate`. `inputs` has a relation for each of its inputs, or NULL for one
 * that is left out. */
RfSqlStep *rf_translation_bind(const RfLinkedStep *linked, const RfSqlDialect *dialect,
                               const RfSqlRelation *const *inputs, GError **error);

/* FALSE, with the writer's error, if it has failed. */
gboolean rf_translation_succeeded(RfSqlStep *sql, GError **error);
