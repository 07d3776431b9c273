#include "flow/json.h"
#include "formats/sheet-table.h"
#include "steps/files/table-settings.h"

enum {
    GLANCE = 1 << 20, /* what detection looks at of a sheet past the source's first RF_DETECTED_BYTES */
};

typedef struct {
    RfShared shared;
    char *sheet; /* NULL for the first */
    RfRange range;
    RfTableOptions table;
    RfInput *piped; /* standard input, which can be opened only once */
} Settings;

typedef struct {
    RfSourceFile file;
    char *name;
    RfSheetLayout layout;

    /* In turn. */
    RfSheetTable *table;
    guint64 given_bytes, progress;
    gboolean ended;
} SheetFile;

static void clear_settings(gpointer data)
{
    Settings *settings = data;
    g_free(settings->sheet);
    rf_unref(settings->piped);
}

static GStrv choose_sheets(const RfWorkbook *workbook, const char *wanted, const char *file, GError **error)
{
    g_autoptr(GStrvBuilder) chosen = g_strv_builder_new();
    g_autoptr(GString) known = g_string_new(NULL);
    g_autofree char *pattern = wanted ? rf_sheet_key(wanted) : NULL;
    guint count = 0;
    for (guint i = 0; i < workbook->sheets->len; i++) {
        const RfSheet *sheet = workbook->sheets->pdata[i];
        g_autofree char *key = rf_sheet_key(sheet->name);
        if (sheet->part)
            g_string_append_printf(known, "%s“%s”", known->len ? ", " : "", sheet->name);
        if (sheet->part && (pattern ? g_pattern_match_simple(pattern, key) : !count && !sheet->hidden)) {
            g_strv_builder_add(chosen, sheet->name);
            count++;
        }
    }
    if (count)
        return g_strv_builder_end(chosen);
    if (wanted && known->len)
        rf_fail(error, RF_ERROR_DATA, "%s has no sheet “%s”. Its sheets are %s", file, wanted, known->str);
    else
        rf_fail(error, RF_ERROR_DATA, "%s has no visible sheet with cells", file);
    return NULL;
}

static GStrv list_sheets(RfFileSource *source, const char *path, GError **error)
{
    Settings *settings = source->options;
    const RfEnvironment *environment = source->environment;
    g_autoptr(RfInput) input =
        rf_input_open(path, NULL, environment->temp_dir, environment->cancellable, error);
    g_autoptr(RfWorkbook) workbook = input ? rf_workbook_open(input, error) : NULL;
    if (!workbook)
        return NULL;
    if (rf_input_descriptor(input) < 0 && !settings->piped)
        settings->piped = rf_ref(input);
    return choose_sheets(workbook, settings->sheet, rf_input_name(input), error);
}

static RfSheetTable *open_table(SheetFile *self, gboolean *whole, GError **error)
{
    const RfSourceFile *file = &self->file;
    const Settings *settings = file->source->options;
    RfSheetChoice choice = {file->input,
                            file->sheet,
                            self->name,
                            settings->range,
                            rf_source_file_table_options(file, &settings->table),
                            file->before < RF_DETECTED_BYTES ? RF_DETECTED_BYTES : GLANCE,
                            file->source->environment->cancellable};
    return rf_sheet_table_open(&choice, &self->layout, whole, error);
}

/* "sheets" is no setting: it has the names for the form to offer. */
static void note_detected(SheetFile *self)
{
    const GPtrArray *sheets = self->table->workbook->sheets;
    const RfSheetLayout *layout = &self->layout;
    JsonArray *names = json_array_new();
    for (guint i = 0; i < sheets->len; i++)
        if (((const RfSheet *)sheets->pdata[i])->part)
            json_array_add_element(names, rf_json_new_text(((const RfSheet *)sheets->pdata[i])->name));
    g_autoptr(JsonNode) node = rf_json_seal_array(names);
    rf_source_file_detected_text(&self->file, "sheet", self->file.sheet);
    rf_detected_add(&self->file.detected, "sheets", rf_json_to_line(node));
    rf_source_file_detected_table(&self->file, layout->header_rows, layout->skip_rows, &layout->conventions);
}

