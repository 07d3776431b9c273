#include "formula/letters.h"
#include "sql/step.h"
#include "steps/choice.h"
#include "steps/columns/rewriter.h"

#include <xxhash.h>

typedef struct {
    RfText old;
    RfText new;
} Replacement;

typedef struct {
    RfRewriter parent;
    gboolean trims;
    gboolean recases;
    RfCase wanted_case;
    RfColumn *words;       /* owns the replacements' text, which emitted cells are views of */
    GHashTable *by_text;   /* of Replacement */
    GHashTable *by_number; /* those for a number, under its shortest spelling */
} Clean;

static guint hash_old(gconstpointer replacement)
{
    RfText old = ((const Replacement *)replacement)->old;
    return (guint)XXH3_64bits(old.bytes, old.length);
}

static gboolean equal_old(gconstpointer a, gconstpointer b)
{
    return rf_text_equal(((const Replacement *)a)->old, ((const Replacement *)b)->old);
}

/* 1.50 and 1.5 are one value. */
static RfText shortest_spelling(RfText number)
{
    if (memchr(number.bytes, '.', number.length)) {
        while (number.bytes[number.length - 1] == '0')
            number.length--;
        number.length -= number.bytes[number.length - 1] == '.';
    }
    return number;
}

static const Replacement *find_replacement(const Clean *self, RfText text, gboolean is_number)
{
    if (!self->words)
        return NULL;
    const Replacement *found = g_hash_table_lookup(self->by_text, &(Replacement){text});
    if (found || !is_number)
        return found;
    return g_hash_table_lookup(self->by_number, &(Replacement){shortest_spelling(text)});
}

static RfColumn *tidy_texts(const Clean *self, RfColumn *cells)
{
    g_autoptr(RfColumn) texts = rf_column_to_text(cells);
    g_autoptr(RfColumn) trimmed = self->trims ? rf_texts_trim(texts) : rf_ref(texts);
    return self->recases ? rf_texts_recase(trimmed, self->wanted_case) : g_steal_pointer(&trimmed);
}

/* Outside a text column, only replacing changes a valid cell, and what is changed is read as the column's
 * type. */
static RfColumn *rewrite(RfRewriter *rewriter, guint index, RfColumn *cells, RfRowErrors *errors)
{
    const Clean *self = (Clean *)rewriter;
    g_autoptr(RfColumn) texts = tidy_texts(self, cells);
    RfType type = rf_schema_field(rewriter->parent.schemas[RF_PORT_MAIN],
                                  g_array_index(rewriter->columns, guint, index))
                      ->type;
    gboolean is_text = type == RF_TYPE_TEXT;
    if (is_text && !self->words)
        return g_steal_pointer(&texts);

    RfColumn *result = rf_column_new(type, cells->length);
    rf_column_borrow(result, cells);
    rf_column_borrow(result, texts);
    if (self->words)
        rf_column_borrow(result, self->words);
    for (guint row = 0; row < cells->length; row++) {
        RfValue value = rf_column_get(is_text ? texts : cells, row);
        gboolean is_number = cells->type == RF_TYPE_NUMBER && cells->states[row] == RF_VALID;
        const Replacement *found = find_replacement(self, texts->texts[row], is_number);
        if (found || value.state == RF_MISMATCHED)
            value =
                rf_value_read(found ? found->new : texts->texts[row], type, RF_READ_STRICTLY, &result->arena);
        rf_column_set_view(result, row, &value);
    }
    return rf_column_seal(result);
}

static gboolean push(RfOperator *self, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    return rf_rewriter_emit((RfRewriter *)self, task, batch, rewrite, error);
}

static void clear(RfOperator *op)
{
    Clean *self = (Clean *)op;
    g_array_unref(self->parent.columns);
    g_clear_pointer(&self->by_text, g_hash_table_unref);
    g_clear_pointer(&self->by_number, g_hash_table_unref);
    rf_unref(self->words);
}

static const RfOperatorClass clean_class = {
    .size = sizeof(Clean),
    .filters_gain = TRUE,
    .need = rf_rewriter_need,
    .trace = rf_rewriter_trace,
    .push = push,
    .clear = clear,
};

