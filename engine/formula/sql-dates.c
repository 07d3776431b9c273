/* Dates. In the exact form, the clock and the offset of a datetime that has one are read from its text. */
#include "formula/binder.h"
#include "formula/sql-terms.h"
#include "table/calendar.h"

#define CALENDAR_DAYS (RF_LAST_DAY - RF_FIRST_DAY + 1)
#define ZONE "'(Z|[-+]\\\\d\\\\d:\\\\d\\\\d)\\\\z'"
#define OUTSIDE_CALENDAR "The date is outside the years 1 to 9999"

const char *rf_sql_clock(RfSqlWriter *self, RfSqlCell cell)
{
    if (!cell.zoned)
        return cell.value;
    return rf_sql_share(self, RF_SQL(self,
                                     "CASE WHEN $1 IS NOT NULL THEN CAST(regexp_replace($2, " ZONE
                                     ", '') AS TIMESTAMP_NTZ) END",
                                     cell.value, cell.text));
}

static const char *zone_of(RfSqlWriter *self, RfSqlCell cell)
{
    return rf_sql_share(self, RF_SQL(self, "regexp_extract($1, " ZONE ", 0)", cell.text));
}

static const char *write_with_zone(RfSqlWriter *self, const char *clock, const char *zone)
{
    return RF_SQL(self, "concat(replace(CAST($1 AS STRING), ' ', if($2 = '', ' ', 'T')), $2)", clock, zone);
}

/* What `clock` shows, in the zone of `like`. */
static RfSqlCell on_clock(RfSqlWriter *self, const char *clock, RfSqlCell like)
{
    if (!like.zoned)
        return rf_sql_of(like.type, clock);
    clock = rf_sql_share(self, clock);
    return (RfSqlCell){like.type,
                       RF_SQL(self, "($1 - ($2 - $3))", clock, rf_sql_clock(self, like), like.value),
                       write_with_zone(self, clock, zone_of(self, like)), .zoned = TRUE};
}

static const char *as_datetime(RfSqlWriter *self, RfSqlCell cell)
{
    return cell.type == RF_TYPE_DATE ? RF_SQL_FORM(self, "date to datetime", cell.value)
                                     : rf_sql_clock(self, cell);
}

static const char *unit_name(const RfInterval *unit)
{
    if (unit->months)
        return unit->months == 12 ? "year" : unit->months == 3 ? "quarter" : "month";
    if (unit->days)
        return unit->days == 7 ? "week" : "day";
    return unit->microseconds == RF_HOUR ? "hour" : unit->microseconds == RF_MINUTE ? "minute" : "second";
}

/* A datetime. */
static const char *start_of(RfSqlWriter *self, const RfInterval *unit, const char *clock)
{
    const char *form = RF_SQL_PRINT(self, "start of %s", unit_name(unit));
    if (rf_sql_find_form(self->dialect, form, 1))
        return RF_SQL_FORM(self, form, clock);
    return RF_SQL_FORM(self, "date_trunc", rf_sql_text(self, unit_name(unit)), clock);
}

static RfSqlCell truncate_date(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    RfSqlCell cell = call->arguments[1];
    const char *start = start_of(self, call->node->prepared, rf_sql_clock(self, cell));
    if (call->node->type == RF_TYPE_DATE)
        return rf_sql_of(RF_TYPE_DATE, RF_SQL_FORM(self, "datetime to date", start));
    return on_clock(self, start, cell);
}

static const char *count_months(RfSqlWriter *self, const RfInterval *unit, const char *start, const char *end)
{
    const char *years =
        RF_SQL(self, "($1 - $2)", RF_SQL_FORM(self, "year", end), RF_SQL_FORM(self, "year", start));
    if (unit->months == 12)
        return years;
    return RF_SQL(self, "($1 * $2 + $3 - $4)", years, rf_sql_integer(self, 12 / unit->months),
                  RF_SQL_FORM(self, unit_name(unit), end), RF_SQL_FORM(self, unit_name(unit), start));
}

