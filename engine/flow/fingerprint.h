#pragma once

#include "flow/binding.h"

/* 32 hexadecimal digits. */
char *rf_hash_text(const char *text);

/* What a setting that is present stands for: a path or a URL in full, without a password, or else its JSON.
 */
char *rf_setting_resolve(RfStep *step, const RfSetting *setting, RfEnvironment *environment);

/* A hash of all in the flow that decides a step's rows: its type, the settings that are not cosmetic (paths
 * made absolute), the parameters that they mention, and `inputs`, the fingerprints of the ports that it is
 * linked from, ending in NULL. Ids and names are not in it, nor is the data of any file. A transparent step
 * has its input's. */
char *rf_step_fingerprint(RfStep *step, RfEnvironment *environment, const char *const *inputs);
/* That of one port, given its step's. */
char *rf_port_fingerprint(const char *step, guint port);

/* Whether any of its formulas calls now() or today(). */
gboolean rf_step_uses_clock(RfStep *step);
