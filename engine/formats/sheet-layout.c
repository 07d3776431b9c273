#include "formats/sheet-table.h"

void rf_sheet_layout_clear(RfSheetLayout *layout)
{
    rf_unref(layout->schema);
    rf_unref(layout->rules);
    g_clear_pointer(&layout->names, g_ptr_array_unref);
    g_free(layout->columns);
}

/* Up to `most` of the queued rows from the `first`, one to an RfGridRows. */
static GArray *list_rows(const RfSheetTable *table, guint64 first, guint64 most)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(RfGridRows));
    for (guint i = 0; i < table->queue->len; i++) {
        RfGridRows rows = g_array_index(table->queue, RfGridRows, i);
        for (guint64 row = first; row < rows.count && list->len < most; row++)
            g_array_append_val(list, ((RfGridRows){rows.grid, rows.first + (guint)row, 1}));
        first -= MIN(first, rows.count);
    }
    return list;
}

static const RfGridRow *listed_row(const GArray *list, guint index)
{
    RfGridRows rows = g_array_index(list, RfGridRows, index);
    return rf_grid_row(rows.grid, rows.first);
}

/* The columns that the queued rows have cells in, or else those of the range. */
static RfRange find_extent(const RfSheetTable *table, RfRange range)
{
    RfRange extent = {.left = G_MAXUINT};
    for (guint i = 0; i < table->queue->len; i++) {
        RfGridRows rows = g_array_index(table->queue, RfGridRows, i);
        for (guint row = rows.first; row < rows.first + rows.count; row++) {
            extent.left =
                MIN(extent.left, (guint)rows.grid->cells[rf_grid_row(rows.grid, row)->first].column);
            extent.right =
                MAX(extent.right, (guint)rows.grid->cells[rf_grid_row(rows.grid, row)->end - 1].column);
        }
    }
    return range.right == G_MAXUINT ? extent : range;
}

/* The first queued rows, as text. */
typedef struct {
    GArray *list;
    RfText *cells;
    guint left, width;
} Head;

static void clear_head(Head *head)
{
    g_array_unref(head->list);
    g_free(head->cells);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Head, clear_head)

static Head read_head(const RfSheetTable *table, RfRange extent, guint64 count)
{
    Head head = {list_rows(table, 0, count), NULL, extent.left, extent.right - extent.left + 1};
    head.cells = g_new(RfText, (gsize)head.list->len * head.width);
    for (guint i = 0; i < head.list->len; i++) {
        RfGridRows rows = g_array_index(head.list, RfGridRows, i);
        rf_sheet_row_texts(rows.grid, rows.first, head.left, head.width, head.cells + (gsize)i * head.width);
    }
    return head;
}

/* One blank row stands for each gap. */
static void find_outline(RfOutline *outline, const Head *head, const RfTableOptions *options)
{
    g_autofree RfTextRow *rows = g_new0(RfTextRow, 2 * head->list->len + 1);
    guint count = 0;
    for (guint i = 0; i < head->list->len; i++) {
        count += i && listed_row(head->list, i)->line > listed_row(head->list, i - 1)->line + 1;
        rows[count++] = (RfTextRow){head->cells + (gsize)i * head->width, head->width};
    }
    rf_outline_find(outline, rows, count, options);
}

static gboolean starts_in_row(const Head *head, guint row, const RfRange *merge)
{
    return merge->top + 1 == listed_row(head->list, row)->line && merge->left - head->left < head->width &&
           head->cells[(gsize)row * head->width + merge->left - head->left].length;
}

/* Whether the row's merged cells make it an upper row of a header: they reach into the next row, or span
 * names there. One that spans the whole table is a title. */