static RfSqlCell count_units(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const RfInterval *unit = call->node->prepared;
    RfSqlCell ends[] = {call->arguments[1], call->arguments[2]};
    const char *clocks[] = {rf_sql_clock(self, ends[0]), rf_sql_clock(self, ends[1])};
    rf_sql_differ(self, RF_SQL_SLIGHT);
    if (unit->months)
        return rf_sql_count(self, count_months(self, unit, clocks[0], clocks[1]), 6);
    /* Hours and less are time that has passed, so both ends are read on one clock. */
    if (unit->microseconds && ends[1].zoned)
        clocks[1] = ends[1].value;
    if (unit->microseconds && ends[0].zoned)
        clocks[1] =
            RF_SQL(self, "(CAST($1 AS TIMESTAMP_NTZ) + ($2 - $3))", clocks[1], clocks[0], ends[0].value);
    for (guint i = 0; i < 2; i++) {
        if (unit->days != 1)
            clocks[i] = start_of(self, unit, clocks[i]);
        if (unit->days > 1 || (unit->days && ends[i].type == RF_TYPE_DATETIME))
            clocks[i] = RF_SQL_FORM(self, "datetime to date", clocks[i]);
    }
    const char *passed =
        RF_SQL_FORM(self, unit->days ? "days between" : "seconds between", clocks[1], clocks[0]);
    gint64 each = unit->days ? unit->days : unit->microseconds / RF_SECOND;
    if (unit->days != 1)
        passed = RF_SQL(self, "CAST($1 / $2 AS BIGINT)", passed, rf_sql_integer(self, each));
    return rf_sql_count(self, passed, 12);
}

static RfSqlCell days_between(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const RfSqlCell *pair = call->arguments;
    if (pair[0].type == RF_TYPE_DATE)
        return rf_sql_count(self, RF_SQL_FORM(self, "days between", pair[0].value, pair[1].value), 7);
    RfSqlCell seconds = {RF_TYPE_NUMBER, RF_SQL_FORM(self, "seconds between", pair[0].value, pair[1].value),
                         .digits = 12, .scale = 6};
    return rf_sql_divide(self, seconds, rf_sql_count(self, "86400", 5));
}

/* `each` times `count`, which may be NULL for once. */
static const char *times(RfSqlWriter *self, gint64 each, const char *count)
{
    if (!count || each == 1)
        return count ? count : rf_sql_integer(self, each);
    if (each == -1)
        return RF_SQL_FORM(self, "-", count);
    return RF_SQL(self, "($1 * $2)", count, rf_sql_integer(self, each));
}

static const char *add_part(RfSqlWriter *self, RfType type, const char *part, const char *clock,
                            const char *count)
{
    const char *own = RF_SQL_PRINT(self, "%s plus %s", rf_type_name(type), part);
    return RF_SQL_FORM(self,
                       rf_sql_find_form(self->dialect, own, 2) ? own : RF_SQL_PRINT(self, "plus %s", part),
                       clock, count);
}

static RfSqlCell keep_in_calendar(const RfSqlCall *call, const char *clock, RfSqlCell like)
{
    RfSqlWriter *self = call->writer;
    if (self->dialect->exact) {
        clock = rf_sql_share(self, clock);
        rf_sql_call_fault(call, RF_SQL(self, "year($1) NOT BETWEEN 1 AND 9999", clock), OUTSIDE_CALENDAR);
        clock = RF_SQL(self, "CASE WHEN year($1) BETWEEN 1 AND 9999 THEN $1 END", clock);
    }
    return on_clock(self, clock, like);
}

static RfSqlCell move(const RfSqlCall *call, RfSqlCell from, RfInterval by, gint64 direction,
                      const char *count)
{
    RfSqlWriter *self = call->writer;
    const char *clock = rf_sql_clock(self, from);
    if (by.months)
        clock = add_part(self, from.type, "months", clock, times(self, by.months * direction, count));
    if (by.days)
        clock = add_part(self, from.type, "days", clock, times(self, by.days * direction, count));
    if (by.microseconds)
        clock = add_part(self, from.type, "seconds", clock,
                         times(self, by.microseconds / RF_SECOND * direction,
                               count ? RF_SQL(self, "CAST($1 AS BIGINT)", count) : NULL));
    return keep_in_calendar(call, clock, from);
}

static RfSqlCell add_units(const RfSqlCall *call)
{
    const RfInterval *unit = call->node->prepared;
    RfSqlCell count = call->arguments[1];
    /* Whatever is held to this still leaves the calendar, but for minutes and seconds, which need no holding.
     */
    gint64 limit = unit->months ? CALENDAR_DAYS / 28 / unit->months
                   : unit->days ? CALENDAR_DAYS
                                : CALENDAR_DAYS * 24;
    rf_sql_make_whole(call, 1, limit, NULL);
    gboolean held = unit->microseconds % RF_HOUR == 0;
    return move(call, call->arguments[2], *unit, 1, held ? call->arguments[1].value : count.value);
}

