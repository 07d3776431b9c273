#include "base/cancel.h"
#include "base/error.h"
#include "base/parallel.h"
#include "formats/csv-private.h"

#include <json-glib/json-glib.h>
#include <pthread.h>

static void clear_layout(gpointer data)
{
    RfCsvLayout *layout = data;
    g_free(layout->rules);
    g_strfreev(layout->empty_values);
    g_clear_pointer(&layout->names, g_ptr_array_unref);
    rf_unref(layout->schema);
    g_clear_pointer(&layout->head, g_bytes_unref);
}

typedef struct {
    RfCsvLayout *layout;
    RfInput *input;
    const RfTableOptions *options;
    GCancellable *cancellable;
    RfOutline outline;
    guint64 budget; /* how many bytes a column is judged on */
    RfRule *declared;
    RfTypeVotes *votes;
    RfCsvBlock *last_rows; /* the last block that had any */
    gboolean saw_end;
} Detection;

static void detection_clear(Detection *self)
{
    rf_outline_clear(&self->outline);
    g_free(self->declared);
    g_free(self->votes);
    rf_unref(self->last_rows);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Detection, detection_clear)

/* A column is judged on the file's first bytes or, if it has no value there, on as many from its first value
 * on. Several threads count the first bytes, each taking the next block. */
typedef struct {
    Detection *detection;
    gboolean in_first;
    pthread_mutex_t lock; /* guards the rest, and the detection */
    guint64 start, line;  /* of the next block */
    gboolean over;
    guint64 *ends; /* by column: where its bytes end, once that is known */
} Poll;

static gboolean wants_votes_locked(const Poll *poll, guint column, guint64 start)
{
    RfRule declared = poll->detection->declared[column];
    return (!poll->ends[column] || start < poll->ends[column]) &&
           !(declared.reading == RF_READ_DECLARED && declared.type == RF_TYPE_TEXT);
}

/* Leaves `*next` NULL if there is none. A broken row beyond the first bytes is left to the run. */
static gboolean read_next_locked(Poll *poll, RfCsvBlock **next, GError **error)
{
    Detection *self = poll->detection;
    RfCsvLayout *layout = self->layout;
    if (poll->over || (poll->in_first && poll->start >= self->budget))
        return TRUE;
    poll->over = TRUE;
    if (g_cancellable_set_error_if_cancelled(self->cancellable, error))
        return FALSE;
    guint64 boundary = poll->start + rf_csv_chunk_size(layout);
    g_autoptr(RfCsvBlock) block = rf_csv_read(self->input, layout, poll->start,
                                              poll->in_first ? MIN(boundary, self->budget) : boundary, error);
    if (!block)
        return FALSE;
    if (block->failure && poll->in_first)
        return rf_csv_block_fail(block, self->input, poll->line, error);
    if (block->n_rows) {
        rf_unref(self->last_rows);
        self->last_rows = rf_ref(block);
    }
    self->saw_end = block->last;
    layout->detected_end = MAX(layout->detected_end, block->last ? G_MAXUINT64 : block->end);
    poll->start = block->end;
    poll->line += block->n_lines;
    poll->over = block->last || block->failure;
    *next = g_steal_pointer(&block);
    return TRUE;
}

static gboolean count_next_block(gpointer data, gsize index, GError **error)
{
    Poll *poll = data;
    Detection *self = poll->detection;
    g_autoptr(RfCsvBlock) block = NULL;
    pthread_mutex_lock(&poll->lock);
    gboolean read = read_next_locked(poll, &block, error);
    guint n_columns = block ? self->layout->n_columns : 0;
    g_autofree guint8 *wanted = g_new(guint8, n_columns);
    for (guint column = 0; column < n_columns; column++)
        wanted[column] = wants_votes_locked(poll, column, block->start);
    pthread_mutex_unlock(&poll->lock);

    /* A group of columns at a time, so that the threads seldom meet at the lock. */
    RfTypeVotes votes[64];
    for (guint first = 0; first < n_columns; first += G_N_ELEMENTS(votes)) {
        guint count = MIN(n_columns - first, G_N_ELEMENTS(votes));
        for (guint i = 0; i < count; i++) {
            g_autoptr(RfColumn) texts =
                wanted[first + i] ? rf_csv_block_texts(block, first + i, NULL, block->n_rows) : NULL;
            votes[i] = (RfTypeVotes){0};
            if (texts)
                rf_type_votes_add(&votes[i], texts);
        }
        pthread_mutex_lock(&poll->lock);
        for (guint i = 0; i < count; i++) {
            rf_type_votes_merge(&self->votes[first + i], &votes[i]);
            if (!poll->ends[first + i] && votes[i].values)
                poll->ends[first + i] = (poll->in_first ? 0 : block->start) + self->budget;
        }
        pthread_mutex_unlock(&poll->lock);
    }
    return read;
}

