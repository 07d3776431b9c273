#include "flow/binding.h"
#include "formats/json-write.h"
#include "steps/files/file-writer.h"

typedef struct {
    RfFileWriter writer;
    gboolean lines;
} JsonWriter;

/* In an array every row starts with a comma, and the first one's becomes the bracket. */
static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    JsonWriter *self = (JsonWriter *)op;
    g_auto(RfBuffer) rows = {0};
    rf_json_write_rows(&rows, op->inputs[0], batch, self->lines ? "" : ",\n", self->lines ? "\n" : "");
    rf_task_enter(task);
    if (!self->lines && !self->writer.begun)
        rows.bytes[0] = '[';
    return rf_task_check(task, error) &&
           rf_file_writer_write(&self->writer, (RfText){rows.bytes, rows.length}, error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    JsonWriter *self = (JsonWriter *)op;
    RfText closing = rf_text(self->writer.begun ? "\n]\n" : "[]\n");
    return (self->lines || rf_file_writer_write(&self->writer, closing, error)) &&
           rf_file_writer_end(&self->writer, error);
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
                                          .start = rf_file_writer_start,
                                          .push = push,
                                          .end_input = end_input,
                                          .commit = rf_file_writer_commit,
                                          .clear = rf_file_writer_clear};
    char *path = rf_environment_path(binding->environment, binding->step, "path", error);
    if (!path)
        return NULL;
    JsonWriter *self = rf_binding_new_operator(binding, &class);
    self->writer.path = path;
    self->lines = names_lines(path);
    self->writer.adds = binding->writing == RF_WRITE_ADDED;
    return &self->writer.op;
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