static gboolean examine(RfSourceFile *file, GError **error)
{
    SheetFile *self = (SheetFile *)file;
    const Settings *settings = file->source->options;
    gboolean alone = file->source->files->len == 1;
    gboolean whole = FALSE;
    self->name = g_strdup_printf("%s, sheet %s", file->name, file->sheet);
    if ((!(file->input = rf_ref(settings->piped)) && !rf_source_file_open(file, NULL, error)) ||
        !(self->table = open_table(self, &whole, error)))
        return FALSE;
    file->schema = rf_ref(self->layout.schema);
    note_detected(self);
    if (!alone || !whole)
        g_clear_pointer(&self->table, rf_sheet_table_free);
    if (rf_schema_length(file->schema))
        return TRUE;
    file->n_chunks = 0;
    return !alone ||
           rf_fail(error, RF_ERROR_DATA, "%s is empty%s", self->name,
                   settings->range.top || settings->range.right != G_MAXUINT ? " in that range" : "");
}

static gboolean open_file(RfSourceFile *file, GError **error)
{
    SheetFile *self = (SheetFile *)file;
    return self->table || (self->table = open_table(self, NULL, error));
}

static void close_file(RfSourceFile *file)
{
    g_clear_pointer(&((SheetFile *)file)->table, rf_sheet_table_free);
}

static void clear_file(RfSourceFile *file)
{
    SheetFile *self = (SheetFile *)file;
    close_file(file);
    rf_sheet_layout_clear(&self->layout);
    g_free(self->name);
}

static void remark(const SheetFile *self, RfTask *task)
{
    const RfSheetTable *table = self->table;
    rf_task_remark(task, "title row skipped", "title rows skipped", self->layout.titles);
    rf_task_remark(task, "blank row skipped", "blank rows skipped", table->blank_rows);
    rf_task_remark(task, "footer row skipped", "footer rows skipped", table->footer_rows);
    rf_task_remark(task, "totals row skipped", "totals rows skipped", table->totals_rows);
    rf_task_remark(task, "formula read as 0 may never have been calculated",
                   "formulas read as 0 may never have been calculated",
                   rf_sheet_reader_doubtful_zeros(table->reader));
    if (table->watch.not_data_rows)
        rf_task_measure(task, "not-data-rows", NULL, table->watch.not_data_rows, table->watch.example);
}

/* In turn. */
static gboolean take_rows(SheetFile *self, RfTask *task, RfGridRows *rows, GError **error)
{
    self->ended = TRUE;
    if (self->given_bytes >= self->file.limit &&
        (self->table->n_queued || !rf_sheet_reader_has_ended(self->table->reader)))
        self->file.source->op.partial = TRUE;
    else if (!rf_sheet_table_next(self->table, rows, error))
        return FALSE;
    guint64 progress = (guint64)(rf_sheet_reader_progress(self->table->reader) * (double)self->file.size);
    rf_task_progress(task, progress - self->progress);
    self->progress = progress;
    if (!rows->count) {
        remark(self, task);
        return rf_input_check_unchanged(self->file.input, error);
    }
    self->given_bytes +=
        (rows->grid->text.length + rows->grid->n_cells) * rows->count / rows->grid->rows->len;
    self->ended = FALSE;
    return TRUE;
}

static void find_row_errors(const SheetFile *self, RfGridRows rows, RfRowErrors *errors)
{
    for (guint row = 0; row < rows.count; row++) {
        const RfGridRow *cells = rf_grid_row(rows.grid, rows.first + row);
        for (guint i = cells->first; i < cells->end; i++) {
            const RfGridCell *cell = &rows.grid->cells[i];
            int column = self->layout.columns[cell->column];
            if (G_LIKELY(column >= 0 && (cell->kind != RF_CELL_UNCALCULATED || !self->file.needed[column])))
                continue;
            g_autofree char *address = rf_excel_reference(cells->line - 1, cell->column);
            g_autofree char *value = rf_text_quote(rf_grid_text(rows.grid, cell));
            if (column < 0)
                rf_row_errors_add(
                    errors, row,
                    "The cell %s has %s, beside the table; set range to take it in or leave it out", address,
                    value);
            else
                rf_row_errors_add(
                    errors, row,
                    "The formula in the cell %s, column “%s”, was saved without its value; open the "
                    "workbook in a spreadsheet program and save it",
                    address, rf_schema_field(self->file.schema, (guint)column)->name);
        }
    }
}

