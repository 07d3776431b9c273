#include "formats/sqlite-load.h"

#include "base/error.h"
#include "base/parallel.h"
#include "formats/row-place.h"
#include "formats/shortest.h"
#include "table/number.h"
#include "table/spelling.h"

#include <float.h>
#include <math.h>

enum {
    DEFAULT_BATCH_SIZE = 32,
    BYTES_A_ROUND = 4 << 20,
};

/* What text would be to SQLite as a number. */
typedef enum {
    NO_NUMBER = 1 << 0,
    WHOLE = 1 << 1,
    BIG_WHOLE = 1 << 2, /* an integer holds it, but no float */
    FRACTION = 1 << 3,  /* a float that reads back as the same value */
    LONG = 1 << 4,      /* neither holds all its digits */
    CODE = 1 << 5,      /* such as 007: it is no number to Riffle, but would become one */
} Shape;

typedef struct {
    Shape shape;
    gint64 whole;
    double real;
} Number;

struct RfSqliteLoad {
    RfSchema *schema;
    RfPacking *packing;
    guint n_cells; /* the origin aside */
    RfLoading loading;
    RfSpool *spool;
    _Atomic guint *shapes; /* by column: all that its cells have */
    _Atomic guint64 n_long;
};

RfSqliteLoad *rf_sqlite_load_new(RfSchema *schema, const guint8 *needed, RfLoading loading,
                                 RfAccount *account)
{
    RfSqliteLoad *self = g_new0(RfSqliteLoad, 1);
    self->schema = rf_ref(schema);
    self->packing = rf_packing_new(schema, needed, TRUE);
    self->n_cells = self->packing->n_cells - 1;
    self->loading = loading;
    self->spool = account ? rf_spool_new(account) : NULL;
    self->shapes = g_new0(_Atomic guint, rf_schema_length(schema) + 1);
    return self;
}

void rf_sqlite_load_free(RfSqliteLoad *self)
{
    if (!self)
        return;
    rf_unref(self->schema);
    rf_unref(self->packing);
    rf_unref(self->spool);
    g_free((gpointer)self->shapes);
    g_free(self);
}

static Number read_long_number(RfText text)
{
    g_autofree char *digits = g_strndup(text.bytes, text.length);
    Number number = {LONG, .real = g_ascii_strtod(digits, NULL)};
    char shortest[RF_DOUBLE_MAX];
    g_auto(RfArena) arena = {0};
    RfValue given = rf_value_read(text, RF_TYPE_NUMBER, RF_READ_DECLARED, &arena);
    RfValue kept = rf_value_read((RfText){shortest, rf_double_write(number.real, shortest)}, RF_TYPE_NUMBER,
                                 RF_READ_DECLARED, &arena);
    gboolean survives = kept.state == RF_VALID && rf_value_compare(&given, &kept) == 0;
    if (g_ascii_string_to_signed(digits, 10, G_MININT64, G_MAXINT64, &number.whole, NULL))
        number.shape = survives ? WHOLE : BIG_WHOLE;
    else if (survives)
        number.shape = FRACTION;
    return number;
}

/* `is_number` says that the text is a number's written form. */
static inline Number read_number(RfText text, gboolean is_number)
{
    RfNumber number;
    guint point = 0;
    if (!is_number && !rf_is_short_number(text, '.', &point)) {
        gboolean may_be = text.bytes[0] <= '9' && rf_number_read(rf_text_trim(text), &number);
        return (Number){may_be ? CODE : NO_NUMBER};
    }
    if (rf_number_read(text, &number) != RF_NUMBER_READ || number.scale < 0 || number.scale > DBL_DIG ||
        ABS(number.coefficient) >= rf_powers_of_ten[DBL_DIG])
        return read_long_number(text);
    if (!is_number && number.scale && number.coefficient % 10 == 0)
        return (Number){CODE};
    return (Number){number.scale ? FRACTION : WHOLE, number.coefficient,
                    (double)number.coefficient / (double)rf_powers_of_ten[number.scale]};
}

