/* What a sample is, and how it is described in its file. */
#include "flow/setting.h"
#include "store/samples-private.h"

static const RfSampleKindInfo kinds[] = {
    [RF_SAMPLE_FIRST] = {"first", "First rows", "The step's first rows. It stops reading once it has them."},
    [RF_SAMPLE_RANDOM] = {"random", "Random", "Every row has the same chance.", .takes_seed = TRUE},
    [RF_SAMPLE_FILTER] = {"filter", "Filtered", "Random rows among those that meet a condition.",
                          .needs_where = TRUE, .takes_seed = TRUE},
    [RF_SAMPLE_ANOMALY] = {"anomaly", "Anomalies",
                           "Rows that are mismatched or empty in a column, or in any.", .takes_column = TRUE,
                           .takes_seed = TRUE},
    [RF_SAMPLE_STRATIFIED] = {"stratified", "Stratified",
                              "Every value of a column at least once, and the rest in proportion.",
                              .takes_column = TRUE, .needs_column = TRUE, .takes_seed = TRUE},
    [RF_SAMPLE_CLUSTER] = {"cluster", "Clusters",
                           "All the rows of some values of a column, chosen at random.", .takes_column = TRUE,
                           .needs_column = TRUE, .takes_seed = TRUE},
};

const RfSampleKindInfo *rf_sample_kind_info(RfSampleKind kind)
{
    return &kinds[kind];
}

gboolean rf_sample_kind_parse(const char *name, RfSampleKind *kind, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (RfSampleKind each = 0; each < RF_N_SAMPLE_KINDS; each++) {
        if (g_str_equal(kinds[each].name, name)) {
            *kind = each;
            return TRUE;
        }
        g_ptr_array_add(known, (gpointer)kinds[each].name);
    }
    return rf_fail_unknown(error, "kind of sample", name, known);
}

static gboolean check_option(const char *kind, const char *what, const char *value, gboolean taken,
                             gboolean needed, GError **error)
{
    if (value && !taken)
        return rf_fail(error, RF_ERROR_FLOW, "A sample of the kind “%s” takes no %s", kind, what);
    if (needed && (!value || !*value))
        return rf_fail(error, RF_ERROR_FLOW, "A sample of the kind “%s” needs a %s", kind, what);
    return !value || g_utf8_validate(value, -1, NULL) ||
           rf_fail(error, RF_ERROR_FLOW, "The %s must be UTF-8 text", what);
}

gboolean rf_sample_options_check(const RfSampleOptions *options, GError **error)
{
    const RfSampleKindInfo *kind = &kinds[options->kind];
    return check_option(kind->name, "column", options->column, kind->takes_column, kind->needs_column,
                        error) &&
           check_option(kind->name, "condition (where)", options->where, kind->needs_where, kind->needs_where,
                        error);
}

const char *rf_sample_state_name(RfSampleState state)
{
    return (const char *const[]){"valid", "stale", "invalid"}[state];
}

G_DEFINE_FINAL_TYPE(RfSample, rf_sample, G_TYPE_OBJECT)

static void rf_sample_finalize(GObject *object)
{
    RfSample *self = RF_SAMPLE(object);
    g_free(self->id);
    g_free(self->name);
    g_free((char *)self->options.column);
    g_free((char *)self->options.where);
    g_free((char *)self->options.spark_profile);
    g_free(self->step);
    g_free(self->step_title);
    g_free(self->port);
    g_free(self->reason);
    rf_unref(self->stored);
    G_OBJECT_CLASS(rf_sample_parent_class)->finalize(object);
}

static void rf_sample_class_init(RfSampleClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_sample_finalize;
}

static void rf_sample_init(RfSample *self)
{
}

RfSample *rf_sample_new(const RfSampleOptions *options)
{
    RfSample *self = g_object_new(RF_TYPE_SAMPLE, NULL);
    self->options = *options;
    self->options.column = g_strdup(options->column);
    self->options.where = g_strdup(options->where);
    self->options.spark_profile = g_strdup(options->spark_profile);
    const char *label = kinds[options->kind].label;
    if (options->column)
        self->name =
            g_strconcat(label, options->kind == RF_SAMPLE_ANOMALY ? " in " : " by ", options->column, NULL);
    else
        self->name = options->where ? g_strconcat("Where ", options->where, NULL) : g_strdup(label);
    return self;
}

JsonObject *rf_sample_describe(const RfSample *sample)
{
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "step", sample->step);
    rf_json_set_text(object, "port", sample->port);
    rf_json_set_text(object, "title", sample->step_title);
    rf_json_set_text(object, "kind", kinds[sample->options.kind].name);
    rf_json_set_text(object, "column", sample->options.column);
    rf_json_set_text(object, "where", sample->options.where);
    json_object_set_boolean_member(object, "quick", sample->options.quick);
    json_object_set_boolean_member(object, "on_spark", sample->options.on_spark);
    rf_json_set_text(object, "spark_profile", sample->options.spark_profile);
    rf_json_set_integer(object, "seed", (gint64)sample->options.seed);
    rf_json_set_integer(object, "max_rows", (gint64)sample->options.rows);
    rf_json_set_integer(object, "max_bytes", (gint64)sample->options.bytes);
    rf_json_set_integer(object, "rows", (gint64)sample->rows);
    rf_json_set_integer(object, "rows_seen", (gint64)sample->rows_seen);
    json_object_set_boolean_member(object, "whole", sample->whole);
    rf_json_set_integer(object, "created", sample->created);
    return object;
}

RfSample *rf_sample_from_description(JsonNode *about)
{
    RfSampleOptions options = {
        .quick = rf_json_get_boolean(about, "quick"),
        .rows = (guint64)rf_json_get_integer(about, "max_rows"),
        .bytes = (guint64)rf_json_get_integer(about, "max_bytes"),
        .seed = (guint64)rf_json_get_integer(about, "seed"),
        .column = rf_json_get_text(about, "column"),
        .where = rf_json_get_text(about, "where"),
        .on_spark = rf_json_get_boolean(about, "on_spark"),
        .spark_profile = rf_json_get_text(about, "spark_profile"),
    };
    const char *kind = rf_json_get_text(about, "kind");
    const char *step = rf_json_get_text(about, "step");
    const char *title = rf_json_get_text(about, "title");
    gboolean known = kind && rf_sample_kind_parse(kind, &options.kind, NULL);
    RfSample *self = rf_sample_new(&options);
    if (!known) {
        g_free(self->name);
        self->name = g_strdup("Unreadable sample");
    }
    self->step = g_strdup(step ? step : "");
    self->step_title = g_strdup(title ? title : "");
    self->port = g_strdup(rf_json_get_text(about, "port"));
    self->rows = (guint64)rf_json_get_integer(about, "rows");
    self->rows_seen = (guint64)rf_json_get_integer(about, "rows_seen");
    self->whole = rf_json_get_boolean(about, "whole");
    self->created = rf_json_get_integer(about, "created");
    return self;
}