static void add_replacements(Clean *self, const GArray *entries)
{
    self->words = rf_column_new(RF_TYPE_TEXT, 0);
    self->by_text = g_hash_table_new_full(hash_old, equal_old, g_free, NULL);
    self->by_number = g_hash_table_new_full(hash_old, equal_old, g_free, NULL);
    RfArena *arena = &self->words->arena;
    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        Replacement replacement = {rf_arena_copy(arena, rf_text(entry->name)),
                                   rf_arena_copy(arena, rf_text(entry->value))};
        g_hash_table_add(self->by_text, g_memdup2(&replacement, sizeof replacement));

        RfValue number = rf_value_read(replacement.old, RF_TYPE_NUMBER, RF_READ_STRICTLY, arena);
        if (number.state == RF_VALID) {
            char scratch[RF_WRITTEN_MAX];
            replacement.old = rf_arena_copy(arena, shortest_spelling(rf_value_written(&number, scratch)));
            g_hash_table_add(self->by_number, g_memdup2(&replacement, sizeof replacement));
        }
    }
}

static const RfChoice cases[] = {
    [RF_CASE_UPPER] = {"upper", "UPPER CASE"},
    [RF_CASE_LOWER] = {"lower", "lower case"},
    [RF_CASE_PROPER] = {"proper", "Proper Case"},
    {NULL},
};

/* Putting "Yes" for 1 makes words of a column; putting "unknown" for "n.a." only respells a mismatch. */
static gboolean keeps_type(const GArray *entries, RfType type)
{
    g_auto(RfArena) arena = {0};
    for (guint i = 0; i < entries->len; i++) {
        const RfEntry *entry = &g_array_index(entries, RfEntry, i);
        if (rf_value_read(rf_text(entry->name), type, RF_READ_STRICTLY, &arena).state == RF_VALID &&
            rf_value_read(rf_text(entry->value), type, RF_READ_STRICTLY, &arena).state == RF_MISMATCHED)
            return FALSE;
    }
    return TRUE;
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    GArray *columns = rf_binding_columns(binding, "columns", error);
    if (!columns)
        return NULL;
    Clean *self = rf_binding_new_operator(binding, &clean_class);
    RfOperator *op = &self->parent.parent;
    self->parent.columns = columns;
    self->trims = rf_step_get_boolean(binding->step, "trim");
    const char *wanted_case = rf_step_get_text(binding->step, "case");
    self->recases = wanted_case != NULL;
    if (wanted_case)
        self->wanted_case = rf_choice_index(cases, wanted_case);

    g_autoptr(GArray) entries = rf_step_get_entries(binding->step, "replace");
    if (entries->len == 0)
        return op;
    add_replacements(self, entries);
    /* A column that had nothing but blanks and markers may now have real text. */
    RfSchema *schema = rf_schema_copy(binding->inputs[0]);
    for (guint i = 0; i < columns->len; i++) {
        guint column = g_array_index(columns, guint, i);
        RfField field = *rf_schema_field(schema, column);
        field.untyped = FALSE;
        field.type = keeps_type(entries, field.type) ? field.type : RF_TYPE_TEXT;
        rf_schema_set_field(schema, column, &field);
    }
    rf_operator_set_schema(op, RF_PORT_MAIN, schema);
    return op;
}

static int compare_old(gconstpointer a, gconstpointer b)
{
    return rf_text_compare(((const Replacement *)a)->old, ((const Replacement *)b)->old);
}

/* Adds a condition for each replacement, and its new cell. */
static void translate_replacements(RfSqlWriter *writer, GHashTable *replacements, RfSqlCell subject,
                                   RfType from, RfType type, GPtrArray *conditions, RfSqlCell *cells)
{
    g_auto(RfArena) arena = {0};
    g_autoptr(GList) all = g_list_sort(g_hash_table_get_keys(replacements), compare_old);
    for (const GList *each = all; each; each = each->next) {
        const Replacement *replacement = each->data;
        if (!writer->dialect->exact &&
            rf_value_read(replacement->old, from, RF_READ_STRICTLY, &arena).state == RF_MISMATCHED)
            continue;
        RfValue old = rf_value_read(replacement->old, subject.type, RF_READ_STRICTLY, &arena);
        RfValue new = rf_value_read(replacement->new, type, RF_READ_STRICTLY, &arena);
        cells[conditions->len] = rf_sql_constant(writer, &new);
        rf_sql_add(conditions,
                   old.state == RF_VALID
                       ? RF_SQL(writer, "$1 = $2", subject.value, rf_sql_constant(writer, &old).value)
                       : RF_SQL(writer, "$1 IS NULL", rf_sql_nulled(writer, subject)));
    }
}