static void survey(RfSqliteLoad *self, guint column, const RfColumn *written, RfType type)
{
    guint shapes = 0;
    guint n_long = 0;
    for (guint row = 0; row < written->length; row++) {
        RfText text = written->texts[row];
        gboolean valid = written->states[row] == RF_VALID;
        guint point = 0;
        if (!text.length || (valid && type > RF_TYPE_NUMBER))
            continue;
        gboolean is_number = valid && type == RF_TYPE_NUMBER;
        Shape shape = is_number && text.length <= DBL_DIG && rf_is_short_number(text, '.', &point)
                          ? (point < text.length ? FRACTION : WHOLE)
                          : read_number(text, is_number).shape;
        shapes |= shape;
        n_long += is_number && shape == LONG;
    }
    self->shapes[column] |= shapes;
    self->n_long += n_long;
}

RfColumn *rf_sqlite_load_pack(RfSqliteLoad *self, RfBatch *batch)
{
    for (guint cell = 0; cell < self->n_cells; cell++) {
        guint column = self->packing->columns[cell];
        survey(self, column, rf_batch_written(batch, column), self->packing->types[cell]);
    }
    return rf_pack(self->packing, batch);
}

gboolean rf_sqlite_load_add(RfSqliteLoad *self, const RfColumn *packed, GError **error)
{
    return rf_spool_add(self->spool, packed->texts, packed->length, error);
}

gboolean rf_sqlite_load_close(RfSqliteLoad *self, GError **error)
{
    return rf_spool_close(self->spool, error);
}

gboolean rf_sqlite_load_needs_text(const RfSqliteLoad *self, guint column)
{
    return (self->shapes[column] & (LONG | CODE)) != 0;
}

guint64 rf_sqlite_load_count_long(const RfSqliteLoad *self)
{
    return self->n_long;
}

/* A second word takes away the affinity that would change some of the cells. */
static char *declare(const RfSqliteLoad *self, guint column)
{
    static const char *const names[RF_N_TYPES] = {"TEXT", "DECIMAL", "BOOLEAN", "DATE", "DATETIME"};
    const RfField *field = rf_schema_field(self->schema, column);
    guint shapes = self->shapes[column];
    gboolean exactly = self->loading == RF_LOAD_EXACTLY;
    if (field->type == RF_TYPE_TEXT)
        return g_strdup(names[field->type]);
    if (shapes & (exactly ? LONG | CODE : CODE))
        return g_strconcat(names[field->type], exactly ? " TEXT" : " BLOB", NULL);
    if (field->type != RF_TYPE_NUMBER)
        return g_strdup(names[field->type]);
    return g_strdup(!(shapes & (FRACTION | LONG)) ? "INTEGER" : shapes & BIG_WHOLE ? "NUMERIC" : "REAL");
}

gboolean rf_sqlite_load_create(const RfSqliteLoad *self, RfSqlite *sqlite, const char *table,
                               const char *constraint, GError **error)
{
    sqlite3_str *columns = sqlite3_str_new(NULL);
    for (guint i = 0; i < rf_schema_length(self->schema); i++) {
        g_autofree char *declared = declare(self, i);
        sqlite3_str_appendf(columns, "%s\"%w\" %s", i ? ", " : "", rf_schema_field(self->schema, i)->name,
                            declared);
    }
    gboolean made = rf_sqlite_run(sqlite, error, "CREATE TABLE \"%w\" (%s%s%s)", table,
                                  sqlite3_str_value(columns), constraint ? ", " : "", constraint);
    sqlite3_free(sqlite3_str_finish(columns));
    return made;
}

/* A cell as it is given to SQLite. */
typedef struct {
    int kind; /* SQLITE_INTEGER and the like; 0 if its column would change the value */
    int length;
    union {
        gint64 whole;
        double real;
        const char *text;
    };
} Argument;

/* A page of the spool, ready to be inserted. */
typedef struct {
    RfBatch *batch;
    Argument *arguments; /* row after row */
} Page;

/* Only one thread can insert, so another makes the next round's pages ready meanwhile. */
typedef struct {
    RfSqliteLoad *load;
    RfSqlite *sqlite;
    RfAffinity *affinities; /* by cell */
    sqlite3_stmt *one, *many;
    guint n_many;
    GArray *ready, *next; /* of Page */
    gsize next_bytes;
    guint n_read;
} Inserting;

