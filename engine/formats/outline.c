#include "formats/outline.h"

#include "formats/type-votes.h"

/* The judgements here lean one way: a row is left out as a title, or taken as data, only on evidence. When in
 * doubt, the first row is the header. */

enum {
    JUDGED_COLUMNS = 64,
    JUDGED_ROWS = 40, /* below the row in question */
    MOST_FULL_TITLES = 3,
    FIRST_YEAR = 1800,
    LAST_YEAR = 2200,
    NO_VALUE = RF_N_TYPES, /* a kind of cell, beside the types; a datetime's is a date's */
    NOT_JUDGED,
};

/* A row that is not blank. */
typedef struct {
    RfTextRow text;
    guint index;
    guint filled;
    guint extent; /* up to its last value */
    guint8 kinds[JUDGED_COLUMNS];
} Row;

typedef struct {
    Row *rows;
    guint n_rows;
    guint filled, extent, width; /* of a usual row */
} Sample;

static RfText cell_of(const Row *row, guint column)
{
    return column < row->text.n_cells ? rf_text_trim(row->text.cells[column]) : RF_NO_TEXT;
}

static guint kind_of(Row *row, guint column)
{
    if (row->kinds[column] == NOT_JUDGED)
        row->kinds[column] = (guint8)rf_kind_of_text(cell_of(row, column));
    return row->kinds[column];
}

