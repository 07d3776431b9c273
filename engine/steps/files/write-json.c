#include "base/replacement.h"
#include "flow/binding.h"
#include "formats/json-write.h"

typedef struct {
    RfOperator op;
    char *path;
    gboolean lines, adding;
    RfReplacement *file;
    gboolean has_rows;
} JsonWriter;

static void clear(RfOperator *op)
{
    JsonWriter *self = (JsonWriter *)op;
    rf_replacement_free(self->file);
    g_free(self->path);
}

static gboolean start(RfOperator *op, GError **error)
{
    JsonWriter *self = (JsonWriter *)op;
    self->file = rf_replacement_new(self->path, error);
    return self->file && (!self->adding || rf_replacement_copy_old(self->file, op->cancellable, error));
}

/* In an array every row starts with a comma, and the first one's becomes the bracket. */
static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    JsonWriter *self = (JsonWriter *)op;
    g_auto(RfBuffer) rows = {0};
    rf_json_write_rows(&rows, op->inputs[0], batch, self->lines ? "" : ",\n", self->lines ? "\n" : "");
    rf_task_enter(task);
    if (!self->lines && !self->has_rows)
        rows.bytes[0] = '[';
    self->has_rows = TRUE;
    return rf_task_check(task, error) && rf_replacement_write(self->file, rows.bytes, rows.length, error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    JsonWriter *self = (JsonWriter *)op;
    const char *end = self->lines ? "" : self->has_rows ? "\n]\n" : "[]\n";
    return rf_replacement_write(self->file, end, strlen(end), error) &&
           rf_replacement_sync(self->file, error);
}

static gboolean commit(RfOperator *op, GError **error)
{
    return rf_replacement_commit(((JsonWriter *)op)->file, error);
}

static gboolean names_lines(const char *path)
{
    const char *end = path ? strrchr(path, '.') : NULL;
    return end && (g_ascii_strcasecmp(end, ".jsonl") == 0 || g_ascii_strcasecmp(end, ".ndjson") == 0);
}

static RfStepFlags more_flags(RfStep *step)
{
    return names_lines(rf_step_get_text(step, "path")) ? RF_STEP_ROW_WISE : 0;
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    static const RfOperatorClass class = {.size = sizeof(JsonWriter),
                                          .start = start,
                                          .push = push,
                                          .end_input = end_input,
                                          .commit = commit,
                                          .clear = clear};
    char *path = rf_environment_path(binding->environment, binding->step, "path", error);
    if (!path)
        return NULL;
    JsonWriter *self = rf_binding_new_operator(binding, &class);
    self->path = path;
    self->lines = names_lines(path);
    self->adding = binding->writing == RF_WRITE_ADDED;
    return &self->op;
}

const RfStepType rf_step_write_json = {
    .name = "write-json",
    .label = "Write JSON",
    .help =
        "Saves the rows as JSON, with an object for each. A missing value is null, and dates and mismatched "
        "cells are strings.",
    .keywords = "save export output file jsonl ndjson lines",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_OUTPUT,
    .n_inputs = 1,
    .settings =
        (const RfSetting[]){
            {"path", RF_SETTING_OUTPUT_PATH, "File",
             "The file to write: JSON Lines if it ends in .jsonl or .ndjson, and otherwise an array.",
             RF_SETTING_REQUIRED},
            {NULL},
        },
    .more_flags = more_flags,
    .bind = bind_step,
};
