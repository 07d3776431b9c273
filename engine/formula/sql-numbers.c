/* Arithmetic. In the exact form each result has a DECIMAL type with all its places, and as many whole digits
 * as are left: Spark raises an error for a number that needs more. */
#include "formula/operators.h"
#include "formula/sql-terms.h"
#include "table/number.h"

enum {
    INEXACT_SCALE = 22,
    INEXACT_DIGITS = RF_SQL_PRECISION - INEXACT_SCALE,
    /* Spark gives a quotient INEXACT_SCALE places if the dividend's whole digits and the divisor's places add
     * up to this, and the divisor has the full precision. */
    QUOTIENT_SPAN = 2 * (INEXACT_DIGITS - 1),
    MOST_EXACT_POWER = 8,
    LONGEST_ARGUMENT = 1000,
};

const char *rf_sql_decimal_type(RfSqlWriter *self, RfSqlCell cell)
{
    return RF_SQL_PRINT(self, "DECIMAL(%d, %d)", MAX(cell.digits + cell.scale, 1), cell.scale);
}

static RfSqlCell typed(RfSqlWriter *self, const char *sql, int digits, int scale)
{
    RfSqlCell cell = {RF_TYPE_NUMBER, .digits = MIN(digits, RF_SQL_PRECISION - scale), .scale = scale};
    cell.value = rf_sql_share(self, RF_SQL(self, "CAST($1 AS $2)", sql, rf_sql_decimal_type(self, cell)));
    return cell;
}

RfSqlCell rf_sql_count(RfSqlWriter *self, const char *sql, int digits)
{
    return self->dialect->exact ? typed(self, sql, digits, 0)
                                : (RfSqlCell){RF_TYPE_NUMBER, sql, .digits = digits};
}

const char *rf_sql_shortest(RfSqlWriter *self, RfSqlCell number)
{
    return RF_SQL(self, number.scale ? "rtrim('.', rtrim('0', CAST($1 AS STRING)))" : "CAST($1 AS STRING)",
                  number.value);
}

const char *rf_sql_places(RfSqlWriter *self, RfSqlCell number)
{
    if (!number.text || !number.scale)
        return rf_sql_integer(self, number.scale);
    return RF_SQL(self, "length(split_part($1, '.', 2))", number.text);
}

/* Half to even, by way of the remainder, since bround() takes only a constant number of places. */
static const char *round_to_fit(RfSqlWriter *self, RfSqlCell number, const char *excess)
{
    const char *type = rf_sql_decimal_type(self, number);
    const char *unit = rf_sql_let(self,
                                  RF_SQL(self, "CASE WHEN $1 > 0 THEN CAST(concat('1e', $1 - $2) AS $3) END",
                                         excess, rf_sql_integer(self, number.scale), type),
                                  NULL);
    const char *rest = rf_sql_let(self, RF_SQL(self, "abs($1) % $2", number.value, unit), NULL);
    return rf_sql_let(self,
                      RF_SQL(self,
                             "coalesce(CAST((abs($1) - $2 + if($2 * 2BD > $3 OR ($2 * 2BD = $3 AND "
                             "abs($1) % ($3 * 2BD) > $3), $3, $2 - $2)) * if($1 < 0, -1BD, 1BD) AS $4), $1)",
                             number.value, rest, unit, type),
                      NULL);
}

RfSqlCell rf_sql_result(RfSqlWriter *self, RfSqlCell number, const char *places)
{
    const char *scale = rf_sql_integer(self, number.scale);
    number = typed(self, number.value, number.digits, number.scale);
    if (number.digits + number.scale > RF_NUMBER_DIGITS) {
        const char *excess = rf_sql_let(
            self,
            RF_SQL(self, "length(ltrim('0', translate(CAST($1 AS STRING), '-.', ''))) - 18", number.value),
            NULL);
        /* Rounding up can add a digit. */
        number.digits = MIN(number.digits + 1, RF_SQL_PRECISION - number.scale);
        number.value = round_to_fit(self, number, excess);
        places = RF_SQL(self, "greatest(least($1, $2 - $3), 0)", places ? places : scale, scale, excess);
    }
    if (places && number.scale && !g_str_equal(places, scale))
        number.text = rf_sql_share(
            self, RF_SQL(self, "rtrim('.', left(CAST($1 AS STRING), length(CAST($1 AS STRING)) - $2 + $3))",
                         number.value, scale, places));
    return number;
}

