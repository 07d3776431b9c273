#pragma once

#include "inspect/finding.h"

/* The fixes that rules offer. */

/* Sets `setting` of the step, or of the flow if the finding has no step, to what `typed` spells; NULL is its
 * default. */
void rf_offer_setting(RfFinding *finding, const char *label, const char *setting, const char *typed,
                      gboolean keeps_outputs);
void rf_offer_removal(RfFinding *finding, const char *label, gboolean keeps_outputs);
/* Links the step's readers to `twin`, and removes it. */
void rf_offer_merge(RfFinding *finding, const char *twin, gboolean keeps_outputs);
/* Makes the step reject the rows that it fails on, and writes those to a file. */
void rf_offer_saving_errors(RfFinding *finding);
/* Puts a check before the step's first input, which writes the rows that fail `condition` to a file. */
void rf_offer_setting_aside(RfFinding *finding, const char *condition);
