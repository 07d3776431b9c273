#include "jobs/ancestry.h"

#include "flow/fingerprint.h"
#include "jobs/scan.h"

/* Of a step whatever its inputs. */
static char *own_fingerprint(const RfLinkedStep *linked)
{
    return rf_step_fingerprint(linked->step, linked->environment, (const char *const[]){NULL});
}

/* The same, but whatever the parameters too, which tells an edit from a new value. */
static char *hash_settings(RfStep *step)
{
    g_autoptr(GString) parts = g_string_new(rf_step_type(step)->name);
    const RfSetting *lists[] = {rf_step_type(step)->settings, rf_step_common_settings()};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const RfSetting *setting = lists[i]; setting && setting->name; setting++) {
            JsonNode *value = setting->flags & RF_SETTING_COSMETIC ? NULL : rf_step_get(step, setting->name);
            g_autofree char *text = value ? rf_json_to_line(value) : NULL;
            g_string_append_printf(parts, "\n%s", text ? text : "");
        }
    }
    return rf_hash_text(parts->str);
}

static JsonObject *describe_ancestor(const RfLinkedStep *linked, const RfStepRecord *record)
{
    g_autofree char *own = own_fingerprint(linked);
    g_autofree char *settings = hash_settings(linked->step);
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "id", linked->id);
    rf_json_set_text(object, "title", rf_step_title(linked->step));
    rf_json_set_text(object, "fingerprint", linked->fingerprint);
    rf_json_set_text(object, "own", own);
    rf_json_set_text(object, "settings", settings);
    if (record->schema && !linked->n_inputs && !(linked->flags & RF_STEP_LATE_COLUMNS))
        json_object_set_member(object, "columns", rf_schema_to_json(record->schema));
    return object;
}

void rf_ancestry_describe(JsonObject *about, RfLinks *links, RfSource source, const RfRunRecord *record)
{
    g_autofree guint8 *lineage = rf_links_lineage(links, source.step);
    JsonArray *ancestors = json_array_new();
    for (guint i = 0; i < links->n_steps; i++) {
        guint index = links->order[i];
        if (lineage[index] && !(links->steps[index].flags & RF_STEP_TRANSPARENT))
            json_array_add_object_element(ancestors,
                                          describe_ancestor(&links->steps[index], &record->steps[index]));
    }
    g_autofree char *fingerprint = rf_port_fingerprint(links->steps[source.step].fingerprint, source.port);
    rf_json_set_text(about, "fingerprint", fingerprint);
    json_object_set_array_member(about, "ancestors", ancestors);
    json_object_set_member(about, "versions", rf_links_versions(links, lineage));
}

static JsonNode *remembered(const RfSample *sample, const char *name)
{
    return rf_json_member(rf_stored_rows_about(sample->stored), name);
}

const char *rf_ancestry_fingerprint(const RfSample *sample)
{
    return rf_json_get_text(rf_stored_rows_about(sample->stored), "fingerprint");
}

static JsonNode *find_ancestor(const RfSample *sample, const char *member, const char *value)
{
    JsonNode *ancestors = remembered(sample, "ancestors");
    for (guint i = 0; i < rf_json_length(ancestors); i++)
        if (g_strcmp0(rf_json_get_text(rf_json_element(ancestors, i), member), value) == 0)
            return rf_json_element(ancestors, i);
    return NULL;
}

RfSchema *rf_ancestry_columns(const RfSample *sample, const char *fingerprint)
{
    return rf_schema_from_json(rf_json_member(find_ancestor(sample, "fingerprint", fingerprint), "columns"));
}

static gboolean is_at(const RfLinks *links, RfSource source, const char *fingerprint)
{
    const RfLinkedStep *linked = &links->steps[source.step];
    g_autofree char *here = linked->step ? rf_port_fingerprint(linked->fingerprint, source.port) : NULL;
    return here && g_strcmp0(here, fingerprint) == 0;
}

/* Where the sample says that it is, if its rows belong there. */
static RfSource named_source(const RfSample *sample, const RfLinks *links)
{
    int step = rf_links_find(links, sample->step, NULL);
    int port = step >= 0 ? rf_find_port(links, (guint)step, sample->port, NULL) : -1;
    RfSource source = port >= 0 ? rf_links_rows_at(links, (guint)step, (guint)port) : (RfSource){RF_NO_STEP};
    return port >= 0 && is_at(links, source, rf_ancestry_fingerprint(sample)) ? source
                                                                              : (RfSource){RF_NO_STEP};
}

