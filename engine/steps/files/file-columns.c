/* From the columns of each file to those of the source. */
#include "flow/setting.h"
#include "steps/combine/combining.h"
#include "steps/files/file-source-private.h"
#include "table/unite.h"

struct RfFileColumns {
    RfSchema *schema;
    /* By column: NULL, or a cell for each file, which fills the rows of a file that lacks the column. */
    GPtrArray *constants;
};

void rf_file_columns_free(RfFileColumns *self)
{
    rf_unref(self->schema);
    g_ptr_array_unref(self->constants);
    g_free(self);
}

int rf_source_file_column(const RfSourceFile *file, guint column)
{
    const GArray *sources = file->place->sources;
    return column < sources->len ? g_array_index(sources, int, column) : -1;
}

RfColumn *rf_file_columns_constants(const RfFileSource *source, guint column)
{
    return source->columns->constants->pdata[column];
}

static void add_constant(RfFileColumns *self, const RfField *field, RfColumn *texts)
{
    rf_schema_add(self->schema, field);
    g_ptr_array_add(self->constants, rf_ref(texts));
}

/* A file that has a column of the key's name keeps its own values. */
static void add_folder_keys(RfFileSource *source)
{
    RfFileColumns *self = source->columns;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) keys =
        rf_folder_keys(source->files, rf_flow_folder(source->environment->flow), names);
    for (guint i = 0; i < keys->len; i++) {
        RfField field = rf_folder_key_field(keys->pdata[i]);
        field.name = names->pdata[i];
        int column = rf_schema_find(self->schema, field.name, NULL);
        if (column < 0 || self->constants->pdata[column]) {
            add_constant(self, &field, keys->pdata[i]);
            continue;
        }
        gboolean lacked = FALSE;
        for (guint file = 0; file < source->files->len; file++)
            lacked |= rf_source_file_column(source->files->pdata[file], (guint)column) < 0;
        if (!lacked)
            continue;
        RfField combined = *rf_schema_field(self->schema, (guint)column);
        rf_field_combine(&combined, &field);
        rf_schema_set_field(self->schema, (guint)column, &combined);
        self->constants->pdata[column] = rf_ref(keys->pdata[i]);
    }
}

static gboolean add_names(RfFileSource *source, RfStep *step, const char *setting, gsize member,
                          GError **error)
{
    const char *name =
        rf_step_type_find_setting(rf_step_type(step), setting) ? rf_step_get_text(step, setting) : NULL;
    if (!name || !*name)
        return TRUE;
    if (rf_schema_find_exact(source->columns->schema, name) >= 0) {
        rf_fail(error, RF_ERROR_FLOW, "There is a column “%s” already; choose another name", name);
        return rf_step_prefix_error(step, setting, error);
    }
    g_autoptr(RfColumn) texts = rf_column_new(RF_TYPE_TEXT, source->files->len);
    for (guint row = 0; row < texts->length; row++) {
        const char *text = G_STRUCT_MEMBER(const char *, source->files->pdata[row], member);
        rf_column_set_text(texts, row, rf_arena_copy(&texts->arena, rf_text(text ? text : "")));
    }
    add_constant(source->columns, &(RfField){name, RF_TYPE_TEXT}, rf_column_seal(texts));
    return TRUE;
}

/* The files have applied these to their own columns. */
static gboolean declare_types(RfFileSource *source, RfStep *step, GError **error)
{
    if (!g_hash_table_size(source->types))
        return TRUE;
    RfSchema *schema = source->columns->schema;
    g_autoptr(GArray) entries = rf_step_get_entries(step, "types");
    for (guint i = 0; i < entries->len; i++) {
        const char *name = g_array_index(entries, RfEntry, i).name;
        int column = rf_schema_find(schema, name, error);
        if (column < 0)
            return rf_step_prefix_error(step, "types", error);
        /* Declaring a date does not say whether 02/03/2024 is in March. */
        if (rf_field_check_order(rf_schema_field(schema, (guint)column), NULL))
            rf_schema_set_type(schema, (guint)column,
                               GPOINTER_TO_UINT(g_hash_table_lookup(source->types, name)), FALSE);
    }
    return TRUE;
}

static void convert_constants(RfFileSource *source)
{
    RfFileColumns *self = source->columns;
    for (guint column = 0; column < self->constants->len; column++) {
        g_autoptr(RfColumn) texts = self->constants->pdata[column];
        if (texts)
            self->constants->pdata[column] =
                rf_column_convert(texts, rf_schema_field(self->schema, column)->type);
    }
}

