#include "plan/record.h"

#include "flow/json.h"

void rf_run_record_clear(RfRunRecord *record)
{
    for (guint i = 0; i < record->n_steps; i++) {
        RfStepRecord *step = &record->steps[i];
        g_free(step->id);
        g_free(step->title);
        g_free(step->error);
        g_free(step->remarks);
        g_free(step->path);
    }
    g_free(record->steps);
    g_free(record->error);
    *record = (RfRunRecord){0};
}

static void set_text(JsonObject *object, const char *name, const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    if (valid)
        json_object_set_member(object, name, rf_json_new_text(valid));
}

static void set_count(JsonObject *object, const char *name, guint64 count)
{
    json_object_set_member(object, name, rf_json_new_integer((gint64)count));
}

static void set_any_count(JsonObject *object, const char *name, guint64 count)
{
    if (count)
        set_count(object, name, count);
}

static void set_seconds(JsonObject *object, double seconds)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    json_object_set_member(object, "seconds",
                           rf_json_new_number(g_ascii_formatd(text, sizeof text, "%.4f", seconds)));
}

static JsonNode *step_to_json(const RfStepRecord *step)
{
    static const char *const statuses[] = {"skipped", "ran", "failed"};
    JsonObject *object = json_object_new();
    set_text(object, "id", step->id);
    set_text(object, "status", statuses[step->status]);
    set_count(object, "rows_in", step->rows_in);
    set_count(object, "rows_out", step->rows_out);
    set_seconds(object, step->seconds);
    set_any_count(object, "files_read", step->files_read);
    set_any_count(object, "rejected", step->rejected);
    set_any_count(object, "emptied", step->emptied);
    set_any_count(object, "spilled_bytes", step->spilled_bytes);
    set_text(object, "remarks", step->remarks);
    set_text(object, "error", step->error);
    return rf_json_seal_object(object);
}

static JsonNode *output_to_json(const RfStepRecord *step)
{
    static const char *const statuses[] = {"skipped", "written", "failed"};
    JsonObject *object = json_object_new();
    set_text(object, "id", step->id);
    set_text(object, "status", statuses[step->status]);
    set_count(object, "rows", step->status == RF_STATUS_RAN ? step->rows_in : 0);
    set_seconds(object, step->output_seconds);
    set_text(object, "path", step->path);
    return rf_json_seal_object(object);
}

char *rf_run_record_to_json(const RfRunRecord *record)
{
    JsonArray *steps = json_array_new();
    JsonArray *outputs = json_array_new();
    for (guint i = 0; i < record->n_steps; i++) {
        json_array_add_element(steps, step_to_json(&record->steps[i]));
        if (record->steps[i].is_output)
            json_array_add_element(outputs, output_to_json(&record->steps[i]));
    }
    JsonObject *object = json_object_new();
    set_text(object, "status", record->ok ? "ok" : record->cancelled ? "cancelled" : "failed");
    set_seconds(object, record->seconds);
    set_text(object, "error", record->error);
    json_object_set_member(object, "steps", rf_json_seal_array(steps));
    json_object_set_member(object, "outputs", rf_json_seal_array(outputs));
    g_autoptr(JsonNode) node = rf_json_seal_object(object);
    return rf_json_to_text(node);
}
