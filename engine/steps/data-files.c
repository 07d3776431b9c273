#include "steps/data-files.h"

#include "steps/registry.h"

static const struct {
    const char *ending;
    const char *reader;
} readers[] = {
    {".xlsx", "read-excel"},  {".xlsm", "read-excel"}, {".json", "read-json"}, {".jsonl", "read-json"},
    {".ndjson", "read-json"}, {".csv", "read-csv"},    {"", "read-csv"},
};

const RfStepType *rf_reader_for_file(const char *path)
{
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".gz") || g_str_has_suffix(name, ".zst"))
        *strrchr(name, '.') = '\0';
    for (gsize i = 0; i < G_N_ELEMENTS(readers); i++)
        for (const RfStepType *const *type = rf_step_types(); *type; type++)
            if (g_str_has_suffix(name, readers[i].ending) && g_str_equal((*type)->name, readers[i].reader))
                return *type;
    g_assert_not_reached();
}

const char *rf_ending_for_writer(const RfStepType *type)
{
    for (gsize i = 0; i < G_N_ELEMENTS(readers); i++)
        if (g_str_has_suffix(type->name, strchr(readers[i].reader, '-')))
            return readers[i].ending;
    return "";
}

const char *const *rf_data_file_endings(void)
{
    static const char *const endings[] = {"csv",   "tsv",    "txt", "xlsx", "xlsm", "json",
                                          "jsonl", "ndjson", "gz",  "zst",  NULL};
    return endings;
}