static RfSqlCell inexact(RfSqlWriter *self, RfSqlCell number)
{
    number.inexact = TRUE;
    number.text = rf_sql_share(self, rf_sql_shortest(self, number));
    return number;
}

RfSqlCell rf_sql_divide(RfSqlWriter *self, RfSqlCell a, RfSqlCell b)
{
    if (!self->dialect->exact)
        return rf_sql_of(RF_TYPE_NUMBER, RF_SQL_FORM(self, "/", a.value, b.value));
    RfSqlCell dividend = typed(self, a.value, MAX(a.digits, QUOTIENT_SPAN - b.scale), a.scale);
    RfSqlCell divisor = typed(self, b.value, RF_SQL_PRECISION, MAX(b.scale, QUOTIENT_SPAN - dividend.digits));
    RfSqlCell quotient = {RF_TYPE_NUMBER, RF_SQL(self, "$1 / $2", dividend.value, divisor.value),
                          .digits = INEXACT_DIGITS, .scale = INEXACT_SCALE};
    return inexact(self, rf_sql_result(self, quotient, NULL));
}

RfSqlCell rf_sql_from_float(RfSqlWriter *self, const char *sql)
{
    if (!self->dialect->exact)
        return rf_sql_of(RF_TYPE_NUMBER, sql);
    const char *digits =
        RF_SQL(self, "CASE WHEN $1 IS NOT NULL THEN format_string('%.14e', $1) END", rf_sql_share(self, sql));
    return inexact(self, typed(self, digits, INEXACT_DIGITS, INEXACT_SCALE));
}

static const char *as_float(RfSqlWriter *self, RfSqlCell number)
{
    return self->dialect->exact ? RF_SQL(self, "CAST($1 AS DOUBLE)", number.value) : number.value;
}

static RfSqlCell add(RfSqlWriter *self, const char *name, RfSqlCell a, RfSqlCell b)
{
    RfSqlCell sum = {RF_TYPE_NUMBER, RF_SQL_FORM(self, name, a.value, b.value),
                     .digits = MAX(a.digits, b.digits) + 1, .scale = MAX(a.scale, b.scale)};
    const char *places = RF_SQL(self, "greatest($1, $2)", rf_sql_places(self, a), rf_sql_places(self, b));
    sum = rf_sql_result(self, sum, a.text || b.text ? places : NULL);
    sum.inexact = a.inexact || b.inexact;
    return sum;
}

/* All the places of two quotients leave no room for whole digits, and then the product is that of floats. */
static RfSqlCell multiply_inexact(RfSqlWriter *self, RfSqlCell a, RfSqlCell b)
{
    RfSqlCell rough = rf_sql_from_float(self, RF_SQL(self, "$1 * $2", as_float(self, a), as_float(self, b)));
    rough.value = RF_SQL(self, "coalesce(CAST(try_multiply($1, $2) AS $3), $4)", a.value, b.value,
                         rf_sql_decimal_type(self, rough), rough.value);
    return rough;
}