RfSource rf_sample_source(RfSample *sample, const RfLinks *links)
{
    if (!sample->stored)
        return (RfSource){RF_NO_STEP};
    RfSource source = named_source(sample, links);
    for (guint i = 0; source.step == RF_NO_STEP && i < links->n_steps; i++)
        for (RfSource each = {links->order[i]}; each.port < links->steps[each.step].n_ports; each.port++)
            if (is_at(links, each, rf_ancestry_fingerprint(sample)))
                source = each;
    return source;
}

/* What an ancestor has become: the step with its id, or else one that does the same. */
static const RfLinkedStep *find_successor(const RfLinks *links, JsonNode *ancestor)
{
    const char *id = rf_json_get_text(ancestor, "id");
    int index = id ? rf_links_find(links, id, NULL) : -1;
    if (index >= 0)
        return &links->steps[index];
    const RfLinkedStep *alike = NULL;
    for (const RfLinkedStep *linked = links->steps; linked < links->steps + links->n_steps; linked++) {
        if (!linked->step)
            continue;
        if (g_strcmp0(linked->fingerprint, rf_json_get_text(ancestor, "fingerprint")) == 0)
            return linked;
        g_autofree char *own = own_fingerprint(linked);
        if (g_strcmp0(own, rf_json_get_text(ancestor, "own")) == 0)
            alike = linked;
    }
    return alike;
}

static char *explain_new_input(const RfSample *sample, const RfLinks *links, const RfLinkedStep *linked)
{
    for (guint input = 0; input < linked->n_inputs; input++) {
        const RfLinkedStep *from = &links->steps[linked->inputs[input].step];
        while ((from->flags & RF_STEP_TRANSPARENT) && from->n_inputs)
            from = &links->steps[from->inputs[0].step];
        if (!find_ancestor(sample, "fingerprint", from->fingerprint))
            return g_strdup_printf("%s was put before %s", rf_step_title(from->step),
                                   rf_step_title(linked->step));
    }
    return g_strdup_printf("The links into %s were changed", rf_step_title(linked->step));
}

/* By the first ancestor that is not as it was. */
static char *explain_edit(const RfSample *sample, const RfLinks *links)
{
    JsonNode *ancestors = remembered(sample, "ancestors");
    for (guint i = 0; i < rf_json_length(ancestors); i++) {
        JsonNode *ancestor = rf_json_element(ancestors, i);
        const RfLinkedStep *linked = find_successor(links, ancestor);
        if (!linked)
            return g_strconcat(rf_json_get_text(ancestor, "title"), " was removed", NULL);
        if (g_strcmp0(linked->fingerprint, rf_json_get_text(ancestor, "fingerprint")) == 0)
            continue;
        g_autofree char *own = own_fingerprint(linked);
        g_autofree char *settings = hash_settings(linked->step);
        if (g_strcmp0(own, rf_json_get_text(ancestor, "own")) == 0)
            return explain_new_input(sample, links, linked);
        return g_strdup_printf(g_strcmp0(settings, rf_json_get_text(ancestor, "settings")) == 0
                                   ? "A parameter that %s uses has changed"
                                   : "%s was edited",
                               rf_step_title(linked->step));
    }
    return g_strdup("Its step is no longer in the flow");
}

static void replace_text(char **text, const char *with)
{
    g_free(*text);
    *text = g_strdup(with);
}

static void assess(RfSample *sample, RfLinks *links)
{
    RfSource source = rf_sample_source(sample, links);
    if (source.step == RF_NO_STEP) {
        sample->state = RF_SAMPLE_INVALID;
        sample->reason = explain_edit(sample, links);
        return;
    }
    if (named_source(sample, links).step == RF_NO_STEP) {
        replace_text(&sample->step, links->steps[source.step].id);
        replace_text(&sample->port, rf_step_port_name(links->steps[source.step].step, source.port));
    }
    g_autofree guint8 *lineage = rf_links_lineage(links, source.step);
    g_autoptr(JsonNode) versions = rf_links_versions(links, lineage);
    sample->reason = rf_versions_difference(remembered(sample, "versions"), versions);
    sample->state = sample->reason ? RF_SAMPLE_STALE : RF_SAMPLE_VALID;
}

GPtrArray *rf_samples_list(RfSampleStore *store, RfLinks *links)
{
    GPtrArray *samples = rf_sample_store_list(store);
    for (guint i = 0; i < samples->len; i++) {
        RfSample *sample = samples->pdata[i];
        if (sample->stored)
            assess(sample, links);
        int step = rf_links_find(links, sample->step, NULL);
        if (step >= 0)
            replace_text(&sample->step_title, rf_step_title(links->steps[step].step));
    }
    return samples;
}
