#include "steps/files/file-source.h"

static gboolean examine(RfSourceFile *file, GError **error)
{
    file->schema = rf_ref(file->remote->schema);
    return TRUE;
}

/* The operator only unites the columns: Spark reads the rows. */
static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    static const RfFileFormat format = {.size = sizeof(RfSourceFile), .examine = examine};
    return rf_file_source_new(binding, &format, NULL, error);
}

const RfStepType rf_step_read_parquet = {
    .name = "read-parquet",
    .label = "Read Parquet",
    .help =
        "Reads a table from Parquet files, through Apache Spark. Previews show a sample that was taken on "
        "Spark, and the flow runs there.",
    .keywords = "open import load source input file spark cluster hdfs s3 lake",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_NEEDS_SPARK,
    .settings =
        (const RfSetting[]){
            {"path", RF_SETTING_SOURCE_PATH, "File",
             "A file, a folder of them or a pattern, on this computer or at an address such as hdfs://….",
             RF_SETTING_REQUIRED},
            RF_FILE_COLUMN_SETTING,
            RF_IGNORE_MISSING_SETTING,
            {NULL},
        },
    .bind = bind_step,
};
