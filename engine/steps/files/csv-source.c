#include "formats/csv-private.h"
#include "steps/files/csv-source-private.h"
#include "steps/files/table-settings.h"

enum {
    FORCED_BYTES_A_ROW = 16,
};

const RfChoice rf_delimiter_choices[] = {
    {",", "Comma"}, {";", "Semicolon"}, {"\t", "Tab"}, {"|", "Bar"}, {NULL},
};

const RfChoice rf_encoding_choices[] = {
    {"UTF-8", "UTF-8"},
    {"windows-1252", "Windows-1252"},
    {"UTF-16", "UTF-16"},
    {"ISO-8859-15", "Western European (ISO-8859-15)"},
    {"MACINTOSH", "Western European (Mac)"},
    {"windows-1250", "Central European (Windows-1250)"},
    {"windows-1251", "Cyrillic (Windows-1251)"},
    {"windows-1253", "Greek (Windows-1253)"},
    {"windows-1254", "Turkish (Windows-1254)"},
    {"windows-1255", "Hebrew (Windows-1255)"},
    {"windows-1256", "Arabic (Windows-1256)"},
    {"CP932", "Japanese (Shift JIS)"},
    {"GB18030", "Simplified Chinese (GB18030)"},
    {"BIG5", "Traditional Chinese (Big5)"},
    {"CP949", "Korean (CP949)"},
    {NULL},
};

gboolean rf_character_setting(RfStep *step, const char *setting, char *character, GError **error)
{
    const char *text = rf_step_get_text(step, setting);
    if (!text || !*text)
        return TRUE;
    if (g_str_equal(text, "\\t"))
        text = "\t";
    if (text[1] || *text == '\n' || *text == '\r')
        return rf_fail(error, RF_ERROR_FLOW, "The setting %s must be one ASCII character, and not a line end",
                       setting);
    *character = *text;
    return TRUE;
}

static const RfCsvSettings *settings_of(const RfCsvFile *self)
{
    return self->file.source->options;
}

void rf_csv_file_start_at(RfCsvFile *self, guint64 offset, guint64 line)
{
    guint64 length = rf_input_length(self->file.input);
    self->first = self->next = offset;
    self->next_line = line;
    if (length != RF_UNKNOWN_LENGTH)
        self->file.n_chunks = length > offset ? (length - offset - 1) / self->chunk_size + 1 : 1;
}

static void note_detected(RfCsvFile *self)
{
    const RfCsvLayout *layout = self->layout;
    char quote[2] = {layout->dialect.quote};
    rf_source_file_detected_text(&self->file, "delimiter", (char[2]){layout->dialect.delimiter});
    rf_source_file_detected_text(&self->file, "quote", *quote == RF_CSV_NO_QUOTE ? "" : quote);
    rf_source_file_detected_table(&self->file, layout->header, layout->skip_rows, &layout->conventions);
    if (!layout->totals_unknown)
        rf_detected_add(&self->file.detected, "skip_footer",
                        g_strdup_printf("%" G_GUINT64_FORMAT, layout->footer_rows + layout->totals_rows));
}

static gboolean have_same_columns(const RfCsvLayout *a, const RfCsvLayout *b)
{
    gboolean same = a->n_columns == b->n_columns;
    for (guint i = 0; same && i < a->n_columns; i++) {
        const RfField *one = rf_schema_field(a->schema, i);
        const RfField *other = rf_schema_field(b->schema, i);
        same = g_str_equal(a->names->pdata[i], b->names->pdata[i]) && g_str_equal(one->name, other->name) &&
               one->type == other->type && one->untyped == other->untyped && one->doubt == other->doubt;
    }
    return same;
}

/* The columns are most of what a file takes in memory, and a glob's files mostly have the same. */
static void share_columns(RfCsvSettings *settings, RfCsvLayout *layout)
{
    g_mutex_lock(&settings->sharing);
    guint i = 0;
    while (i < settings->n_models && !have_same_columns(settings->models[i], layout))
        i++;
    if (i < settings->n_models) {
        rf_unref(layout->schema);
        g_ptr_array_unref(layout->names);
        layout->schema = rf_ref(settings->models[i]->schema);
        layout->names = g_ptr_array_ref(settings->models[i]->names);
    } else if (i < G_N_ELEMENTS(settings->models)) {
        settings->models[settings->n_models++] = layout;
    }
    g_mutex_unlock(&settings->sharing);
}

RfCsvLayout *rf_csv_file_find_layout(RfCsvFile *self, GError **error)
{
    RfSourceFile *file = &self->file;
    RfCsvOptions options = settings_of(self)->options;
    options.table = rf_source_file_table_options(file, &options.table);
    options.detected_bytes = file->before < RF_DETECTED_BYTES ? 0 : RF_CSV_GLANCE;
    const RfCsvFile *first = file->source->files->pdata[0];
    options.model = first == self ? NULL : first->layout;
    return rf_csv_layout_new(file->input, &options, file->source->environment->cancellable, error);
}

