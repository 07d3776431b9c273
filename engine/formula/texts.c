#include "base/error.h"
#include "formula/characters.h"
#include "formula/evaluate.h"
#include "formula/letters.h"
#include "formula/operators.h"

#include <math.h>

static void join_columns(RfWork *work)
{
    RfColumn *result = work->result;
    for (guint row = 0; row < work->n_rows; row++) {
        gsize length = 0;
        for (guint i = 0; i < work->n_arguments; i++)
            length += work->arguments[i]->texts[row & rf_row_mask(work->arguments[i])].length;
        if (G_UNLIKELY(length > RF_MAX_ROW_BYTES)) {
            work->row = row;
            rf_work_fail_too_long(work);
            rf_column_set_empty(result, row);
            continue;
        }
        if (G_UNLIKELY(!rf_frame_take_room(work->frame, length))) {
            rf_column_set_empty(result, row);
            continue;
        }
        char *to = rf_arena_reserve(&result->arena, length);
        for (guint i = 0; i < work->n_arguments; i++)
            to = rf_text_put(to, work->arguments[i]->texts[row & rf_row_mask(work->arguments[i])]);
        rf_column_set_text(result, row, rf_arena_keep(&result->arena, length));
    }
    /* It has copied its text, so it need not keep the arguments. */
    rf_work_replace(work, rf_column_seal(rf_ref(result)));
}

static void recase_columns(RfWork *work)
{
    RfColumn *texts = work->arguments[0];
    gsize length = 0;
    for (guint row = 0; row < texts->length; row++)
        length += texts->texts[row].length;
    rf_work_replace(work, rf_frame_take_room(work->frame, length) ? rf_texts_recase(texts, work->option)
                                                                  : rf_ref(texts));
}

static void trim_columns(RfWork *work)
{
    rf_work_replace(work, rf_texts_trim(work->arguments[0]));
}

static RfValue length(RfWork *work, const RfValue *arguments)
{
    return rf_value_of_integer(rf_text_characters(arguments[0].text));
}

static RfValue fail_negative(RfWork *work)
{
    return rf_work_fail(work, "The number of characters is negative");
}

/* The option says whether to take them from the right. */
static RfValue end_of_text(RfWork *work, const RfValue *arguments)
{
    RfText text = arguments[0].text;
    gint64 count = arguments[1].value;
    if (count < 0)
        return fail_negative(work);
    return rf_value_of_text(work->option ? rf_text_tail(text, count) : rf_text_head(text, count));
}

static RfValue substring(RfWork *work, const RfValue *arguments)
{
    RfText text = arguments[0].text;
    gint64 start = arguments[1].value;
    if (!start)
        return rf_work_fail(work, "Characters count from 1, but the start is 0");
    text = start < 0 ? rf_text_tail(text, -start) : rf_text_skip(text, rf_text_head(text, start - 1).length);
    if (work->n_arguments < 3)
        return rf_value_of_text(text);
    return arguments[2].value < 0 ? fail_negative(work)
                                  : rf_value_of_text(rf_text_head(text, arguments[2].value));
}

static RfValue replace(RfWork *work, const RfValue *arguments)
{
    RfText rest = arguments[0].text;
    RfText old = arguments[1].text;
    for (const char *found;
         old.length && work->buffer.length <= RF_MAX_ROW_BYTES && (found = rf_text_find(rest, old));) {
        gsize before = (gsize)(found - rest.bytes);
        rf_buffer_append_text(&work->buffer, (RfText){rest.bytes, before});
        rf_buffer_append_text(&work->buffer, arguments[2].text);
        rest = rf_text_skip(rest, before + old.length);
    }
    if (rest.bytes == arguments[0].text.bytes)
        return arguments[0];
    rf_buffer_append_text(&work->buffer, rest);
    return rf_work_text(work);
}

