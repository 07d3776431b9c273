#include "model/sample-wording.h"

#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

char *rf_word_age(gint64 then, gint64 now)
{
    GTimeSpan age = now - then;
    if (age < G_TIME_SPAN_MINUTE)
        return g_strdup(_("just now"));
    if (age < G_TIME_SPAN_HOUR)
        return g_strdup_printf(_("%d min ago"), (int)(age / G_TIME_SPAN_MINUTE));
    guint hours = (guint)(age / G_TIME_SPAN_HOUR);
    guint days = (guint)(age / G_TIME_SPAN_DAY);
    return days ? rf_word_counted(ngettext("%s day ago", "%s days ago", days), days)
                : rf_word_counted(ngettext("%s hour ago", "%s hours ago", hours), hours);
}

static char *word_used_sample(const RfSample *sample, gboolean with_step)
{
    gboolean stale = sample->state == RF_SAMPLE_STALE;
    g_autofree char *name = rf_word_sample_name(sample);
    if (with_step)
        return g_strdup_printf(stale ? _("the stale sample “%s” at %s") : _("the sample “%s” at %s"), name,
                               sample->step_title);
    return g_strdup_printf(stale ? _("the stale sample “%s”") : _("the sample “%s”"), name);
}

static char *word_origin(const RfPreview *preview)
{
    g_autofree char *size = rf_word_bytes(preview->sample_bytes);
    if (!preview->used->len)
        return preview->whole
                   ? g_strdup(_("All the data"))
                   : g_strdup_printf(preview->at_sample ? _("Showing the first %s") : _("From the first %s"),
                                     size);
    g_autofree char *samples = word_used_sample(preview->used->pdata[0], !preview->at_sample);
    for (guint i = 1; i < preview->used->len; i++) {
        g_autofree char *before = samples;
        g_autofree char *next = word_used_sample(preview->used->pdata[i], !preview->at_sample);
        samples = g_strdup_printf(C_("samples", "%s and %s"), before, next);
    }
    return g_strdup_printf(preview->at_sample ? C_("samples", "Showing %s") : C_("samples", "From %s"),
                           samples);
}

char *rf_word_sample_name(const RfSample *sample)
{
    const char *kind = rf_sample_kind_info(sample->options.kind)->label;
    return g_strdup(g_str_equal(sample->name, kind) ? rf_translated(kind) : sample->name);
}

char *rf_word_shown_rows(const RfPreview *preview, const RfTable *table)
{
    gboolean is_sample = preview->at_sample && preview->used->len;
    const RfSample *own = is_sample ? preview->used->pdata[0] : NULL;
    /* These kinds read to the end, so they know how many rows there are. */
    gboolean has_total = is_sample && !own->options.quick && own->options.kind != RF_SAMPLE_FIRST &&
                         own->rows_seen > table->n_rows;
    guint n_columns = rf_schema_length(table->schema);
    g_autofree char *shown = rf_word_number(table->n_rows);
    g_autofree char *total = rf_word_rows(has_total ? own->rows_seen : table->n_rows);
    g_autofree char *rows = has_total    ? g_strdup_printf(C_("50 of 1,200 rows", "%s of %s"), shown, total)
                            : table->cut ? g_strdup_printf(C_("the first 1,200 rows", "the first %s"), total)
                                         : g_strdup(total);
    g_autofree char *columns = rf_word_counted(ngettext("%s column", "%s columns", n_columns), n_columns);
    g_autofree char *origin = word_origin(preview);
    return g_strdup_printf(preview->error ? _("%s, before this step: %s · %s") : _("%s: %s · %s"), origin,
                           rows, columns);
}

static void append_line(GString *text, const char *phrase, const char *value)
{
    if (value)
        g_string_append_printf(g_string_append_c(text, '\n'), phrase, value);
}

char *rf_word_sample(const RfSample *sample)
{
    const RfSampleOptions *options = &sample->options;
    const RfSampleKindInfo *kind = rf_sample_kind_info(options->kind);
    g_autofree char *name = rf_word_sample_name(sample);
    g_autofree char *size = rf_word_bytes(sample->size);
    g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, options->seed);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s\n%s: %s", name, rf_translated(kind->label), rf_translated(kind->help));
    append_line(text, _("Port: %s"), sample->port);
    append_line(text, _("Column: %s"), options->column);
    append_line(text, _("Condition: %s"), options->where);
    append_line(text, _("Seed: %s"), kind->takes_seed ? seed : NULL);
    append_line(text, _("Spark profile: %s"), options->spark_profile);
    append_line(text, options->quick ? _("Quick scan · %s on disk") : _("Full scan · %s on disk"), size);
    return g_string_free(text, FALSE);
}

const char *rf_word_sample_state(RfSampleState state)
{
    return state == RF_SAMPLE_VALID ? NULL : state == RF_SAMPLE_STALE ? _("stale") : _("invalid");
}

const char *rf_word_result_state(const RfResultStatus *status)
{
    static const char *const names[] = {[RF_RESULT_NOT_BUILT] = N_("not built"),
                                        [RF_RESULT_STALE] = N_("stale"),
                                        [RF_RESULT_FRESH] = N_("fresh")};
    return _(names[status->state]);
}

char *rf_word_result(const RfResultStatus *status)
{
    static const char *const names[] = {[RF_RESULT_NOT_BUILT] = N_("Not built"),
                                        [RF_RESULT_STALE] = N_("Stale"),
                                        [RF_RESULT_FRESH] = N_("Fresh")};
    GString *text = g_string_new(_(names[status->state]));
    if (status->size) {
        g_autofree char *size = rf_word_bytes(MAX(status->size, 1024));
        g_autofree char *time = rf_word_seconds(status->seconds_saved);
        g_string_append_printf(g_string_append(text, " · "), _("%s · saves %s a run"), size, time);
    }
    if (status->needs_max_age)
        append_line(
            text, "%s",
            _("It depends on a server, a script, the clock or chance. Choose how long it may be reused."));
    else
        append_line(text, _("%s. The next run stores it."), rf_translated(status->reason));
    return g_string_free(text, FALSE);
}
