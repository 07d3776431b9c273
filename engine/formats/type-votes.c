#include "formats/type-votes.h"

#include "table/calendar.h"
#include "table/number.h"
#include "table/spelling.h"

/* Most text is told from the other types by its first character. */
static gboolean may_be_typed(RfText text)
{
    char first = text.bytes[0];
    char letter = (char)(first | 0x20);
    return (guint8)first <= '9' || (text.length <= 8 && (letter == 'n' || letter == 't' || letter == 'f'));
}

static void add_unusual(RfTypeVotes *votes, RfText text)
{
    RfNumber number;
    gint64 instant = 0;
    gint32 detail = 0;
    text = rf_text_trim(text);
    if (!text.length || rf_text_is_marker(text)) {
        votes->values--;
    } else if (rf_date_read(text, &instant)) {
        votes->fits[RF_TYPE_DATE]++;
    } else if (rf_datetime_read(text, &instant, &detail)) {
        votes->fits[RF_TYPE_DATETIME]++;
    } else if (g_ascii_isalpha(text.bytes[0])) {
        votes->fits[RF_TYPE_BOOLEAN] +=
            rf_value_read(text, RF_TYPE_BOOLEAN, RF_READ_STRICTLY, NULL).state == RF_VALID;
    } else {
        RfNumberSpelling spelling = rf_number_read(text, &number);
        votes->fits[RF_TYPE_NUMBER] += spelling != RF_NUMBER_NONE;
        votes->codes |= (spelling & RF_NUMBER_CODE) != 0;
    }
}

void rf_type_votes_add(RfTypeVotes *votes, const RfColumn *texts)
{
    for (guint row = 0; row < texts->length; row++) {
        RfText text = texts->texts[row];
        guint point = 0;
        votes->cells += text.length > 0;
        votes->values += text.length > 0;
        if (rf_is_plain_number(text, &point))
            votes->fits[RF_TYPE_NUMBER]++;
        else if (text.length && may_be_typed(text))
            add_unusual(votes, text);
    }
}

RfField rf_type_votes_result(const RfTypeVotes *votes)
{
    if (!votes->values)
        return (RfField){.type = RF_TYPE_TEXT, .untyped = TRUE};
    for (RfType type = RF_TYPE_NUMBER; type < RF_N_TYPES; type++) {
        /* A date is a datetime too, so one time of day makes a column of datetimes, and none is lost. */
        guint64 fits = votes->fits[type] + (type == RF_TYPE_DATETIME ? votes->fits[RF_TYPE_DATE] : 0);
        gboolean ruled_out = (type == RF_TYPE_NUMBER && votes->codes) ||
                             (type == RF_TYPE_DATE && votes->fits[RF_TYPE_DATETIME]);
        if (!ruled_out && fits * 10 >= votes->values * 9)
            return (RfField){.type = type};
    }
    return (RfField){.type = RF_TYPE_TEXT};
}
