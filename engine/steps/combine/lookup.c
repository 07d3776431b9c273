#include "steps/combine/pairing.h"

static RfPick pick_of(RfStep *step)
{
    const char *choice = rf_step_get_text(step, "on_duplicate");
    if (!choice)
        return RF_PICK_AGREED;
    return strcmp(choice, "first") == 0 ? RF_PICK_FIRST : RF_PICK_LAST;
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    RfPairingRule rule = {
        .pairs = TRUE, .left_only = TRUE, .adds_columns = TRUE, .pick = pick_of(binding->step)};
    g_autoptr(GArray) named = rf_step_get_entries(binding->step, "columns");
    g_autoptr(GArray) columns = rf_binding_columns(binding, "columns", error);

    return columns ? rf_pairing_bind(binding, &rule, named->len ? columns : NULL, error) : NULL;
}

static const RfChoice duplicates[] = {
    {"first", "Use the first"},
    {"last", "Use the last"},
    {NULL},
};

static const RfSetting settings[] = {
    {"on", RF_SETTING_JOIN_KEYS, "Match on", RF_PAIRING_KEYS_HELP, RF_SETTING_REQUIRED},
    {"columns", RF_SETTING_COLUMNS, "Columns to add", "The columns of the lookup table that each row gets.",
     RF_SETTING_SECOND_INPUT, .empty_label = "All but the keys"},
    {"on_duplicate", RF_SETTING_CHOICE, "If several rows match",
     "Which match to use. Without this, matches that differ in an added column are a row error.",
     .empty_label = "They must agree", .choices = duplicates},
    {"ignore_case", RF_SETTING_BOOLEAN, "Ignore case", "Lets “ab12” match “AB12”.", .fallback = "false"},
    {NULL},
};

static const RfPort ports[] = {
    {"left_only", "Not found", "The rows that match nothing in the lookup table."},
    {"right_only", "Not used", "The rows of the lookup table that no row matches."},
    {NULL},
};

const RfStepType rf_step_lookup = {
    .name = "lookup",
    .label = "Look Up",
    .help = "Adds columns from a second table to each row, like VLOOKUP. No row is lost or repeated: one "
            "without a "
            "match gets empty cells.",
    .keywords = "vlookup xlookup index match enrich translate codes",
    .category = RF_CATEGORY_COMBINE,
    .flags = RF_STEP_MATCHES | RF_STEP_ROW_ERRORS | RF_STEP_ROW_WISE,
    .n_inputs = RF_N_SIDES,
    .input_labels = (const char *const[]){"Rows", "Lookup table"},
    .settings = settings,
    .ports = ports,
    .summarize = rf_pairing_describe_keys,
    .bind = bind,
    .translate = rf_pairing_translate,
};