static RfProduce read_chunk(RfSourceFile *file, RfTask *task, guint64 chunk, GError **error)
{
    SheetFile *self = (SheetFile *)file;
    RfGridRows rows = {0};
    rf_task_enter(task);
    if (!self->ended && !take_rows(self, task, &rows, error))
        return RF_PRODUCE_FAILED;
    rf_task_leave(task);
    if (!rows.count)
        return RF_PRODUCE_DONE;
    g_autoptr(RfBatch) batch =
        rf_grid_batch(rows, self->layout.columns, self->layout.rules, self->name, NULL);
    g_auto(RfRowErrors) errors = {.n_rows = rows.count};
    find_row_errors(self, rows, &errors);
    rf_unref(rows.grid);
    return rf_source_file_emit(file, task, batch, &errors, error) ? RF_PRODUCE_MORE : RF_PRODUCE_FAILED;
}

static RfColumn *texts(RfSourceFile *file, RfBatch *batch, guint column)
{
    return rf_grid_batch_texts(batch, column);
}

static RfOperator *bind_step(RfBinding *binding, GError **error)
{
    static const RfFileFormat format = {sizeof(SheetFile), list_sheets, examine, open_file,
                                        close_file,        read_chunk,  texts,   clear_file};
    const char *sheet = rf_step_get_text(binding->step, "sheet");
    const char *cells = rf_step_get_text(binding->step, "range");
    g_autofree char *trimmed = g_strstrip(g_strdup(cells ? cells : ""));
    RfRange range = RF_WHOLE_SHEET;
    RfTableOptions table;
    if (*trimmed && !rf_range_parse(trimmed, &range)) {
        rf_fail(error, RF_ERROR_FLOW, "“%s” is not a range such as B3:F20, B:F or B3:F", cells);
        rf_step_prefix_error(binding->step, "range", error);
        return NULL;
    }
    if (!rf_table_settings_read(binding->step, &table, error))
        return NULL;
    Settings *settings = rf_shared_new(sizeof *settings, clear_settings);
    settings->sheet = sheet && *sheet ? g_strdup(sheet) : NULL;
    settings->range = range;
    settings->table = table;
    return rf_file_source_new(binding, &format, settings, error);
}

static char *summarize(RfStep *step)
{
    return g_strdup(rf_step_get_text(step, "sheet"));
}

const RfStepType rf_step_read_excel = {
    .name = "read-excel",
    .label = "Read Excel",
    .help =
        "Reads a table from a sheet of an Excel workbook (.xlsx). Titles, the header and the columns' types "
        "are detected. A formula that was saved without its value is a row error.",
    .keywords = "open import load source input file xlsx workbook spreadsheet sheet",
    .category = RF_CATEGORY_FILES,
    .flags = RF_STEP_ROW_ERRORS,
    .settings =
        (const RfSetting[]){
            RF_SOURCE_PATH_SETTING,
            {"sheet", RF_SETTING_TEXT, "Sheet", "The sheet's name, or a pattern such as 2024* for several.",
             .empty_label = "First sheet"},
            {"range", RF_SETTING_TEXT, "Range",
             "The cells of the table with its header, such as B3:F20, or B3:F for all the rows from there "
             "on.",
             .empty_label = "Whole sheet"},
            RF_TABLE_SETTINGS,
            {"sheet_column", RF_SETTING_TEXT, "Column for the sheet's name",
             "Adds a column of this name that says which sheet each row came from.", RF_SETTING_ADVANCED,
             .empty_label = "None"},
            RF_FILE_SOURCE_SETTINGS,
            {NULL},
        },
    .summarize = summarize,
    .bind = bind_step,
};