/* The option says whether to pad on the right. Text that is too long already is never cut. */
static RfValue pad(RfWork *work, const RfValue *arguments)
{
    RfText text = arguments[0].text;
    static const char space[RF_PADDING] = " ";
    RfText filler = work->n_arguments > 2 ? arguments[2].text : rf_text(space);
    if (arguments[1].value < 0)
        return fail_negative(work);
    gint64 missing = arguments[1].value - rf_text_characters(text);
    gint64 each = rf_text_characters(filler);
    if (missing <= 0 || !each)
        return arguments[0];
    if (missing > RF_MAX_ROW_BYTES || missing * filler.length > RF_MAX_ROW_BYTES * (gsize)each)
        return rf_work_fail_too_long(work);

    if (work->option)
        rf_buffer_append_text(&work->buffer, text);
    if (filler.length == 1) {
        memset(rf_buffer_reserve(&work->buffer, (gsize)missing), filler.bytes[0], (gsize)missing);
        work->buffer.length += (gsize)missing;
        missing = 0;
    }
    for (; missing > 0; missing -= each)
        rf_buffer_append_text(&work->buffer, rf_text_head(filler, missing));
    if (!work->option)
        rf_buffer_append_text(&work->buffer, text);
    return rf_work_text(work);
}

static RfValue contains(RfWork *work, const RfValue *arguments)
{
    return rf_value_of_truth(rf_text_find(arguments[0].text, arguments[1].text) != NULL);
}

/* The option says whether to look at the end. */
static RfValue has_affix(RfWork *work, const RfValue *arguments)
{
    RfText text = arguments[0].text;
    RfText affix = arguments[1].text;
    return rf_value_of_truth(
        text.length >= affix.length &&
        memcmp(text.bytes + (work->option ? text.length - affix.length : 0), affix.bytes, affix.length) == 0);
}

static RfValue position(RfWork *work, const RfValue *arguments)
{
    RfText text = arguments[0].text;
    const char *found = rf_text_find(text, arguments[1].text);
    return rf_value_of_integer(
        found ? rf_text_characters((RfText){text.bytes, (gsize)(found - text.bytes)}) + 1 : 0);
}

/* Takes the next part off `rest`, and says whether there is another. */
static gboolean take_part(RfText *rest, RfText separator, RfText *part)
{
    const char *found = separator.length ? rf_text_find(*rest, separator) : NULL;
    *part = (RfText){rest->bytes, found ? (gsize)(found - rest->bytes) : rest->length};
    *rest = rf_text_skip(*rest, part->length + (found ? separator.length : 0));
    return found != NULL;
}

static RfValue split_part(RfWork *work, const RfValue *arguments)
{
    RfText separator = arguments[1].text;
    gint64 wanted = arguments[2].value;
    RfText part = RF_NO_TEXT;
    if (!wanted)
        return rf_work_fail(work, "Parts count from 1, but the part is 0");
    if (wanted < 0) {
        wanted += 2;
        for (RfText rest = arguments[0].text; take_part(&rest, separator, &part);)
            wanted++;
        part = RF_NO_TEXT;
    }
    for (RfText rest = arguments[0].text; wanted > 0; wanted--)
        if (!take_part(&rest, separator, &part) && wanted > 1)
            return rf_value_of_text(RF_NO_TEXT);
    return rf_value_of_text(part);
}

#define ORDINARY_CELL_BYTES 64.0

/* How many times longer replace() can make its text, unless that depends on the row. */
static double replacing_factor(const RfNode *node)
{
    const RfNode *old = node->arguments[1], *new = node->arguments[2];
    gsize shortest = old->kind == RF_NODE_CONSTANT ? MAX(old->value.text.length, 1) : 1;
    return new->kind == RF_NODE_CONSTANT ? MAX((double)new->value.text.length / (double)shortest, 1)
                                         : INFINITY;
}

static double padding_cells(const RfNode *node)
{
    const RfNode *length = node->arguments[1];
    return length->kind == RF_NODE_CONSTANT && length->value.detail >= 0
               ? fabs((double)length->value.value) / ORDINARY_CELL_BYTES
               : INFINITY;
}

double rf_formula_growth(const RfFormula *formula, const double *of_columns)
{
    g_autoptr(GPtrArray) nodes = rf_node_list(formula->root);
    double all = 0, largest = 0, factor = 1;
    gboolean joins = FALSE;
    for (guint i = 0; i < nodes->len; i++) {
        const RfNode *node = nodes->pdata[i];
        const RfFunction *function = node->kind == RF_NODE_FUNCTION ? node->function : NULL;
        double cells = node->kind == RF_NODE_COLUMN ? of_columns[node->index]
                       : node->kind == RF_NODE_CONSTANT
                           ? (double)node->value.text.length / ORDINARY_CELL_BYTES
                       : function && function->cell == pad ? padding_cells(node)
                                                           : 0;
        all += cells;
        largest = MAX(largest, cells);
        joins |= function == &rf_operator_join_text;
        factor *= function && function->cell == replace ? replacing_factor(node) : 1;
    }
    return MAX(joins ? all : largest, 1) * factor;
}