static gboolean wants_more(const Poll *poll)
{
    gboolean more = poll->start < poll->detection->budget;
    for (guint column = 0; !more && column < poll->detection->layout->n_columns; column++)
        more = wants_votes_locked(poll, column, poll->start);
    return more && !poll->over;
}

static gboolean collect_votes(Detection *self, GError **error)
{
    RfCsvLayout *layout = self->layout;
    g_autofree guint64 *ends = g_new0(guint64, layout->n_columns);
    Poll poll = {self, .lock = PTHREAD_MUTEX_INITIALIZER, .start = layout->start, .line = layout->start_line,
                 .ends = ends};
    memset(self->votes, 0, sizeof *self->votes * layout->n_columns);
    do {
        guint64 end = MIN(self->budget, rf_input_length(self->input));
        poll.in_first = poll.start < self->budget;
        if (!rf_parallel_for((end - MIN(poll.start, end)) / rf_csv_chunk_size(layout) + 1, count_next_block,
                             &poll, error))
            return FALSE;
    } while (wants_more(&poll));
    return TRUE;
}

/* Sets the rules and the schema. Returns whether more of the file could show how to read them. */
static gboolean decide(Detection *self)
{
    RfCsvLayout *layout = self->layout;
    gboolean open = FALSE;
    layout->conventions = rf_conventions_find(self->votes, layout->n_columns, self->options);
    for (guint column = 0; column < layout->n_columns; column++) {
        RfRule *rule = &layout->rules[column];
        *rule = self->declared[column];
        RfField field = rf_type_votes_decide(&self->votes[column], &layout->conventions, rule);
        rf_schema_set_field(layout->schema, column, &field);
        open |= field.doubt == RF_DOUBT_DATE_ORDER || field.doubt == RF_DOUBT_DECIMAL ||
                (self->votes[column].thousandths && !layout->conventions.decimal);
    }
    return open;
}

static gboolean detect_rules(Detection *self, GError **error)
{
    if (!collect_votes(self, error))
        return FALSE;
    if (!decide(self) || self->saw_end || self->budget >= RF_DETECTED_BYTES)
        return TRUE;
    self->budget = RF_DETECTED_BYTES;
    return detect_rules(self, error);
}

/* A last row with a total's label has no say in the types until it is known to be data. */
static gboolean detect_totals(Detection *self, GError **error)
{
    RfCsvLayout *layout = self->layout;
    layout->totals_unknown = !self->saw_end;
    if (!self->saw_end || !self->last_rows || !rf_csv_block_ends_in_label(self->last_rows))
        return TRUE;
    g_autoptr(RfCsvBlock) block = rf_ref(self->last_rows);
    RfTotalsMatch match = RF_TOTALS_DIFFER;
    if (!rf_csv_locate_row(self->input, block, block->n_rows - 1, &layout->end, error))
        return FALSE;
    layout->totals_rows = 1;
    if (!detect_rules(self, error) ||
        !rf_csv_match_totals(block, self->input, &match, self->cancellable, error))
        return FALSE;
    if (match == RF_TOTALS_EQUAL)
        return TRUE;
    layout->end = layout->totals_rows = 0;
    return detect_rules(self, error);
}

/* A separator at the end of each line makes no column. */
static void drop_empty_columns(Detection *self)
{
    RfCsvLayout *layout = self->layout;
    for (guint last = layout->n_columns - 1;
         last && !*(char *)self->outline.names->pdata[last] && !self->votes[last].cells &&
         self->declared[last].reading != RF_READ_DECLARED;
         last--) {
        layout->n_columns--;
        layout->empty_columns++;
    }
    if (layout->empty_columns) {
        rf_unref(layout->schema);
        layout->schema = rf_outline_schema(&self->outline, layout->n_columns);
        decide(self);
    }
}

