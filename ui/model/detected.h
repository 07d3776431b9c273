#pragma once

#include "model/session.h"

/* What the selected source found in its file, for its form. */

/* The value that was detected for a setting, as it is shown; or NULL. */
char *rf_detected_dup_shown(RfSession *session, const RfSetting *setting);
/* The values that the file offers for it, such as its sheets; or NULL. */
GStrv rf_detected_dup_options(RfSession *session, const RfSetting *setting);
/* "Delimiter: Semicolon · Header: First row" for all that was detected and is not 0; or NULL. */
char *rf_detected_dup_summary(RfSession *session);
/* Of RfSetting: those that the data leaves open. */
GPtrArray *rf_detected_questions(RfSession *session);

/* From then on, a source that is being edited gets `decimal` and `date_order` as settings once its file shows
 * them, so that the next file, which may not, reads the same way. */
void rf_detected_keep_conventions(RfSession *session);
/* The flow as it would be had none been kept. */
char *rf_detected_dup_json_without_conventions(RfFlow *flow);
