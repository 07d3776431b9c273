#include "formats/type-votes.h"

#include "table/number.h"
#include "table/numeral.h"
#include "table/spelled-date.h"
#include "table/spelling.h"

enum {
    LONGEST_SPELLING = 64, /* of a value that starts with a letter */
    /* One 1,5 among this many of 1.234 may be a slip, and must not make thousands of them all. */
    THOUSANDTHS_A_COMMA = 20,
};

/* As in a hash or a UUID. A date goes from a digit to a letter three times at most: 1st Jan 2024T9am. */
static inline gboolean mixes_digits_and_letters(RfText text)
{
    guint64 digits = 0, letters = 0;
    for (guint at = 0; at < 32; at += 16) {
        RfVector bytes = rf_vector_load(text.bytes + at);
        digits |= (guint64)rf_vector_find_digits(bytes) << at;
        letters |= (guint64)rf_vector_bits((RfVector)((RfVector)((bytes | 0x20) - 'a') < 26)) << at;
    }
    return __builtin_popcountll(digits << 1 & letters & ~(G_MAXUINT64 << MIN(text.length, 32))) > 3;
}

/* Most text is told from the other types by its ends. */
static inline gboolean may_be_typed(RfText text)
{
    guint8 first = (guint8)text.bytes[0];
    guint8 letter = first | 0x20;
    if (text.length > 24 && mixes_digits_and_letters(text))
        return FALSE;
    if (first <= '9' || first >= 0x80)
        return TRUE;
    if (text.length <= 5 && (letter == 'n' || letter == 't' || letter == 'f'))
        return TRUE;
    /* A date or an amount that starts with a letter has a digit at its end, or before AM, PM or a zone; and
     * unlike most codes, something between its parts. */
    gsize tail = MIN(text.length, 6);
    if (text.length > LONGEST_SPELLING ||
        !(rf_vector_find_digits(rf_vector_load(text.bytes + text.length - tail)) & ((1u << tail) - 1)))
        return FALSE;
    return (rf_vector_bits((RfVector)(rf_vector_load(text.bytes) < '0')) &
            ((1u << MIN(text.length, 10)) - 1)) ||
           !g_ascii_isalnum(text.bytes[2]) || !g_ascii_isalnum(text.bytes[3]);
}

static gboolean add_number(RfTypeVotes *votes, RfText text)
{
    RfNumber number = {0};
    RfNumeral numeral;
    char scratch[RF_WRITTEN_MAX];
    if (!rf_numeral_split(text, &numeral))
        return FALSE;
    RfMarks marks = rf_numeral_marks(&numeral);
    /* Only plain decimals may be too long to have their marks looked at. */
    if (!marks && text.length < RF_WRITTEN_MAX / 2)
        return FALSE;
    RfNumberSpelling spelling = rf_number_read(
        marks ? rf_numeral_plain(&numeral, marks == RF_MARKS_COMMA ? ',' : '.', scratch) : text, &number);
    if (!spelling)
        return FALSE;
    votes->fits[RF_TYPE_NUMBER]++;
    votes->codes |= (spelling & RF_NUMBER_CODE) != 0;
    votes->decimal.one += marks == RF_MARKS_POINT;
    votes->decimal.other += marks == RF_MARKS_COMMA;
    votes->decimal.ambiguous += marks == RF_MARKS_AMBIGUOUS;
    votes->thousandths += marks == RF_MARKS_THOUSANDTHS;
    votes->zeros += !numeral.unit && !number.coefficient;
    votes->units[numeral.unit] += numeral.unit != RF_UNIT_NONE;
    return TRUE;
}

static gboolean add_date(RfTypeVotes *votes, RfText text)
{
    RfSpelledDate date;
    if (!rf_spelled_date_read(text, &date))
        return FALSE;
    votes->fits[date.type]++;
    if (rf_date_is_valid(date.year_first)) {
        votes->year_first++;
        votes->years |= 1u << date.year_first.year % 32;
        votes->days |= 1u << date.year_first.day;
    }
    if (rf_spelled_date_is_ambiguous(&date)) {
        votes->date_order.ambiguous++;
    } else {
        votes->date_order.one += date.mdy.state != RF_VALID;
        votes->date_order.other += date.dmy.state != RF_VALID;
    }
    return TRUE;
}

void rf_type_votes_add_cell(RfTypeVotes *votes, RfText text)
{
    votes->cells += text.length > 0;
    text = rf_text_trim(text);
    if (!text.length || rf_text_is_marker(text))
        return;
    votes->values++;
    for (RfType type = RF_TYPE_BOOLEAN; type < RF_N_TYPES; type++) {
        if (rf_value_read(text, type, RF_READ_STRICTLY, NULL).state == RF_VALID) {
            votes->fits[type]++;
            return;
        }
    }
    if (!add_date(votes, text))
        add_number(votes, text);
}

