#pragma once

#include "exec/operator.h"

/* What a script prints. It is checked and typed as it comes, by one thread at a time, and waits in the budget
 * as it was printed. Once it is closed, any number of threads may read it. */
typedef struct RfScriptOutput RfScriptOutput;

/* `sent` has the columns that went in. */
RfScriptOutput *rf_script_output_new(RfSchema *sent, RfAccount *account);
void rf_script_output_free(RfScriptOutput *output);

/* After a failure it can only be freed. */
gboolean rf_script_output_add(RfScriptOutput *output, RfText bytes, GError **error);
/* Returns its columns. `mismatches` says how many mismatched cells each of `sent` had. */
RfSchema *rf_script_output_close(RfScriptOutput *output, const _Atomic guint64 *mismatches, RfTask *task,
                                 GError **error);
RfProduce rf_script_output_produce(RfScriptOutput *output, RfTask *task, GError **error);