static RfSqlCell multiply(RfSqlWriter *self, RfSqlCell a, RfSqlCell b)
{
    RfSqlCell product = {RF_TYPE_NUMBER, RF_SQL_FORM(self, "*", a.value, b.value),
                         .digits = a.digits + b.digits, .scale = a.scale + b.scale};
    if (a.inexact || b.inexact)
        product = multiply_inexact(self, a, b);
    if (product.scale > RF_SQL_PRECISION)
        return rf_sql_of(
            RF_TYPE_NUMBER,
            rf_sql_refuse(self, "a product with %d decimal places; round its factors first", product.scale));
    const char *places = RF_SQL(self, "least($1 + $2, $3)", rf_sql_places(self, a), rf_sql_places(self, b),
                                rf_sql_integer(self, product.scale));
    product = rf_sql_result(self, product, a.text || b.text ? places : NULL);
    product.inexact = a.inexact || b.inexact;
    return product;
}

static RfSqlCell round_number(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    RfSqlCell number = call->arguments[0];
    gint64 places = 0;
    gboolean fixed = call->node->n_arguments < 2 || rf_sql_call_integer(call, 1, &places);
    if (!fixed && self->dialect != &rf_sql_postgres)
        return rf_sql_of(RF_TYPE_NUMBER,
                         rf_sql_refuse(self, "rounding to a number of places that varies by row"));
    if (ABS(places) > RF_SQL_PRECISION)
        return rf_sql_of(RF_TYPE_NUMBER, rf_sql_refuse(self, "rounding to over 38 places"));
    if (!fixed)
        rf_sql_make_whole(call, 1, LONGEST_ARGUMENT, NULL);

    const char *sql;
    if (!g_str_equal(call->name, "round"))
        sql = RF_SQL_FORM(self, call->name, number.value);
    else if (places < 0 && self->dialect->binary_numbers)
        sql = RF_SQL(self, "(round($1 / 1e$2) * 1e$2)", number.value, rf_sql_integer(self, -places));
    else
        sql = RF_SQL_FORM(self, "round", number.value,
                          fixed ? rf_sql_integer(self, places) : call->arguments[1].value);
    if (!self->dialect->exact)
        return rf_sql_of(RF_TYPE_NUMBER, sql);
    return typed(self, sql, number.digits + 1, (int)MAX(places, 0));
}

static RfSqlCell power(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    RfSqlCell base = call->arguments[0];
    RfSqlCell exponent = call->arguments[1];
    gint64 times = -1;
    gboolean whole = rf_sql_call_integer(call, 1, &times);
    if (self->dialect->exact && whole && times > 0 && times <= MOST_EXACT_POWER && !base.inexact &&
        times * (base.digits + base.scale) <= RF_SQL_PRECISION) {
        RfSqlCell result = {RF_TYPE_NUMBER, base.value, .digits = (int)times * base.digits,
                            .scale = (int)times * base.scale};
        for (gint64 i = 1; i < times; i++)
            result.value = RF_SQL(self, "$1 * $2", result.value, base.value);
        return rf_sql_result(
            self, result,
            base.text ? RF_SQL(self, "$1 * $2", rf_sql_places(self, base), rf_sql_integer(self, times))
                      : NULL);
    }
    const char *by_zero = RF_SQL(self, "$1 = 0 AND $2 < 0", base.value, exponent.value);
    const char *imaginary = RF_SQL(self, "$1 < 0 AND $2 <> floor($2)", base.value, exponent.value);
    const char *sql = RF_SQL_FORM(self, "power", as_float(self, base), as_float(self, exponent));
    if (!rf_sql_call_raises(call) && !(whole && times >= 0)) {
        rf_sql_call_fault(call, by_zero, "Division by zero");
        rf_sql_call_fault(call, imaginary, "A negative number has no fractional power");
        sql = RF_SQL(self, "CASE WHEN NOT ($1 OR $2) THEN $3 END", by_zero, imaginary, sql);
    }
    return rf_sql_from_float(self, sql);
}

