#include "algorithms/division.h"
#include "algorithms/draw.h"
#include "algorithms/key-table.h"
#include "algorithms/row-sorter.h"
#include "algorithms/screen.h"
#include "flow/binding.h"
#include "sql/step.h"
#include "steps/choice.h"
#include "steps/measures.h"
#include "table/watch.h"

/* All but the streamable algorithm need the number of rows, so the rows wait in order until it is known. */

enum {
    PORT_REST = RF_PORT_EXTRA
};

typedef enum {
    STREAMABLE,
    STRICT,
    LINEAR,
    STRATIFIED,
    WEIGHTED,
} Algorithm;

static const RfChoice algorithms[] = {
    [STREAMABLE] = {"streamable", "Random, about this share"},
    [STRICT] = {"strict", "Random, exactly this share"},
    [LINEAR] = {"linear", "The first rows"},
    [STRATIFIED] = {"stratified", "Equal per group"},
    [WEIGHTED] = {"weighted", "Keep proportions"},
    {NULL},
};

typedef struct {
    RfOperator op;
    Algorithm algorithm;
    RfDraw draw;
    int column; /* of the classes, or -1 */
    guint64 n_rows;
    RfRowSorter *waiting;
    RfSorter *classes;
    RfScreen *screen; /* touched in turn; NULL if every row is kept */

    /* The sample is the positions in `chosen` if there are classes, else by `share` or by `bound`. */
    guint64 share;
    RfBound bound;
    RfSorter *chosen;
    RfCursor *choices;
    guint64 next_choice;
    guint64 n_kept;
} Sample;

static void need(RfOperator *op, guint8 **inputs)
{
    Sample *self = (Sample *)op;

    rf_operator_need_passed(op, RF_PORT_MAIN, 0, inputs[0]);
    rf_operator_need_passed(op, PORT_REST, 0, inputs[0]);
    if (self->column >= 0)
        inputs[0][self->column] = TRUE;
}

static gboolean start(RfOperator *op, GError **error)
{
    Sample *self = (Sample *)op;

    if (self->algorithm != STREAMABLE)
        self->waiting = rf_row_sorter_new(op, rf_packing_for_ports(op, RF_PORT_MAIN, PORT_REST));
    if (self->column >= 0)
        self->classes = rf_sorter_new(op->account, op->n_workers, op->cancellable);
    if (self->algorithm == WEIGHTED && !op->needed[PORT_REST])
        self->screen = rf_screen_new(&self->draw);
    return TRUE;
}

static RfDivision divide(const Sample *self, guint64 first, guint n_rows, RfBound bound)
{
    RfDivision division = rf_division_new(n_rows);
    for (guint row = 0; row < n_rows; row++)
        rf_division_add(&division, row, rf_draw_priority(&self->draw, first + row) < bound);
    return division;
}

