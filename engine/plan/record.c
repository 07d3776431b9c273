#include "plan/record.h"

#include "flow/json.h"

static const char *const statuses[] = {"skipped", "ran", "failed", "cached"};

/* The members of a step's entry that are left out when they are NULL or 0. */
typedef struct {
    const char *name;
    glong offset;
} Member;

#define MEMBER(name) \
    { \
#name, G_STRUCT_OFFSET(RfStepRecord, name) \
    }

static const Member texts[] = {MEMBER(title),   MEMBER(error), MEMBER(warning),     MEMBER(reason),
                               MEMBER(remarks), MEMBER(query), MEMBER(fingerprint), MEMBER(spark_profile)};
static const Member counts[] = {MEMBER(rejected), MEMBER(emptied), MEMBER(spilled_bytes),
                                MEMBER(source_bytes)};

void rf_run_record_keep(RfRunRecord *record, guint n_steps)
{
    while (record->n_steps > n_steps) {
        RfStepRecord *step = &record->steps[--record->n_steps];
        for (guint member = 0; member < G_N_ELEMENTS(texts); member++)
            g_free(G_STRUCT_MEMBER(char *, step, texts[member].offset));
        g_free(step->id);
        g_free(step->path);
        g_free(step->bind_error);
        rf_unref(step->schema);
        g_strfreev(step->columns);
        g_clear_pointer(&step->measures, g_array_unref);
    }
}

void rf_run_record_clear(RfRunRecord *record)
{
    rf_run_record_keep(record, 0);
    g_free(record->steps);
    g_free(record->error);
    *record = (RfRunRecord){0};
}

const RfStepRecord *rf_run_record_step(const RfRunRecord *record, const char *id)
{
    for (guint i = 0; i < record->n_steps; i++)
        if (g_str_equal(record->steps[i].id, id))
            return &record->steps[i];
    return NULL;
}

const RfMeasure *rf_step_record_measure(const RfStepRecord *step, const char *name, const char *column)
{
    for (guint i = 0; step->measures && i < step->measures->len; i++) {
        const RfMeasure *measure = &g_array_index(step->measures, RfMeasure, i);
        if (g_str_equal(measure->name, name) && g_strcmp0(measure->column, column) == 0)
            return measure;
    }
    return NULL;
}

static JsonNode *measures_to_json(const GArray *measures)
{
    JsonArray *array = json_array_new();
    for (guint i = 0; i < measures->len; i++) {
        const RfMeasure *measure = &g_array_index(measures, RfMeasure, i);
        JsonObject *object = json_object_new();
        rf_json_set_text(object, "name", measure->name);
        rf_json_set_text(object, "column", measure->column);
        rf_json_set_integer(object, "count", (gint64)measure->count);
        rf_json_set_text(object, "example", measure->example);
        json_array_add_element(array, rf_json_seal_object(object));
    }
    return rf_json_seal_array(array);
}

static JsonNode *step_to_json(const RfStepRecord *step)
{
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "id", step->id);
    rf_json_set_text(object, "status", statuses[step->status]);
    rf_json_set_integer(object, "rows_in", (gint64)step->rows_in);
    rf_json_set_integer(object, "rows_out", (gint64)step->rows_out);
    rf_json_set_seconds(object, "seconds", step->seconds);
    if (step->files_read || step->columns)
        rf_json_set_integer(object, "files_read", step->files_read);
    for (guint i = 0; i < G_N_ELEMENTS(counts); i++)
        if (G_STRUCT_MEMBER(guint64, step, counts[i].offset))
            rf_json_set_integer(object, counts[i].name, G_STRUCT_MEMBER(gint64, step, counts[i].offset));
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        rf_json_set_text(object, texts[i].name, G_STRUCT_MEMBER(char *, step, texts[i].offset));
    if (step->columns) {
        JsonArray *columns = json_array_new();
        for (GStrv column = step->columns; *column; column++)
            json_array_add_element(columns, rf_json_new_text(*column));
        json_object_set_member(object, "columns", rf_json_seal_array(columns));
    }
    if (step->measures)
        json_object_set_member(object, "measures", measures_to_json(step->measures));
    return rf_json_seal_object(object);
}