static inline Argument make_argument(RfText text, RfState state, RfType type, RfAffinity affinity,
                                     gboolean exactly)
{
    Number number = {NO_NUMBER};
    if (state == RF_MISSING)
        return (Argument){SQLITE_NULL};
    type = state == RF_VALID ? type : RF_TYPE_TEXT;
    if (affinity != RF_AFFINITY_TEXT && type == RF_TYPE_BOOLEAN)
        number = (Number){WHOLE, text.bytes[0] == 't'};
    else if (affinity != RF_AFFINITY_TEXT &&
             (type == RF_TYPE_NUMBER ||
              (type == RF_TYPE_TEXT && affinity != RF_AFFINITY_NONE && text.length)))
        number = read_number(text, type == RF_TYPE_NUMBER);

    if (number.shape & (WHOLE | BIG_WHOLE))
        return (Argument){number.shape == WHOLE || affinity != RF_AFFINITY_REAL ? SQLITE_INTEGER : 0,
                          .whole = number.whole};
    if (number.shape == FRACTION || (number.shape == LONG && !exactly))
        return (Argument){SQLITE_FLOAT, .real = number.real};
    return (Argument){number.shape == NO_NUMBER || affinity == RF_AFFINITY_NONE ? SQLITE_TEXT : 0,
                      (int)text.length, .text = text.bytes};
}

static void clear_page(gpointer data)
{
    rf_unref(((Page *)data)->batch);
    g_free(((Page *)data)->arguments);
}

static gboolean read_page(Inserting *self, GError **error)
{
    const RfSqliteLoad *load = self->load;
    g_autoptr(RfSpoolPage) stored = rf_spool_read_page(load->spool, self->n_read++, error);
    if (!stored)
        return FALSE;
    Page page = {rf_unpack_page(load->packing, stored),
                 g_new(Argument, (gsize)stored->count * load->n_cells + 1)};
    for (guint cell = 0; cell < load->n_cells; cell++) {
        const RfColumn *written = rf_batch_written(page.batch, load->packing->columns[cell]);
        for (gsize row = 0; row < stored->count; row++)
            page.arguments[row * load->n_cells + cell] =
                make_argument(written->texts[row], written->states[row], load->packing->types[cell],
                              self->affinities[cell], load->loading == RF_LOAD_EXACTLY);
    }
    g_autoptr(GHashTable) counted = g_hash_table_new(NULL, NULL);
    self->next_bytes +=
        rf_batch_footprint(page.batch, counted) + sizeof(Argument) * stored->count * load->n_cells;
    g_array_append_val(self->next, page);
    return TRUE;
}

static inline gboolean bind_argument(sqlite3_stmt *statement, int place, const Argument *argument)
{
    switch (argument->kind) {
    case SQLITE_NULL:
        return sqlite3_bind_null(statement, place) == SQLITE_OK;
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, place, argument->whole) == SQLITE_OK;
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, place, argument->real) == SQLITE_OK;
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, place, argument->text, argument->length, SQLITE_STATIC) ==
               SQLITE_OK;
    default:
        return FALSE;
    }
}

static gboolean fail_argument(const RfSqliteLoad *load, const Page *page, gsize index, GError **error)
{
    guint row = (guint)(index / load->n_cells);
    guint column = load->packing->columns[index % load->n_cells];
    return rf_fail_cell(error, page->batch, row, rf_schema_field(load->schema, column)->name,
                        rf_batch_written(page->batch, column)->texts[row],
                        "would lose digits in the table's numeric column; a TEXT column keeps them");
}

static gboolean insert_rows(const Inserting *self, const Page *page, guint first, guint count, GError **error)
{
    sqlite3_stmt *statement = count > 1 ? self->many : self->one;
    gsize start = (gsize)first * self->load->n_cells;
    for (guint i = 0, n_arguments = count * self->load->n_cells; i < n_arguments; i++)
        if (!bind_argument(statement, (int)i + 1, &page->arguments[start + i]))
            return fail_argument(self->load, page, start + i, error);
    sqlite3_step(statement);
    int status = sqlite3_reset(statement);
    if (status == SQLITE_OK)
        return TRUE;

    g_autoptr(GError) failure = NULL;
    rf_sqlite_fail(self->sqlite, &failure);
    gboolean by_row = status == SQLITE_CONSTRAINT || status == SQLITE_MISMATCH;
    /* One by one, to name the row. */
    for (guint i = 0; by_row && count > 1 && i < count && !sqlite3_get_autocommit(self->sqlite->handle); i++)
        if (!insert_rows(self, page, first + i, 1, error))
            return FALSE;
    g_autofree char *where = by_row && count == 1 ? rf_row_place(page->batch, first) : g_strdup("");
    g_propagate_prefixed_error(error, g_steal_pointer(&failure), "%s", where);
    return FALSE;
}