/* For a plain number with three digits after its mark at `point`: whether that could be a thousands mark. */
static inline gboolean may_be_grouped(RfText text, guint point)
{
    guint minus = text.bytes[0] == '-';
    return point - minus <= 3 && text.bytes[minus] != '0';
}

/* These count a run of cells in one common spelling, from `row` on, without reading them. Each returns where
 * the run ends. */

static guint add_marked_numbers(RfTypeVotes *votes, const RfColumn *texts, guint row, char mark)
{
    guint numbers = 0, marked = 0, grouped = 0, zeros = 0;
    for (; row < texts->length; row++) {
        RfText text = texts->texts[row];
        guint point = 0;
        if (!rf_is_plain_number(text, mark, &point)) {
            if (text.length)
                break;
            continue;
        }
        numbers++;
        marked += point < text.length;
        zeros += (text.length == 1) & (text.bytes[0] == '0');
        if (text.length - point == 4)
            grouped += may_be_grouped(text, point);
    }
    votes->fits[RF_TYPE_NUMBER] += numbers;
    votes->cells += numbers;
    votes->values += numbers;
    votes->zeros += zeros;
    *(mark == '.' ? &votes->decimal.one : &votes->decimal.other) += marked - grouped;
    *(mark == '.' ? &votes->thousandths : &votes->decimal.ambiguous) += grouped;
    return row;
}

static guint add_words(RfTypeVotes *votes, const RfColumn *texts, guint row)
{
    guint words = 0, booleans = 0;
    for (; row < texts->length; row++) {
        RfText text = texts->texts[row];
        if (text.length && may_be_typed(text)) {
            if (!rf_is_written(text, RF_TYPE_BOOLEAN))
                break;
            booleans++;
        }
        words += text.length > 0;
    }
    votes->fits[RF_TYPE_BOOLEAN] += booleans;
    votes->cells += words;
    votes->values += words;
    return row;
}

static guint add_dates(RfTypeVotes *votes, const RfColumn *texts, guint row)
{
    char written[RF_PADDING];
    for (; row < texts->length; row++) {
        RfText text = texts->texts[row];
        RfType type = text.length > 10 ? RF_TYPE_DATETIME : RF_TYPE_DATE;
        if (!rf_is_written(text, type)) {
            gboolean dmy = rf_reorder_date(text, type, RF_DATE_ORDER_DMY, written);
            if (!dmy && !rf_reorder_date(text, type, RF_DATE_ORDER_MDY, written))
                break;
            guint first = rf_two_digits(text.bytes);
            votes->date_order.one += first > 12;
            votes->date_order.other += !dmy;
            votes->date_order.ambiguous += dmy && first <= 12 && first != rf_two_digits(text.bytes + 3);
        }
        votes->fits[type]++;
        votes->cells++;
        votes->values++;
    }
    return row;
}

void rf_type_votes_add(RfTypeVotes *votes, const RfColumn *texts)
{
    for (guint row = 0; row < texts->length;) {
        guint start = row;
        row = add_marked_numbers(votes, texts, row, '.');
        row = add_marked_numbers(votes, texts, row, ',');
        row = add_dates(votes, texts, add_words(votes, texts, row));
        if (row == start)
            rf_type_votes_add_cell(votes, texts->texts[row++]);
    }
}

static RfEvidence merge_evidence(RfEvidence a, RfEvidence b)
{
    return (RfEvidence){a.one + b.one, a.other + b.other, a.ambiguous + b.ambiguous};
}

void rf_type_votes_merge(RfTypeVotes *votes, const RfTypeVotes *more)
{
    votes->cells += more->cells;
    votes->values += more->values;
    for (RfType type = 0; type < RF_N_TYPES; type++)
        votes->fits[type] += more->fits[type];
    votes->codes |= more->codes;
    votes->decimal = merge_evidence(votes->decimal, more->decimal);
    votes->date_order = merge_evidence(votes->date_order, more->date_order);
    votes->thousandths += more->thousandths;
    votes->zeros += more->zeros;
    votes->year_first += more->year_first;
    votes->years |= more->years;
    votes->days |= more->days;
    for (guint unit = 0; unit < RF_N_UNITS; unit++)
        votes->units[unit] += more->units[unit];
}

