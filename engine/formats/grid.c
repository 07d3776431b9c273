#include "formats/grid.h"

#include "table/spelling.h"

static void clear_grid(gpointer data)
{
    RfGrid *grid = data;
    rf_buffer_clear(&grid->text);
    g_free(grid->cells);
    g_array_unref(grid->rows);
}

RfGrid *rf_grid_new(void)
{
    RfGrid *grid = rf_shared_new(sizeof *grid, clear_grid);
    grid->rows = g_array_new(FALSE, FALSE, sizeof(RfGridRow));
    rf_buffer_reserve(&grid->text, 1);
    return grid;
}

void rf_grid_grow(RfGrid *grid)
{
    grid->capacity = MAX(grid->capacity * 2, (guint)(grid->text.length / 16) + 256);
    grid->cells = g_renew(RfGridCell, grid->cells, grid->capacity);
}

void rf_grid_end_row(RfGrid *grid, guint64 line)
{
    RfGridRow row = {grid->rows->len ? rf_grid_row(grid, grid->rows->len - 1)->end : 0, grid->n_cells, line};
    g_array_append_val(grid->rows, row);
}

static void clear_rules(gpointer data)
{
    g_strfreev(((RfGridRules *)data)->empty_values);
}

RfGridRules *rf_grid_rules_new(RfSchema *schema, const RfTypeVotes *votes, const RfTableOptions *options,
                               RfConventions *conventions)
{
    guint count = rf_schema_length(schema);
    RfGridRules *self = rf_shared_new(sizeof *self + count * sizeof(RfRule), clear_rules);
    self->empty_values = g_strdupv((char **)options->empty_values);
    self->n_columns = count;
    *conventions = rf_conventions_find(votes, count, options);
    rf_rules_declare(self->rules, schema, options->types);
    for (guint column = 0; column < count; column++) {
        RfField field = rf_type_votes_decide(&votes[column], conventions, &self->rules[column]);
        rf_schema_set_field(schema, column, &field);
    }
    return self;
}

static gboolean is_listed(RfText text, const char *const *values)
{
    for (; values && *values; values++)
        if (rf_text_equal(text, rf_text(*values)))
            return TRUE;
    return FALSE;
}

void rf_grid_vote(const RfGrid *grid, const RfGridCell *cell, const char *const *empty_values,
                  RfTypeVotes *votes)
{
    RfText text = rf_grid_text(grid, cell);
    if (!text.length || is_listed(text, empty_values))
        return;
    if (cell->kind == RF_TYPE_TEXT) {
        rf_type_votes_add_cell(votes, text);
        return;
    }
    votes->cells++;
    votes->values += cell->kind != RF_CELL_ODD || !rf_text_is_marker(text);
    if (cell->kind < RF_N_TYPES)
        votes->fits[cell->kind]++;
}

static gboolean is_missing(const RfGrid *grid, const RfGridCell *cell, const RfGridRules *rules)
{
    return cell->kind == RF_CELL_UNCALCULATED ||
           is_listed(rf_grid_text(grid, cell), (const char *const *)rules->empty_values);
}

/* A cell that the file itself calls a number is one, however long, and whatever the column's text cells use
 * for a decimal mark. */
static RfReading reading_of_typed(const RfRule *rule)
{
    return rule->type == RF_TYPE_NUMBER ? RF_READ_DECLARED : rule->reading;
}

RfValue rf_grid_value(const RfGrid *grid, const RfGridCell *cell, const RfGridRules *rules, guint column,
                      RfArena *arena)
{
    const RfRule *rule = &rules->rules[column];
    RfText text = rf_grid_text(grid, cell);
    if (is_missing(grid, cell, rules))
        return rf_value_empty(rule->type);
    return cell->kind == RF_TYPE_TEXT ? rf_rule_read(rule, text, arena)
                                      : rf_value_read(text, rule->type, reading_of_typed(rule), arena);
}

typedef struct {
    RfCells cells;
    RfGrid *grid;
    RfGridRules *rules;
    guint n_rows;
    guint32 places[]; /* a column after another: 1 + the index of each row's cell, or 0 */
} Block;

static void clear_block(gpointer data)
{
    Block *block = data;
    rf_unref(block->grid);
    rf_unref(block->rules);
}

static const RfGridCell *cell_at(const Block *block, guint field, const guint32 *rows, guint row)
{
    guint32 place = block->places[(gsize)field * block->n_rows + (rows ? rows[row] : row)];
    return place ? &block->grid->cells[place - 1] : NULL;
}

