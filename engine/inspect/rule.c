#include "inspect/rule.h"

#include "table/watch.h"

void rf_finding_suggest(RfFinding *finding, const char *suggestion)
{
    g_free(finding->suggestion);
    finding->suggestion = g_strdup(suggestion);
}

void rf_finding_quote(RfFinding *finding, const char *example)
{
    g_autofree char *quoted = example ? rf_text_quote(rf_text(example)) : NULL;
    finding->values = quoted ? g_strdup_printf("For example: %s.", quoted) : NULL;
}

void rf_finding_show(RfFinding *finding, const RfInspection *inspection, RfSource source, char *where)
{
    const RfLinkedStep *linked = &inspection->links->steps[source.step];
    finding->rows = (RfOffendingRows){g_strdup(linked->id), source.port,
                                      g_strdup(rf_step_port_name(linked->step, source.port)), where,
                                      where ? RF_SAMPLE_FILTER : RF_SAMPLE_FIRST};
}

char *rf_where_example(const char *column, const char *example)
{
    if (!example)
        return NULL;
    g_autofree char *name = rf_formula_quote_column(column);
    g_autofree char *text = rf_formula_quote_text(example);
    gboolean cut = strlen(example) + 4 > RF_EXAMPLE_BYTES;
    return g_strdup_printf(cut ? "starts_with(to_text(%s), %s)" : "to_text(%s) = %s", name, text);
}

const char *rf_keep(const RfInspected *at, char *text)
{
    g_ptr_array_add(at->inspection->texts, text);
    return text;
}

const char *rf_counted(const RfInspected *at, guint64 count, const char *one, const char *many)
{
    g_autofree char *number = rf_format_count(count);
    return rf_keep(at, g_strjoin(" ", number, count == 1 ? one : many, NULL));
}

const char *rf_rows(const RfInspected *at, guint64 count)
{
    return rf_counted(at, count, "row", "rows");
}

static const char *with_unit(const RfInspected *at, double amount, const char *unit)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return rf_keep(at, g_strjoin(" ", g_ascii_formatd(digits, sizeof digits, "%.1f", amount), unit, NULL));
}

const char *rf_seconds(const RfInspected *at, double seconds)
{
    return with_unit(at, seconds, "s");
}

const char *rf_bytes(const RfInspected *at, guint64 bytes)
{
    return with_unit(at, (double)bytes / (1 << 20), "MB");
}

const char *rf_named(const RfInspected *at)
{
    return rf_keep(at, g_strdup_printf("“%s” [%s]", rf_step_title(at->step), at->linked->id));
}

const char *rf_in_sample(const RfInspected *at)
{
    return at->evidence->partial ? " in a sample" : "";
}

gboolean rf_is(const RfInspected *at, const char *type)
{
    return g_str_equal(rf_step_type(at->step)->name, type);
}

gboolean rf_is_any(const RfInspected *at, const char *const *types)
{
    return g_strv_contains(types, rf_step_type(at->step)->name);
}

const RfInspected *rf_input(const RfInspected *at, guint input)
{
    return &at->inspection->steps[at->linked->inputs[input].step];
}

gboolean rf_is_source(const RfInspected *at)
{
    return !rf_step_type(at->step)->n_inputs && !(at->linked->flags & RF_STEP_TRANSPARENT);
}

const RfStepRecord *rf_ran(const RfInspected *at)
{
    const RfStepRecord *record = at->evidence->record;
    return record && record->status == RF_STATUS_RAN && !at->linked->is_subflow ? record : NULL;
}

const RfRunRecord *rf_earlier_run(const RfInspected *at, guint back)
{
    const RfSubject *subject = at->inspection->subject;
    const RfRunRecord *run = NULL;
    for (guint i = 0; (run = subject->run(i, subject->data)); i++) {
        const RfStepRecord *record = rf_record_of(at->inspection->links, at->index, run);
        if (record && record != at->evidence->record && record->status == RF_STATUS_RAN && !back--)
            return run;
    }
    return NULL;
}

gboolean rf_any_before(const RfInspected *at, gboolean (*test)(const RfInspected *, gconstpointer),
                       gconstpointer data)
{
    const RfInspection *inspection = at->inspection;
    g_autofree guint8 *lineage = rf_links_lineage(inspection->links, at->index);
    for (guint i = 0; i < inspection->links->n_steps; i++)
        if (lineage[i] && test(&inspection->steps[i], data))
            return TRUE;
    return FALSE;
}

const RfMeasure *rf_next_measure(const RfInspected *at, const char *name, const RfMeasure *after)
{
    const GArray *measures = at->evidence->measures;
    if (!measures || !measures->len)
        return NULL;
    const RfMeasure *first = &g_array_index(measures, RfMeasure, 0);
    for (const RfMeasure *each = after ? after + 1 : first; each < first + measures->len; each++)
        if (g_str_equal(each->name, name))
            return each;
    return NULL;
}

const RfMeasure *rf_measure(const RfInspected *at, const char *name, const char *column)
{
    RF_FOR_MEASURES (measure, at, name)
        if (g_strcmp0(measure->column, column) == 0)
            return measure;
    return NULL;
}

guint64 rf_measured(const RfInspected *at, const char *name, const char *column)
{
    const RfMeasure *measure = rf_measure(at, name, column);
    return measure ? measure->count : 0;
}
