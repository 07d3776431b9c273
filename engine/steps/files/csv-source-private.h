#pragma once

#include "steps/files/csv-source.h"

/* What detection looks at of a file past the source's first RF_DETECTED_BYTES. */
#define RF_CSV_GLANCE ((guint64)64 << 10)

/* A file source's `options`. */
typedef struct {
    RfShared shared;
    RfCsvOptions options;
    char *encoding;
    gboolean incremental;
    RfInput *input;
    JsonNode *mark; /* of the last run, while it may hold; or NULL */

    GMutex sharing;                /* guards the rest */
    const RfCsvLayout *models[16]; /* those of some files, each with other columns */
    guint n_models;
} RfCsvSettings;

typedef struct {
    RfSourceFile file;
    RfCsvLayout *layout;
    gsize chunk_size;
    guint64 first; /* where this run's first row starts */

    /* In turn. */
    guint64 next; /* where the next row starts */
    guint64 next_line;
    guint64 short_rows;
    guint64 progress;
    gboolean has_footer; /* the file ends in rows that are left out only because they are last */
    gboolean ended;

    /* Of an incremental source. */
    JsonNode *marked;  /* the mark's entry for a file of this name, or NULL */
    char *version;     /* from before it was opened */
    gboolean settled;  /* no added row could change the layout */
    GArray *digests;   /* see rf_digest_file(); NULL until it is hashed */
    char *digest;      /* of the whole file, from before its rows are read */
    gboolean detected; /* its layout, in this run; or else that is the mark's */
} RfCsvFile;

RfCsvLayout *rf_csv_file_find_layout(RfCsvFile *file, GError **error);
/* Sets `first`, and with it the chunks. */
void rf_csv_file_start_at(RfCsvFile *file, guint64 offset, guint64 line);

/* NULL, with the reason, if no run can go on from `text`. */
JsonNode *rf_csv_mark_parse(const char *text, char **reason);
/* Before the file is opened. Gives it its old layout where that is sure to be found again. */
void rf_csv_increment_recall(RfCsvFile *file);
/* Makes the examined files go on from the mark and returns NULL; or returns why they cannot, after which the
 * source is of no use. */
char *rf_csv_increment_resume(RfFileSource *source);
/* For RfFileFormat. */
gboolean rf_csv_increment_start(RfFileSource *source, GError **error);
char *rf_csv_increment_mark(RfFileSource *source, GError **error);
/* Once it is read: fails if a file was written to other than at its end. */
gboolean rf_csv_increment_check(RfCsvFile *file, GError **error);
