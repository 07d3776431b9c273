#pragma once

#include "exec/operator.h"

typedef struct _RfStep RfStep;
typedef struct RfBinding RfBinding;
typedef struct RfEnvironment RfEnvironment;
typedef struct RfSqlStep RfSqlStep;

/* What a setting holds, which decides its JSON, its validation and its row in the form. */
typedef enum {
    RF_SETTING_TEXT,         /* "…" */
    RF_SETTING_LONG_TEXT,    /* "…" of several lines */
    RF_SETTING_TEXTS,        /* ["…"] */
    RF_SETTING_VALUE,        /* text, a number or a boolean */
    RF_SETTING_BOOLEAN,      /* true */
    RF_SETTING_INTEGER,      /* 0 or more */
    RF_SETTING_FRACTION,     /* 0 to 1 */
    RF_SETTING_CHOICE,       /* one of `choices` */
    RF_SETTING_SOURCE_PATH,  /* a file that the step reads */
    RF_SETTING_OUTPUT_PATH,  /* a file that the step writes */
    RF_SETTING_COLUMN,       /* "name" */
    RF_SETTING_COLUMNS,      /* ["name", "wk*"] */
    RF_SETTING_FORMULA,      /* "…" */
    RF_SETTING_FORMULAS,     /* [{"name", "expr"}] */
    RF_SETTING_ROUTES,       /* [{"name", "where"}]; each name is a port, before the declared ones */
    RF_SETTING_NEW_NAMES,    /* {column: "new name"} */
    RF_SETTING_TYPES,        /* {column: "type"} */
    RF_SETTING_REPLACEMENTS, /* {"value": "new value"} */
    RF_SETTING_SORT_KEYS,    /* [name or {"column", "descending"}] */
    RF_SETTING_JOIN_KEYS,    /* [name or {"left", "right"}] */
    RF_SETTING_FLOW_PATH,    /* another flow */
    RF_SETTING_PARAMETERS,   /* {"parameter of that flow": text, a number or a boolean} */
} RfSettingKind;

typedef enum {
    RF_SETTING_REQUIRED = 1 << 0,       /* the step cannot run while it is absent or empty (and shown) */
    RF_SETTING_NULLABLE = 1 << 1,       /* null is a value of its own; `empty_label` says what it means */
    RF_SETTING_ADVANCED = 1 << 2,       /* folded away in the form */
    RF_SETTING_SECOND_INPUT = 1 << 3,   /* its columns are the second input's */
    RF_SETTING_OWN_COLUMNS = 1 << 4,    /* its columns are the step's own, as a source's are */
    RF_SETTING_AGGREGATES = 1 << 5,     /* its formulas are over aggregates */
    RF_SETTING_WINDOW = 1 << 6,         /* its formulas may use window functions and aggregates */
    RF_SETTING_COSMETIC = 1 << 7,       /* changes no row, so it is in no fingerprint */
    RF_SETTING_NAMES_COLUMNS = 1 << 8,  /* its text, or each of its texts, is the name of a new column */
    RF_SETTING_SQL = 1 << 9,            /* long text that is SQL */
    RF_SETTING_PYTHON = 1 << 10,        /* long text that is Python */
    RF_SETTING_COMMAND = 1 << 11,       /* texts that are a program and its arguments */
    RF_SETTING_DATABASE = 1 << 12,      /* text that is a database's URL: see formats/database-url.h */
    RF_SETTING_TABLE = 1 << 13,         /* text that names a table of that database */
    RF_SETTING_SPARK_PROFILE = 1 << 14, /* text that names a Spark profile of the workspace */
} RfSettingFlags;

typedef struct {
    const char *value;
    const char *label;
} RfChoice;

typedef struct {
    const char *name;
    RfSettingKind kind;
    const char *label;
    const char *help; /* a sentence or two, for the form and the reference */
    RfSettingFlags flags;
    const char *fallback;    /* the default, as JSON; NULL if the setting is then absent */
    const char *initial;     /* as JSON: what a step added in the editor starts with, if not the default */
    const char *empty_label; /* what absence means, such as "Detect" or "All columns" */
    const RfChoice *choices; /* ends with {NULL}. For other kinds than choice, suggestions */
    /* It applies, and is shown, only while another setting has one of some values: "algorithm=a|b",
     * "rows=false", or "separator=" for while that one is absent. */
    const char *when;
} RfSetting;

