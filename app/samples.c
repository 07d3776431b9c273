#include "steps/registry.h"
#include "taking.h"
#include "terminal.h"

static char *renamed;
static char *deleted;
static char *refreshed;
static char **assignments;
static char *workspace_folder;
static gboolean json;

enum {
    N_COLUMNS = 7
};

static char *describe_age(gint64 created)
{
    gint64 minutes = MAX(g_get_real_time() - created, 0) / G_TIME_SPAN_MINUTE;
    if (!created)
        return g_strdup("");
    if (minutes < 120)
        return g_strdup_printf("%d min", (int)minutes);
    return minutes / 60 < 48 ? g_strdup_printf("%d h", (int)(minutes / 60))
                             : g_strdup_printf("%d days", (int)(minutes / 60 / 24));
}

static void add_cells(GPtrArray *cells, const RfSample *sample)
{
    g_ptr_array_add(cells, g_strdup(sample->id));
    g_ptr_array_add(cells, g_strdup(sample->name));
    g_ptr_array_add(cells, g_strjoin(".", sample->step, sample->port, NULL));
    g_ptr_array_add(cells, g_strconcat(rf_sample_kind_info(sample->options.kind)->name,
                                       sample->options.quick ? ", quick" : "", NULL));
    g_ptr_array_add(cells, rf_format_count(sample->rows));
    g_ptr_array_add(cells, describe_age(sample->created));
    g_ptr_array_add(cells, g_strjoin(": ", rf_sample_state_name(sample->state), sample->reason, NULL));
}

static RfExit print_table(const GPtrArray *samples)
{
    static const char *const headings[N_COLUMNS] = {"id", "name", "step", "kind", "rows", "age", "state"};
    if (!samples->len) {
        rf_say("This flow has only its initial samples; “riffle sample” takes others");
        return RF_EXIT_OK;
    }
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < N_COLUMNS; i++)
        g_ptr_array_add(cells, g_strdup(headings[i]));
    for (guint i = 0; i < samples->len; i++)
        add_cells(cells, samples->pdata[i]);
    guint widths[N_COLUMNS] = {0};
    for (guint i = 0; i < cells->len; i++) {
        for (char *at = cells->pdata[i]; *at; at++)
            if (g_ascii_iscntrl(*at))
                *at = ' ';
        widths[i % N_COLUMNS] = MAX(widths[i % N_COLUMNS], rf_text_width(cells->pdata[i]));
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < cells->len; i++) {
        g_string_append(text, cells->pdata[i]);
        if (i % N_COLUMNS == N_COLUMNS - 1)
            g_string_append_c(text, '\n');
        else
            g_string_append_printf(text, "%*s",
                                   (int)(widths[i % N_COLUMNS] + 2 - rf_text_width(cells->pdata[i])), "");
    }
    return rf_print_result(text->str);
}

static RfExit print_json(const GPtrArray *samples)
{
    JsonArray *array = json_array_new();
    for (guint i = 0; i < samples->len; i++) {
        const RfSample *sample = samples->pdata[i];
        JsonObject *object = rf_sample_describe(sample);
        rf_json_set_text(object, "id", sample->id);
        rf_json_set_text(object, "name", sample->name);
        rf_json_set_text(object, "state", rf_sample_state_name(sample->state));
        rf_json_set_text(object, "reason", sample->reason);
        json_array_add_object_element(array, object);
    }
    g_autoptr(JsonNode) node = rf_json_seal_array(array);
    g_autofree char *text = rf_json_to_text(node);
    return rf_print_result(text);
}

static RfExit refresh(RfFlow *flow, RfSampleStore *store, const GPtrArray *samples, GCancellable *interrupt)
{
    g_autoptr(GError) error = NULL;
    const RfSample *sample = rf_samples_find(samples, refreshed, &error);
    if (!sample)
        return rf_exit_error(error);
    return rf_take_sample(&(RfSampleRequest){flow, NULL, store, sample->step, sample->port, sample->options,
                                             sample->id, (const char *const *)assignments, .trusted = TRUE},
                          interrupt);
}

static RfExit execute(char **operands, GCancellable *interrupt)
{
    if (!!renamed + !!deleted + !!refreshed > 1)
        return rf_exit_usage(&rf_command_samples, "Give only one of --rename, --refresh and --delete");
    g_auto(GStrv) renaming = renamed ? g_strsplit(renamed, "=", 2) : NULL;
    if (renaming && g_strv_length(renaming) != 2)
        return rf_exit_usage(&rf_command_samples, "--rename takes ID=NAME, not “%s”", renamed);
    if (rf_check_assignments(&rf_command_samples, assignments) != RF_EXIT_OK)
        return RF_EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    g_autoptr(RfFlow) flow = rf_flow_load(operands[0], rf_step_types(), &error);
    g_autoptr(RfEnvironment) environment =
        flow ? rf_environment_new(flow, (const char *const *)assignments, interrupt, &error) : NULL;
    if (!environment)
        return rf_exit_error(error);

    g_autoptr(RfWorkspace) workspace = rf_workspace_new(workspace_folder);
    g_autoptr(RfSampleStore) store = rf_sample_store_new(workspace, rf_flow_path(flow));
    if (renaming)
        return rf_sample_store_rename(store, renaming[0], renaming[1], &error) ? RF_EXIT_OK
                                                                               : rf_exit_error(error);
    if (deleted)
        return rf_sample_store_delete(store, deleted, &error) ? RF_EXIT_OK : rf_exit_error(error);
    g_autoptr(RfLinks) links = rf_links_new(environment, NULL);
    g_autoptr(GPtrArray) samples = rf_samples_list(store, links);
    if (refreshed)
        return refresh(flow, store, samples, interrupt);
    return json ? print_json(samples) : print_table(samples);
}

static const GOptionEntry entries[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the list as JSON"},
    {"rename", 0, 0, G_OPTION_ARG_FILENAME, &renamed, "Give a sample a name instead", "ID=NAME"},
    {"refresh", 0, 0, G_OPTION_ARG_FILENAME, &refreshed,
     "Take a sample again instead, running the flow up to it", "ID"},
    {"delete", 0, 0, G_OPTION_ARG_FILENAME, &deleted, "Delete a sample instead", "ID"},
    RF_OPTION_SET(&assignments),
    RF_OPTION_WORKSPACE(&workspace_folder),
    {NULL},
};

const RfCommand rf_command_samples = {
    .name = "samples",
    .operands = "FLOW",
    .help = "List a flow's design samples. The newest is first, and one that is stale or\n"
            "invalid says why.",
    .options = entries,
    .execute = execute,
};
