#include "inspect/mentions.h"
#include "inspect/rule.h"

static gboolean is_folder_key(const char *path, const char *column)
{
    g_autofree char *folder = g_strconcat("/", column, "=", NULL);
    const char *found = strstr(path, folder);
    return found && strchr(found + 1, '/');
}

/* The first of the columns of a filter that reads nothing but folder keys; or NULL. */
static const char *filtered_key(const RfInspected *at, const char *path)
{
    g_autoptr(GPtrArray) columns = rf_formula_mentions(rf_step_get_text(at->step, "where"));
    for (guint i = 0; i < columns->len; i++)
        if (!is_folder_key(path, columns->pdata[i]))
            return NULL;
    return columns->len ? rf_keep(at, g_ptr_array_steal_index(columns, 0)) : NULL;
}

static void check_step(const RfInspected *at)
{
    const GPtrArray *files = at->linked->files;
    const RfStepRecord *record = rf_ran(at);
    if (!record || !files || files->len < 2 || record->files_read < files->len)
        return;
    for (const RfInspected *next = at->reader; next && next->reader; next = next->reader) {
        const RfStepRecord *filtered = rf_is(next, "filter") ? rf_ran(next) : NULL;
        const char *key =
            filtered && filtered->rows_out < filtered->rows_in ? filtered_key(next, files->pdata[0]) : NULL;
        if (key) {
            rf_find(at, key,
                    "All %s (%s) were read in %s, though the filter %s keeps only some values of “%s”.",
                    rf_counted(at, files->len, "file", "files"), rf_bytes(at, record->source_bytes),
                    rf_seconds(at, record->seconds), rf_named(next), key);
            return;
        }
    }
}

const RfInspectionRule rf_rule_unpruned_partitions = {
    .name = "unpruned-partitions",
    .severity = RF_SEVERITY_MINOR,
    .type = RF_PERFORMANCE,
    .when = "Every file of a partitioned source was read, though a filter on its folders' keys drops rows.",
    .why = "A filter on the keys of key=value folders saves opening files, but only if no step before it "
           "needs every row.",
    .suggestion = "Put the filter right after the source, and persist neither.",
    .measured = TRUE,
    .check_step = check_step,
};
