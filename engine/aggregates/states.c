#include "aggregates/states.h"

#include "algorithms/run.h"
#include "base/allocate.h"

/* Every state starts as zeros. */
typedef struct {
    guint64 count;
    RfSum sum;
} Total;

typedef struct {
    Total total;
    RfSum squares;
} Spread;

typedef struct {
    gint64 value; /* of text, its first word, which settles most comparisons without a look at `bytes` */
    gint32 detail;
    guint32 length, capacity;
    guint8 taken, state;
    char *bytes;
} Pick;

/* Shared, because result columns are views of it. */
typedef struct {
    RfShared shared;
    RfArena arena;
} PickedText;

struct RfStates {
    const RfAggregate *aggregates;
    guint n_aggregates;
    gsize *offsets;
    gsize stride;
    char *rows;
    gsize n_groups, capacity;
    gsize n_wide; /* sums that have outgrown their flat form */
    PickedText *text;
};

#define WIDE_SUM_BYTES 128
#define ROWS_AHEAD 32
#define CACHED_BYTES (256 << 10)

static gsize state_size(RfCallKind kind)
{
    if (rf_aggregate_picks(kind))
        return sizeof(Pick);
    if (kind == RF_CALL_SUM || kind == RF_CALL_AVG)
        return sizeof(Total);
    return kind == RF_CALL_STDDEV ? sizeof(Spread) : sizeof(guint64);
}

static inline gpointer state_of(const RfStates *states, guint index, gsize id)
{
    return states->rows + id * states->stride + states->offsets[index];
}

static void clear_text(gpointer text)
{
    rf_arena_clear(&((PickedText *)text)->arena);
}

RfStates *rf_states_new(const RfAggregate *aggregates, guint count)
{
    RfStates *states = g_new0(RfStates, 1);
    states->aggregates = aggregates;
    states->n_aggregates = count;
    states->offsets = g_new(gsize, count);
    for (guint i = 0; i < count; i++) {
        states->offsets[i] = states->stride;
        states->stride += state_size(aggregates[i].kind);
    }
    states->text = rf_shared_new(sizeof(PickedText), clear_text);
    return states;
}

void rf_states_free(RfStates *states)
{
    for (guint i = 0; states->n_wide && i < states->n_aggregates; i++) {
        RfCallKind kind = states->aggregates[i].kind;
        if (kind != RF_CALL_SUM && kind != RF_CALL_AVG && kind != RF_CALL_STDDEV)
            continue;
        for (gsize id = 0; id < states->n_groups; id++) {
            rf_sum_clear(&((Total *)state_of(states, i, id))->sum);
            if (kind == RF_CALL_STDDEV)
                rf_sum_clear(&((Spread *)state_of(states, i, id))->squares);
        }
    }
    if (states->rows)
        rf_free_large(states->rows, states->capacity * states->stride);
    rf_unref(states->text);
    g_free(states->offsets);
    g_free(states);
}

gsize rf_states_footprint(const RfStates *states, gsize n_groups)
{
    /* Capacity that is never touched takes no memory. */
    return n_groups * states->stride + states->n_wide * WIDE_SUM_BYTES;
}

gsize rf_states_text_footprint(const RfStates *states)
{
    return states->text ? states->text->arena.size : 0;
}

void rf_states_drop_text(RfStates *states)
{
    g_clear_pointer(&states->text, rf_unref);
}

void rf_states_grow(RfStates *states, guint32 n_groups)
{
    gsize stride = states->stride;
    if (n_groups > states->capacity && stride) {
        gsize capacity = 2 * (gsize)n_groups;
        states->rows = rf_reallocate_large(states->rows, states->capacity * stride, capacity * stride);
        states->capacity = capacity;
    }
    states->n_groups = n_groups;
}

guint64 *rf_states_count(RfStates *states, guint index, guint32 id)
{
    return state_of(states, index, id);
}

/* One aggregate's states, in a form that the loops keep in registers. */
typedef struct {
    char *first;
    gsize stride;
    const guint32 *ids;
    guint count;
    guint n_ahead; /* rows before this one fetch a later row's state into the cache */
} Targets;