typedef struct {
    const char *name;
    const char *label;
    const char *help;
} RfPort;

typedef enum {
    RF_CATEGORY_FILES,
    RF_CATEGORY_ROWS,
    RF_CATEGORY_COLUMNS,
    RF_CATEGORY_ARRANGE,
    RF_CATEGORY_COMBINE,
    RF_CATEGORY_SUMMARIZE,
    RF_CATEGORY_FLOWS,
    RF_N_CATEGORIES,
} RfCategory;

typedef enum {
    RF_STEP_OUTPUT = 1 << 0,       /* writes somewhere, and has no ports */
    RF_STEP_ROW_ERRORS = 1 << 1,   /* can meet row errors: has `on_error`, and an errors port with `reject` */
    RF_STEP_LATE_COLUMNS = 1 << 2, /* its columns are known only once it has run */
    RF_STEP_TRANSPARENT = 1 << 3,  /* passes its input on, and changes no fingerprint */
    RF_STEP_MATCHES = 1 << 4, /* pairs the rows of two inputs; its first two ports are the unmatched ones */
    RF_STEP_GOAL = 1 << 5,    /* runs even where no output follows it */
    /* Rows added at the end of its first input only add rows at the end of its ports (a join's right_only
     * aside). An output can add them to what it wrote before. */
    RF_STEP_ROW_WISE = 1 << 6,
    RF_STEP_VOLATILE = 1 << 7,      /* its rows depend on a server, a script or an unseeded draw */
    RF_STEP_NEEDS_TRUST = 1 << 8,   /* it runs a program or contacts a server */
    RF_STEP_SPARES_INPUTS = 1 << 9, /* it goes on without an input whose file is missing and ignored */
    RF_STEP_NEEDS_SPARK = 1 << 10,  /* a source whose files only Spark can read */
} RfStepFlags;

#define RF_ANY_INPUTS G_MAXUINT

/* The parts of one file or server that a step uses, where other steps may use its other parts. */
typedef struct {
    char *file;       /* absolute; or else NULL, and */
    char *server;     /* text that all the spellings of its address share */
    const char *noun; /* "table", "sheet" */
    GPtrArray *names; /* it frees them; each in a spelling that all the names of that part share */
} RfParts;

/* All that Riffle knows of a kind of step. The form, the JSON, validation, the fingerprint and the reference
 * page are made from it. */
typedef struct {
    const char *name;     /* "read-csv" */
    const char *label;    /* "Read CSV" */
    const char *help;     /* a first sentence that can stand alone in a list, then the details */
    const char *keywords; /* other words that people search for it by */
    RfCategory category;
    RfStepFlags flags;
    guint n_inputs;                  /* RF_ANY_INPUTS is one or more */
    const char *const *input_labels; /* where there are two */
    const RfSetting *settings;       /* ends with {NULL} */
    const RfPort *ports;             /* its own, from RF_PORT_EXTRA; ends with {NULL}; may be NULL */

    /* The flags that depend on its settings; may be NULL. */
    RfStepFlags (*more_flags)(RfStep *step);
    /* One short line for the canvas, from settings that may be incomplete; may return NULL. */
    char *(*summarize)(RfStep *step);
    /* Checks the settings against the inputs' columns and makes the operator. The inputs are all there, and
     * so are the required settings. Runs off the main thread, on a frozen flow. */
    RfOperator *(*bind)(RfBinding *binding, GError **error);
    /* Fills in the parts that it reads or, as an output, writes, from settings that may be incomplete. They
     * then clash in place of its whole file. It contacts no server. May be NULL. */
    void (*find_parts)(RfStep *step, RfEnvironment *environment, RfParts *parts);
    /* Writes what the operator that `bind` made does as SQL: see sql/step.h. NULL if no database can. */
    void (*translate)(RfOperator *op, RfSqlStep *sql);
} RfStepType;

const char *rf_category_label(RfCategory category);