static gboolean insert_page(const Inserting *self, const Page *page, GError **error)
{
    for (guint row = 0, count = 0; row < page->batch->n_rows; row += count) {
        count = page->batch->n_rows - row >= self->n_many ? self->n_many : 1;
        if (!insert_rows(self, page, row, count, error))
            return FALSE;
    }
    return !g_cancellable_set_error_if_cancelled(self->sqlite->cancellable, error);
}

static gboolean do_half_a_round(gpointer data, gsize half, GError **error)
{
    Inserting *self = data;
    gboolean done = TRUE;
    for (guint i = 0; half == 0 && done && i < self->ready->len; i++)
        done = insert_page(self, &g_array_index(self->ready, Page, i), error);
    while (half == 1 && done && self->next_bytes < BYTES_A_ROUND &&
           self->n_read < rf_spool_n_pages(self->load->spool))
        done = read_page(self, error);
    return done;
}

static gboolean insert_pages(Inserting *self, GError **error)
{
    gboolean inserted = TRUE;
    do {
        g_autoptr(GArray) ready = self->ready =
            self->next ? self->next : g_array_new(FALSE, FALSE, sizeof(Page));
        self->next = g_array_new(FALSE, FALSE, sizeof(Page));
        g_array_set_clear_func(self->next, clear_page);
        self->next_bytes = 0;
        inserted = rf_parallel_for(2, do_half_a_round, self, error);
    } while (inserted && self->next->len);
    g_array_unref(self->next);
    return inserted;
}

static sqlite3_stmt *prepare_insert(const Inserting *self, const char *table, const char *names,
                                    const char *clause, guint n_rows, GError **error)
{
    g_autoptr(GString) values = g_string_new(NULL);
    for (guint row = 0; row < n_rows; row++) {
        g_string_append(values, row ? "), (" : "");
        g_string_append(values, self->load->n_cells ? "?" : "NULL");
        for (guint cell = 1; cell < self->load->n_cells; cell++)
            g_string_append(values, ", ?");
    }
    return rf_sqlite_prepare(self->sqlite, error, "INSERT INTO \"%w\" (%s) VALUES (%s) %s", table, names,
                             values->str, clause);
}

static gboolean prepare_inserts(Inserting *self, const char *table, const char *clause, GError **error)
{
    const RfSqliteLoad *load = self->load;
    sqlite3_str *list = sqlite3_str_new(NULL);
    for (guint cell = 0; cell < MAX(load->n_cells, 1); cell++)
        sqlite3_str_appendf(
            list, "%s\"%w\"", cell ? ", " : "",
            rf_schema_field(load->schema, load->n_cells ? load->packing->columns[cell] : 0)->name);
    g_autofree char *names = g_strdup(sqlite3_str_value(list));
    sqlite3_free(sqlite3_str_finish(list));
    self->one = prepare_insert(self, table, names, clause, 1, error);
    self->many = self->one ? prepare_insert(self, table, names, clause, self->n_many, error) : NULL;
    g_autoptr(sqlite3_stmt) columns =
        self->many ? rf_sqlite_prepare(self->sqlite, error, "SELECT %s FROM \"%w\"", names, table) : NULL;
    for (guint cell = 0; columns && cell < load->n_cells; cell++)
        self->affinities[cell] = rf_sqlite_affinity(sqlite3_column_decltype(columns, (int)cell));
    return columns != NULL;
}

gboolean rf_sqlite_load_insert(RfSqliteLoad *load, RfSqlite *sqlite, const char *table, const char *clause,
                               guint64 batch_size, GError **error)
{
    g_autofree RfAffinity *affinities = g_new0(RfAffinity, load->n_cells + 1);
    guint most = (guint)sqlite3_limit(sqlite->handle, SQLITE_LIMIT_VARIABLE_NUMBER, -1) / (load->n_cells + 1);
    Inserting self = {load, sqlite, affinities,
                      .n_many = (guint)MIN(batch_size ? batch_size : DEFAULT_BATCH_SIZE,
                                           CLAMP(most, 1, 4 * DEFAULT_BATCH_SIZE))};
    gboolean inserted = prepare_inserts(&self, table, clause, error) && insert_pages(&self, error);
    sqlite3_finalize(self.one);
    sqlite3_finalize(self.many);
    return inserted;
}
