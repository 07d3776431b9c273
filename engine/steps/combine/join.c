#include "steps/choice.h"
#include "steps/combine/pairing.h"

enum {
    LEFT,
    INNER,
    RIGHT,
    FULL,
    SEMI,
    ANTI,
    CROSS
};

static const RfChoice kinds[] = {
    [LEFT] = {"left", "All left rows"},
    [INNER] = {"inner", "Only rows that match"},
    [RIGHT] = {"right", "All right rows"},
    [FULL] = {"full", "All rows of both"},
    [SEMI] = {"semi", "Left rows with a match, no new columns"},
    [ANTI] = {"anti", "Left rows without a match"},
    [CROSS] = {"cross", "Every combination"},
    {NULL},
};

static const RfPairingRule rules[] = {
    [LEFT] = {.pairs = TRUE, .left_only = TRUE, .adds_columns = TRUE},
    [INNER] = {.pairs = TRUE, .adds_columns = TRUE},
    [RIGHT] = {.pairs = TRUE, .right_only = TRUE, .adds_columns = TRUE},
    [FULL] = {.pairs = TRUE, .left_only = TRUE, .right_only = TRUE, .adds_columns = TRUE},
    [SEMI] = {.pairs = TRUE, .pick = RF_PICK_FIRST},
    [ANTI] = {.left_only = TRUE, .pick = RF_PICK_FIRST},
    [CROSS] = {.pairs = TRUE, .adds_columns = TRUE, .keyless = TRUE},
};

static guint kind_of(RfStep *step)
{
    return rf_choice_index(kinds, rf_step_get_text(step, "kind"));
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    return rf_pairing_bind(binding, &rules[kind_of(binding->step)], NULL, error);
}

static char *summarize(RfStep *step)
{
    guint kind = kind_of(step);
    if (kind == CROSS)
        return g_strdup("every combination");

    g_autofree char *keys = rf_pairing_describe_keys(step);
    return keys ? g_strdup_printf("%s, %s", kinds[kind].value, keys) : NULL;
}

#define WITH_KEYS "kind=left|inner|right|full|semi|anti"

static const RfSetting settings[] = {
    {"on", RF_SETTING_JOIN_KEYS, "Match on", RF_PAIRING_KEYS_HELP, RF_SETTING_REQUIRED, .when = WITH_KEYS},
    {"kind", RF_SETTING_CHOICE, "Keep",
     "Which rows the result has. A row that is kept without a match has empty cells in the other side's "
     "columns.",
     .fallback = "\"left\"", .choices = kinds},
    {"ignore_case", RF_SETTING_BOOLEAN, "Ignore case", "Lets “ab12” match “AB12”.", .fallback = "false",
     .when = WITH_KEYS},
    {NULL},
};

static const RfPort ports[] = {
    {"left_only", "Left only", "The left rows that match no right row."},
    {"right_only", "Right only", "The right rows that match no left row."},
    {NULL},
};

static RfStepFlags more_flags(RfStep *step)
{
    const char *kind = rf_step_get_text(step, "kind");
    return g_str_equal(kind, "right") || g_str_equal(kind, "full") ? 0 : RF_STEP_ROW_WISE;
}

const RfStepType rf_step_join = {
    .name = "join",
    .label = "Join",
    .help =
        "Puts the rows of two tables side by side where their keys match. A row with several matches comes "
        "once for each. The result has the left columns and then the right ones, but for their keys; a name "
        "that is taken gets “_right”. Rows are in the left table's order, with unmatched right rows last.",
    .keywords = "merge match combine inner outer left right full semi anti cross",
    .category = RF_CATEGORY_COMBINE,
    .flags = RF_STEP_MATCHES,
    .n_inputs = RF_N_SIDES,
    .input_labels = (const char *const[]){"Left", "Right"},
    .settings = settings,
    .ports = ports,
    .more_flags = more_flags,
    .summarize = summarize,
    .bind = bind,
    .translate = rf_pairing_translate,
};
