#pragma once

#include "steps/files/file-source.h"

/* What the source knows of one of its files. */
struct RfFilePlace {
    guint index;
    GArray *sources; /* see rf_schema_unite() */
    gboolean left_out;
    gboolean counts;     /* among `files_read`: a workbook does so once */
    guint64 first_chunk; /* among the source's, once its turn has come */
    guint64 claimed, finished;
    GMutex opening; /* guards the next two */
    gboolean opened;
    GError *failure;
};

typedef struct RfFileColumns RfFileColumns;
typedef struct RfFileQueue RfFileQueue;

/* Once the files are examined: sets the source's `columns` and its schema. */
gboolean rf_file_columns_unite(RfFileSource *source, RfStep *step, GError **error);
void rf_file_columns_free(RfFileColumns *columns);
void rf_file_columns_take_guard(RfOperator *op, RfGuard *guard);
/* Sets the file's `needed`. */
void rf_file_columns_need(RfSourceFile *file);

/* The columns that key=value folders on the way from `folder` to each file stand for, in order of first
 * appearance. Adds their names to `names`, and returns for each a sealed text column with a row a file. */
GPtrArray *rf_folder_keys(const GPtrArray *files, const char *folder, GPtrArray *names);
/* The type that reads all of those cells and writes them back the same. */
RfField rf_folder_key_field(RfColumn *texts);

RfFileQueue *rf_file_queue_new(RfFileSource *source);
void rf_file_queue_free(RfFileQueue *queue);
RfProduce rf_file_queue_produce(RfOperator *op, RfTask *task, GError **error);