static gboolean detect_layout(RfCsvFile *self, GError **error)
{
    self->layout = rf_csv_file_find_layout(self, error);
    self->detected = TRUE;
    self->settled = self->layout && self->layout->detected_end < rf_input_length(self->file.input);
    return self->layout != NULL;
}

static gboolean examine(RfSourceFile *file, GError **error)
{
    RfCsvFile *self = (RfCsvFile *)file;
    const RfCsvSettings *settings = settings_of(self);
    if (settings->incremental)
        rf_csv_increment_recall(self);
    if (!(file->input = rf_ref(settings->input)) && !rf_source_file_open(file, settings->encoding, error))
        return FALSE;
    if (settings->incremental)
        rf_input_allow_growth(file->input);
    if (!self->layout && !detect_layout(self, error))
        return FALSE;
    share_columns(file->source->options, self->layout);
    file->schema = rf_ref(self->layout->schema);
    self->has_footer = self->layout->end != 0;
    self->chunk_size = rf_batch_forced_rows() ? (gsize)rf_batch_forced_rows() * FORCED_BYTES_A_ROW
                                              : rf_csv_chunk_size(self->layout);
    rf_csv_file_start_at(self, self->layout->start, self->layout->start_line);
    note_detected(self);
    return TRUE;
}

static void remark_on_layout(const RfCsvLayout *layout, RfTask *task)
{
    rf_task_remark(task, "title row skipped", "title rows skipped", layout->title_rows);
    rf_task_remark(task, "blank row skipped", "blank rows skipped", layout->blank_rows);
    rf_task_remark(task, "footer row skipped", "footer rows skipped", layout->footer_rows);
    rf_task_remark(task, "totals row skipped", "totals rows skipped", layout->totals_rows);
    rf_task_remark(task, "empty column skipped", "empty columns skipped", layout->empty_columns);
}

static gboolean is_cut_off(const RfCsvFile *self, const RfCsvBlock *block)
{
    return block->ends_short && self->short_rows + block->short_rows == 1;
}

/* Replaces `*block` with the rows before its last, or with NULL if there is nothing before it. */
static gboolean leave_last_row(RfCsvFile *self, RfCsvBlock **block, GError **error)
{
    g_autoptr(RfCsvBlock) whole = g_steal_pointer(block);
    guint64 end = 0;
    if (!rf_csv_locate_row(self->file.input, whole, whole->n_rows - 1, &end, error))
        return FALSE;
    if (end > whole->start)
        *block = rf_csv_read(self->file.input, self->layout, whole->start, end, error);
    return *block || end == whole->start;
}

/* Takes the block as the file's next, in turn. */
static void accept(RfCsvFile *self, RfTask *task, RfCsvBlock *block, RfRowErrors *errors)
{
    errors->n_rows = block->n_rows;
    for (guint i = 0; block->problems && i < block->problems->len; i++) {
        const RfCsvProblem *problem = &g_array_index(block->problems, RfCsvProblem, i);
        rf_row_errors_add(errors, problem->row, "%s", problem->message);
    }
    gboolean cut_off = is_cut_off(self, block);
    if (cut_off)
        rf_row_errors_add(errors, block->n_rows - 1,
                          "The file seems cut off: its last row has too few values and no line end");
    rf_task_remark(task, "blank row skipped", "blank rows skipped", block->blank_rows);
    rf_task_remark(task, "totals row skipped", "totals rows skipped", block->totals_rows);
    rf_task_remark(task, "short row padded", "short rows padded", block->short_rows - cut_off);
    if (block->not_data_rows)
        rf_task_measure(task, "not-data-rows", NULL, block->not_data_rows, block->not_data_example);

    block->origin = rf_origin(rf_input_name(self->file.input), self->next_line);
    self->next = block->end;
    self->next_line += block->n_lines;
    self->short_rows += block->short_rows;
    self->has_footer |= block->totals_rows > 0;
    guint64 progress = rf_input_progress(self->file.input, block->end);
    rf_task_progress(task, progress - MIN(self->progress, progress));
    self->progress = MAX(self->progress, progress);
    rf_input_release(self->file.input, block->start);
}

/* In turn. `*block` is NULL afterwards if all that it had was a row to leave for the next run. */
static gboolean advance(RfCsvFile *self, RfTask *task, RfCsvBlock **block, RfRowErrors *errors,
                        GError **error)
{
    RfInput *input = self->file.input;
    gboolean incremental = settings_of(self)->incremental;
    if ((*block)->failure)
        return rf_input_check_unchanged(input, error) &&
               rf_csv_block_fail(*block, input, self->next_line, error);
    if (!rf_csv_block_finish(*block, input, self->file.source->op.cancellable, error))
        return FALSE;
    self->ended = (*block)->last || (*block)->end >= self->file.limit;
    if (self->ended && !(*block)->last)
        self->file.source->op.partial = TRUE;
    if (incremental && is_cut_off(self, *block)) {
        rf_task_remark(task, "unfinished row left for the next run", "unfinished rows left for the next run",
                       1);
        if (!leave_last_row(self, block, error))
            return FALSE;
    }
    if (*block)
        accept(self, task, *block, errors);
    /* After every block, since a limit may end the reading at any. */
    return rf_input_check_unchanged(input, error) &&
           (!self->ended || !incremental || rf_csv_increment_check(self, error));
}

