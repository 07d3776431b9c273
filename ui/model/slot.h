#pragma once

#include "flow/flow.h"

/* One setting of a step or, where `step` is NULL, of the flow: what a row of a form reads and writes. */
typedef struct {
    RfFlow *flow;
    RfStep *step;
    const RfSetting *setting;
} RfSettingSlot;

/* The flow's name and parameters, declared as settings so that they get the same rows. */
extern const RfSetting rf_name_setting;
extern const RfSetting rf_parameters_setting;

/* A single value as it is shown; NULL if it is absent or null. */
char *rf_slot_dup_text(const RfSettingSlot *slot);
gboolean rf_slot_is_null(const RfSettingSlot *slot);
/* Of RfEntry, for a list or a map; valid until the next edit. */
GArray *rf_slot_entries(const RfSettingSlot *slot);
/* Text that changes whenever the value does. */
char *rf_slot_signature(const RfSettingSlot *slot);

/* NULL restores the default. */
gboolean rf_slot_set_text(const RfSettingSlot *slot, const char *text, GError **error);
gboolean rf_slot_set_null(const RfSettingSlot *slot, GError **error);
gboolean rf_slot_set_entries(const RfSettingSlot *slot, GArray *entries, GError **error);

/* What to show while a setting has no value: its default or what absence means. May be NULL. */
char *rf_setting_dup_placeholder(const RfSetting *setting);
/* Whether it holds entries rather than a single value. */
gboolean rf_setting_kind_is_list(RfSettingKind kind);