const RfFunction rf_operator_join_text = {{"||"}, "TT", .repeats = TRUE, .columns = join_columns};

const RfFunction rf_text_functions[] = {
    {{"upper", "upper(text)", "The text in capitals.", "upper('Straße')", "STRASSE", "Text"},
     "t",
     .option = RF_CASE_UPPER,
     .columns = recase_columns},
    {{"lower", "lower(text)", "The text in small letters.", "lower('ÉCOLE')", "école", "Text"},
     "t",
     .option = RF_CASE_LOWER,
     .columns = recase_columns},
    {{"proper", "proper(text)",
      "The text with a capital at the start of each word, and small letters after it.",
      "proper('ANNE-MARIE o''neil')", "Anne-Marie O'Neil", "Text"},
     "t",
     .option = RF_CASE_PROPER,
     .columns = recase_columns},
    {{"trim", "trim(text)", "The text without the spaces, tabs and line ends around it.",
      "trim('  two words ')", "two words", "Text"},
     "t",
     .columns = trim_columns},
    {{"length", "length(text)", "How many characters the text has; 0 if it is empty.", "length('naïve')", "5",
      "Text"},
     "T",
     .type = RF_TYPE_NUMBER,
     .cell = length},
    {{"left", "left(text, count)", "The first characters.", "left('Riffle', 3)", "Rif", "Text"},
     "ti",
     .cell = end_of_text},
    {{"right", "right(text, count)", "The last characters.", "right('INV-0042', 4)", "0042", "Text"},
     "ti",
     .option = TRUE,
     .cell = end_of_text},
    {{"substr", "substr(text, start[, count])",
      "The characters from a place on: all of them, or that many. The first is at 1, the last at -1.",
      "substr('AB-1234-X', 4, 4)", "1234", "Text"},
     "tii",
     .optional = 1,
     .cell = substring},
    {{"replace", "replace(text, old, new)", "The text with every occurrence of one part replaced by another.",
      "replace('020 7946 0000', ' ', '')", "02079460000", "Text"},
     "tTT",
     .cell = replace},
    {{"lpad", "lpad(text, length[, filler])",
      "Fills the text up to a length on the left, with spaces or the filler. Longer text is left whole.",
      "lpad(42, 5, '0')", "00042", "Text"},
     "tiT",
     .optional = 1,
     .cell = pad},
    {{"rpad", "rpad(text, length[, filler])",
      "Fills the text up to a length on the right, with spaces or the filler. Longer text is left whole.",
      "rpad('Tea', 6, '.')", "Tea...", "Text"},
     "tiT",
     .optional = 1,
     .option = TRUE,
     .cell = pad},
    {{"contains", "contains(text, part)", "Whether the part occurs in the text. Case matters.",
      "contains('late delivery', 'late')", "true", "Text"},
     "TT",
     .type = RF_TYPE_BOOLEAN,
     .cell = contains},
    {{"starts_with", "starts_with(text, part)", "Whether the text begins with the part. Case matters.",
      "starts_with('INV-0042', 'INV')", "true", "Text"},
     "TT",
     .type = RF_TYPE_BOOLEAN,
     .cell = has_affix},
    {{"ends_with", "ends_with(text, part)", "Whether the text ends with the part. Case matters.",
      "ends_with('report.csv', '.pdf')", "false", "Text"},
     "TT",
     .type = RF_TYPE_BOOLEAN,
     .option = TRUE,
     .cell = has_affix},
    {{"position", "position(text, part)",
      "Where the part first occurs in the text, from 1; 0 if it does not.",
      "position('ann@example.org', '@')", "4", "Text"},
     "TT",
     .type = RF_TYPE_NUMBER,
     .cell = position},
    {{"split_part", "split_part(text, separator, part)",
      "One of the parts between separators, or empty if there are too few. The first is 1, the last -1.",
      "split_part('red/green/blue', '/', 2)", "green", "Text"},
     "tTi",
     .cell = split_part},
    {{0}},
};
