#include "inspect/report-files.h"

#include "base/error.h"
#include "base/file.h"

#include <glib/gstdio.h>

/* A name is ID_NAME_severity_STAMP.json. The id has no underscore, so it can be told from the name, and the
 * stamp is in UTC, so that a change of the clocks does not change which report is the newest. */
#define SUFFIX ".json"

enum {
    STAMP_DIGITS = 17,
    MOST_ID_BYTES = 60,
    MOST_NAME_BYTES = 150
};

G_DEFINE_FINAL_TYPE(RfReportFile, rf_report_file, G_TYPE_OBJECT)

static void rf_report_file_finalize(GObject *object)
{
    RfReportFile *self = RF_REPORT_FILE(object);
    g_free(self->path);
    g_free(self->name);
    g_free(self->flow_id);
    g_free(self->flow_name);
    G_OBJECT_CLASS(rf_report_file_parent_class)->finalize(object);
}

static void rf_report_file_class_init(RfReportFileClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_report_file_finalize;
}

static void rf_report_file_init(RfReportFile *self)
{
}

/* With one `filler` for each run of characters other than letters and digits. */
static char *make_plain(const char *text, char filler, gsize most_bytes)
{
    GString *plain = g_string_new(NULL);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at && plain->len < most_bytes; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (g_unichar_isalnum(character) || g_unichar_ismark(character))
            g_string_append_unichar(plain, character);
        else if (!plain->len || plain->str[plain->len - 1] != filler)
            g_string_append_c(plain, filler);
    }
    return g_string_free(plain, FALSE);
}

static int take_digits(const char **at, int count)
{
    int number = 0;
    while (count--)
        number = number * 10 + *(*at)++ - '0';
    return number;
}

static gboolean read_stamp(const char *at, gint64 *created)
{
    if (strspn(at, "0123456789") != STAMP_DIGITS || !g_str_equal(at + STAMP_DIGITS, SUFFIX))
        return FALSE;
    int parts[6];
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        parts[i] = take_digits(&at, i ? 2 : 4);
    g_autoptr(GDateTime) time =
        g_date_time_new_utc(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
    if (time)
        *created = (g_date_time_to_unix(time) * 1000 + take_digits(&at, 3)) * 1000;
    return time != NULL;
}

/* Ends `text` at its last underscore, and returns what came after. */
static const char *cut_last(char *text)
{
    char *last = strrchr(text, '_');
    if (last)
        *last = '\0';
    return last ? last + 1 : "";
}

static RfReportFile *describe_file(const char *folder, const char *name)
{
    RfReportFile *self = g_object_new(RF_TYPE_REPORT_FILE, NULL);
    self->path = g_strconcat(folder, "/", name, NULL);
    self->name = g_utf8_make_valid(name, -1);
    g_autofree char *rest = g_strdup(self->name);
    if (read_stamp(cut_last(rest), &self->created) && rf_severity_parse(cut_last(rest), &self->severity) &&
        strchr(rest, '_')) {
        self->flow_id = g_strndup(rest, strcspn(rest, "_"));
        self->flow_name = g_strdelimit(g_strdup(strchr(rest, '_') + 1), "_", ' ');
        return self;
    }
    GStatBuf status;
    self->severity = RF_SEVERITY_NONE;
    self->flow_id = g_strdup("");
    self->flow_name = g_strdup(self->name);
    self->created = g_stat(self->path, &status) == 0 ? status.st_mtime * G_USEC_PER_SEC : 0;
    return self;
}

static int newest_first(gconstpointer a, gconstpointer b)
{
    const RfReportFile *first = *(RfReportFile *const *)a;
    const RfReportFile *second = *(RfReportFile *const *)b;
    if (first->created != second->created)
        return first->created > second->created ? -1 : 1;
    return strcmp(first->name, second->name);
}

static GPtrArray *list_starting_with(const RfWorkspace *workspace, const char *prefix)
{
    g_autofree char *folder = rf_workspace_path(workspace, "errors", NULL);
    GPtrArray *files = g_ptr_array_new_with_free_func(g_object_unref);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; dir && (name = g_dir_read_name(dir));)
        if (g_str_has_prefix(name, prefix) && g_str_has_suffix(name, SUFFIX))
            g_ptr_array_add(files, describe_file(folder, name));
    g_ptr_array_sort(files, newest_first);
    return files;
}

GPtrArray *rf_report_files_list(const RfWorkspace *workspace)
{
    return list_starting_with(workspace, "");
}

static gboolean has_words(const char *text, char **words)
{
    g_autofree char *folded = g_str_is_ascii(text) ? g_ascii_strdown(text, -1) : g_utf8_casefold(text, -1);
    while (*words && strstr(folded, *words))
        words++;
    return !*words;
}

