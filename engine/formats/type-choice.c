/* From the votes of a file's columns to their types and spellings. */

#include "formats/type-votes.h"

enum {
    /* One 1,5 among this many of 1.234 may be a slip, and must not make thousands of them all. */
    THOUSANDTHS_A_COMMA = 20,
};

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
static int shown_way(RfWayVotes evidence)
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

static guint64 count_against(RfWayVotes evidence, int way)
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
    RfWayVotes evidence = votes->decimal;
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
    RfWayVotes evidence = votes->date_order;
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