static int compare_counts(const void *a, const void *b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

static gboolean is_comment(const Row *row)
{
    return cell_of(row, 0).length && cell_of(row, 0).bytes[0] == '#';
}

/* The median of a member of the rows. The rows on top that have one value, or are comments, may outnumber
 * the table's, and so are left out if at least two others follow. */
static guint find_usual(const Sample *sample, gsize member)
{
    guint first = 0;
    while (first < sample->n_rows && (sample->rows[first].filled == 1 || is_comment(&sample->rows[first])))
        first++;
    first = first + 2 <= sample->n_rows ? first : 0;
    guint count = sample->n_rows - first;
    g_autofree guint *counts = g_new(guint, count);
    for (guint i = 0; i < count; i++)
        counts[i] = G_STRUCT_MEMBER(guint, &sample->rows[first + i], member);
    qsort(counts, count, sizeof *counts, compare_counts);
    return counts[count / 2];
}

static void add_row(Sample *sample, RfTextRow text, guint index)
{
    Row *row = &sample->rows[sample->n_rows];
    *row = (Row){text, index};
    memset(row->kinds, NOT_JUDGED, sizeof row->kinds);
    for (guint column = 0; column < text.n_cells; column++) {
        if (cell_of(row, column).length) {
            row->filled++;
            row->extent = column + 1;
        }
    }
    sample->n_rows += row->filled > 0;
}

static guint rows_below(const Sample *sample, guint at)
{
    return MIN(sample->n_rows - at - 1, JUDGED_ROWS);
}

static gboolean follows_gap(const Sample *sample, guint at)
{
    return at && sample->rows[at].index > sample->rows[at - 1].index + 1;
}

/* The kind that more than `tenths` of the column's values below a row have; text if there is none. */
static guint kind_below(const Sample *sample, guint at, guint column, guint tenths)
{
    guint counts[NO_VALUE + 1] = {0};
    for (guint i = 1; i <= rows_below(sample, at); i++)
        counts[kind_of(&sample->rows[at + i], column)]++;
    guint values = rows_below(sample, at) - counts[NO_VALUE];
    for (guint kind = 0; kind < NO_VALUE; kind++)
        if (counts[kind] * 10 > values * tenths)
            return kind;
    return values ? RF_TYPE_TEXT : NO_VALUE;
}

/* -1 unless the cell is a small whole number. */
static int whole_number(const Row *row, guint column)
{
    RfText text = cell_of(row, column);
    int number = 0;
    for (gsize i = 0; i < text.length; i++) {
        if (i >= 6 || !g_ascii_isdigit(text.bytes[i]))
            return -1;
        number = number * 10 + text.bytes[i] - '0';
    }
    return text.length ? number : -1;
}

/* Whether the row's values that are not text are all years, or count up by one. */
static gboolean has_series(Row *row, gboolean years)
{
    guint count = 0;
    for (int column = 0, last = -1; column < (int)MIN(row->extent, JUDGED_COLUMNS); column++) {
        if (kind_of(row, column) == RF_TYPE_TEXT || kind_of(row, column) == NO_VALUE)
            continue;
        int number = whole_number(row, column);
        if (years ? number < FIRST_YEAR || number > LAST_YEAR : number < 0 || (count && number != last + 1))
            return FALSE;
        last = number;
        count++;
    }
    return count >= (years ? 1 : 2);
}

/* Numbers that name columns: 2013, 2017 above other numbers; 1, 2, 3 above what does not count up. */
static gboolean has_numbered_names(const Sample *sample, guint at)
{
    Row *row = &sample->rows[at];
    guint years = 0, counting = 0;
    for (guint i = 1; i <= rows_below(sample, at); i++) {
        years += has_series(row + i, TRUE);
        counting += has_series(row + i, FALSE);
    }
    if (has_series(row, TRUE))
        return years * 2 <= rows_below(sample, at);
    return !counting && has_series(row, FALSE) && (whole_number(row, 0) <= 0 && row->filled > 2);
}

/* A cell that is unlike all below it in a column of text: "shop" above "North" and "South", or none at all in
 * the corner. */
static gboolean stands_out(const Sample *sample, guint at, guint column)
{
    RfText own = cell_of(&sample->rows[at], column);
    if (own.length ? !g_ascii_islower(own.bytes[0]) : column > 0)
        return FALSE;
    for (guint i = 1; i <= rows_below(sample, at); i++) {
        RfText text = cell_of(&sample->rows[at + i], column);
        if (!text.length || (own.length && g_ascii_islower(text.bytes[0])))
            return FALSE;
    }
    return TRUE;
}

/* Whether the row has values like those below it, and no sign of being their names. */
static gboolean is_data(const Sample *sample, guint at)
{
    Row *row = &sample->rows[at];
    gboolean alike = FALSE;
    for (guint column = 0; column < MIN(row->extent, JUDGED_COLUMNS); column++) {
        guint own = kind_of(row, column);
        guint below = rows_below(sample, at) ? kind_below(sample, at, column, 5) : own;
        if (below == RF_TYPE_TEXT && stands_out(sample, at, column))
            return FALSE;
        if (own == NO_VALUE || below == NO_VALUE || below == RF_TYPE_TEXT)
            continue;
        if (own != below)
            return FALSE;
        alike = TRUE;
    }
    return alike && !has_numbered_names(sample, at);
}

static gboolean is_full(const Sample *sample, const Row *row)
{
    return row->extent >= sample->extent && row->filled >= sample->filled;
}

/* Nothing but names, right across, with numbers or dates directly below some. */
static gboolean is_plainly_header(const Sample *sample, guint at)
{
    Row *row = &sample->rows[at];
    if (!rows_below(sample, at) || row->extent < sample->extent || row->filled + 1 < sample->filled)
        return FALSE;
    gboolean above_values = FALSE;
    for (guint column = 0; column < MIN(row->extent, JUDGED_COLUMNS); column++) {
        guint own = kind_of(row, column);
        if (own != RF_TYPE_TEXT && own != NO_VALUE)
            return FALSE;
        guint next = kind_of(row + 1, column);
        above_values = above_values || (own == RF_TYPE_TEXT && next != RF_TYPE_TEXT && next != NO_VALUE &&
                                        kind_below(sample, at, column, 8) == next);
    }
    return above_values;
}

static guint skip_comments(const Sample *sample)
{
    guint after = 0;
    while (after < sample->n_rows && is_comment(&sample->rows[after]))
        after++;
    if (!after || after == sample->n_rows)
        return 0;
    if (sample->rows[0].text.quoted && sample->rows[0].filled == sample->width)
        return 0;
    if (is_plainly_header(sample, after))
        return after;
    /* A header may start with # too: "#,name", "#id,name" or "# time (s),speed". */
    for (guint at = 0; at < after; at++) {
        const Row *row = &sample->rows[at];
        RfText first = cell_of(row, 0);
        gboolean remark = first.length > 1 && (first.bytes[1] == ' ' || first.bytes[1] == '#');
        gboolean fits = row->extent >= sample->extent && row->extent <= sample->width;
        if (fits && (remark ? at + 1 == after && is_data(sample, after)
                            : first.length > 1 || row->filled > 1 || after == 1))
            return at;
    }
    return after;
}

static gboolean is_narrow(const Sample *sample, const Row *row)
{
    if (row->filled == 1 && (sample->filled > 2 || (sample->filled == 2 && row->extent < sample->extent)))
        return TRUE;
    return row->extent * 2 <= sample->extent && row->filled * 2 <= sample->filled;
}

static gboolean ends_in_colon(const Row *row)
{
    RfText first = cell_of(row, 0);
    return first.length && first.bytes[first.length - 1] == ':';
}

static gboolean is_prose(const Row *row)
{
    guint spaces = 0;
    for (guint column = 0; column < row->extent; column++)
        for (gsize i = 0; i < row->text.cells[column].length; i++)
            spaces += row->text.cells[column].bytes[i] == ' ';
    return spaces >= row->filled;
}

/* Whether a row could be a title, given a plain header further down. */
static gboolean may_be_title(const Sample *sample, Row *row)
{
    if (is_narrow(sample, row) || is_comment(row) || (ends_in_colon(row) && row->filled <= 2))
        return TRUE;
    if (row->extent > sample->width)
        return is_prose(row);
    if (is_full(sample, row))
        return FALSE;
    /* A few labels above groups of names. */
    gboolean groups = row + 1 < sample->rows + sample->n_rows && row->filled * 2 <= row[1].filled &&
                      row[1].filled == row[1].extent;
    return groups || (row->extent < sample->extent && row->filled <= 2) || has_series(row, FALSE);
}

/* A plain header with nothing but titles above it, or a few short rows and a gap; else `from`. */
static guint find_plain_header(const Sample *sample, guint from)
{
    guint full = 0;
    for (guint at = from; at < sample->n_rows && full <= MOST_FULL_TITLES; at++) {
        Row *row = &sample->rows[at];
        gboolean set_off = follows_gap(sample, at) && rows_below(sample, at) && !follows_gap(sample, at + 1);
        if ((!full || set_off) && is_plainly_header(sample, at) && !may_be_title(sample, row))
            return at;
        if (!may_be_title(sample, row))
            full += row->filled <= 2 && !is_plainly_header(sample, at) ? 1 : MOST_FULL_TITLES + 1;
    }
    return from;
}

static guint skip_titles(const Sample *sample, gint64 header_rows)
{
    guint from = skip_comments(sample);
    if (is_comment(&sample->rows[from]))
        return from;
    guint at = from;
    while (at + 1 < sample->n_rows && is_narrow(sample, &sample->rows[at]))
        at++;
    /* Below a header with few names there may be rows with few values. */
    gboolean data = at > from && is_data(sample, at);
    while (data && at > from && !follows_gap(sample, at) && is_data(sample, at - 1))
        at--;
    if (header_rows == 0) {
        while (at > from && !follows_gap(sample, at))
            at--;
        return at;
    }
    if (data && at > from && !follows_gap(sample, at) &&
        (header_rows > 0 || sample->rows[at - 1].text.n_cells > 1))
        return at - 1;
    at = data ? at : find_plain_header(sample, at);
    /* The upper rows of a header can look like titles. */
    while (header_rows > 1 && at > from && !follows_gap(sample, at) &&
           (at + header_rows > sample->n_rows || is_data(sample, at + (guint)header_rows - 1)))
        at--;
    return at;
}

/* A name in an upper row goes on over the empty cells to its right, until a row above it has a new one. */
static void join_names(GPtrArray *names, const Row *rows, guint n_rows, guint n_columns)
{
    g_autofree RfText *carried = g_new0(RfText, n_rows + 1);
    for (guint column = 0; column < n_columns; column++) {
        GString *name = g_string_new(NULL);
        gboolean fresh = FALSE;
        for (guint i = 0; i < n_rows; i++) {
            RfText own = cell_of(&rows[i], column);
            fresh |= own.length > 0;
            if (fresh || i + 1 == n_rows)
                carried[i] = n_rows == 1 && own.length ? rows[i].text.cells[column] : own;
            if (carried[i].length && name->len)
                g_string_append_c(name, ' ');
            if (carried[i].length)
                g_string_append_len(name, carried[i].bytes, (gssize)carried[i].length);
        }
        g_ptr_array_add(names, g_string_free(g_string_truncate(name, fresh ? name->len : 0), FALSE));
    }
}

void rf_outline_find(RfOutline *outline, const RfTextRow *rows, guint n_rows, const RfTableOptions *options)
{
    g_autofree Row *filled_rows = g_new(Row, n_rows + 1);
    Sample sample = {filled_rows};
    for (guint i = 0; i < n_rows; i++)
        add_row(&sample, rows[i], i);
    *outline = (RfOutline){n_rows, n_rows, .names = g_ptr_array_new_with_free_func(g_free)};
    if (!sample.n_rows)
        return;
    sample.filled = find_usual(&sample, offsetof(Row, filled));
    sample.extent = find_usual(&sample, offsetof(Row, extent));
    sample.width = find_usual(&sample, offsetof(Row, text.n_cells));

    guint first = options->skip_rows == RF_DETECT ? skip_titles(&sample, options->header_rows) : 0;
    guint count = options->header_rows == RF_DETECT ? !is_data(&sample, first)
                                                    : (guint)MIN(options->header_rows, sample.n_rows - first);
    const Row *top = &sample.rows[first];
    guint n_columns = count ? 0 : MAX(top->text.n_cells, sample.width);
    for (guint i = 0; i < count; i++)
        n_columns = MAX(n_columns, top[i].text.n_cells);
    outline->first = top->index;
    outline->data = count ? top[count - 1].index + 1 : top->index;
    outline->titles = first;
    outline->header_rows = count;
    outline->plain_header = count && is_plainly_header(&sample, first + count - 1);
    join_names(outline->names, top, count, n_columns);
}

void rf_outline_clear(RfOutline *outline)
{
    g_clear_pointer(&outline->names, g_ptr_array_unref);
}

RfSchema *rf_outline_schema(const RfOutline *outline, guint count)
{
    const GPtrArray *names = outline->names;
    /* A name that is made up must not take one that the file has further right. */
    g_autoptr(GHashTable) given = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++)
        g_hash_table_add(given, names->pdata[i]);
    RfSchema *schema = rf_schema_new();
    g_autoptr(GHashTable) suffixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < count; i++) {
        const char *own = names->pdata[i];
        gboolean blank = !rf_text_trim(rf_text(own)).length;
        char *stem = blank ? g_strdup_printf("column_%u", i + 1) : g_strdup(own);
        g_autofree char *name = g_strdup(stem);
        guint suffix = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(suffixes, stem)), 1);
        while (rf_schema_find_exact(schema, name) >= 0 ||
               (!g_str_equal(name, own) && g_hash_table_contains(given, name))) {
            g_free(name);
            name = g_strdup_printf("%s_%u", stem, ++suffix);
        }
        g_hash_table_insert(suffixes, stem, GUINT_TO_POINTER(suffix));
        rf_schema_add(schema, &(RfField){name});
    }
    return schema;
}
