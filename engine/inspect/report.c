#include "inspect/report.h"

#include "flow/flow-id.h"

static GType get_item_type(GListModel *model)
{
    return RF_TYPE_FINDING;
}

static guint get_n_items(GListModel *model)
{
    return RF_REPORT(model)->findings->len;
}

static gpointer get_item(GListModel *model, guint position)
{
    const GPtrArray *findings = RF_REPORT(model)->findings;
    return position < findings->len ? g_object_ref(findings->pdata[position]) : NULL;
}

static void list_model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RfReport, rf_report, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void rf_report_finalize(GObject *object)
{
    RfReport *self = RF_REPORT(object);
    g_free(self->flow_id);
    g_free(self->flow_name);
    g_free(self->flow_path);
    g_ptr_array_unref(self->findings);
    g_ptr_array_unref(self->dismissed);
    G_OBJECT_CLASS(rf_report_parent_class)->finalize(object);
}

static void rf_report_class_init(RfReportClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_report_finalize;
}

static void rf_report_init(RfReport *self)
{
    self->findings = g_ptr_array_new_with_free_func(g_object_unref);
    self->dismissed = g_ptr_array_new_with_free_func(g_object_unref);
}

static char *name_after_file(const char *path)
{
    char *name = g_filename_display_basename(path);
    char *extension = strrchr(name, '.');
    if (extension && extension > name)
        *extension = '\0';
    return name;
}

RfReport *rf_report_new(RfFlow *flow, const char *path)
{
    RfReport *self = g_object_new(RF_TYPE_REPORT, NULL);
    self->flow_path = flow ? g_strdup(rf_flow_path(flow)) : g_canonicalize_filename(path, NULL);
    self->flow_id = rf_flow_dup_id(flow, self->flow_path);
    self->flow_name = flow ? g_strdup(rf_flow_name(flow)) : name_after_file(path);
    self->created = g_get_real_time();
    return self;
}

static int worst_first(gconstpointer a, gconstpointer b)
{
    return (int)(*(RfFinding *const *)b)->severity - (int)(*(RfFinding *const *)a)->severity;
}

void rf_report_sort(RfReport *self)
{
    g_ptr_array_sort(self->findings, worst_first);
    g_ptr_array_sort(self->dismissed, worst_first);
}

RfSeverity rf_report_severity(RfReport *self)
{
    return self->findings->len ? RF_FINDING(self->findings->pdata[0])->severity : RF_SEVERITY_NONE;
}

guint rf_report_count(RfReport *self, RfSeverity severity)
{
    guint count = 0;
    for (guint i = 0; i < self->findings->len; i++)
        count += ((RfFinding *)self->findings->pdata[i])->severity == severity;
    return count;
}

GPtrArray *rf_report_by_flow(RfReport *self, RfSeverity least)
{
    GPtrArray *flows = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < self->findings->len; i++) {
        RfFinding *finding = self->findings->pdata[i];
        if (finding->severity < least)
            break;
        g_autofree char *key =
            g_strjoin("\n", finding->flow_id, finding->flow_name, finding->flow_path, NULL);
        GPtrArray *findings = g_hash_table_lookup(known, key);
        if (!findings) {
            findings = g_ptr_array_new_with_free_func(g_object_unref);
            g_ptr_array_add(flows, findings);
            g_hash_table_insert(known, g_steal_pointer(&key), findings);
        }
        g_ptr_array_add(findings, g_object_ref(finding));
    }
    return flows;
}

GPtrArray *rf_report_difference(RfReport *self, RfReport *other)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < other->findings->len; i++)
        g_hash_table_add(keys, rf_finding_key(other->findings->pdata[i]));
    GPtrArray *lacking = g_ptr_array_new_with_free_func(g_object_unref);
    for (guint i = 0; i < self->findings->len; i++) {
        g_autofree char *key = rf_finding_key(self->findings->pdata[i]);
        if (!g_hash_table_contains(keys, key))
            g_ptr_array_add(lacking, g_object_ref(self->findings->pdata[i]));
    }
    return lacking;
}
