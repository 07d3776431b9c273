/* Counts what the cells of a column read as. */

#include "formats/type-votes.h"

#include "table/number.h"
#include "table/numeral.h"
#include "table/spelled-date.h"
#include "table/spelling.h"

enum {
    LONGEST_SPELLING = 64, /* of a value that starts with a letter */
};

static inline guint find_letters(RfVector bytes)
{
    return rf_vector_bits((RfVector)((RfVector)((bytes | 0x20) - 'a') < 26));
}

/* As in a hash or a UUID. A date goes from a digit to a letter three times at most: 1st Jan 2024T9am. */
static inline gboolean mixes_digits_and_letters(RfText text)
{
    guint64 digits = 0, letters = 0;
    for (guint at = 0; at < 32; at += 16) {
        RfVector bytes = rf_vector_load(text.bytes + at);
        digits |= (guint64)rf_vector_find_digits(bytes) << at;
        letters |= (guint64)find_letters(bytes) << at;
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
    /* No unit has four letters. */
    if (text.length > 4 && (find_letters(rf_vector_load(text.bytes)) & 0xf) == 0xf &&
        !rf_spelled_date_may_start(text.bytes))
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

static RfWayVotes merge_evidence(RfWayVotes a, RfWayVotes b)
{
    return (RfWayVotes){a.one + b.one, a.other + b.other, a.ambiguous + b.ambiguous};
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
