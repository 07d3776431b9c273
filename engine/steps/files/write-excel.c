#include "steps/files/write-excel.h"

#include "flow/binding.h"
#include "formats/workbook-write.h"
#include "formats/workbook.h"

#define FIRST_SHEET "Sheet1"

/* What the writers of one file share. */
typedef struct {
    RfShared shared;
    RfReplacement *file;
    gboolean committed;
    GError *failure;
} Book;

typedef struct {
    RfOperator op;
    char *path, *sheet, *temp_dir;
    gboolean overwrite;
    RfSheetDraft *draft;
    Book *book;
} ExcelWriter;

static void clear_book(gpointer data)
{
    Book *book = data;
    rf_replacement_free(book->file);
    g_clear_error(&book->failure);
}

static void clear(RfOperator *op)
{
    ExcelWriter *self = (ExcelWriter *)op;
    g_clear_pointer(&self->draft, rf_sheet_draft_free);
    rf_unref(self->book);
    g_free(self->temp_dir);
    g_free(self->sheet);
    g_free(self->path);
}

static gboolean start(RfOperator *op, GError **error)
{
    ExcelWriter *self = (ExcelWriter *)op;
    self->draft = rf_sheet_draft_new(self->sheet, op->inputs[0], self->temp_dir, error);
    return self->draft != NULL;
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    ExcelWriter *self = (ExcelWriter *)op;
    g_autoptr(GBytes) rows = rf_sheet_draft_prepare(self->draft, batch, error);
    rf_task_enter(task);
    return rows && rf_task_check(task, error) && rf_sheet_draft_add(self->draft, rows, batch->n_rows, error);
}

/* `written` is a set of rf_sheet_key(). */
static gboolean check_nothing_lost(const char *path, GHashTable *written, GError **error)
{
    if (g_str_equal(path, "-") || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return TRUE;
    g_autoptr(RfInput) input = rf_input_open(path, NULL, NULL, NULL, error);
    if (!input || !rf_may_be_workbook(input))
        return input != NULL;
    g_autoptr(RfWorkbook) workbook = rf_workbook_open(input, NULL);
    if (!workbook)
        return rf_fail(
            error, RF_ERROR_FILE,
            "%s cannot be read, and may hold sheets that would be lost. Choose another file, or turn on "
            "overwrite",
            rf_input_name(input));
    for (guint i = 0; i < workbook->sheets->len; i++) {
        const RfSheet *sheet = workbook->sheets->pdata[i];
        g_autofree char *key = rf_sheet_key(sheet->name);
        if (!g_hash_table_contains(written, key))
            return rf_fail(
                error, RF_ERROR_FILE,
                "%s has the sheet “%s”, which this flow does not write and which would be lost. Choose "
                "another file, or turn on overwrite",
                rf_input_name(input), sheet->name);
    }
    return TRUE;
}

gboolean rf_excel_writers_gather(const GPtrArray *writers, GError **error)
{
    const ExcelWriter *first = writers->pdata[0];
    g_autoptr(GPtrArray) drafts = g_ptr_array_new();
    g_autoptr(GHashTable) written = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Book *book = rf_shared_new(sizeof *book, clear_book);
    gboolean overwrite = FALSE;
    for (guint i = 0; i < writers->len; i++) {
        ExcelWriter *writer = writers->pdata[i];
        writer->book = i ? rf_ref(book) : book;
        overwrite |= writer->overwrite;
        g_ptr_array_add(drafts, writer->draft);
        g_hash_table_add(written, rf_sheet_key(writer->sheet));
    }
    return (overwrite || check_nothing_lost(first->path, written, error)) &&
           (book->file = rf_replacement_new(first->path, error)) &&
           rf_workbook_write(drafts, book->file, first->op.cancellable, error) &&
           rf_replacement_sync(book->file, error);
}

static gboolean commit(RfOperator *op, GError **error)
{
    Book *book = ((ExcelWriter *)op)->book;
    if (!book->committed)
        rf_replacement_commit(book->file, &book->failure);
    book->committed = TRUE;
    if (book->failure)
        g_propagate_error(error, g_error_copy(book->failure));
    return !book->failure;
}

static const char *sheet_of(RfStep *step)
{
    const char *sheet = rf_step_get_text(step, "sheet");
    return sheet && *sheet ? sheet : FIRST_SHEET;
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    static const RfOperatorClass class = {
        .size = sizeof(ExcelWriter), .start = start, .push = push, .commit = commit, .clear = clear};
    if (!rf_sheet_check(sheet_of(binding->step), binding->inputs[0], error))
        return NULL;
    char *path = rf_environment_path(binding->environment, binding->step, "path", error);
    if (!path)
        return NULL;
    ExcelWriter *self = rf_binding_new_operator(binding, &class);
    self->path = path;
    self->sheet = g_strdup(sheet_of(binding->step));
    self->temp_dir = g_strdup(binding->environment->temp_dir);
    self->overwrite = rf_step_get_boolean(binding->step, "overwrite");
    return &self->op;
}

static void find_parts(RfStep *step, RfEnvironment *environment, RfParts *parts)
{
    parts->file = rf_environment_file(environment, step, RF_SETTING_OUTPUT_PATH);
    if (g_strcmp0(parts->file, "-") == 0)
        g_clear_pointer(&parts->file, g_free);
    parts->noun = "sheet";
    g_ptr_array_add(parts->names, rf_sheet_key(sheet_of(step)));
}

static char *summarize(RfStep *step)
{
    return g_strdup(sheet_of(step));
}

const RfStepType rf_step_write_excel = {
    .name = "write-excel",
    .label = "Write Excel",
    .help =
        "Saves the rows as a sheet of an Excel workbook (.xlsx). Steps that name the same file each write a "
        "sheet of it, and it is replaced only if they all succeed.",
    .keywords = "save export output file xlsx workbook spreadsheet sheet",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_OUTPUT,
    .n_inputs = 1,
    .settings =
        (const RfSetting[]){
            {"path", RF_SETTING_OUTPUT_PATH, "File", "The workbook to write. Missing folders are made.",
             RF_SETTING_REQUIRED},
            {"sheet", RF_SETTING_TEXT, "Sheet", "The sheet's name, of up to 31 characters.",
             .fallback = "\"" FIRST_SHEET "\""},
            {"overwrite", RF_SETTING_BOOLEAN, "Discard other sheets",
             "Replaces the workbook even if it has sheets that this flow does not write. They are lost.",
             .fallback = "false"},
            {NULL},
        },
    .summarize = summarize,
    .bind = bind_step,
    .find_parts = find_parts,
};