static inline gpointer target(Targets targets, guint row)
{
    if (row < targets.n_ahead) {
        const char *later = targets.first + targets.ids[row + ROWS_AHEAD] * targets.stride;
        __builtin_prefetch(later, 1);
        __builtin_prefetch(later + sizeof(Total) - 1, 1);
    }
    return targets.first + targets.ids[row] * targets.stride;
}

static void update_counts(Targets targets, RfCallKind kind, const RfColumn *argument)
{
    if (!argument || argument->all_valid) {
        for (guint row = 0; row < targets.count; row++)
            ++*(guint64 *)target(targets, row);
        return;
    }
    for (guint row = 0; row < targets.count; row++)
        *(guint64 *)target(targets, row) += rf_aggregate_sees(kind, argument->states[row]);
}

static G_GNUC_NO_INLINE void add_any(RfStates *states, RfSum *sum, const RfColumn *argument, guint row)
{
    RfValue value = rf_column_get(argument, row);
    gboolean was_wide = sum->wide != NULL;
    rf_sum_add_value(sum, &value);
    states->n_wide += !was_wide && sum->wide;
}

static inline void add_to_total(RfStates *states, Total *total, const RfColumn *argument, guint row,
                                gint64 coefficient, gint32 scale)
{
    /* A first number sets the scale without a branch, which among many groups would be unpredictable. */
    total->sum.scale |= MAX(scale, 0) & -(total->count == 0);
    if (G_LIKELY(total->sum.scale == scale))
        total->sum.coefficient += coefficient;
    else
        add_any(states, &total->sum, argument, row);
    total->count++;
}

static void update_totals(RfStates *states, Targets targets, const RfColumn *argument)
{
    const gint64 *values = argument->values;
    if (argument->all_valid && argument->one_detail) {
        gint32 scale = argument->detail;
        for (guint row = 0; row < targets.count; row++)
            add_to_total(states, target(targets, row), argument, row, values[row], scale);
        return;
    }
    /* An empty cell holds a zero, which is added like any number to spare a branch. */
    for (guint row = 0; row < targets.count; row++) {
        Total *total = target(targets, row);
        gboolean valid = argument->states[row] == RF_VALID;
        if (G_UNLIKELY((argument->texts && argument->texts[row].length) ||
                       !rf_sum_add_quickly(&total->sum, (RfNumber){values[row], argument->details[row]})) &&
            valid)
            add_any(states, &total->sum, argument, row);
        total->count += valid;
    }
}

/* With one group, each addition would wait for the one before it to be stored. FALSE if the numbers need the
 * general way. */
static gboolean total_at_once(RfStates *states, Total *total, RfSum *squares, const RfColumn *argument,
                              guint count)
{
    if (argument->texts || !argument->one_detail || argument->detail < 0 || count > G_MAXUINT16)
        return FALSE;
    __int128 sum = 0, sum_of_squares = 0;
    guint64 bits = 0;
    guint n_valid = 0;
    for (guint row = 0; row < count; row++) {
        sum += argument->values[row];
        bits |= (guint64)ABS(argument->values[row]);
        n_valid += argument->states[row] == RF_VALID;
    }
    if (squares && bits >> 54)
        return FALSE;
    for (guint row = 0; squares && row < count; row++)
        sum_of_squares += (__int128)argument->values[row] * argument->values[row];
    if (n_valid) {
        states->n_wide -= (total->sum.wide != NULL) + (squares && squares->wide);
        total->count += n_valid;
        rf_sum_add_scaled(&total->sum, sum, argument->detail);
        if (squares)
            rf_sum_add_scaled(squares, sum_of_squares, 2 * argument->detail);
        states->n_wide += (total->sum.wide != NULL) + (squares && squares->wide);
    }
    return TRUE;
}

static void update_squares(RfStates *states, Targets targets, const RfColumn *argument)
{
    targets.first += offsetof(Spread, squares);
    for (guint row = 0; row < targets.count; row++) {
        RfSum *squares = target(targets, row);
        RfNumber number = {argument->values[row], argument->details[row]};
        if ((!argument->texts && rf_sum_add_square_quickly(squares, number)) ||
            argument->states[row] != RF_VALID)
            continue;
        gboolean was_wide = squares->wide != NULL;
        if (argument->texts && argument->texts[row].length)
            rf_sum_add_digits_square(squares, argument->texts[row]);
        else
            rf_sum_add_square(squares, number);
        states->n_wide += !was_wide && squares->wide;
    }
}

