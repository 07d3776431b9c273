#include "table/numeral.h"

/* From RF_UNIT_PERCENT on. A sign comes before any that it starts or ends with. */
static const char units[][4] = {
    "%", "US$", "R$", "A$", "C$",  "$",   "£",   "¥",   "₹",   "€",   "₩",   "₽", "₺",  "₪",  "₫",
    "₴", "₦",   "₱",  "฿",  "USD", "EUR", "GBP", "CHF", "CAD", "AUD", "SEK", "PLN", "kr", "zł", "Kč",
};
G_STATIC_ASSERT(RF_UNIT_PERCENT + G_N_ELEMENTS(units) <= RF_N_UNITS);

static const char *const spaces[] = {" ", "\u00a0", "\u202f", "\u2009", NULL};
static const char *const apostrophes[] = {"'", "’", NULL};
static const char *const minuses[] = {"-", "−", "–", NULL};

enum {
    START,
    END
};

static inline gboolean cut(RfText *text, int side, const char *affix)
{
    if (!text->length || (side == START && text->bytes[0] != *affix))
        return FALSE;
    gsize length = affix[1] ? strlen(affix) : 1;
    const char *at = side == START ? text->bytes : text->bytes + text->length - MIN(length, text->length);
    if (length > text->length || *at != *affix || memcmp(at, affix, length) != 0)
        return FALSE;
    text->bytes += side == START ? length : 0;
    text->length -= length;
    return TRUE;
}

static const char *cut_any(RfText *text, int side, const char *const *affixes)
{
    for (; *affixes; affixes++)
        if (cut(text, side, *affixes))
            return *affixes;
    return NULL;
}

static gboolean has_digit_at(RfText text, int side)
{
    return text.length && g_ascii_isdigit(text.bytes[side == START ? 0 : text.length - 1]);
}

static gboolean cut_spaces(RfText *text, int side)
{
    gsize length = text->length;
    while (!has_digit_at(*text, side) && cut_any(text, side, spaces))
        continue;
    return text->length < length;
}

/* Letters count only with a space, since EUR100 may be anything. */
static void cut_unit(RfText *text, int side, RfNumeral *numeral)
{
    if (!text->length || has_digit_at(*text, side) ||
        !memchr(units, text->bytes[side == START ? 0 : text->length - 1], sizeof units))
        return;
    for (guint i = 0; !numeral->unit && i < G_N_ELEMENTS(units); i++) {
        RfText rest = *text;
        if (cut(&rest, side, units[i]) &&
            (cut_spaces(&rest, side) || !g_ascii_isalpha(units[i][0]) || strchr(units[i], '$'))) {
            numeral->unit = RF_UNIT_PERCENT + i;
            *text = rest;
        }
    }
}

static void cut_sign(RfText *text, RfNumeral *numeral)
{
    if (numeral->sign || text->length < 2 || has_digit_at(*text, START))
        return;
    if (text->bytes[0] == '(' && cut(text, END, ")"))
        numeral->sign = cut(text, START, "(") ? '-' : 0;
    else if (cut_any(text, START, minuses))
        numeral->sign = '-';
    else if (cut(text, START, "+"))
        numeral->sign = '+';
}

static gboolean has_mark(RfText text)
{
    return memchr(text.bytes, '.', text.length) || memchr(text.bytes, ',', text.length);
}

gboolean rf_numeral_split(RfText text, RfNumeral *numeral)
{
    *numeral = (RfNumeral){text};
    if (has_digit_at(text, START) && has_digit_at(text, END))
        return TRUE;
    if (memchr(text.bytes, ':', text.length) || memchr(text.bytes, '/', text.length))
        return FALSE;
    cut_spaces(&text, START);
    cut_spaces(&text, END);
    cut_sign(&text, numeral);
    cut_unit(&text, END, numeral);
    cut_unit(&text, START, numeral);
    cut_sign(&text, numeral);
    /* Ledgers put the minus last. Without a mark, 12- is more likely the start of a range. */
    if (!numeral->sign && has_mark(text) && cut(&text, END, "-"))
        numeral->sign = '-';
    numeral->digits = text;
    return has_digit_at(text, START) || has_digit_at(text, END);
}

