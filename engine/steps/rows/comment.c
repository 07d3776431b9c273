#include "flow/binding.h"
#include "sql/step.h"
#include "steps/rows/deal.h"

static RfOperator *bind(RfBinding *binding, GError **error)
{
    return rf_binding_new_operator(binding, &rf_passing_class);
}

static char *summarize(RfStep *step)
{
    const char *note = rf_step_get_text(step, "note");
    return note ? g_strndup(note, strcspn(note, "\r\n")) : NULL;
}

static const RfSetting settings[] = {
    {.name = "note",
     .kind = RF_SETTING_LONG_TEXT,
     .label = "Note",
     .help = "What you want to say. Its first line shows on the canvas.",
     .flags = RF_SETTING_COSMETIC},
    {NULL},
};

const RfStepType rf_step_comment = {
    .name = "comment",
    .label = "Comment",
    .help = "Holds a note for whoever reads the flow. Rows pass through it unchanged.",
    .keywords = "note remark explain annotate text",
    .category = RF_CATEGORY_ROWS,
    .flags = RF_STEP_TRANSPARENT | RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = rf_sql_translate_passing,
};
