#pragma once

#include "flow/step.h"

/* The one called `name` in a list that ends with {NULL} (or is NULL), or NULL. */
const RfSetting *rf_setting_find(const RfSetting *settings, const char *name);
/* The one that a step of this type has under `name`, its own or a common one, or NULL. */
const RfSetting *rf_step_type_find_setting(const RfStepType *type, const char *name);
void rf_settings_add_names(const RfSetting *settings, GPtrArray *names);

gboolean rf_setting_is_path(const RfSetting *setting);

/* Its default, which lasts for good; NULL if it has none. */
JsonNode *rf_setting_default(const RfSetting *setting);
/* The same for what it starts as in the editor. */
JsonNode *rf_setting_initial(const RfSetting *setting);
/* `value`, or NULL if leaving the setting out says the same. */
JsonNode *rf_setting_unless_default(const RfSetting *setting, JsonNode *value);

/* For messages: its label in quotes, with its name. */
char *rf_setting_describe(const RfSetting *setting);
/* Puts that before an error's message, and returns FALSE. */
gboolean rf_setting_prefix_error(const RfSetting *setting, GError **error);
/* What a value of its kind looks like, as the end of "It must be…". */
char *rf_setting_describe_values(const RfSetting *setting);
/* Whether `value` has the shape that the setting's kind promises. */
gboolean rf_setting_check(const RfSetting *setting, JsonNode *value, GError **error);

/* An array of RfEntry, for a value that passed the check, or NULL. */
GArray *rf_setting_entries(const RfSetting *setting, JsonNode *value);

/* Fails with "There is no WHAT NAME" and the nearest of `known`, an array of strings. */
gboolean rf_fail_unknown(GError **error, const char *what, const char *name, const GPtrArray *known);
/* What `parameters`, a table by name, has for `name`; or NULL, with that error. */
gpointer rf_find_parameter(GHashTable *parameters, const char *name, GError **error);