RfType rf_kind_of_text(RfText text)
{
    RfTypeVotes votes = {0};
    rf_type_votes_add_cell(&votes, text);
    for (RfType type = RF_TYPE_NUMBER; type < RF_N_TYPES; type++)
        if (votes.fits[type])
            return MIN(type, RF_TYPE_DATE);
    return votes.values ? RF_TYPE_TEXT : RF_N_TYPES;
}

static gboolean are_most(guint64 count, guint64 all)
{
    return count && count * 10 >= all * 9;
}

/* A date is a datetime too. */
static guint64 count_dates(const RfTypeVotes *votes)
{
    return votes->fits[RF_TYPE_DATE] + votes->fits[RF_TYPE_DATETIME];
}

/* 1 or 2 if the cells that tell are nearly all of the one way or of the other; else 0. */
static int shown_way(RfEvidence evidence)
{
    guint64 all = evidence.one + evidence.other;
    return are_most(evidence.one, all) ? 1 : are_most(evidence.other, all) ? 2 : 0;
}

G_STATIC_ASSERT(RF_DECIMAL_POINT == 1 && RF_DECIMAL_COMMA == 2);
G_STATIC_ASSERT(RF_DATE_ORDER_DMY == 1 && RF_DATE_ORDER_MDY == 2);

static RfDecimal shown_decimal(const RfTypeVotes *votes)
{
    RfDecimal decimal = shown_way(votes->decimal);
    gboolean slip =
        decimal == RF_DECIMAL_COMMA && votes->decimal.other * THOUSANDTHS_A_COMMA < votes->thousandths;
    return slip ? RF_DECIMAL_UNKNOWN : decimal;
}

/* 24/01/29, 24/01/30, 24/01/31 are more likely three days of one year than one day of three years. */
static gboolean seems_year_first(const RfTypeVotes *votes)
{
    return are_most(votes->year_first, count_dates(votes)) &&
           __builtin_popcount(votes->days) > __builtin_popcount(votes->years);
}

RfConventions rf_conventions_find(const RfTypeVotes *votes, guint n_columns, const RfTableOptions *options)
{
    /* Each way is a bit. */
    guint decimals = 0, orders = 0;
    for (const RfTypeVotes *each = votes; each < votes + n_columns; each++) {
        if (!each->codes && are_most(each->fits[RF_TYPE_NUMBER], each->values))
            decimals |= shown_decimal(each);
        if (are_most(count_dates(each), each->values) && !seems_year_first(each))
            orders |= (guint)shown_way(each->date_order);
    }
    const guint both = 3;
    return (RfConventions){
        .decimal = options->decimal ? options->decimal : decimals % both,
        .date_order = options->date_order ? options->date_order : orders % both,
        .given_decimal = options->decimal != RF_DECIMAL_UNKNOWN,
        .given_date_order = options->date_order != RF_DATE_ORDER_UNKNOWN,
        .mixed_decimals = !options->decimal && decimals == both,
    };
}

/* How a column would be read as one type. */
typedef struct {
    RfRule rule;
    guint64 candidates; /* the cells that are of the type in some spelling */
    guint64 misfits;    /* those of them that the rule does not read */
    RfDoubt doubt;
} Proposal;

static guint64 count_against(RfEvidence evidence, int way)
{
    return way == 1 ? evidence.other : way == 2 ? evidence.one : 0;
}

static void choose_unit(const RfTypeVotes *votes, Proposal *proposal)
{
    guint64 with_unit = votes->units[RF_UNIT_PERCENT];
    guint currency = RF_UNIT_NONE;
    for (guint unit = RF_FIRST_CURRENCY; unit < RF_N_UNITS; unit++) {
        with_unit += votes->units[unit];
        currency = votes->units[unit] > votes->units[currency] ? unit : currency;
    }
    guint64 others = proposal->candidates - votes->zeros - votes->units[RF_UNIT_PERCENT];
    gboolean percent = votes->units[RF_UNIT_PERCENT] > others;
    proposal->rule.unit = percent ? RF_UNIT_PERCENT : currency;
    proposal->misfits += percent ? others : with_unit - votes->units[currency];
}

