#include "model/matches.h"

#include "model/cells.h"
#include "model/graph.h"

#define MOST_PROPOSALS 3
#define MOST_COLUMNS 40
#define LEFT_ROWS 200
#define RIGHT_ROWS 2000

typedef struct {
    const RfField *field;
    char *plain_name;
    GHashTable *values;
    double uniqueness; /* the share of the rows looked at that have a value of their own */
} Candidate;

typedef struct {
    RfEntry keys;
    double score;
} Proposal;

static void candidate_clear(gpointer data)
{
    Candidate *candidate = data;
    g_free(candidate->plain_name);
    g_hash_table_unref(candidate->values);
}

/* "Customer ID" and "customer_id" both give "customerid". */
static char *plain_name(const char *name)
{
    GString *plain = g_string_new(NULL);
    for (const char *at = name; *at; at = g_utf8_next_char(at))
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(plain, g_unichar_tolower(g_utf8_get_char(at)));
    return g_string_free(plain, FALSE);
}

/* The first columns of a wide table, and those of the rest whose names `other` has too. */
static GArray *list_candidates(RfTable *table, RfTable *other, guint rows)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_array_set_clear_func(candidates, candidate_clear);
    for (guint i = 0; i < rf_schema_length(table->schema) && candidates->len < 2 * MOST_COLUMNS; i++) {
        const RfField *field = rf_schema_field(table->schema, i);
        if (i >= MOST_COLUMNS && rf_schema_find_exact(other->schema, field->name) < 0)
            continue;
        Candidate candidate = {field, plain_name(field->name), rf_cells_tally(table, i, rows)};
        candidate.uniqueness = g_hash_table_size(candidate.values) / (double)CLAMP(table->n_rows, 1, rows);
        g_array_append_val(candidates, candidate);
    }
    return candidates;
}

static double name_likeness(const char *a, const char *b)
{
    if (strlen(a) > strlen(b))
        return name_likeness(b, a);
    if (g_str_equal(a, b))
        return *a ? 1 : 0;
    return strlen(a) >= 2 && (g_str_has_suffix(b, a) || g_str_has_prefix(b, a)) ? 0.5 : 0;
}

static double shared_values(GHashTable *left, GHashTable *right)
{
    GHashTableIter iter;
    gpointer value;
    guint shared = 0;
    g_hash_table_iter_init(&iter, left);
    while (g_hash_table_iter_next(&iter, &value, NULL))
        shared += g_hash_table_contains(right, value);
    return shared / (double)MAX(g_hash_table_size(left), 1);
}

static double score_pair(const Candidate *left, const Candidate *right)
{
    double name = name_likeness(left->plain_name, right->plain_name);
    gboolean same_type = left->field->type == right->field->type;
    /* Any two columns of small numbers share values. */
    if (name == 0 && (!same_type || left->field->type != RF_TYPE_TEXT))
        return 0;
    double values = shared_values(left->values, right->values);
    if ((name == 0 && values < 0.5) || (name < 1 && !same_type && values == 0))
        return 0;
    return name + values + MAX(left->uniqueness, right->uniqueness);
}

static int compare_proposals(gconstpointer a, gconstpointer b)
{
    double first = ((const Proposal *)a)->score;
    double second = ((const Proposal *)b)->score;
    return (first < second) - (first > second);
}

GArray *rf_matches_propose(RfTable *left, RfTable *right)
{
    g_autoptr(GArray) lefts = list_candidates(left, right, LEFT_ROWS);
    g_autoptr(GArray) rights = list_candidates(right, left, RIGHT_ROWS);
    g_autoptr(GArray) proposals = g_array_new(FALSE, FALSE, sizeof(Proposal));
    for (guint i = 0; i < lefts->len; i++) {
        for (guint j = 0; j < rights->len; j++) {
            const Candidate *a = &g_array_index(lefts, Candidate, i);
            const Candidate *b = &g_array_index(rights, Candidate, j);
            Proposal proposal = {{a->field->name, b->field->name}, score_pair(a, b)};
            if (proposal.score > 0)
                g_array_append_val(proposals, proposal);
        }
    }
    g_array_sort(proposals, compare_proposals);

    GArray *keys = g_array_new(FALSE, FALSE, sizeof(RfEntry));
    for (guint i = 0; i < MIN(proposals->len, MOST_PROPOSALS); i++)
        g_array_append_val(keys, g_array_index(proposals, Proposal, i).keys);
    return keys;
}

static GArray *left_key_columns(RfStep *step, RfTable *left)
{
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(guint));
    const RfSetting *setting = rf_graph_find_setting(rf_step_type(step), RF_SETTING_JOIN_KEYS);
    g_autoptr(GArray) keys = setting ? rf_step_get_entries(step, setting->name) : NULL;
    for (guint i = 0; keys && i < keys->len; i++) {
        guint column;
        if (rf_cells_field(left, g_array_index(keys, RfEntry, i).name, &column))
            g_array_append_val(columns, column);
    }
    return columns;
}

static gboolean same_keys(RfTable *a, guint64 a_row, RfTable *b, guint64 b_row, GArray *columns)
{
    for (guint i = 0; i < columns->len; i++) {
        guint column = g_array_index(columns, guint, i);
        RfState state;
        if (!rf_text_equal(rf_table_cell(a, a_row, column, &state), rf_table_cell(b, b_row, column, &state)))
            return FALSE;
    }
    return TRUE;
}

/* The unmatched rows are in the input's order, and rows with the same keys match or fail alike, so one walk
 * along both tells them apart. */
RfTable *rf_matches_rows(RfStep *step, RfTable *left, RfTable *left_only)
{
    g_autoptr(GArray) columns = left_key_columns(step, left);
    RfTable *matched = rf_table_new(left->schema);
    guint64 row = 0;
    guint64 unmatched = 0;
    for (guint i = 0; i < left->batches->len; i++) {
        RfBatch *batch = left->batches->pdata[i];
        g_autofree guint32 *kept = g_new(guint32, batch->n_rows);
        guint count = 0;
        for (guint32 j = 0; j < batch->n_rows; j++, row++) {
            if (unmatched < left_only->n_rows && same_keys(left, row, left_only, unmatched, columns))
                unmatched++;
            else
                kept[count++] = j;
        }
        if (count) {
            g_autoptr(RfBatch) taken = rf_batch_take(batch, kept, count);
            rf_table_append(matched, taken);
        }
    }
    matched->cut = left->cut;
    return matched;
}