gboolean rf_file_columns_unite(RfFileSource *source, RfStep *step, GError **error)
{
    RfFileColumns *self = source->columns = g_new(RfFileColumns, 1);
    *self = (RfFileColumns){rf_schema_new(), g_ptr_array_new_with_free_func(rf_unref)};
    for (guint i = 0; i < source->files->len; i++) {
        RfSourceFile *file = source->files->pdata[i];
        file->place->sources = rf_schema_unite(self->schema, file->schema);
        if (!rf_check_column_count(rf_schema_length(self->schema), error))
            return FALSE;
    }
    g_ptr_array_set_size(self->constants, (gint)rf_schema_length(self->schema));
    add_folder_keys(source);
    if (!add_names(source, step, "file_column", G_STRUCT_OFFSET(RfSourceFile, name), error) ||
        !add_names(source, step, "sheet_column", G_STRUCT_OFFSET(RfSourceFile, sheet), error) ||
        !declare_types(source, step, error))
        return FALSE;
    convert_constants(source);
    rf_operator_set_schema(&source->op, RF_PORT_MAIN, rf_ref(self->schema));
    return TRUE;
}

/* The guard is tried on a table with a row for each file, whose origin is the file's number. */
void rf_file_columns_take_guard(RfOperator *op, RfGuard *guard)
{
    RfFileSource *source = (RfFileSource *)op;
    const GPtrArray *constants = source->columns->constants;
    guint n_files = source->files->len;
    g_autoptr(RfBatch) files = rf_batch_new(n_files, constants->len);
    g_autofree guint8 *kept = g_new0(guint8, n_files);
    for (guint i = 0; i < guard->columns->len; i++) {
        guint column = g_array_index(guard->columns, RfGuardColumn, i).here;
        if (!constants->pdata[column])
            return;
        rf_batch_set(files, column, rf_ref(constants->pdata[column]));
        for (guint file = 0; file < n_files; file++)
            kept[file] |= rf_source_file_column(source->files->pdata[file], column) >= 0;
    }
    RfColumn *numbers = rf_column_new(RF_TYPE_NUMBER, n_files);
    for (guint file = 0; file < n_files; file++)
        numbers->values[file] = file;
    rf_batch_set(files, RF_ORIGIN, rf_column_seal(numbers));

    g_autoptr(RfBatch) passed = rf_guard_apply(guard, files);
    for (guint row = 0; row < passed->n_rows; row++)
        kept[rf_batch_column(passed, RF_ORIGIN)->values[row]] = TRUE;
    for (guint file = 0; file < n_files; file++)
        ((RfSourceFile *)source->files->pdata[file])->place->left_out |= !kept[file];
}

static gboolean is_needed(const RfOperator *op, guint column)
{
    return op->needed[RF_PORT_ERRORS] || !op->needed[RF_PORT_MAIN] || op->needed[RF_PORT_MAIN][column];
}

void rf_file_columns_need(RfSourceFile *file)
{
    file->needed = g_new0(guint8, rf_schema_length(file->schema) + 1);
    for (guint column = 0; column < file->place->sources->len; column++)
        if (rf_source_file_column(file, column) >= 0)
            file->needed[rf_source_file_column(file, column)] = is_needed(&file->source->op, column);
}

static void share_own(RfSourceFile *file, RfBatch *result, guint column, RfType type, RfBatch *batch)
{
    guint own = (guint)rf_source_file_column(file, column);
    RfType own_type = rf_schema_field(file->schema, own)->type;
    if (type == RF_TYPE_TEXT && own_type != type && file->source->format->texts)
        rf_batch_set(result, column, file->source->format->texts(file, batch, own));
    else
        rf_share_combined(result, column, type, batch, own, own_type);
}

static RfBatch *widen(RfSourceFile *file, RfBatch *batch)
{
    const RfFileColumns *self = file->source->columns;
    RfBatch *result = rf_batch_new(batch->n_rows, self->constants->len);
    RfColumn *empties[RF_N_TYPES] = {NULL};
    rf_batch_share(result, RF_ORIGIN, batch, RF_ORIGIN);
    for (guint column = 0; column < result->n_columns; column++) {
        if (!is_needed(&file->source->op, column))
            continue;
        RfType type = rf_schema_field(self->schema, column)->type;
        const RfColumn *constants = self->constants->pdata[column];
        RfValue value = constants ? rf_column_get(constants, file->place->index) : rf_value_empty(type);
        if (rf_source_file_column(file, column) >= 0)
            share_own(file, result, column, type, batch);
        else if (constants)
            rf_batch_set(result, column, rf_column_new_repeated(&value, batch->n_rows));
        else if (empties[type])
            rf_batch_set(result, column, rf_ref(empties[type]));
        else
            rf_batch_set(result, column, empties[type] = rf_column_new_repeated(&value, batch->n_rows));
    }
    return result;
}

gboolean rf_source_file_emit(RfSourceFile *file, RfTask *task, RfBatch *batch, const RfRowErrors *errors,
                             GError **error)
{
    g_autoptr(RfBatch) rows = widen(file, batch);
    g_autoptr(RfBatch) result = rf_ref(rows);
    if (errors && !rf_task_settle(task, rows, errors, &result, error))
        return FALSE;
    rf_task_emit(task, RF_PORT_MAIN, g_steal_pointer(&result));
    return TRUE;
}
