#pragma once

#include "formula/formula.h"
#include "formula/functions.h"

#include <stdbool.h>

/* A checked formula as a tree of nodes, and how operators and functions are declared.
 *
 * A chain such as a + b + c + … grows along first arguments and may be of any length, so code follows those
 * with a loop. Every other way down is bounded by RF_MAX_NESTING. */

typedef struct RfBinder RfBinder;
typedef struct RfFrame RfFrame;
typedef struct RfNode RfNode;
typedef struct RfWork RfWork;

typedef struct {
    RfFunctionInfo info; /* of an operator, only the name */

    /* A letter for each argument, which is converted to fit:
     *
     *   t  text      n  number              d  date or datetime
     *   b  boolean   i  whole number        v  anything; `bind` sees to it
     *
     * Where an argument is empty the result is, unless its letter is a capital. */
    const char *parameters;
    guint optional;   /* how many of the last may be left out */
    gboolean repeats; /* the last may be given again and again */
    RfType type;      /* of the result, unless `bind` sets another */
    int option;       /* tells apart functions that share their code */

    /* Further checks and preparation. Returns the node or one to use instead; NULL after an error. */
    RfNode *(*bind)(RfBinder *binder, RfNode *node);

    /* The result for one row. Its text is a view of an argument's, or comes from rf_work_text(). */
    RfValue (*cell)(RfWork *work, const RfValue *arguments);
    /* Used instead, if given: fills `work->result` for all rows, or replaces it with a sealed column. */
    void (*columns)(RfWork *work);
    /* Used instead of both, if given: evaluates each argument itself, for just the rows that need it. */
    RfColumn *(*branch)(const RfNode *node, RfFrame *frame);
} RfFunction;

typedef struct {
    gint64 months, days, microseconds;
} RfInterval;

typedef enum {
    RF_NODE_CONSTANT,
    RF_NODE_INTERVAL,
    RF_NODE_COLUMN,
    RF_NODE_CALL, /* the result of an aggregate or window function */
    RF_NODE_FUNCTION,
} RfNodeKind;

struct RfNode {
    RfNodeKind kind;
    RfType type;
    bool untyped;      /* as in RfField; null and '' are, too */
    RfDoubt doubt;     /* as in RfField */
    bool may_mismatch; /* some of its cells may be mismatched */
    bool literal;      /* a constant that was written out, and so is the same in every run */
    RfText source;
    union {
        RfValue value; /* its text is in the tree's arena */
        RfInterval interval;
        struct {
            guint index;      /* of the column or the call */
            const char *name; /* of the column */
        };
        struct {
            const RfFunction *function;
            RfNode **arguments;
            gpointer prepared; /* by `bind`, from constant arguments */
            GDestroyNotify free_prepared;
        };
    };
    guint n_arguments;
};

/* Owns the nodes of one formula and of its calls. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    char *text;
    GPtrArray *nodes;
    RfArena arena;
} RfTree;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfTree, rf_unref)

struct RfFormula {
    RfShared shared;
    RfTree *tree;
    const RfNode *root;
};

RfTree *rf_tree_new(const char *text);
RfNode *rf_tree_add(RfTree *tree, RfNodeKind kind, RfType type, RfText source);
RfFormula *rf_tree_formula(RfTree *tree, const RfNode *root);

/* The node and all below it, level by level. */
GPtrArray *rf_node_list(const RfNode *node);
/* Whether the two compute the same in the same way. */
gboolean rf_node_equal(const RfNode *a, const RfNode *b);
/* What a message calls it: a column's name, or else its source. */
RfText rf_node_name(const RfNode *node);

static inline char rf_function_parameter(const RfFunction *function, guint index)
{
    return function->parameters[MIN(index, strlen(function->parameters) - 1)];
}