static RfSqlCell add_or_subtract(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const RfNode *amount = call->node->arguments[1];
    RfSqlCell from = call->arguments[0];
    int direction = call->node->function->option;
    if (amount->kind == RF_NODE_INTERVAL)
        return move(call, from, amount->interval, direction, NULL);
    if (rf_type_is_time(amount->type))
        return days_between(call);
    RfSqlCell days = call->arguments[1];
    if (from.type == RF_TYPE_DATE || (days.digits && !days.scale)) {
        rf_sql_make_whole(call, 1, CALENDAR_DAYS, "A date moves only by whole days");
        return move(call, from, (RfInterval){.days = 1}, direction, call->arguments[1].value);
    }
    const char *seconds = RF_SQL(self, self->dialect->exact ? "round($1 * $2BD, 6)" : "($1 * $2)", days.value,
                                 rf_sql_integer(self, direction * RF_DAY / RF_SECOND));
    return keep_in_calendar(call, add_part(self, from.type, "seconds", rf_sql_clock(self, from), seconds),
                            from);
}

static RfSqlCell make_date(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    for (guint i = 0; i < 3; i++)
        rf_sql_make_whole(call, i, G_MAXINT16, NULL);
    const char *parts[] = {call->arguments[0].value, call->arguments[1].value, call->arguments[2].value,
                           NULL};
    const char *date = rf_sql_apply(self, "make_date", parts);
    if (rf_sql_call_raises(call))
        return rf_sql_of(RF_TYPE_DATE, date);
    const char *valid = rf_sql_share(
        self,
        rf_sql_fill(self,
                    "($1 BETWEEN 1 AND 9999 AND $2 BETWEEN 1 AND 12 AND $3 BETWEEN 1 AND CASE WHEN $2 IN (4, "
                    "6, 9, 11) THEN 30 WHEN $2 <> 2 THEN 31 WHEN $1 % 4 = 0 AND ($1 % 100 <> 0 OR $1 % 400 = "
                    "0) THEN 29 ELSE 28 END)",
                    parts));
    rf_sql_call_fault(call, RF_SQL(self, "NOT $1", valid), "There is no such date");
    return rf_sql_of(RF_TYPE_DATE, RF_SQL(self, "CASE WHEN $1 THEN $2 END", valid, date));
}

static RfSqlCell at_zone(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    if (!self->dialect->exact || !call->node->prepared)
        return rf_sql_of(RF_TYPE_DATETIME,
                         rf_sql_refuse(self, "“at_zone”%s",
                                       self->dialect->exact ? " with a zone that varies by row"
                                                            : ", since it keeps no offset with a datetime"));
    const char *instant = call->arguments[0].value;
    const char *minutes = rf_sql_share(
        self, RF_SQL(self, "CAST(timestampdiff(MINUTE, $1, convert_timezone('UTC', $2, $1)) AS INT)", instant,
                     call->arguments[1].value));
    const char *clock =
        rf_sql_share(self, RF_SQL(self, "($1 + make_dt_interval(0, 0, $2))", instant, minutes));
    const char *zone = rf_sql_share(
        self, RF_SQL(self, "format_string('%s%02d:%02d', if($1 < 0, '-', '+'), abs($1) DIV 60, abs($1) % 60)",
                     minutes));
    rf_sql_call_fault(call, RF_SQL(self, "year($1) NOT BETWEEN 1 AND 9999", clock), OUTSIDE_CALENDAR);
    return (RfSqlCell){RF_TYPE_DATETIME, instant, write_with_zone(self, clock, zone), .zoned = TRUE};
}

/* One code of a format that the database has none for. */
static const char *write_field(RfSqlWriter *self, RfSqlCell cell, char code)
{
    const char *clock = rf_sql_clock(self, cell);
    if (code == 'z')
        return cell.zoned ? RF_SQL(self, "replace(replace($1, 'Z', '+0000'), ':', '')", zone_of(self, cell))
                          : "''";
    const char *part = code == 'u' ? "weekday" : code == 'q' ? "quarter" : code == 'V' ? "week" : NULL;
    if (part) {
        const char *text = RF_SQL(self, rf_sql_find_form(self->dialect, "number to text", 1)->pattern,
                                  RF_SQL_FORM(self, part, clock));
        return code == 'V' ? RF_SQL_FORM(self, "right", RF_SQL(self, "('0' || $1)", text), "2") : text;
    }
    const char *form = RF_SQL_PRINT(self, "field %c", code);
    return rf_sql_find_form(self->dialect, form, 1) ? RF_SQL_FORM(self, form, clock)
                                                    : rf_sql_refuse(self, "%%%c in a date's format", code);
}