static RfSqlCell translate_cell(const Clean *self, RfSqlWriter *writer, RfSqlCell cell, RfType type)
{
    const char *text = rf_sql_written(writer, cell);
    text = self->trims ? rf_sql_tidy(writer, "trim", text) : text;
    text = self->recases ? rf_sql_tidy(writer, cases[self->wanted_case].value, text) : text;
    text = rf_sql_share(writer, text);

    guint n_replacements = self->words ? g_hash_table_size(self->by_text) : 0;
    GPtrArray *conditions = rf_sql_list(writer);
    RfSqlCell *cells = RF_SQL_NEW(writer, RfSqlCell, 2 * n_replacements + 2);
    if (self->words)
        translate_replacements(writer, self->by_text, rf_sql_of(RF_TYPE_TEXT, text), cell.type, type,
                               conditions, cells);
    if (self->words && cell.type == RF_TYPE_NUMBER)
        translate_replacements(writer, self->by_number, rf_sql_valued(writer, cell), cell.type, type,
                               conditions, cells);
    if (type != RF_TYPE_TEXT && cell.may_mismatch) {
        const char *mismatched = rf_sql_is_mismatched(writer, cell);
        cells[conditions->len] = rf_sql_read(
            writer, RF_SQL(writer, "CASE WHEN $1 THEN $2 END", mismatched, text), type, RF_READ_STRICTLY);
        rf_sql_add(conditions, mismatched);
    }
    cells[conditions->len] = type == RF_TYPE_TEXT ? rf_sql_of(type, text) : cell;
    return rf_sql_choose(writer, RF_SQL_ITEMS(conditions), cells, conditions->len + 1);
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    const Clean *self = (Clean *)op;
    RfSqlRows rows = rf_sql_input(sql, 0);
    for (guint i = 0; i < self->parent.columns->len; i++) {
        guint column = g_array_index(self->parent.columns, guint, i);
        rows.cells[column] = translate_cell(self, &sql->writer, rows.cells[column],
                                            rf_schema_field(op->schemas[RF_PORT_MAIN], column)->type);
    }
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
}

static char *summarize(RfStep *step)
{
    return rf_step_list_names(step, "columns");
}

static const RfSetting settings[] = {
    {.name = "columns",
     .kind = RF_SETTING_COLUMNS,
     .label = "Columns",
     .help = "The columns to clean.",
     .flags = RF_SETTING_REQUIRED},
    {.name = "trim",
     .kind = RF_SETTING_BOOLEAN,
     .label = "Trim spaces",
     .help = "Removes the spaces, tabs and line breaks before and after each value.",
     .fallback = "false",
     .initial = "true"},
    {.name = "case",
     .kind = RF_SETTING_CHOICE,
     .label = "Case",
     .help = "Makes the letters capital or small, or starts each word with a capital.",
     .empty_label = "As it is",
     .choices = cases},
    {.name = "replace",
     .kind = RF_SETTING_REPLACEMENTS,
     .label = "Replace",
     .help = "Each value to look for, with what it becomes. A whole cell must match, as it is after "
             "trimming and the change of case."},
    {NULL},
};

const RfStepType rf_step_clean = {
    .name = "clean",
    .label = "Clean Text",
    .help = "Trims spaces, changes case and replaces values, in that order. A column keeps its type, unless "
            "one of its numbers or dates is replaced by a word: it then becomes text.",
    .keywords = "trim spaces whitespace upper lower proper case replace recode map tidy typo spelling",
    .category = RF_CATEGORY_COLUMNS,
    .flags = RF_STEP_ROW_WISE,
    .n_inputs = 1,
    .settings = settings,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
