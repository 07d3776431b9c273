#pragma once

#include "formula/tree.h"

/* Makes checked nodes for the parser: finds what names mean, fits types and folds constants. Whatever returns
 * a node returns NULL once `error` is set. */
struct RfBinder {
    RfTree *tree;
    const RfScope *scope;
    gboolean in_call; /* among the arguments of an aggregate or window function */
    GError **error;
};

/* `at` points into the tree's text. */
RfNode *rf_bind_fail(RfBinder *binder, const char *at, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Fails at a node with the message of `cause`. */
RfNode *rf_bind_fail_with(RfBinder *binder, const RfNode *node, const GError *cause);
/* Such as “price” is a number. */
char *rf_bind_describe(const RfNode *node);

/* Copies the value's text. */
RfNode *rf_bind_constant(RfBinder *binder, const RfValue *value, RfText source);
RfNode *rf_bind_null(RfBinder *binder, RfText source);
RfNode *rf_bind_column(RfBinder *binder, const char *name, RfText source);
RfNode *rf_bind_parameter(RfBinder *binder, const char *name, RfText source);
RfNode *rf_bind_apply(RfBinder *binder, const RfFunction *function, RfNode *const *arguments, guint count,
                      RfText source);

/* Its cells as values of `type`. Text is converted, and a cell that is or becomes mismatched is a row error,
 * except that anything can be text. */
RfNode *rf_bind_as(RfBinder *binder, RfNode *node, RfType type);
/* The same for each argument of a function, from `first` on, whose order must be known too. Returns `node`.
 */
RfNode *rf_bind_arguments_as(RfBinder *binder, RfNode *node, guint first, RfType type);
/* Its cells as `type`, with mismatched ones passing through. */
RfNode *rf_bind_blend(RfBinder *binder, RfNode *node, RfType type);
/* Fails if `check` refuses the doubt that the node has. */
gboolean rf_bind_check_doubt(RfBinder *binder, const RfNode *node, RfFieldCheck check);
/* Fails if the node is an interval. */
RfNode *rf_bind_not_interval(RfBinder *binder, RfNode *node);

static inline gboolean rf_type_is_time(RfType type)
{
    return type == RF_TYPE_DATE || type == RF_TYPE_DATETIME;
}

static inline gboolean rf_node_is_constant_text(const RfNode *node)
{
    return node->kind == RF_NODE_CONSTANT && node->type == RF_TYPE_TEXT && node->value.state == RF_VALID;
}

/* Whether the node is constant text that reads as `type` without the help that a declared type gets. */
gboolean rf_node_reads_as(const RfNode *node, RfType type);
/* The node's type; but date or datetime if it is constant text that spells one. */
RfType rf_node_time_type(const RfNode *node);