static gboolean file_has_words(const RfReportFile *file, char **words)
{
    if (has_words(file->name, words))
        return TRUE;
    g_autoptr(RfReport) report = rf_report_load(file->path, NULL);
    g_autoptr(GString) all = g_string_new(file->name);
    for (guint i = 0; report && i < report->findings->len; i++) {
        const RfFinding *finding = report->findings->pdata[i];
        const char *texts[] = {rf_severity_name(finding->severity),
                               finding->flow_name,
                               finding->step_title,
                               finding->description,
                               finding->why,
                               finding->suggestion,
                               finding->rule,
                               finding->column,
                               finding->values};
        for (gsize text = 0; text < G_N_ELEMENTS(texts); text++)
            g_string_append(g_string_append_c(all, '\n'), texts[text] ? texts[text] : "");
    }
    return has_words(all->str, words);
}

GPtrArray *rf_report_files_search(const GPtrArray *files, const char *text, GCancellable *cancellable)
{
    g_autofree char *folded = g_utf8_casefold(text, -1);
    g_auto(GStrv) words = g_strsplit(folded, " ", -1);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < files->len; i++) {
        if (g_cancellable_is_cancelled(cancellable))
            return NULL;
        if (file_has_words(files->pdata[i], words))
            g_ptr_array_add(found, g_object_ref(files->pdata[i]));
    }
    return g_steal_pointer(&found);
}

/* Copies of a flow share its id and often its name, so the path decides while both files are there. `other`
 * is the contents of `file`, or NULL if it is damaged. */
static gboolean is_same_flow(const RfReportFile *own, RfReport *report, const RfReportFile *file,
                             RfReport *other)
{
    if (report->flow_path && other && other->flow_path && g_file_test(other->flow_path, G_FILE_TEST_EXISTS)) {
        g_autofree char *own_identity = rf_file_identity(report->flow_path);
        g_autofree char *other_identity = rf_file_identity(other->flow_path);
        return g_str_equal(own_identity, other_identity);
    }
    return g_str_equal(own->flow_name, file->flow_name);
}

RfReport *rf_report_files_previous(const GPtrArray *files, RfReportFile *own, RfReport *report)
{
    for (guint i = 0; own->severity && i < files->len; i++) {
        const RfReportFile *file = files->pdata[i];
        if (file->created >= own->created || !g_str_equal(file->flow_id, own->flow_id))
            continue;
        g_autoptr(RfReport) other = rf_report_load(file->path, NULL);
        if (other && is_same_flow(own, report, file, other))
            return g_steal_pointer(&other);
    }
    return NULL;
}

static void prune(const RfWorkspace *workspace, const RfReportFile *own, RfReport *report, gint64 most)
{
    g_autofree char *prefix = g_strconcat(own->flow_id, "_", NULL);
    g_autoptr(GPtrArray) files = list_starting_with(workspace, prefix);
    gint64 n_kept = 1;
    for (guint i = 0; files->len > most && i < files->len; i++) {
        const RfReportFile *file = files->pdata[i];
        if (!file->severity || g_str_equal(file->path, own->path))
            continue;
        g_autoptr(RfReport) other = rf_report_load(file->path, NULL);
        if (is_same_flow(own, report, file, other) && ++n_kept > most)
            g_unlink(file->path);
    }
}

static char *name_file(RfReport *report, gint64 milliseconds)
{
    g_autofree char *id = make_plain(report->flow_id, '-', MOST_ID_BYTES);
    g_autofree char *name = make_plain(report->flow_name, '_', MOST_NAME_BYTES);
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(milliseconds / 1000);
    g_autofree char *stamp = g_date_time_format(time, "%Y%m%d%H%M%S");
    return g_strdup_printf("%s_%s_%s_%s%03d" SUFFIX, id, name, rf_severity_name(rf_report_severity(report)),
                           stamp, (int)(milliseconds % 1000));
}

/* Under a name that no run of the same millisecond has taken. */
static RfReportFile *write_file(const RfWorkspace *workspace, RfReport *report, RfSeverity least,
                                GError **error)
{
    g_autofree char *folder = rf_workspace_path(workspace, "errors", NULL);
    g_autofree char *json = rf_report_to_json(report, least);
    for (gint64 milliseconds = report->created / 1000;; milliseconds++) {
        g_autofree char *name = name_file(report, milliseconds);
        g_autoptr(RfReportFile) file = describe_file(folder, name);
        g_auto(RfLock) lock = -1;
        if (!rf_workspace_lock(file->path, &lock, error))
            return NULL;
        if (!g_file_test(file->path, G_FILE_TEST_EXISTS))
            return rf_workspace_write_record(file->path, json, error) ? g_steal_pointer(&file) : NULL;
    }
}

gboolean rf_report_files_add(const RfWorkspace *workspace, RfReport *report, char **path, GError **error)
{
    g_autoptr(JsonNode) threshold = rf_workspace_dup_setting(workspace, "report_severity", error);
    RfSeverity least = RF_SEVERITY_NONE;
    if (threshold)
        rf_severity_parse(json_node_get_string(threshold), &least);
    if (!least || rf_report_severity(report) < least)
        return threshold != NULL;

    g_autoptr(JsonNode) most = rf_workspace_dup_setting(workspace, "keep_reports", error);
    g_autoptr(RfReportFile) file = most ? write_file(workspace, report, least, error) : NULL;
    if (!file)
        return FALSE;
    prune(workspace, file, report, json_node_get_int(most));
    *path = g_strdup(file->path);
    return TRUE;
}
