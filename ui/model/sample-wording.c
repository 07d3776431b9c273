#include "model/sample-wording.h"

#include "model/wording.h"

char *rf_word_age(gint64 then, gint64 now)
{
    GTimeSpan age = now - then;
    if (age < G_TIME_SPAN_MINUTE)
        return g_strdup("just now");
    if (age < G_TIME_SPAN_HOUR)
        return g_strdup_printf("%d min ago", (int)(age / G_TIME_SPAN_MINUTE));
    g_autofree char *count = age < G_TIME_SPAN_DAY ? rf_word_count(age / G_TIME_SPAN_HOUR, "hour")
                                                   : rf_word_count(age / G_TIME_SPAN_DAY, "day");
    return g_strconcat(count, " ago", NULL);
}

static void append_origin(GString *text, const RfPreview *preview)
{
    if (preview->whole && !preview->used->len) {
        g_string_append(text, "All the data");
        return;
    }
    g_string_append(text, preview->at_sample ? "Showing " : "From ");
    for (guint i = 0; i < preview->used->len; i++) {
        const RfSample *sample = preview->used->pdata[i];
        g_string_append_printf(text, "%sthe %ssample “%s”", i ? " and " : "",
                               sample->state == RF_SAMPLE_STALE ? "stale " : "", sample->name);
        if (!preview->at_sample)
            g_string_append_printf(text, " at %s", sample->step_title);
    }
    if (!preview->used->len) {
        g_autofree char *size = rf_word_bytes(preview->sample_bytes);
        g_string_append_printf(text, "the first %s", size);
    }
}

char *rf_word_shown_rows(const RfPreview *preview, const RfTable *table)
{
    gboolean is_sample = preview->at_sample && preview->used->len;
    const RfSample *own = is_sample ? preview->used->pdata[0] : NULL;
    /* These kinds read to the end, so they know how many rows there are. */
    gboolean has_total = is_sample && !own->options.quick && own->options.kind != RF_SAMPLE_FIRST &&
                         own->rows_seen > table->n_rows;
    g_autofree char *shown = rf_word_number(table->n_rows);
    g_autofree char *rows = rf_word_count(has_total ? own->rows_seen : table->n_rows, "row");
    g_autofree char *columns = rf_word_count(rf_schema_length(table->schema), "column");

    GString *text = g_string_new(NULL);
    append_origin(text, preview);
    g_string_append_printf(text, "%s: %s", preview->error ? ", before this step" : "",
                           table->cut ? "the first " : "");
    if (has_total)
        g_string_append_printf(text, "%s of ", shown);
    g_string_append_printf(text, "%s · %s", rows, columns);
    return g_string_free(text, FALSE);
}

char *rf_word_sample(const RfSample *sample)
{
    const RfSampleOptions *options = &sample->options;
    const RfSampleKindInfo *kind = rf_sample_kind_info(options->kind);
    g_autofree char *size = rf_word_bytes(sample->size);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s\n%s: %s", sample->name, kind->label, kind->help);
    if (sample->port)
        g_string_append_printf(text, "\nPort: %s", sample->port);
    if (options->column)
        g_string_append_printf(text, "\nColumn: %s", options->column);
    if (options->where)
        g_string_append_printf(text, "\nCondition: %s", options->where);
    g_string_append_printf(text, "\n%s scan · %s on disk", options->quick ? "Quick" : "Full", size);
    if (kind->takes_seed)
        g_string_append_printf(text, " · seed %" G_GUINT64_FORMAT, options->seed);
    return g_string_free(text, FALSE);
}

const char *rf_word_result_state(const RfResultStatus *status)
{
    static const char *const names[] = {
        [RF_RESULT_NOT_BUILT] = "not built", [RF_RESULT_STALE] = "stale", [RF_RESULT_FRESH] = "fresh"};
    return names[status->state];
}

char *rf_word_result(const RfResultStatus *status)
{
    GString *text = g_string_new(rf_word_result_state(status));
    text->str[0] = g_ascii_toupper(text->str[0]);
    if (status->size) {
        g_autofree char *size = rf_word_bytes(MAX(status->size, 1024));
        g_autofree char *time = rf_word_seconds(status->seconds_saved);
        g_string_append_printf(text, " · %s · saves %s a run", size, time);
    }
    if (status->needs_max_age)
        g_string_append(
            text,
            "\nIt depends on a server, a script, the clock or chance. Choose how long it may be reused.");
    else if (status->reason)
        g_string_append_printf(text, "\n%s. The next run stores it.", status->reason);
    return g_string_free(text, FALSE);
}