static void update_sums(RfStates *states, Targets targets, gboolean squares, const RfColumn *argument)
{
    if (states->n_groups == 1 &&
        total_at_once(states, (Total *)targets.first, squares ? &((Spread *)targets.first)->squares : NULL,
                      argument, targets.count))
        return;
    update_totals(states, targets, argument);
    if (squares)
        update_squares(states, targets, argument);
}

static inline RfValue picked_value(const Pick *pick, RfType type)
{
    if (!pick->taken)
        return rf_value_empty(type);
    RfText text = pick->length ? (RfText){pick->bytes, pick->length} : RF_NO_TEXT;
    return (RfValue){type, pick->state, type == RF_TYPE_TEXT ? 0 : pick->value, pick->detail, text};
}

static inline void take_cell(RfStates *states, Pick *pick, const RfColumn *cells, guint row)
{
    RfValue value = rf_column_get(cells, row);
    gsize length = value.text.length;
    if (length > pick->capacity) {
        /* Growing by half keeps the room that is left behind in proportion. */
        pick->capacity = MAX(length, pick->capacity + pick->capacity / 2);
        pick->bytes = rf_arena_reserve(&states->text->arena, pick->capacity);
        rf_arena_keep(&states->text->arena, pick->capacity);
    }
    if (length)
        memcpy(pick->bytes, value.text.bytes, length);
    pick->length = length;
    pick->value = value.type == RF_TYPE_TEXT ? (gint64)rf_key_word(value.text, 0) : value.value;
    pick->detail = value.detail;
    pick->state = value.state;
    pick->taken = TRUE;
}

static inline int compare_with_pick(const RfColumn *cells, guint row, const Pick *pick)
{
    if (cells->type == RF_TYPE_TEXT) {
        guint64 word = rf_key_word(cells->texts[row], 0), picked = (guint64)pick->value;
        if (G_LIKELY(word != picked || rf_word_ends_key(word)))
            return (word > picked) - (word < picked);
        return rf_text_compare(cells->texts[row], (RfText){pick->bytes, pick->length});
    }
    if (!cells->texts && !pick->length && cells->details[row] == pick->detail)
        return (cells->values[row] > pick->value) - (cells->values[row] < pick->value);
    RfValue value = rf_column_get(cells, row), picked = picked_value(pick, cells->type);
    return rf_value_compare(&value, &picked);
}

/* For numbers that keep no text. */
static inline __attribute__((always_inline)) void update_extreme_numbers(RfStates *states, Targets targets,
                                                                         int sign, const RfColumn *argument,
                                                                         gboolean one_scale)
{
    const guint8 *cell_states = argument->states;
    const gint64 *values = argument->values;
    const gint32 *scales = argument->details;
    for (guint row = 0; row < targets.count; row++) {
        Pick *pick = target(targets, row);
        RfNumber number = {values[row], scales[row]}, picked = {pick->value, pick->detail};
        gboolean beaten = one_scale && picked.scale == argument->detail
                              ? sign * number.coefficient > sign * picked.coefficient
                              : sign * rf_number_compare(number, picked) > 0;
        if (((beaten | !pick->taken | (pick->length != 0)) & (cell_states[row] == RF_VALID)) &&
            (!pick->length || sign * compare_with_pick(argument, row, pick) > 0))
            take_cell(states, pick, argument, row);
    }
}

/* The first valid row with the extreme of numbers of one scale, or `count`. */
static guint find_extreme(const RfColumn *numbers, int sign, guint count)
{
    gint64 best = G_MININT64;
    guint found = count;
    for (guint row = 0; row < count; row++) {
        gint64 value = sign * numbers->values[row] - ((gint64)(numbers->states[row] != RF_VALID) << 62);
        if (G_UNLIKELY(value > best)) {
            best = value;
            found = numbers->states[row] == RF_VALID ? row : count;
        }
    }
    return found;
}