/* Where no one wants the rest, only rows with a hope of being in the sample are read and kept. */
static gboolean keep_hopeful(Sample *self, RfTask *task, RfBatch *batch, guint64 first, const guint32 *rows,
                             guint count, GError **error)
{
    if (!count)
        return TRUE;
    g_autoptr(RfBatch) candidates = rf_batch_take(batch, rows, count);
    g_autoptr(RfColumn) packed = rf_pack(self->waiting->packing, candidates);
    for (guint i = 0; i < count; i++) {
        RfRecord record = {RF_NO_TEXT, first + rows[i], packed->texts[i]};
        if (!rf_sorter_add(self->waiting->sorter, rf_task_worker(task), &record, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean push_screened(Sample *self, RfTask *task, RfBatch *batch, GError **error)
{
    g_autoptr(RfColumn) keys = rf_keys_encode(batch, &(RfKeyPart){self->column}, 1);
    g_autofree guint64 *hashes = rf_keys_hash(keys);
    g_autofree guint32 *rows = g_new(guint32, batch->n_rows);
    rf_task_enter(task);
    guint64 first = self->n_rows;
    self->n_rows += batch->n_rows;
    guint count = rf_screen_admit(self->screen, keys, hashes, first, rows);
    rf_task_leave(task);
    return rf_draw_add_classes(&self->draw, self->classes, rf_task_worker(task), keys, first, rows, count,
                               error) &&
           keep_hopeful(self, task, batch, first, rows, count, error);
}

static gboolean push(RfOperator *op, RfTask *task, guint input, RfBatch *batch, GError **error)
{
    Sample *self = (Sample *)op;
    if (self->screen)
        return push_screened(self, task, batch, error);
    guint64 first = rf_number_rows(task, batch, &self->n_rows);

    if (self->algorithm == STREAMABLE) {
        g_auto(RfDivision) division = divide(self, first, batch->n_rows, rf_draw_chance_bound(&self->draw));
        rf_division_emit(&division, op, task, batch, PORT_REST);
        return TRUE;
    }
    if (self->algorithm == STRICT && !op->needed[PORT_REST]) {
        g_auto(RfDivision) hopeful =
            divide(self, first, batch->n_rows, rf_draw_safe_bound(&self->draw, first));
        return keep_hopeful(self, task, batch, first, hopeful.kept, hopeful.n_kept, error);
    }
    if (self->classes) {
        g_autoptr(RfColumn) keys = rf_keys_encode(batch, &(RfKeyPart){self->column}, 1);
        if (!rf_draw_add_classes(&self->draw, self->classes, rf_task_worker(task), keys, first, NULL,
                                 keys->length, error))
            return FALSE;
    }
    return rf_row_sorter_add(self->waiting, task, batch, NULL, first, error);
}

static gboolean read_choice(Sample *self, GError **error)
{
    GError *failure = NULL;
    const RfRecord *record = rf_cursor_next(self->choices, &failure);

    self->next_choice = record ? record->sequence : G_MAXUINT64;
    return rf_succeeded(failure, error);
}

static void measure_classes(const Sample *self, RfTask *task, const RfClassTally *tally)
{
    const RfField *field = rf_schema_field(self->op.inputs[0], self->column);
    g_autoptr(GString) class = g_string_new(NULL);
    if (tally->first.length && field->type == RF_TYPE_TEXT)
        rf_key_part_text((RfText){tally->first.bytes, tally->first.length}, class);
    g_autofree char *example = class->len ? rf_example_new(rf_text(class->str)) : NULL;

    rf_task_measure(task, RF_MEASURE_CLASSES, field->name, tally->n_classes, example);
    rf_task_measure(task, RF_MEASURE_DROPPED_CLASSES, field->name, tally->n_dropped, NULL);
    rf_task_measure(task, RF_MEASURE_SHORT_CLASSES, field->name, tally->n_short, NULL);
}

static gboolean choose_by_class(Sample *self, RfTask *task, GError **error)
{
    RfOperator *op = &self->op;
    g_autoptr(RfSorter) classes = g_steal_pointer(&self->classes);
    RfShares shares = self->algorithm == STRATIFIED ? RF_SHARES_EQUAL : RF_SHARES_PROPORTIONAL;

    self->chosen = rf_sorter_new(op->account, 1, op->cancellable);
    RfClassTally tally = {0};
    gboolean drawn =
        (!self->screen || rf_screen_close(self->screen, classes, error)) &&
        rf_draw_from_classes(&self->draw, shares, classes, op->account, self->chosen, &tally, error);
    measure_classes(self, task, &tally);
    rf_buffer_clear(&tally.first);
    if (!drawn)
        return FALSE;
    self->choices = rf_sorter_finish(self->chosen, error);
    return self->choices && read_choice(self, error);
}

static gboolean end_input(RfOperator *op, RfTask *task, guint input, GError **error)
{
    Sample *self = (Sample *)op;

    self->share = rf_draw_share(&self->draw, self->n_rows);
    if (self->algorithm == STRICT)
        self->bound = rf_draw_exact_bound(&self->draw, self->n_rows);
    return rf_row_sorter_close(self->waiting, error) &&
           (!self->classes || choose_by_class(self, task, error));
}

static gboolean is_chosen(const Sample *self, guint64 position)
{
    if (self->algorithm == LINEAR)
        return position < self->share;
    if (self->algorithm == STRICT)
        return rf_draw_priority(&self->draw, position) < self->bound;
    return position == self->next_choice;
}

static gboolean is_complete(const Sample *self)
{
    return self->choices ? self->next_choice == G_MAXUINT64 : self->n_kept == self->share;
}

static RfProduce produce(RfOperator *op, RfTask *task, GError **error)
{
    Sample *self = (Sample *)op;
    if (!self->waiting)
        return RF_PRODUCE_DONE;

    rf_task_enter(task);
    if (is_complete(self) && !op->needed[PORT_REST])
        return RF_PRODUCE_DONE;
    g_autoptr(RfRecords) records = rf_row_sorter_take(self->waiting, error);
    if (!records)
        return RF_PRODUCE_FAILED;
    if (!records->count && !is_complete(self))
        return rf_draw_fail_uneven(error);
    if (!records->count)
        return RF_PRODUCE_DONE;

    g_auto(RfDivision) division = rf_division_new(records->count);
    for (guint row = 0; row < records->count; row++) {
        gboolean chosen = is_chosen(self, records->records[row].sequence);
        rf_division_add(&division, row, chosen);
        if (chosen && self->choices && !read_choice(self, error))
            return RF_PRODUCE_FAILED;
    }
    self->n_kept += division.n_kept;
    rf_task_leave(task);

    g_autoptr(RfBatch) batch = rf_row_sorter_unpack(self->waiting, records);
    rf_division_emit(&division, op, task, batch, PORT_REST);
    return RF_PRODUCE_MORE;
}

static void clear(RfOperator *op)
{
    Sample *self = (Sample *)op;

    rf_row_sorter_free(self->waiting);
    rf_sorter_free(self->classes);
    g_clear_pointer(&self->screen, rf_screen_free);
    rf_cursor_free(self->choices);
    rf_sorter_free(self->chosen);
}

static const RfOperatorClass sample_class = {
    .size = sizeof(Sample),
    .need = need,
    .start = start,
    .push = push,
    .end_input = end_input,
    .produce = produce,
    .clear = clear,
};

static Algorithm algorithm_of(RfStep *step)
{
    return rf_choice_index(algorithms, rf_step_get_text(step, "algorithm"));
}

static gboolean has_classes(Algorithm algorithm)
{
    return algorithm == STRATIFIED || algorithm == WEIGHTED;
}

static RfNumber fraction_of(RfStep *step)
{
    g_autofree char *written = rf_step_dup_written(step, "fraction");
    RfNumber fraction = {0};

    rf_number_read(rf_text(written), &fraction);
    return fraction;
}

static guint64 seed_of(RfStep *step)
{
    if (JSON_NODE_HOLDS_NULL(rf_step_get(step, "seed")))
        return (guint64)g_random_int() << 32 | g_random_int();
    return rf_step_get_integer(step, "seed");
}

static RfOperator *bind(RfBinding *binding, GError **error)
{
    Algorithm algorithm = algorithm_of(binding->step);
    int column = has_classes(algorithm) ? rf_binding_column(binding, "column", error) : -1;
    if (has_classes(algorithm) && column < 0)
        return NULL;

    Sample *self = rf_binding_new_operator(binding, &sample_class);
    self->algorithm = algorithm;
    self->column = column;
    self->draw = rf_draw_new(seed_of(binding->step), fraction_of(binding->step));
    return &self->op;
}

static const char *write_wide(RfSqlWriter *writer, unsigned __int128 number)
{
    const guint64 half = G_GUINT64_CONSTANT(10000000000000000000);
    if (number < half)
        return RF_SQL_PRINT(writer, "%" G_GUINT64_FORMAT, (guint64)number);
    return RF_SQL_PRINT(writer, "%" G_GUINT64_FORMAT "%019" G_GUINT64_FORMAT, (guint64)(number / half),
                        (guint64)(number % half));
}

/* The very rows that are drawn here, which takes Spark's arithmetic. */
static const char *translate_choice(const Sample *self, RfSqlRows *rows)
{
    RfSqlWriter *writer = rows->writer;
    gboolean spark = rf_sql_is_spark(writer->dialect);
    if (self->algorithm != LINEAR && !spark)
        return rf_sql_refuse(writer, "a random draw");
    const char *input = rows->from;
    const char *rank = rf_sql_rows_number(rows, NULL);
    const char *draw = rf_sql_draw(writer, self->draw.start, rank);
    if (self->algorithm == STREAMABLE)
        return RF_SQL(writer, "($1 + 9223372036854775808BD < $2BD)", draw,
                      write_wide(writer, rf_draw_chance_bound(&self->draw)));

    const char *class = self->column >= 0 ? rf_sql_rows_key(rows, (RfKeyPart){self->column}) : NULL;
    if (class) {
        rank = rf_sql_let_over(writer, "row_number()", class, draw, "rank");
    } else if (self->algorithm == STRICT) {
        guint drawn = rf_sql_rows_add(rows, rf_sql_of(RF_TYPE_NUMBER, draw), NULL);
        *rows = rf_sql_rows_stage(rows);
        rank = rf_sql_rows_number(rows, rows->cells[drawn].value);
    }
    if (self->algorithm == STRATIFIED)
        rank = RF_SQL(writer, "$1 * (SELECT count(*) FROM (SELECT DISTINCT $2 FROM $3) AS classes)", rank,
                      class, input);
    const char *count = self->algorithm == WEIGHTED
                            ? rf_sql_let_over(writer, "count(*)", class, NULL, "count")
                            : RF_SQL(writer, "(SELECT count(*) FROM $1)", input);
    return RF_SQL(writer, spark ? "($1 * $2BD <= $3 * $4BD)" : "($1 * $2 <= $3 * $4)", rank,
                  write_wide(writer, self->draw.denominator), count,
                  write_wide(writer, self->draw.numerator));
}

static void translate(RfOperator *op, RfSqlStep *sql)
{
    RfSqlRows rows = rf_sql_input(sql, 0);
    rows.where = translate_choice((Sample *)op, &rows);
    rf_sql_emit(sql, RF_PORT_MAIN, &rows);
    rows.where = RF_SQL(&sql->writer, "NOT $1", rows.where);
    rf_sql_emit(sql, PORT_REST, &rows);
}

static char *summarize(RfStep *step)
{
    RfNumber fraction = fraction_of(step);
    const char *column = rf_step_get_text(step, "column");
    const char *group = column ? column : "group";
    char percent[RF_WRITTEN_MAX];

    for (; fraction.scale < 2; fraction.scale++)
        fraction.coefficient *= 10;
    percent[rf_number_write((RfNumber){fraction.coefficient, fraction.scale - 2}, percent)] = '\0';

    switch (algorithm_of(step)) {
    case STREAMABLE:
        return g_strdup_printf("about %s%% at random", percent);
    case STRICT:
        return g_strdup_printf("%s%% at random", percent);
    case LINEAR:
        return g_strdup_printf("the first %s%%", percent);
    case STRATIFIED:
        return g_strdup_printf("%s%%, equal per %s", percent, group);
    default:
        return g_strdup_printf("%s%% of each %s", percent, group);
    }
}

static const RfSetting settings[] = {
    {"algorithm", RF_SETTING_CHOICE, "Method",
     "How rows are chosen. “Equal per group” takes as many rows from each group, or all of a smaller one; "
     "“Keep proportions” takes the same share of each. Counts are rounded down.",
     .fallback = "\"streamable\"", .choices = algorithms},
    {"fraction", RF_SETTING_FRACTION, "Share to keep", "How much of the input to keep.", .fallback = "0.5"},
    {"column", RF_SETTING_COLUMN, "Group by",
     "Each value of this column is a group, and so are its empty cells.", RF_SETTING_REQUIRED,
     .when = "algorithm=stratified|weighted"},
    {"seed", RF_SETTING_INTEGER, "Seed", "The same seed draws the same sample from the same rows.",
     RF_SETTING_NULLABLE | RF_SETTING_ADVANCED, .fallback = "12345", .empty_label = "A new draw each run",
     .when = "algorithm=streamable|strict|stratified|weighted"},
    {NULL},
};

static const RfPort ports[] = {
    {"rest", "Not chosen", "Every row that is not in the sample."},
    {NULL},
};

static RfStepFlags more_flags(RfStep *step)
{
    gboolean draws = !g_str_equal(rf_step_get_text(step, "algorithm"), "linear");
    return draws && JSON_NODE_HOLDS_NULL(rf_step_get(step, "seed")) ? RF_STEP_VOLATILE : 0;
}

const RfStepType rf_step_sample = {
    .name = "sample",
    .label = "Sample",
    .help = "Keeps a share of the rows, at random or group by group. The rows stay in their order.",
    .keywords = "random subset percent stratified weighted balance train test holdout",
    .category = RF_CATEGORY_ARRANGE,
    .n_inputs = 1,
    .settings = settings,
    .ports = ports,
    .more_flags = more_flags,
    .summarize = summarize,
    .bind = bind,
    .translate = translate,
};
