#pragma once

#include "formula/formula.h"
#include "jobs/row-pool.h"
#include "store/samples.h"

/* An operator that takes a design sample of its input, in one pass and a few times the sample's memory. The
 * sample does not depend on the workers or on how the rows are batched. `scope` has the input's columns, and
 * `*rows_seen` grows as they come. */
RfOperator *rf_sampler_new(const RfSampleOptions *options, RfExtent room, const RfScope *scope,
                           _Atomic guint64 *rows_seen, GError **error);

/* Once its input has ended: the rows. `*whole` says whether they are all of the input. Sentences are added to
 * `warnings`. */
RfTable *rf_sampler_finish(RfOperator *sampler, gboolean *whole, GPtrArray *warnings, GError **error);