/* Of equal values, the earliest stays. */
static void update_extremes(RfStates *states, Targets targets, int sign, const RfColumn *argument)
{
    if (argument->type == RF_TYPE_NUMBER && !argument->texts) {
        if (argument->one_detail && states->n_groups == 1) {
            Pick *pick = (Pick *)targets.first;
            guint row = find_extreme(argument, sign, targets.count);
            if (row < targets.count && (!pick->taken || sign * compare_with_pick(argument, row, pick) > 0))
                take_cell(states, pick, argument, row);
        } else if (argument->one_detail)
            update_extreme_numbers(states, targets, sign, argument, TRUE);
        else
            update_extreme_numbers(states, targets, sign, argument, FALSE);
        return;
    }
    for (guint row = 0; row < targets.count; row++) {
        Pick *pick = target(targets, row);
        if (argument->states[row] == RF_VALID &&
            (!pick->taken || sign * compare_with_pick(argument, row, pick) > 0))
            take_cell(states, pick, argument, row);
    }
}

static void update_ends(RfStates *states, Targets targets, RfCallKind kind, const RfColumn *argument)
{
    for (guint row = 0; row < targets.count; row++) {
        Pick *pick = target(targets, row);
        if ((kind == RF_CALL_LAST || !pick->taken) && rf_aggregate_sees(kind, argument->states[row]))
            take_cell(states, pick, argument, row);
    }
}

void rf_states_update(RfStates *states, guint index, const RfColumn *argument, const guint32 *ids,
                      guint count)
{
    Targets targets = {state_of(states, index, 0), states->stride, ids, count};
    if (states->n_groups * states->stride > CACHED_BYTES && count > ROWS_AHEAD)
        targets.n_ahead = count - ROWS_AHEAD;
    RfCallKind kind = states->aggregates[index].kind;
    if (kind == RF_CALL_COUNT_ROWS || kind == RF_CALL_COUNT || kind == RF_CALL_MEDIAN ||
        kind == RF_CALL_COUNT_DISTINCT)
        update_counts(targets, kind, argument);
    else if (kind == RF_CALL_MIN || kind == RF_CALL_MAX)
        update_extremes(states, targets, kind == RF_CALL_MIN ? -1 : 1, argument);
    else if (kind == RF_CALL_FIRST || kind == RF_CALL_LAST)
        update_ends(states, targets, kind, argument);
    else if (kind == RF_CALL_SUM || kind == RF_CALL_AVG || kind == RF_CALL_STDDEV)
        update_sums(states, targets, kind == RF_CALL_STDDEV, argument);
}

static RfValue finish_state(const RfAggregate *aggregate, gconstpointer state)
{
    if (rf_aggregate_picks(aggregate->kind))
        return picked_value(state, aggregate->type);
    guint64 count = *(const guint64 *)state;
    const Total *total = state;
    RfNumber number;
    switch (aggregate->kind) {
    case RF_CALL_SUM:
        if (count)
            return rf_aggregate_number(rf_sum_total(&total->sum, &number), &number);
        break;
    case RF_CALL_AVG:
        if (count)
            return rf_aggregate_number(rf_sum_mean(&total->sum, count, &number), &number);
        break;
    case RF_CALL_STDDEV:
        if (count > 1) {
            const RfSum *squares = &((const Spread *)state)->squares;
            return rf_aggregate_number(rf_sum_deviation(&total->sum, squares, count, &number), &number);
        }
        break;
    default:
        return rf_value_of(RF_TYPE_NUMBER, (gint64)count, 0);
    }
    return rf_value_empty(RF_TYPE_NUMBER);
}

RfColumn *rf_states_finish(const RfStates *states, guint index, guint32 first, guint count)
{
    const RfAggregate *aggregate = &states->aggregates[index];
    RfColumn *column = rf_column_new(aggregate->type, count);
    if (rf_aggregate_picks(aggregate->kind))
        rf_column_borrow(column, states->text);
    for (guint row = 0; row < count; row++) {
        RfValue value = finish_state(aggregate, state_of(states, index, first + row));
        rf_column_set_view(column, row, &value);
    }
    return rf_column_seal(column);
}
