/* The settings that every step has. */
#include "flow/step.h"

const RfSetting *rf_step_common_settings(void)
{
    static const RfChoice on_error[] = {
        {"stop", "Stop the run"},
        {"reject", "Send the row to Errors"},
        {"empty", "Leave the cell empty"},
        {NULL},
    };
    static const RfChoice ages[] = {
        {"15m", "15 minutes"}, {"1h", "1 hour"}, {"12h", "12 hours"}, {"7d", "7 days"}, {NULL}};
    static const RfChoice modes[] = {
        {"on", "On"}, {"run-only", "In runs only"}, {"disabled", "Disabled"}, {NULL}};
    static const RfSetting settings[] = {
        {.name = "label",
         .kind = RF_SETTING_TEXT,
         .label = "Label",
         .help = "What the step is called on the canvas and in messages.",
         .flags = RF_SETTING_COSMETIC | RF_SETTING_ADVANCED},
        {.name = "note",
         .kind = RF_SETTING_LONG_TEXT,
         .label = "Note",
         .help = "Anything that the next reader of this flow should know.",
         .flags = RF_SETTING_COSMETIC | RF_SETTING_ADVANCED},
        {.name = "on_error",
         .kind = RF_SETTING_CHOICE,
         .label = "If a row fails",
         .help = "What happens to a row that the step cannot work on, such as one with a word where a number "
                 "is needed.",
         .fallback = "\"stop\"",
         .choices = on_error},
        {.name = "persist",
         .kind = RF_SETTING_BOOLEAN,
         .label = "Persist",
         .help = "Stores the step's result, so that later runs skip it and the steps before it until one of "
                 "them, or their data, changes.",
         .flags = RF_SETTING_COSMETIC,
         .fallback = "false"},
        {.name = "max_age",
         .kind = RF_SETTING_TEXT,
         .label = "Reuse for",
         .help = "How long a stored result that depends on a server, a script, the clock or an unseeded draw "
                 "may be reused, such as 12h. Without it, such a result is computed on every run.",
         .flags = RF_SETTING_COSMETIC,
         .empty_label = "Not at all",
         .choices = ages,
         .when = "persist=true"},
        {.name = "mode",
         .kind = RF_SETTING_CHOICE,
         .label = "Mode",
         .help = "Previews pass over a step that is for runs only. A disabled step is skipped, and so is all "
                 "after it.",
         .flags = RF_SETTING_COSMETIC | RF_SETTING_ADVANCED,
         .fallback = "\"on\"",
         .choices = modes},
        {.name = "spark_profile",
         .kind = RF_SETTING_TEXT,
         .label = "Spark profile",
         .help =
             "Where this output is computed when the flow runs on Spark. Outputs that share a profile go in "
             "one job.",
         .flags = RF_SETTING_COSMETIC | RF_SETTING_ADVANCED | RF_SETTING_SPARK_PROFILE,
         .empty_label = "The flow's"},
        {.name = "dismissed",
         .kind = RF_SETTING_REPLACEMENTS,
         .label = "Dismissed findings",
         .help = "The inspection rules that are not to be reported for this step, each with the reason why.",
         .flags = RF_SETTING_COSMETIC | RF_SETTING_ADVANCED},
        {NULL},
    };
    return settings;
}
