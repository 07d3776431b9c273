#pragma once

#include <glib.h>

/* What the editor and the reference say about each function. */

typedef enum {
    RF_FUNCTION_SCALAR,
    RF_FUNCTION_AGGREGATE, /* in a group, a pivot or a window */
    RF_FUNCTION_WINDOW,    /* only in a window */
} RfFunctionKind;

/* The examples of aggregate and window functions are over a column x with these cells, in this order; the
 * window is ordered by x. */
#define RF_EXAMPLE_CELLS "1, 3, 4, 4"

typedef struct {
    const char *name;
    const char *signature; /* "round(number[, places])" */
    const char *help;      /* plain sentences */
    const char *example;   /* a formula */
    /* What the example gives, in written form. For a window function, each row's result, with ", " between
     * them and "empty" for an empty one. */
    const char *result;
    const char *family; /* "Logic", "Number", "Text", "Date", "Conversion", "Aggregate" or "Window" */
    RfFunctionKind kind;
} RfFunctionInfo;

/* All of them, family by family. */
guint rf_function_count(void);
const RfFunctionInfo *rf_function_info(guint index);