static Proposal propose_number(const RfTypeVotes *votes, const RfConventions *conventions)
{
    RfEvidence evidence = votes->decimal;
    RfDecimal decimal = conventions->given_decimal ? RF_DECIMAL_UNKNOWN : shown_decimal(votes);
    decimal = decimal ? decimal : conventions->decimal;
    gboolean open =
        evidence.ambiguous || (votes->thousandths && (evidence.other || conventions->mixed_decimals));
    /* A column of both ways tells nothing about the cells that could be either, whatever the file shows. */
    gboolean torn = !conventions->given_decimal && evidence.one && evidence.other && !shown_way(evidence);
    Proposal proposal = {{RF_TYPE_NUMBER, .decimal = decimal}, votes->fits[RF_TYPE_NUMBER]};
    proposal.doubt = open && (!decimal || torn) ? RF_DOUBT_DECIMAL : RF_DOUBT_NONE;
    proposal.misfits = count_against(evidence, decimal ? (int)decimal : RF_DECIMAL_POINT);
    choose_unit(votes, &proposal);
    return proposal;
}

static Proposal propose_date(const RfTypeVotes *votes, const RfConventions *conventions)
{
    RfEvidence evidence = votes->date_order;
    RfDateOrder order =
        conventions->given_date_order ? conventions->date_order : (RfDateOrder)shown_way(evidence);
    if (!order && !evidence.one && !evidence.other)
        order = conventions->date_order;
    /* One time of day makes a column of datetimes, so that none is lost. */
    RfType type = votes->fits[RF_TYPE_DATETIME] ? RF_TYPE_DATETIME : RF_TYPE_DATE;
    Proposal proposal = {{type, .date_order = order}, count_dates(votes)};
    proposal.misfits = order ? count_against(evidence, (int)order) : evidence.ambiguous;
    if (!order && evidence.ambiguous && !are_most(proposal.candidates - proposal.misfits, votes->values))
        proposal.doubt = RF_DOUBT_DATE_ORDER;
    if (!conventions->given_date_order && seems_year_first(votes))
        proposal.doubt = RF_DOUBT_DATE_ORDER;
    return proposal;
}

static Proposal propose(const RfTypeVotes *votes, const RfConventions *conventions, RfType type)
{
    if (type == RF_TYPE_NUMBER)
        return propose_number(votes, conventions);
    if (type == RF_TYPE_DATE || type == RF_TYPE_DATETIME)
        return propose_date(votes, conventions);
    return (Proposal){{type}, votes->fits[type]};
}

/* What would go wrong if a step converted this text column's cells one by one. */
static RfDoubt doubt_of_text(const RfTypeVotes *votes, const RfConventions *conventions)
{
    guint currencies = 0;
    for (guint unit = RF_FIRST_CURRENCY; unit < RF_N_UNITS; unit++)
        currencies += votes->units[unit] > 0;
    gboolean commas = conventions->decimal == RF_DECIMAL_COMMA ||
                      (!conventions->decimal && votes->decimal.other > votes->decimal.one);
    return commas && votes->thousandths ? RF_DOUBT_THOUSANDS
           : currencies > 1             ? RF_DOUBT_CURRENCIES
                                        : RF_DOUBT_NONE;
}

RfField rf_type_votes_decide(const RfTypeVotes *votes, const RfConventions *conventions, RfRule *rule)
{
    RfRule given = *rule;
    *rule = (RfRule){RF_TYPE_TEXT};
    if (given.reading == RF_READ_DECLARED) {
        Proposal proposal = propose(votes, conventions, given.type);
        if (!proposal.doubt) {
            *rule = proposal.rule;
            rule->type = given.type;
            rule->reading = RF_READ_DECLARED;
        }
        return (RfField){.type = rule->type, .doubt = proposal.doubt};
    }
    if (!votes->values)
        return (RfField){.type = RF_TYPE_TEXT, .untyped = TRUE};
    for (RfType type = votes->codes ? RF_TYPE_BOOLEAN : RF_TYPE_NUMBER; type <= RF_TYPE_DATE; type++) {
        Proposal proposal = propose(votes, conventions, type);
        if (proposal.doubt && are_most(proposal.candidates, votes->values))
            return (RfField){.type = RF_TYPE_TEXT, .doubt = proposal.doubt};
        if (are_most(proposal.candidates - MIN(proposal.misfits, proposal.candidates), votes->values)) {
            *rule = proposal.rule;
            return (RfField){.type = rule->type};
        }
    }
    return (RfField){.type = RF_TYPE_TEXT, .doubt = doubt_of_text(votes, conventions)};
}

void rf_rules_declare(RfRule *rules, const RfSchema *schema, GHashTable *types)
{
    if (!types)
        return;
    GHashTableIter each;
    gpointer name = NULL;
    gpointer type = NULL;
    for (g_hash_table_iter_init(&each, types); g_hash_table_iter_next(&each, &name, &type);) {
        int column = rf_schema_find(schema, name, NULL);
        if (column >= 0)
            rules[column] = (RfRule){GPOINTER_TO_UINT(type), RF_READ_DECLARED};
    }
}