static gboolean heads_next_row(const Head *head, guint row, const GArray *merges)
{
    if (row + 2 >= head->list->len ||
        listed_row(head->list, row + 1)->line != listed_row(head->list, row)->line + 1)
        return FALSE;
    const RfText *next = head->cells + (gsize)(row + 1) * head->width;
    const RfGrid *grid = g_array_index(head->list, RfGridRows, row + 1).grid;
    gboolean names = TRUE, spans = FALSE, reaches = FALSE;
    for (guint i = listed_row(head->list, row + 1)->first; i < listed_row(head->list, row + 1)->end; i++)
        names &= grid->cells[i].kind == RF_TYPE_TEXT;
    gboolean alone = listed_row(head->list, row)->end - listed_row(head->list, row)->first == 1;
    for (guint i = 0; i < merges->len; i++) {
        const RfRange *merge = &g_array_index(merges, RfRange, i);
        guint left = merge->left - head->left, right = merge->right - head->left;
        if (!starts_in_row(head, row, merge) || (alone && !left))
            continue;
        reaches |= merge->bottom > merge->top;
        spans |= right > left && right < head->width && next[left].length && next[right].length;
    }
    if (reaches || !spans || !names)
        return reaches;
    /* Text below text might be the first row of the data. */
    for (guint column = 0; column < head->width; column++) {
        RfType below = rf_kind_of_text(next[head->width + column]);
        if (rf_kind_of_text(next[column]) == RF_TYPE_TEXT && below != RF_TYPE_TEXT && below != RF_N_TYPES)
            return TRUE;
    }
    return FALSE;
}

/* Drops the titles. */
static void find_header(RfSheetLayout *layout, RfSheetTable *table, const RfSheetChoice *choice)
{
    const GArray *merges = rf_sheet_reader_merges(table->reader);
    RfTableOptions options = choice->options;
    if (options.skip_rows == RF_DETECT && (choice->range.top || choice->range.bottom != G_MAXUINT))
        options.skip_rows = 0;
    g_auto(Head) head = read_head(table, find_extent(table, choice->range),
                                  RF_OUTLINE_ROWS + (guint64)MAX(options.header_rows, 0));
    g_auto(RfOutline) outline = {0};
    find_outline(&outline, &head, &options);
    guint first = MIN(outline.titles, head.list->len - 1), end = first + outline.header_rows;
    while (options.header_rows == RF_DETECT && end > first && first &&
           heads_next_row(&head, first - 1, merges))
        first--;
    while (options.header_rows == RF_DETECT && end > first && heads_next_row(&head, end - 1, merges))
        end++;
    layout->titles = first;
    layout->header_rows = end - first;
    guint64 line = listed_row(head.list, first)->line;
    layout->skip_rows = line - 1 - MIN(choice->range.top, line - 1);
    layout->last_header_line = end > first ? listed_row(head.list, end - 1)->line : line - 1;
    rf_sheet_table_drop(table, first);
}

/* Drops the header. */
static void name_columns(RfSheetLayout *layout, RfSheetTable *table, const RfSheetChoice *choice)
{
    const GArray *merges = rf_sheet_reader_merges(table->reader);
    g_auto(Head) head = read_head(table, find_extent(table, choice->range), MAX(layout->header_rows, 1));
    for (guint column = 0; column < head.width; column++)
        head.cells[column] = rf_text_trim(head.cells[column]);
    for (guint i = 0; layout->header_rows == 1 && i < merges->len; i++) {
        const RfRange *merge = &g_array_index(merges, RfRange, i);
        for (guint column = merge->left + 1 - head.left;
             starts_in_row(&head, 0, merge) && column <= MIN(merge->right - head.left, head.width - 1);
             column++)
            head.cells[column] = head.cells[column].length ? head.cells[column] : head.cells[column - 1];
    }
    g_auto(RfOutline) outline = {0};
    find_outline(&outline, &head, &(RfTableOptions){.header_rows = layout->header_rows});
    while (outline.names->len < head.width)
        g_ptr_array_add(outline.names, g_strdup(""));
    layout->schema = rf_outline_schema(&outline, head.width);
    layout->names = g_ptr_array_ref(outline.names);
    layout->left = head.left;
    layout->columns = g_new(int, RF_EXCEL_COLUMNS);
    for (guint column = 0; column < RF_EXCEL_COLUMNS; column++)
        layout->columns[column] = column - head.left < head.width ? (int)(column - head.left) : -1;
    rf_sheet_table_drop(table, layout->header_rows);
}

/* `settled` (may be NULL) flags the columns to pass over. */
static void vote(const RfSheetLayout *layout, const RfSheetChoice *choice, RfGridRows rows,
                 const guint8 *settled, RfTypeVotes *votes)
{
    const RfGrid *grid = rows.grid;
    guint end = rf_grid_row(grid, rows.first + rows.count - 1)->end;
    for (guint i = rf_grid_row(grid, rows.first)->first; i < end; i++) {
        int column = layout->columns[grid->cells[i].column];
        if (column >= 0 && !(settled && settled[column]))
            rf_grid_vote(grid, &grid->cells[i], choice->options.empty_values, &votes[column]);
    }
}

