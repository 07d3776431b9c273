#include "flow/flow-private.h"
#include "flow/json.h"
#include "flow/paths.h"

static guint changed_signal;

static GType get_item_type(GListModel *model)
{
    return RF_TYPE_STEP;
}

static guint get_n_items(GListModel *model)
{
    return rf_flow_n_steps(RF_FLOW(model));
}

static gpointer get_item(GListModel *model, guint index)
{
    return index < get_n_items(model) ? g_object_ref(rf_flow_step(RF_FLOW(model), index)) : NULL;
}

static void list_model_init(GListModelInterface *interface)
{
    interface->get_item_type = get_item_type;
    interface->get_n_items = get_n_items;
    interface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RfFlow, rf_flow, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))

static void rf_flow_finalize(GObject *object)
{
    RfFlow *flow = RF_FLOW(object);
    rf_history_free(flow->history);
    g_hash_table_unref(flow->by_id);
    g_ptr_array_unref(flow->steps);
    json_node_unref(flow->header);
    g_free(flow->path);
    g_free(flow->folder);
    g_free(flow->file_name);
    G_OBJECT_CLASS(rf_flow_parent_class)->finalize(object);
}

static void rf_flow_class_init(RfFlowClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_flow_finalize;
    changed_signal = g_signal_new("changed", RF_TYPE_FLOW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void rf_flow_init(RfFlow *flow)
{
    flow->steps = g_ptr_array_new_with_free_func(g_object_unref);
    flow->by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    flow->history = rf_history_new();
}

RfFlow *rf_flow_new(const RfStepType *const *types)
{
    RfFlow *flow = g_object_new(RF_TYPE_FLOW, NULL);
    g_autoptr(JsonNode) none = rf_json_seal_object(json_object_new());
    flow->types = types;
    flow->header = rf_json_with_member(NULL, "parameters", none);
    flow->folder = rf_path_folder("flow");
    return flow;
}

RfFlow *rf_flow_freeze(RfFlow *flow)
{
    RfFlow *copy = g_object_new(RF_TYPE_FLOW, NULL);
    copy->types = flow->types;
    copy->header = json_node_ref(flow->header);
    copy->path = g_strdup(flow->path);
    copy->folder = g_strdup(flow->folder);
    copy->file_name = g_strdup(flow->file_name);
    for (guint i = 0; i < flow->steps->len; i++) {
        g_autoptr(RfStep) step = rf_step_new(rf_ref(rf_flow_step(flow, i)->state));
        step->subflow_ports = g_strdupv(rf_flow_step(flow, i)->subflow_ports);
        rf_flow_insert_step(copy, i, step);
    }
    return copy;
}

void rf_flow_emit_changed(RfFlow *flow, RfChange change)
{
    if (change & RF_CHANGE_ROWS)
        rf_flow_read_subflow_ports(flow, FALSE);
    g_signal_emit(flow, changed_signal, 0, change);
}

void rf_flow_insert_step(RfFlow *flow, guint index, RfStep *step)
{
    g_ptr_array_insert(flow->steps, (int)index, g_object_ref(step));
    g_hash_table_insert(flow->by_id, g_strdup(rf_step_id(step)), step);
}

void rf_flow_drop_step(RfFlow *flow, guint index)
{
    g_hash_table_remove(flow->by_id, rf_step_id(rf_flow_step(flow, index)));
    g_ptr_array_remove_index(flow->steps, index);
}

void rf_flow_set_path(RfFlow *flow, const char *path)
{
    g_autofree char *old_path = flow->path; /* `path` may be this */
    g_free(flow->folder);
    g_free(flow->file_name);
    flow->folder = rf_path_folder(path);
    g_autofree char *name = g_path_get_basename(path);
    flow->path = g_build_filename(flow->folder, name, NULL);
    flow->file_name = g_utf8_make_valid(name, -1);
    if (g_str_has_suffix(flow->file_name, ".riffle"))
        *strrchr(flow->file_name, '.') = '\0';
}

const char *rf_flow_path(RfFlow *flow)
{
    return flow->path;
}

const char *rf_flow_folder(RfFlow *flow)
{
    return flow->folder;
}

char *rf_flow_relative_path(RfFlow *flow, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *way = rf_path_relative(flow->folder, absolute);
    if (g_path_is_absolute(way) || g_str_has_prefix(way, "../")) {
        /* It may be nearer than it looks, by way of a linked folder. */
        g_autofree char *folder = rf_path_folder(path);
        g_autofree char *name = g_path_get_basename(path);
        g_autofree char *real = g_build_filename(folder, name, NULL);
        g_free(way);
        way = rf_path_relative(flow->folder, real);
    }
    return rf_path_escape(way);
}

const char *rf_flow_name(RfFlow *flow)
{
    JsonNode *name = rf_json_member(flow->header, "name");
    if (name)
        return json_node_get_string(name);
    return flow->file_name && *flow->file_name ? flow->file_name : "Untitled Flow";
}

JsonObject *rf_flow_parameters(RfFlow *flow)
{
    return json_node_get_object(rf_json_member(flow->header, "parameters"));
}

guint rf_flow_n_steps(RfFlow *flow)
{
    return flow->steps->len;
}

RfStep *rf_flow_step(RfFlow *flow, guint index)
{
    g_assert(index < flow->steps->len);
    return flow->steps->pdata[index];
}

RfStep *rf_flow_find(RfFlow *flow, const char *id)
{
    return id ? g_hash_table_lookup(flow->by_id, id) : NULL;
}

RfStep *rf_flow_resolve(RfFlow *flow, const char *text, const char **port)
{
    g_autofree char *id = g_strdup(text);
    *port = NULL;
    for (;;) {
        RfStep *step = rf_flow_find(flow, id);
        char *dot = strrchr(id, '.');
        if (step || !dot)
            return step;
        *dot = '\0';
        *port = text + (dot - id) + 1;
    }
}
