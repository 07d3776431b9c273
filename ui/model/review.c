#include "model/review.h"

#include "base/replacement.h"
#include "model/background.h"
#include "model/translation.h"

#include <glib/gi18n.h>

G_DEFINE_FINAL_TYPE(RfReview, rf_review, G_TYPE_OBJECT)

typedef struct {
    char *path;
    GPtrArray *files;
    RfReport *report, *previous;
    gboolean with_values;
} Work;

static void clear_work(gpointer data)
{
    Work *work = data;
    g_free(work->path);
    g_clear_pointer(&work->files, g_ptr_array_unref);
    g_clear_object(&work->report);
    g_clear_object(&work->previous);
}

GListModel *rf_review_children(gpointer node)
{
    return RF_IS_FINDING(node) ? NULL : node;
}

const char *rf_review_title(gpointer node)
{
    return g_object_get_data(node, "title");
}

RfSeverity rf_review_severity(gpointer node)
{
    return GPOINTER_TO_UINT(g_object_get_data(node, "severity"));
}

/* Takes over `title`. `parent` keeps the branch. */
static GListStore *add_branch(GListStore *parent, char *title, RfSeverity severity, const GPtrArray *findings)
{
    g_autoptr(GListStore) branch = g_list_store_new(G_TYPE_OBJECT);
    g_object_set_data_full(G_OBJECT(branch), "title", title, g_free);
    g_object_set_data(G_OBJECT(branch), "severity", GUINT_TO_POINTER(severity));
    if (findings)
        g_list_store_splice(branch, 0, 0, findings->pdata, findings->len);
    g_list_store_append(parent, branch);
    return branch;
}

static void grow_tree(RfReview *self)
{
    RfReport *report = self->report;
    g_autoptr(GPtrArray) flows = rf_report_by_flow(report, RF_SEVERITY_INFO);
    g_autoptr(GListStore) top = g_list_store_new(G_TYPE_OBJECT);
    GListStore *root = add_branch(top, g_strdup(report->flow_name), rf_report_severity(report), NULL);
    for (guint i = 0; i < flows->len; i++) {
        const GPtrArray *findings = flows->pdata[i];
        const RfFinding *worst = findings->pdata[0];
        if (g_str_equal(worst->flow_id, report->flow_id))
            g_list_store_splice(root, 0, 0, findings->pdata, findings->len);
        else
            add_branch(root, g_strdup_printf(_("Sub-flow %s"), worst->flow_name), worst->severity, findings);
    }
    g_list_store_append(self->roots, root);
    if (self->gone && self->gone->len)
        add_branch(self->roots, g_strdup(_("Gone since the previous report")), RF_SEVERITY_NONE, self->gone);
}

static void forget(RfReview *self)
{
    g_list_store_remove_all(self->roots);
    g_clear_object(&self->report);
    g_clear_object(&self->previous);
    g_clear_pointer(&self->added, g_ptr_array_unref);
    g_clear_pointer(&self->gone, g_ptr_array_unref);
    g_clear_pointer(&self->error, g_free);
}

static gboolean load(gpointer data, GError **error)
{
    Work *work = data;
    work->report = rf_report_load(work->path, error);
    for (guint i = 0; work->report && i < work->files->len; i++)
        if (g_str_equal(RF_REPORT_FILE(work->files->pdata[i])->path, work->path))
            work->previous = rf_report_files_previous(work->files, work->files->pdata[i], work->report);
    return work->report != NULL;
}

static void on_loaded(gpointer owner, gpointer data, const GError *error)
{
    RfReview *self = owner;
    Work *work = data;
    if (!g_str_equal(work->path, self->path))
        return;
    forget(self);
    self->error = error ? g_utf8_make_valid(rf_translated(error->message), -1) : NULL;
    self->report = g_steal_pointer(&work->report);
    self->previous = g_steal_pointer(&work->previous);
    if (self->previous) {
        self->added = rf_report_difference(self->report, self->previous);
        self->gone = rf_report_difference(self->previous, self->report);
    }
    if (self->report)
        grow_tree(self);
    g_signal_emit_by_name(self, "changed");
}

void rf_review_open(RfReview *self, const char *path, GPtrArray *files)
{
    static const RfErrand errand = {sizeof(Work), load, on_loaded, clear_work};
    g_free(self->path);
    self->path = g_strdup(path);
    rf_errand_start(self, &errand, &(Work){g_strdup(path), g_ptr_array_ref(files)});
}

static gboolean write_page(gpointer data, GError **error)
{
    const Work *work = data;
    g_autofree char *html = rf_report_to_html(work->report, work->previous, work->with_values);
    return rf_replace_file(work->path, html, strlen(html), error);
}

static void on_written(gpointer owner, gpointer data, const GError *error)
{
    g_autofree char *name = g_filename_display_basename(((Work *)data)->path);
    g_autofree char *message = error ? g_utf8_make_valid(rf_translated(error->message), -1)
                                     : g_strdup_printf(_("Exported to %s"), name);
    g_signal_emit_by_name(owner, "told", message);
}

void rf_review_export(RfReview *self, const char *path, gboolean with_values)
{
    static const RfErrand errand = {sizeof(Work), write_page, on_written, clear_work};
    if (self->report)
        rf_errand_start(self, &errand,
                        &(Work){g_strdup(path), NULL, g_object_ref(self->report),
                                self->previous ? g_object_ref(self->previous) : NULL, with_values});
}

static void rf_review_finalize(GObject *object)
{
    RfReview *self = RF_REVIEW(object);
    forget(self);
    g_object_unref(self->roots);
    g_free(self->path);
    G_OBJECT_CLASS(rf_review_parent_class)->finalize(object);
}

static void rf_review_class_init(RfReviewClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_review_finalize;
    g_signal_new("changed", RF_TYPE_REVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
    g_signal_new("told", RF_TYPE_REVIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_STRING);
}

static void rf_review_init(RfReview *self)
{
    self->roots = g_list_store_new(G_TYPE_OBJECT);
}

RfReview *rf_review_new(void)
{
    return g_object_new(RF_TYPE_REVIEW, NULL);
}