typedef struct {
    RfSqlWriter *writer;
    RfSqlCell cell;
    GPtrArray *pieces;
    GString *run;   /* not yet among the pieces: */
    gboolean coded; /* the database's own format, or else plain text */
} Formatting;

static void end_run(Formatting *self)
{
    RfSqlWriter *writer = self->writer;
    const char *run = rf_sql_text(writer, self->run->str);
    if (self->run->len)
        rf_sql_add(self->pieces,
                   self->coded ? RF_SQL_FORM(writer, "format", rf_sql_clock(writer, self->cell), run) : run);
    g_string_truncate(self->run, 0);
    self->coded = FALSE;
}

static void add_code(Formatting *self, char code, gboolean unpadded)
{
    RfSqlWriter *writer = self->writer;
    const RfSqlForm *own = rf_sql_find_form(writer->dialect, RF_SQL_PRINT(writer, "code %c", code), 0);
    unpadded &= !strchr("bBaApfz", code);
    /* Two codes side by side could read as another. */
    if (!own || unpadded || !self->coded || g_ascii_isalnum(self->run->str[self->run->len - 1]))
        end_run(self);
    if (own) {
        g_string_append(self->run, own->pattern);
        self->coded = TRUE;
    } else {
        rf_sql_add(self->pieces, write_field(writer, self->cell, code));
    }
    if (unpadded) {
        end_run(self);
        gpointer *last = &self->pieces->pdata[self->pieces->len - 1];
        *last = (gpointer)RF_SQL(writer, rf_sql_find_form(writer->dialect, "number to text", 1)->pattern,
                                 RF_SQL_FORM(writer, "whole", *last));
    }
}

const char *rf_sql_format_date(RfSqlWriter *writer, RfSqlCell cell, RfText format)
{
    g_autoptr(GString) run = g_string_new(NULL);
    Formatting self = {writer, cell, rf_sql_list(writer), run};
    for (const char *at = format.bytes, *end = at + format.length; at < end; at++) {
        gboolean is_code = *at == '%';
        gboolean unpadded = is_code && at[1] == '-';
        at += is_code + unpadded;
        if (is_code && *at != '%') {
            add_code(&self, *at, unpadded);
            continue;
        }
        if (self.coded && !strchr(" -/:.,", *at))
            end_run(&self);
        g_string_append_c(run, *at);
    }
    end_run(&self);
    return rf_sql_fill(writer, self.pieces->len > 1 ? "(${ || })" : "$1", RF_SQL_ITEMS(self.pieces));
}

RfSqlCell rf_sql_date_function(const RfSqlCall *call)
{
    RfSqlWriter *self = call->writer;
    const RfNode *node = call->node;
    const char *name = call->name;
    if (!node->n_arguments)
        return rf_sql_of(node->type, rf_sql_apply(self, name, (const char *const[]){NULL}));
    if (!g_ascii_isalpha(*name))
        return add_or_subtract(call);
    static const struct {
        const char *name;
        RfSqlCell (*write)(const RfSqlCall *call);
    } writers[] = {{"date_trunc", truncate_date},
                   {"date_diff", count_units},
                   {"date_add", add_units},
                   {"make_date", make_date},
                   {"at_zone", at_zone}};
    for (gsize i = 0; i < G_N_ELEMENTS(writers); i++)
        if (g_str_equal(name, writers[i].name))
            return writers[i].write(call);

    RfSqlCell cell = call->arguments[0];
    if (node->type == RF_TYPE_NUMBER) {
        gboolean timed = g_strv_contains((const char *const[]){"hour", "minute", "second", NULL}, name);
        return rf_sql_count(
            self, RF_SQL_FORM(self, name, timed ? as_datetime(self, cell) : rf_sql_clock(self, cell)), 4);
    }
    if (!rf_node_is_constant_text(node->arguments[1]))
        return rf_sql_of(RF_TYPE_TEXT, rf_sql_refuse(self, "a date's format that varies by row"));
    return rf_sql_of(RF_TYPE_TEXT, rf_sql_format_date(self, cell, node->arguments[1]->value.text));
}