/* Workers read their chunks at the same time, each from a guess of where its first row starts. In turn, a
 * guess is checked against where the chunk before ended, and the chunk is read again if it was wrong. A
 * file's first chunk depends on none. */
static RfProduce read_chunk(RfSourceFile *file, RfTask *task, guint64 chunk, GError **error)
{
    RfCsvFile *self = (RfCsvFile *)file;
    guint64 from = self->first + chunk * self->chunk_size;
    guint64 boundary = MIN(from + self->chunk_size, MAX(file->limit, self->first + 1));
    if (from >= boundary)
        return RF_PRODUCE_DONE;
    g_autoptr(RfCsvBlock) guess = chunk ? rf_csv_guess(file->input, self->layout, from, boundary) : NULL;
    if (chunk)
        rf_task_enter(task);
    else if (self->first == self->layout->start)
        remark_on_layout(self->layout, task);

    gboolean ended = self->ended;
    for (gboolean more = !ended && self->next < boundary; more;) {
        g_auto(RfRowErrors) errors = {0};
        g_autoptr(RfCsvBlock) block =
            guess && guess->start == self->next
                ? g_steal_pointer(&guess)
                : rf_csv_read(file->input, self->layout, self->next, boundary, error);
        if (!block || !advance(self, task, &block, &errors, error)) {
            self->ended = TRUE;
            return RF_PRODUCE_FAILED;
        }
        ended = self->ended;
        more = !ended && self->next < boundary;
        if (!more)
            rf_task_leave(task);
        g_autoptr(RfBatch) batch = block ? rf_csv_block_batch(block, file->needed) : NULL;
        if (batch && !rf_source_file_emit(file, task, batch, &errors, error))
            return RF_PRODUCE_FAILED;
    }
    return ended ? RF_PRODUCE_DONE : RF_PRODUCE_MORE;
}

static RfColumn *texts(RfSourceFile *file, RfBatch *batch, guint column)
{
    const guint32 *rows = NULL;
    guint field = 0;
    RfCsvBlock *block = (RfCsvBlock *)rf_batch_cells(batch, column, &field, &rows);
    return rf_column_seal(rf_csv_block_texts(block, field, rows, batch->n_rows));
}

static void clear_file(RfSourceFile *file)
{
    RfCsvFile *self = (RfCsvFile *)file;
    rf_unref(self->layout);
    g_clear_pointer(&self->digests, g_array_unref);
    g_free(self->digest);
    g_free(self->version);
}

static void clear_settings(gpointer data)
{
    RfCsvSettings *settings = data;
    g_clear_pointer(&settings->mark, json_node_unref);
    rf_unref(settings->input);
    g_free(settings->encoding);
    g_mutex_clear(&settings->sharing);
}

/* Takes over `mark`. */
static RfOperator *new_source(RfBinding *binding, const RfCsvReading *reading, JsonNode *mark, GError **error)
{
    static const RfFileFormat format = {.size = sizeof(RfCsvFile),
                                        .examine = examine,
                                        .first_is_model = TRUE,
                                        .read = read_chunk,
                                        .texts = texts,
                                        .clear = clear_file,
                                        .start = rf_csv_increment_start,
                                        .mark = rf_csv_increment_mark};
    RfCsvSettings *settings = rf_shared_new(sizeof *settings, clear_settings);
    settings->options = reading->options;
    settings->encoding = g_strdup(reading->encoding);
    settings->incremental = reading->incremental;
    settings->input = rf_ref(reading->input);
    settings->mark = mark;
    g_mutex_init(&settings->sharing);
    return rf_file_source_new(binding, &format, settings, error);
}

RfOperator *rf_csv_source_new(RfBinding *binding, const RfCsvReading *reading, GError **error)
{
    if (!binding->mark)
        return new_source(binding, reading, NULL, error);
    g_autofree char *reason = NULL;
    JsonNode *mark = rf_csv_mark_parse(binding->mark, &reason);
    if (mark) {
        g_autoptr(RfOperator) resumed = new_source(binding, reading, mark, error);
        if (!resumed || !(reason = rf_csv_increment_resume((RfFileSource *)resumed)))
            return g_steal_pointer(&resumed);
    }
    RfOperator *op = new_source(binding, reading, NULL, error);
    if (op)
        op->not_resumed = g_steal_pointer(&reason);
    return op;
}
