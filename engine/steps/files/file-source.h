#pragma once

#include "flow/binding.h"
#include "formats/input.h"

/* The operator of every step that reads files. It finds the files, unites their columns by name, adds those
 * of key=value folders and `file_column`, leaves out the files that a filter rules out, and shares the others
 * among the workers. A format only says how one file is examined and read. */

#define RF_TYPES_SETTING \
    { \
        "types", RF_SETTING_TYPES, "Column types", \
            "Types to use instead of the detected ones. In a column declared a number, 007 is 7.", \
            RF_SETTING_OWN_COLUMNS \
    }

/* A file source's settings start with the first of these and end with the others. */
#define RF_SOURCE_PATH_SETTING \
    { \
        "path", RF_SETTING_SOURCE_PATH, "File", \
            "The file to read, or a pattern such as sales/*.csv for several; - is standard input.", \
            RF_SETTING_REQUIRED \
    }
#define RF_FILE_COLUMN_SETTING \
    { \
        "file_column", RF_SETTING_TEXT, "Column for the file's name", \
            "Adds a column of this name that says which file each row came from.", RF_SETTING_ADVANCED, \
            .empty_label = "None" \
    }
#define RF_IGNORE_MISSING_SETTING \
    { \
        "ignore_missing", RF_SETTING_BOOLEAN, "Go on if the file is missing", \
            "Skips the steps that depend on the file, with a warning, instead of failing.", \
            RF_SETTING_ADVANCED, .fallback = "false" \
    }
#define RF_FILE_SOURCE_SETTINGS \
    RF_TYPES_SETTING, \
        {"empty_values", RF_SETTING_TEXTS, "Values that mean empty", \
         "Cells with exactly this text are empty, in every column.", RF_SETTING_ADVANCED}, \
        RF_FILE_COLUMN_SETTING, RF_IGNORE_MISSING_SETTING

#define RF_UNKNOWN_CHUNKS G_MAXUINT64

typedef struct RfFileSource RfFileSource;

/* One file, or one sheet of one: the start of a format's own struct, which starts zeroed. */
typedef struct {
    RfFileSource *source;
    char *path;     /* absolute, or "-" */
    char *name;     /* for messages and rf_origin(): its path from the folder where the glob starts */
    char *sheet;    /* one of `list_sheets`, or NULL */
    guint64 size;   /* as stored; 0 for a pipe. Give rf_task_progress() this much in all */
    guint64 before; /* the sizes of the files before it */
    const RfRemoteFile *remote; /* what stands in for it, during `examine` only; or NULL */
    RfInput *input;             /* see rf_source_file_open() */

    /* Set by `examine`. */
    RfSchema *schema;
    guint64 n_chunks; /* RF_UNKNOWN_CHUNKS at first: it is then read until a chunk says RF_PRODUCE_DONE */
    GArray *detected; /* see rf_detected_add(); may stay NULL */

    /* Set before `open`. */
    guint8 *needed; /* a flag for each of its own columns */
    guint64 limit;  /* stop after about this many bytes, and set the operator's `partial`; or G_MAXUINT64 */

    struct RfFilePlace *place; /* private */
} RfSourceFile;

/* `examine` is required, and so is `read` unless only Spark reads the format. */
typedef struct {
    gsize size; /* of the struct that starts with RfSourceFile */

    /* The sheets to read of a file, each of which then becomes an RfSourceFile of its own. */
    GStrv (*list_sheets)(RfFileSource *source, const char *path, GError **error);
    /* Finds the file's columns, with the source's `types` for those that it has; that may take a pass over
     * it. Called while binding, for several files at once. It keeps nothing open but `input`. */
    gboolean (*examine)(RfSourceFile *file, GError **error);
    /* Around the reading of the file's chunks; a file that is left out gets neither. */
    gboolean (*open)(RfSourceFile *file, GError **error);
    void (*close)(RfSourceFile *file);
    /* As an operator's `produce`, with the file's own chunks from 0. Rows go to rf_source_file_emit(). */
    RfProduce (*read)(RfSourceFile *file, RfTask *task, guint64 chunk, GError **error);
    /* A column of an emitted batch as the text that the file has, sealed, for where other files make the
     * column text. Without it, the cells' written forms are used. */
    RfColumn *(*texts)(RfSourceFile *file, RfBatch *batch, guint column);
    void (*clear)(RfSourceFile *file);

    /* As an operator's. */
    gboolean (*start)(RfFileSource *source, GError **error);
    char *(*mark)(RfFileSource *source, GError **error);
    gboolean first_is_model; /* the first file is examined before the others, which may look at it */
} RfFileFormat;

struct RfFileSource {
    RfOperator op;
    const RfFileFormat *format;
    gpointer options; /* the format's own */
    RfEnvironment *environment;
    GHashTable *types;  /* column name to RfType. A file need not have them all: use rf_schema_find() */
    GStrv empty_values; /* NULL if there are none */
    GPtrArray *files;   /* of RfSourceFile, in the order of their rows */

    struct RfFileColumns *columns; /* private */
    struct RfFileQueue *queue;     /* private */
};

/* Takes over `options`, a shared struct or NULL. A step's `sheet_column` is filled as `file_column` is. A
 * step without a `path` has one file, whose `path` is NULL. */
RfOperator *rf_file_source_new(RfBinding *binding, const RfFileFormat *format, gpointer options,
                               GError **error);

/* For `examine`: sets the file's `input`, which is decompressed if need be. The source keeps it open only
 * while the file is examined or read. `encoding` may be NULL. */
gboolean rf_source_file_open(RfSourceFile *file, const char *encoding, GError **error);

/* Sends on `batch`, which has the file's own columns (the needed ones at least) and origins, and stays the
 * caller's. `errors` (may be NULL) are settled as by rf_task_settle(). */
gboolean rf_source_file_emit(RfSourceFile *file, RfTask *task, RfBatch *batch, const RfRowErrors *errors,
                             GError **error);

/* Which of the file's own columns fills a column of the source; -1 if none does. */
int rf_source_file_column(const RfSourceFile *file, guint column);
/* NULL, or a cell for each file, which fills the column in the rows of a file that lacks it. */
RfColumn *rf_file_columns_constants(const RfFileSource *source, guint column);