static gboolean read_head(Detection *self, const RfCsvOptions *options, GError **error)
{
    g_autoptr(GError) failure = NULL;
    GCancellable *outer = rf_thread_set_cancellable(self->cancellable);
    rf_csv_read_head(self->layout, &self->outline, self->input, options, &failure);
    rf_thread_set_cancellable(outer);
    if (g_cancellable_set_error_if_cancelled(self->cancellable, error))
        return FALSE;
    if (!failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

RfCsvLayout *rf_csv_layout_new(RfInput *input, const RfCsvOptions *options, GCancellable *cancellable,
                               GError **error)
{
    g_autoptr(RfCsvLayout) layout = rf_shared_new(sizeof *layout, clear_layout);
    const RfTableOptions *table = &options->table;
    g_auto(Detection) self = {layout, input, table, cancellable,
                              .budget =
                                  options->detected_bytes ? options->detected_bytes : RF_DETECTED_BYTES};
    layout->empty_values = g_strdupv((GStrv)table->empty_values);
    layout->seeks_totals = table->skip_footer == RF_DETECT;
    if (!read_head(&self, options, error))
        return NULL;
    guint n_columns = layout->n_columns = self.outline.names->len;
    layout->rules = g_new0(RfRule, n_columns);
    layout->schema = rf_outline_schema(&self.outline, n_columns);
    self.votes = g_new(RfTypeVotes, n_columns);
    self.declared = g_new0(RfRule, n_columns);
    rf_rules_declare(self.declared, layout->schema, table->types);

    if ((table->skip_footer > 0 &&
         !rf_csv_cut_footer(layout, input, (guint64)table->skip_footer, cancellable, error)) ||
        !detect_rules(&self, error) || (layout->seeks_totals && !detect_totals(&self, error)))
        return NULL;
    drop_empty_columns(&self);
    layout->names = g_steal_pointer(&self.outline.names);
    g_ptr_array_set_size(layout->names, (int)layout->n_columns);
    return g_steal_pointer(&layout);
}

/* The dialect; skip_rows, header, start, start_line, detected_end and whether a totals row is looked for; the
 * conventions; empty_values; and for each column its header, its field and its rule. */
#define SAVED_HEAD "(yyb)(tutttb)(uubbb)"
#define SAVED_COLUMN "(ssbuuuuuu)"
#define SAVED "(" SAVED_HEAD "asa" SAVED_COLUMN ")"

char *rf_csv_layout_to_json(const RfCsvLayout *layout)
{
    GVariantBuilder columns = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" SAVED_COLUMN));
    for (guint i = 0; i < layout->n_columns; i++) {
        const RfField *field = rf_schema_field(layout->schema, i);
        const RfRule *rule = &layout->rules[i];
        g_variant_builder_add(&columns, SAVED_COLUMN, layout->names->pdata[i], field->name, field->untyped,
                              field->doubt, rule->type, rule->reading, rule->decimal, rule->date_order,
                              rule->unit);
    }
    const RfCsvDialect *dialect = &layout->dialect;
    const RfConventions *conventions = &layout->conventions;
    g_autoptr(GVariant) saved = g_variant_ref_sink(g_variant_new(
        "(" SAVED_HEAD "^asa" SAVED_COLUMN ")", dialect->delimiter, (guint8)dialect->quote, dialect->trim,
        layout->skip_rows, layout->header, layout->start, layout->start_line, layout->detected_end,
        layout->seeks_totals, conventions->decimal, conventions->date_order, conventions->given_decimal,
        conventions->given_date_order, conventions->mixed_decimals,
        layout->empty_values ? layout->empty_values : (char *[]){NULL}, &columns));
    return json_gvariant_serialize_data(saved, NULL);
}

RfCsvLayout *rf_csv_layout_from_json(const char *json)
{
    /* json_gvariant_deserialize_data() leaks its parser when the text is not JSON. */
    g_autoptr(JsonNode) node = json_from_string(json, NULL);
    GVariant *parsed = node ? json_gvariant_deserialize(node, SAVED, NULL) : NULL;
    g_autoptr(GVariant) saved = parsed ? g_variant_take_ref(parsed) : NULL;
    if (!saved)
        return NULL;
    g_autoptr(RfCsvLayout) layout = rf_shared_new(sizeof *layout, clear_layout);
    g_autoptr(GVariantIter) columns = NULL;
    RfCsvDialect *dialect = &layout->dialect;
    RfConventions *conventions = &layout->conventions;
    g_variant_get(saved, "(" SAVED_HEAD "^asa" SAVED_COLUMN ")", &dialect->delimiter, &dialect->quote,
                  &dialect->trim, &layout->skip_rows, &layout->header, &layout->start, &layout->start_line,
                  &layout->detected_end, &layout->seeks_totals, &conventions->decimal,
                  &conventions->date_order, &conventions->given_decimal, &conventions->given_date_order,
                  &conventions->mixed_decimals, &layout->empty_values, &columns);
    layout->totals_unknown = layout->seeks_totals;
    if (!*layout->empty_values)
        g_clear_pointer(&layout->empty_values, g_strfreev);
    layout->rules = g_new0(RfRule, g_variant_iter_n_children(columns));
    layout->names = g_ptr_array_new_with_free_func(g_free);
    layout->schema = rf_schema_new();
    char *header = NULL;
    RfField field;
    RfRule rule;
    while (g_variant_iter_next(columns, "(s&sbuuuuuu)", &header, &field.name, &field.untyped, &field.doubt,
                               &rule.type, &rule.reading, &rule.decimal, &rule.date_order, &rule.unit)) {
        g_ptr_array_add(layout->names, header);
        if (rule.type >= RF_N_TYPES || field.doubt >= RF_N_DOUBTS)
            return NULL;
        field.type = rule.type;
        rf_schema_add(layout->schema, &field);
        layout->rules[layout->n_columns++] = rule;
    }
    return layout->n_columns ? g_steal_pointer(&layout) : NULL;
}