static gsize copy_digits(RfText *text, char **to)
{
    gsize count = 0;
    for (; count < text->length && g_ascii_isdigit(text->bytes[count]); count++)
        *(*to)++ = text->bytes[count];
    *text = (RfText){text->bytes + count, text->length - count};
    return count;
}

static const char *cut_thousands_mark(RfText *text, char mark)
{
    const char *found = mark == '.' ? "," : ".";
    if (!text->length || text->bytes[0] == mark)
        return NULL;
    if (cut(text, START, found))
        return found;
    found = cut_any(text, START, spaces);
    return found ? found : cut_any(text, START, apostrophes);
}

/* Copies the digits before the decimal mark, if any marks among them are where thousands marks go. */
static gboolean copy_whole(RfText *text, char mark, char **to)
{
    const char *start = *to;
    gsize first = copy_digits(text, to);
    const char *between = cut_thousands_mark(text, mark);
    if (!between)
        return TRUE;
    if (first < 1 || first > 3 || *start == '0')
        return FALSE;
    gsize count = copy_digits(text, to);
    /* In India, all groups but the last have two digits. */
    gsize inner = count == 2 && first <= 2 && *between == ',' ? 2 : 3;
    guint groups = 2;
    gboolean octets = first < 3 || memcmp(start, "255", 3) <= 0;
    for (;; groups++) {
        octets &= count == 3 && memcmp(*to - 3, "255", 3) <= 0;
        if (!cut(text, START, between))
            break;
        if (count != inner)
            return FALSE;
        count = copy_digits(text, to);
    }
    gboolean address = *between == '.' && groups == 4 && octets && !text->length;
    return count == 3 && !address;
}

RfText rf_numeral_plain(const RfNumeral *numeral, char mark, char scratch[RF_WRITTEN_MAX])
{
    static const char hundredths[] = "e-2";
    RfText text = numeral->digits;
    char *to = scratch;
    if (text.length + 1 + sizeof hundredths > RF_WRITTEN_MAX)
        return RF_NO_TEXT;
    /* A plus makes a code of +49, but not of +$49. */
    if (numeral->sign == '-' || (numeral->sign && !numeral->unit))
        *to++ = numeral->sign;
    const char *start = to;
    if (!copy_whole(&text, mark, &to))
        return RF_NO_TEXT;
    if (cut(&text, START, mark == '.' ? "." : ",")) {
        *to++ = '.';
        if (!copy_digits(&text, &to) && mark == ',')
            return RF_NO_TEXT;
    }
    if (to > start && !numeral->unit && (cut(&text, START, "e") || cut(&text, START, "E"))) {
        *to++ = 'e';
        if (cut_any(&text, START, minuses))
            *to++ = '-';
        else if (cut(&text, START, "+"))
            *to++ = '+';
        if (!copy_digits(&text, &to))
            return RF_NO_TEXT;
    }
    if (numeral->unit == RF_UNIT_PERCENT)
        to = g_stpcpy(to, hundredths);
    return text.length ? RF_NO_TEXT : (RfText){scratch, (gsize)(to - scratch)};
}

static gboolean goes_with_points(guint unit)
{
    return unit >= RF_FIRST_CURRENCY &&
           g_strv_contains((const char *[]){"$", "US$", "A$", "£", "¥", "₹", NULL},
                           units[unit - RF_UNIT_PERCENT]);
}

RfMarks rf_numeral_marks(const RfNumeral *numeral)
{
    char scratch[RF_WRITTEN_MAX];
    gboolean point = rf_numeral_plain(numeral, '.', scratch).length > 0;
    gboolean comma = rf_numeral_plain(numeral, ',', scratch).length > 0;
    if (!point || !comma)
        return point ? RF_MARKS_POINT : comma ? RF_MARKS_COMMA : RF_MARKS_WRONG;
    if (!has_mark(numeral->digits))
        return RF_MARKS_NEUTRAL;
    if (memchr(numeral->digits.bytes, ',', numeral->digits.length))
        return goes_with_points(numeral->unit) ? RF_MARKS_POINT : RF_MARKS_AMBIGUOUS;
    /* 1.200 € is seldom a little over one euro. */
    return numeral->unit >= RF_FIRST_CURRENCY && !goes_with_points(numeral->unit) ? RF_MARKS_AMBIGUOUS
                                                                                  : RF_MARKS_THOUSANDTHS;
}