/* Not sealed. `kinds` gets a bit for each kind of cell. */
static RfColumn *gather(const Block *block, guint field, const guint32 *rows, guint count, guint *kinds)
{
    RfColumn *texts = rf_column_new(RF_TYPE_TEXT, count);
    rf_column_borrow(texts, block->grid);
    for (guint row = 0; row < count; row++) {
        const RfGridCell *cell = cell_at(block, field, rows, row);
        if (cell && !is_missing(block->grid, cell, block->rules)) {
            rf_column_set_text(texts, row, rf_grid_text(block->grid, cell));
            *kinds |= 1u << cell->kind;
        } else {
            texts->texts[row] = RF_NO_TEXT;
            texts->states[row] = RF_MISSING;
        }
    }
    return texts;
}

static RfColumn *read_mixed(const Block *block, guint field, const guint32 *rows, guint count)
{
    RfColumn *column = rf_column_new(block->rules->rules[field].type, count);
    rf_column_borrow(column, block->grid);
    for (guint row = 0; row < count; row++) {
        const RfGridCell *cell = cell_at(block, field, rows, row);
        RfValue value = cell ? rf_grid_value(block->grid, cell, block->rules, field, &column->arena)
                             : rf_value_empty(column->type);
        rf_column_set_view(column, row, &value);
    }
    return rf_column_seal(column);
}

static RfColumn *read_cells(RfCells *cells, guint field, const guint32 *rows, guint count, gboolean written)
{
    const Block *block = (Block *)cells;
    const RfRule *rule = &block->rules->rules[field];
    guint kinds = 0;
    g_autoptr(RfColumn) texts = gather(block, field, rows, count, &kinds);
    if (rule->type == RF_TYPE_TEXT)
        return rf_column_seal(g_steal_pointer(&texts));
    RfRule typed = {rule->type, reading_of_typed(rule)};
    if (kinds > 1 && (kinds & 1u << RF_TYPE_TEXT)) {
        g_autoptr(RfColumn) values = read_mixed(block, field, rows, count);
        return written ? rf_column_write(values) : g_steal_pointer(&values);
    }
    if (!written)
        return rf_column_read_by(rf_column_seal(texts), kinds > 1 ? &typed : rule);
    rf_column_respell(texts, kinds > 1 ? &typed : rule);
    return rf_column_seal(g_steal_pointer(&texts));
}

RfBatch *rf_grid_batch(RfGridRows rows, const int *columns, RfGridRules *rules, const char *name,
                       guint *repeats)
{
    const RfGrid *grid = rows.grid;
    gsize size = sizeof(Block) + sizeof(guint32) * rows.count * rules->n_columns;
    Block *block = rf_shared_new(size, clear_block);
    block->cells.footprint = size + grid->text.length + grid->capacity * sizeof(RfGridCell);
    block->cells.read = read_cells;
    block->grid = rf_ref(rows.grid);
    block->rules = rf_ref(rules);
    block->n_rows = rows.count;

    RfColumn *origins = rf_column_new(RF_TYPE_NUMBER, rows.count);
    gint64 origin = rf_origin(name, 0);
    for (guint row = 0; row < rows.count; row++) {
        RfGridRow cells = *rf_grid_row(grid, rows.first + row);
        origins->values[row] = origin + (gint64)cells.line;
        for (guint i = cells.first; i < cells.end; i++) {
            int column = columns[grid->cells[i].column];
            if (column < 0)
                continue;
            guint32 *place = &block->places[(gsize)column * rows.count + row];
            if (G_UNLIKELY(*place) && repeats)
                repeats[row] = (guint)column + 1;
            *place = i + 1;
        }
    }
    RfBatch *batch = rf_batch_new(rows.count, rules->n_columns);
    rf_batch_set(batch, RF_ORIGIN, rf_column_seal(origins));
    for (guint column = 0; column < rules->n_columns; column++)
        rf_batch_defer(batch, column, &block->cells, column);
    rf_unref(block);
    return batch;
}

RfColumn *rf_grid_batch_texts(RfBatch *batch, guint column)
{
    const guint32 *rows = NULL;
    guint field = 0, kinds = 0;
    const Block *block = (Block *)rf_batch_cells(batch, column, &field, &rows);
    return rf_column_seal(gather(block, field, rows, batch->n_rows, &kinds));
}