/* The queued rows but the last `held`, as an array of RfGridRows. */
static GArray *list_body(const RfSheetTable *table, guint64 held)
{
    GArray *body = g_array_new(FALSE, FALSE, sizeof(RfGridRows));
    for (guint64 i = 0, left = table->n_queued - MIN(held, table->n_queued); left; i++) {
        RfGridRows rows = g_array_index(table->queue, RfGridRows, i);
        left -= rows.count = (guint)MIN(rows.count, left);
        g_array_append_val(body, rows);
    }
    return body;
}

static gboolean flag_settled(const RfSheetLayout *layout, const RfTypeVotes *votes, guint8 *settled)
{
    for (guint column = 0; column < layout->names->len; column++)
        settled[column] |= votes[column].values > 0;
    return !memchr(settled, FALSE, layout->names->len);
}

static void decide(RfSheetLayout *layout, const RfSheetChoice *choice, const RfTypeVotes *votes)
{
    rf_unref(layout->rules);
    layout->rules = rf_grid_rules_new(layout->schema, votes, &choice->options, &layout->conventions);
}

static gboolean ends_in_total(const RfSheetLayout *layout, const GArray *body, RfGridRows last)
{
    g_autofree RfText *cells = g_new(RfText, layout->names->len);
    rf_sheet_row_texts(last.grid, last.first, layout->left, layout->names->len, cells);
    if (!rf_row_has_total_label((RfTextRow){cells, layout->names->len}))
        return FALSE;
    g_auto(RfSheetWatch) watch = {layout};
    for (guint i = 0; i < body->len; i++)
        rf_sheet_watch_add(&watch, g_array_index(body, RfGridRows, i));
    return rf_sheet_watch_is_total(&watch, last.grid, last.first);
}

/* A column without values so far is typed from its first ones further down. */
static gboolean find_types(RfSheetLayout *layout, RfSheetTable *table, const RfSheetChoice *choice,
                           gboolean *whole, GError **error)
{
    g_autofree RfTypeVotes *votes = g_new0(RfTypeVotes, layout->names->len);
    g_autofree guint8 *settled = g_new0(guint8, layout->names->len);
    g_autoptr(GArray) body = list_body(table, table->skip_footer);
    for (guint i = 0; i < body->len; i++)
        vote(layout, choice, g_array_index(body, RfGridRows, i), NULL, votes);
    while (!rf_sheet_reader_has_ended(table->reader) && !flag_settled(layout, votes, settled)) {
        *whole = FALSE;
        rf_sheet_table_drop(table, table->n_queued - MIN(table->skip_footer, table->n_queued));
        if (!rf_sheet_table_pull(table, error))
            return FALSE;
        g_autoptr(GArray) more = list_body(table, table->skip_footer);
        for (guint i = 0; i < more->len; i++)
            vote(layout, choice, g_array_index(more, RfGridRows, i), settled, votes);
    }
    decide(layout, choice, votes);
    if (!table->drops_total || !table->n_queued)
        return TRUE;
    g_autoptr(GArray) last = list_rows(table, table->n_queued - 1, 1);
    if (!*whole || !ends_in_total(layout, body, g_array_index(last, RfGridRows, 0))) {
        vote(layout, choice, g_array_index(last, RfGridRows, 0), *whole ? NULL : settled, votes);
        decide(layout, choice, votes);
    }
    return TRUE;
}

gboolean rf_sheet_layout_find(RfSheetLayout *layout, RfSheetTable *table, const RfSheetChoice *choice,
                              gboolean *whole, GError **error)
{
    *whole = TRUE;
    while (!rf_sheet_reader_has_ended(table->reader) &&
           (table->bytes < choice->detected_bytes ||
            table->n_queued <= (guint64)MAX(choice->options.header_rows, 1)))
        if (!rf_sheet_table_pull(table, error))
            return FALSE;
    if (!table->n_queued) {
        layout->schema = rf_schema_new();
        return TRUE;
    }
    find_header(layout, table, choice);
    name_columns(layout, table, choice);
    return find_types(layout, table, choice, whole, error);
}