static JsonNode *output_to_json(const RfStepRecord *step)
{
    gboolean written = step->status == RF_STATUS_RAN;
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "id", step->id);
    rf_json_set_text(object, "status", written ? "written" : statuses[step->status]);
    rf_json_set_integer(object, "rows", written ? (gint64)step->rows_in : 0);
    rf_json_set_seconds(object, "seconds", step->output_seconds);
    rf_json_set_text(object, "path", step->path);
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
    rf_json_set_text(object, "status", record->ok ? "ok" : record->cancelled ? "cancelled" : "failed");
    rf_json_set_seconds(object, "seconds", record->seconds);
    if (record->started)
        rf_json_set_integer(object, "started", record->started);
    if (record->on_sample)
        json_object_set_member(object, "on_sample", rf_json_new_boolean(TRUE));
    rf_json_set_text(object, "backend", record->on_spark ? "spark" : NULL);
    rf_json_set_text(object, "error", record->error);
    json_object_set_member(object, "steps", rf_json_seal_array(steps));
    json_object_set_member(object, "outputs", rf_json_seal_array(outputs));
    g_autoptr(JsonNode) node = rf_json_seal_object(object);
    return rf_json_to_text(node);
}

static char *dup_text(JsonNode *object, const char *name)
{
    const char *text = rf_json_get_text(object, name);
    return g_strdup(text ? text : "");
}

static void read_lists(RfStepRecord *step, JsonNode *columns, JsonNode *measures)
{
    step->columns = columns ? g_new0(char *, rf_json_length(columns) + 1) : NULL;
    for (guint i = 0; columns && i < rf_json_length(columns) && rf_json_is_text(rf_json_element(columns, i));
         i++)
        step->columns[i] = json_node_dup_string(rf_json_element(columns, i));
    step->measures = measures ? rf_measures_new() : NULL;
    for (guint i = 0; i < rf_json_length(measures); i++) {
        JsonNode *node = rf_json_element(measures, i);
        g_autofree char *name = dup_text(node, "name");
        RfMeasure measure = {g_intern_string(name), g_strdup(rf_json_get_text(node, "column")),
                             (guint64)rf_json_get_integer(node, "count"),
                             g_strdup(rf_json_get_text(node, "example"))};
        g_array_append_val(step->measures, measure);
    }
}

static void read_step(RfStepRecord *step, JsonNode *node)
{
    step->id = dup_text(node, "id");
    for (guint status = 0; status < G_N_ELEMENTS(statuses); status++)
        if (g_strcmp0(rf_json_get_text(node, "status"), statuses[status]) == 0)
            step->status = status;
    step->rows_in = (guint64)rf_json_get_integer(node, "rows_in");
    step->rows_out = (guint64)rf_json_get_integer(node, "rows_out");
    step->seconds = rf_json_get_seconds(node, "seconds");
    step->files_read = (guint)rf_json_get_integer(node, "files_read");
    for (guint i = 0; i < G_N_ELEMENTS(counts); i++)
        G_STRUCT_MEMBER(gint64, step, counts[i].offset) = rf_json_get_integer(node, counts[i].name);
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++)
        G_STRUCT_MEMBER(char *, step, texts[i].offset) = g_strdup(rf_json_get_text(node, texts[i].name));
    if (!step->title)
        step->title = g_strdup(step->id);
    read_lists(step, rf_json_member(node, "columns"), rf_json_member(node, "measures"));
}

gboolean rf_run_record_from_json(RfRunRecord *record, const char *json, GError **error)
{
    g_autoptr(JsonNode) node = rf_json_parse(json, strlen(json), error);
    const char *status = rf_json_get_text(node, "status");
    if (!status)
        return node && rf_fail(error, RF_ERROR_DATA, "It is not the record of a run");
    record->ok = g_str_equal(status, "ok");
    record->cancelled = g_str_equal(status, "cancelled");
    record->on_sample = rf_json_get_boolean(node, "on_sample");
    record->on_spark = g_strcmp0(rf_json_get_text(node, "backend"), "spark") == 0;
    record->started = rf_json_get_integer(node, "started");
    record->seconds = rf_json_get_seconds(node, "seconds");
    record->error = g_strdup(rf_json_get_text(node, "error"));
    JsonNode *steps = rf_json_member(node, "steps");
    JsonNode *outputs = rf_json_member(node, "outputs");
    record->n_steps = rf_json_length(steps);
    record->steps = g_new0(RfStepRecord, record->n_steps + 1);
    for (guint i = 0, next = 0; i < record->n_steps; i++) {
        RfStepRecord *step = &record->steps[i];
        read_step(step, rf_json_element(steps, i));
        JsonNode *output = rf_json_element(outputs, next);
        step->is_output = g_strcmp0(rf_json_get_text(output, "id"), step->id) == 0;
        if (step->is_output) {
            step->path = g_strdup(rf_json_get_text(output, "path"));
            step->output_seconds = rf_json_get_seconds(output, "seconds");
            next++;
        }
    }
    return TRUE;
}
