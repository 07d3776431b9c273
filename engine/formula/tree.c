#include "formula/tree.h"

static void node_free(gpointer data)
{
    RfNode *node = data;
    if (node->kind == RF_NODE_FUNCTION) {
        if (node->prepared)
            node->free_prepared(node->prepared);
        g_free(node->arguments);
    }
    g_free(node);
}

static void tree_clear(gpointer data)
{
    RfTree *tree = data;
    g_ptr_array_unref(tree->nodes);
    rf_arena_clear(&tree->arena);
    g_free(tree->text);
}

RfTree *rf_tree_new(const char *text)
{
    RfTree *tree = rf_shared_new(sizeof *tree, tree_clear);
    tree->text = g_strdup(text);
    tree->nodes = g_ptr_array_new_with_free_func(node_free);
    return tree;
}

RfNode *rf_tree_add(RfTree *tree, RfNodeKind kind, RfType type, RfText source)
{
    RfNode *node = g_new0(RfNode, 1);
    node->kind = kind;
    node->type = type;
    node->source = source;
    g_ptr_array_add(tree->nodes, node);
    return node;
}

static void formula_clear(gpointer data)
{
    rf_unref(((RfFormula *)data)->tree);
}

RfFormula *rf_tree_formula(RfTree *tree, const RfNode *root)
{
    RfFormula *formula = rf_shared_new(sizeof *formula, formula_clear);
    formula->tree = rf_ref(tree);
    formula->root = root;
    return formula;
}

GPtrArray *rf_node_list(const RfNode *node)
{
    GPtrArray *nodes = g_ptr_array_new();
    g_ptr_array_add(nodes, (gpointer)node);
    for (guint next = 0; next < nodes->len; next++) {
        const RfNode *parent = nodes->pdata[next];
        for (guint i = 0; i < parent->n_arguments; i++)
            g_ptr_array_add(nodes, parent->arguments[i]);
    }
    return nodes;
}

static gboolean equal_but_for_arguments(const RfNode *a, const RfNode *b)
{
    if (a->kind != b->kind || a->type != b->type || a->n_arguments != b->n_arguments)
        return FALSE;
    switch (a->kind) {
    case RF_NODE_CONSTANT:
        return a->value.state == b->value.state && a->value.value == b->value.value &&
               a->value.detail == b->value.detail && rf_text_equal(a->value.text, b->value.text);
    case RF_NODE_INTERVAL:
        return memcmp(&a->interval, &b->interval, sizeof a->interval) == 0;
    case RF_NODE_FUNCTION:
        /* What was prepared may stand for arguments that are gone. */
        return a->function == b->function &&
               ((!a->prepared && !b->prepared) || rf_text_equal(a->source, b->source));
    default:
        return a->index == b->index;
    }
}

gboolean rf_node_equal(const RfNode *a, const RfNode *b)
{
    for (; equal_but_for_arguments(a, b); a = a->arguments[0], b = b->arguments[0]) {
        if (!a->n_arguments)
            return TRUE;
        for (guint i = 1; i < a->n_arguments; i++)
            if (!rf_node_equal(a->arguments[i], b->arguments[i]))
                return FALSE;
    }
    return FALSE;
}

RfText rf_node_name(const RfNode *node)
{
    return node->kind == RF_NODE_COLUMN ? rf_text(node->name) : node->source;
}
