#pragma once

#include "plan/plan-private.h"

/* What the workspace keeps for an incremental source is
 *
 *   {"mark": the source's own, "versions": of the other files that its outputs read,
 *    "outputs": {id: {"fingerprint", "version": of its file}}}
 *
 * An output without a fingerprint has had rows, but not all. While outputs to databases are committed there
 * is also "interrupted": {"before", "after", "receipts": {id: receipt}}. The first two are what it should be
 * if none of them, or all, turn out to have landed. */

/* Where this flow keeps it. */
char *rf_marks_path(const RfPlan *plan, guint source);

/* What is known of earlier runs from `source` to the flagged `outputs`, under their present ids; never NULL.
 * It is that of whichever flow last appended to their tables. If that was another, `*other_flow` may be set
 * to its path. */
JsonNode *rf_marks_recall(const RfPlan *plan, guint source, const guint8 *outputs, char **other_flow);

/* Before the outputs are committed: makes this flow's the one to recall for their tables. */
gboolean rf_marks_claim_tables(const RfPlan *plan, guint source, const guint8 *outputs, GError **error);