static RfSqlCell row_total(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    GPtrArray *terms = rf_sql_list(self);
    GPtrArray *counts = rf_sql_list(self);
    GPtrArray *places = rf_sql_list(self);
    RfSqlCell sum = {RF_TYPE_NUMBER};
    rf_sql_add(places, "0");
    for (guint i = 0; i < call->node->n_arguments; i++) {
        RfSqlCell term = call->arguments[i];
        rf_sql_add(terms,
                   RF_SQL(self, self->dialect->exact ? "coalesce($1, 0BD)" : "coalesce($1, 0)", term.value));
        rf_sql_add(counts, RF_SQL(self, "CASE WHEN $1 IS NULL THEN 0 ELSE 1 END", term.value));
        rf_sql_add(places, RF_SQL(self, "CASE WHEN $1 IS NOT NULL THEN $2 END", term.value,
                                  rf_sql_places(self, term)));
        sum.digits = MAX(sum.digits, term.digits);
        sum.scale = MAX(sum.scale, term.scale);
        sum.inexact |= term.inexact;
    }
    int n_digits = rf_count_digits(terms->len);
    const char *count = rf_sql_share(self, rf_sql_fill(self, "nullif(${ + }, 0)", RF_SQL_ITEMS(counts)));
    rf_sql_differ(self, rf_sql_find_form(self->dialect, "+", 2)->difference);
    sum.value = RF_SQL(self, "CASE WHEN $1 IS NOT NULL THEN $2 END", count, rf_sql_join(self, terms, " + "));
    sum.digits = self->dialect->exact ? sum.digits + n_digits : 0;
    if (call->node->function->option)
        return rf_sql_divide(self, sum, rf_sql_count(self, count, n_digits));
    if (!self->dialect->exact)
        return sum;
    RfSqlCell total = rf_sql_result(self, sum, rf_sql_fill(self, "greatest($*)", RF_SQL_ITEMS(places)));
    total.inexact = sum.inexact;
    return total;
}

static RfSqlCell change_sign(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    RfSqlCell number = call->arguments[0];
    if (number.text && call->node->function == &rf_operator_negate)
        number.text = RF_SQL(self, "if($1 > 0, concat('-', $2), ltrim('-', $2))", number.value, number.text);
    else if (number.text)
        number.text = RF_SQL(self, "ltrim('-', $1)", number.text);
    number.value = RF_SQL_FORM(self, call->name, number.value);
    return number;
}

static RfSqlCell calculate(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const RfSqlCell *pair = call->arguments;
    if (*call->name == '/' || *call->name == '%')
        rf_sql_forbid(call, 1, RF_SQL_ZERO, "Division by zero");
    if (*call->name == '/')
        return rf_sql_divide(self, pair[0], pair[1]);
    if (!self->dialect->exact)
        return (RfSqlCell){RF_TYPE_NUMBER, RF_SQL_FORM(self, call->name, pair[0].value, pair[1].value),
                           .digits = MIN(pair[0].digits, pair[1].digits)};
    return *call->name == '*' ? multiply(self, pair[0], pair[1]) : add(self, call->name, pair[0], pair[1]);
}

RfSqlCell rf_sql_number_function(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const char *name = call->name;
    if (call->node->function == &rf_operator_negate || g_str_equal(name, "abs"))
        return change_sign(call);
    if (!g_ascii_isalpha(*name))
        return calculate(call);
    if (g_strv_contains((const char *const[]){"round", "floor", "ceil", NULL}, name))
        return round_number(call);
    if (g_str_equal(name, "power"))
        return power(call);
    if (g_str_has_prefix(name, "row_"))
        return row_total(call);
    if (g_str_equal(name, "sqrt"))
        rf_sql_forbid(call, 0, RF_SQL_NEGATIVE, "A negative number has no square root");
    else if (!g_str_equal(name, "exp"))
        rf_sql_forbid(call, 0, RF_SQL_NEGATIVE | RF_SQL_ZERO, "Only a number above zero has a logarithm");
    return rf_sql_from_float(self, RF_SQL_FORM(self, name, as_float(self, call->arguments[0])));
}
