#include "base/error.h"
#include "formula/binder.h"
#include "formula/date-arithmetic.h"
#include "formula/date-format.h"
#include "formula/moment.h"
#include "formula/operators.h"

typedef enum {
    YEAR,
    QUARTER,
    MONTH,
    DAY,
    WEEKDAY,
    WEEK,
    HOUR,
    MINUTE,
    SECOND
} Part;

static inline gint64 part_of(RfMoment moment, Part part)
{
    switch (part) {
    case YEAR:
        return rf_date_from_days(moment.days).year;
    case QUARTER:
        return (rf_date_from_days(moment.days).month + 2) / 3;
    case MONTH:
        return rf_date_from_days(moment.days).month;
    case DAY:
        return rf_date_from_days(moment.days).day;
    case WEEKDAY:
        return rf_weekday(moment.days);
    case WEEK:
        return rf_iso_week(moment.days);
    case HOUR:
        return moment.time / RF_HOUR;
    case MINUTE:
        return moment.time / RF_MINUTE % 60;
    default:
        return moment.time / RF_SECOND % 60;
    }
}

static void part_columns(RfWork *work)
{
    RfArrays to = rf_arrays(work->result);
    for (guint row = 0; row < work->n_rows; row++) {
        RfValue value = rf_cell(work->arguments[0], row);
        rf_arrays_set(to, row, value.state, part_of(rf_moment_of(&value), work->option), 0);
    }
}

static RfNode *bind_unit(RfBinder *binder, RfNode *node)
{
    const RfNode *name = node->arguments[0];
    const RfInterval *unit = rf_node_is_constant_text(name) ? rf_unit_find(name->value.text) : NULL;
    if (!unit)
        return rf_bind_fail(
            binder, name->source.bytes,
            "The unit must be 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute' or 'second'");
    node->prepared = g_memdup2(unit, sizeof *unit);
    node->free_prepared = g_free;
    return node;
}

/* Text that is cut to whole days gives a date, whether or not it has a time. */
static RfNode *bind_truncate(RfBinder *binder, RfNode *node)
{
    if (!bind_unit(binder, node))
        return NULL;
    RfNode *given = node->arguments[1];
    gboolean timed = given->type == RF_TYPE_DATETIME ||
                     (given->type == RF_TYPE_TEXT && ((RfInterval *)node->prepared)->microseconds);
    node->type = timed ? RF_TYPE_DATETIME : RF_TYPE_DATE;
    return rf_bind_arguments_as(binder, node, 1, given->type == RF_TYPE_TEXT ? RF_TYPE_DATETIME : node->type);
}

/* How many whole units there are from some fixed start. Weeks start on Monday, as 1970-01-01 less 3 days. */
static gint64 count_units(RfMoment moment, const RfInterval *unit)
{
    if (unit->microseconds)
        return rf_floor_divide(moment.days * RF_DAY + moment.time, unit->microseconds);
    if (unit->days)
        return rf_floor_divide(moment.days + 3, unit->days);
    RfDate date = rf_date_from_days(moment.days);
    return (date.year * 12 + date.month - 1) / unit->months;
}

static RfValue truncate_cell(RfWork *work, const RfValue *arguments)
{
    const RfInterval *unit = work->node->prepared;
    RfMoment moment = rf_moment_of(&arguments[1]);
    if (unit->microseconds) {
        moment.time -= moment.time % unit->microseconds;
    } else if (unit->days) {
        moment = (RfMoment){count_units(moment, unit) * unit->days - 3, 0};
    } else {
        int months = (int)(count_units(moment, unit) * unit->months);
        moment = (RfMoment){rf_date_to_days((RfDate){months / 12, months % 12 + 1, 1}), 0};
    }
    return rf_moment_value(moment, work->node->type, arguments[1].detail & ~RF_NANOSECONDS_MASK);
}

static RfValue difference(RfWork *work, const RfValue *arguments)
{
    const RfInterval *unit = work->node->prepared;
    RfValue end = arguments[2];
    /* Hours and less are time that has passed, so both ends are read on one clock. */
    if (unit->microseconds)
        end = rf_value_of(RF_TYPE_DATETIME, end.type == RF_TYPE_DATE ? end.value * RF_DAY : end.value,
                          arguments[1].detail);
    return rf_value_of_integer(count_units(rf_moment_of(&end), unit) -
                               count_units(rf_moment_of(&arguments[1]), unit));
}

static RfNode *bind_add(RfBinder *binder, RfNode *node)
{
    if (!bind_unit(binder, node))
        return NULL;
    gboolean timed = rf_node_time_type(node->arguments[2]) == RF_TYPE_DATETIME ||
                     ((RfInterval *)node->prepared)->microseconds;
    node->type = timed ? RF_TYPE_DATETIME : RF_TYPE_DATE;
    return rf_bind_arguments_as(binder, node, 2, node->type);
}

static RfValue add(RfWork *work, const RfValue *arguments)
{
    return rf_work_move(work, &arguments[2], *(const RfInterval *)work->node->prepared, arguments[1].value);
}

static RfValue make_date(RfWork *work, const RfValue *arguments)
{
    int parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = (int)CLAMP(arguments[i].value, 0, G_MAXINT16);
    RfDate date = {parts[0], parts[1], parts[2]};
    return rf_date_is_valid(date) ? rf_value_of(RF_TYPE_DATE, rf_date_to_days(date), 0)
                                  : rf_work_fail(work, "There is no such date");
}

static RfNode *bind_format(RfBinder *binder, RfNode *node)
{
    const RfNode *format = node->arguments[1];
    g_autoptr(GError) error = NULL;
    if (format->kind == RF_NODE_CONSTANT && !rf_date_format_check(format->value.text, FALSE, &error))
        return rf_bind_fail_with(binder, format, error);
    return node;
}

static RfValue format_date(RfWork *work, const RfValue *arguments)
{
    g_autoptr(GError) error = NULL;
    if (work->node->arguments[1]->kind != RF_NODE_CONSTANT &&
        !rf_date_format_check(arguments[1].text, FALSE, &error))
        return rf_work_fail(work, "%s", error->message);
    rf_date_format_write(arguments[1].text, &arguments[0], &work->buffer);
    return rf_work_text(work);
}

/* GTimeZone also takes paths, "localtime", and POSIX rules, in which UTC+3 is three hours behind. */
static GTimeZone *find_zone(RfText text, GError **error)
{
    g_autofree char *name = g_strndup(text.bytes, text.length);
    gboolean offset = name[0] == '+' || name[0] == '-';
    gboolean place = g_ascii_isupper(name[0]) && !strchr(name, '.') &&
                     (strchr(name, '/') || !strpbrk(name, G_CSET_DIGITS));
    GTimeZone *zone = offset || place ? g_time_zone_new_identifier(name) : NULL;
    if (!zone) {
        g_autofree char *shown = rf_text_quote(text);
        rf_fail(error, RF_ERROR_FORMULA,
                "The time zone %s is not known (write one like 'Europe/Paris', 'UTC' or '+05:30')", shown);
    }
    return zone;
}

static RfValue in_zone(gint64 instant, gint32 detail, GTimeZone *zone)
{
    int interval =
        g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, rf_floor_divide(instant, RF_SECOND));
    gint32 nanoseconds = detail & RF_NANOSECONDS_MASK;
    return rf_value_of(RF_TYPE_DATETIME, instant,
                       rf_zone_of_offset(g_time_zone_get_offset(zone, interval) / 60) | nanoseconds);
}

static RfNode *bind_zone(RfBinder *binder, RfNode *node)
{
    const RfNode *name = node->arguments[1];
    g_autoptr(GError) error = NULL;
    node->free_prepared = (GDestroyNotify)g_time_zone_unref;
    if (rf_node_is_constant_text(name) && !(node->prepared = find_zone(name->value.text, &error)))
        return rf_bind_fail_with(binder, name, error);
    return (node->arguments[0] = rf_bind_as(binder, node->arguments[0], RF_TYPE_DATETIME)) ? node : NULL;
}

/* Loading a zone reads a file, so those that a batch has met are kept. */
static GTimeZone *zone_of_row(RfWork *work, RfText name, GError **error)
{
    if (!work->state) {
        work->state =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_time_zone_unref);
        work->free_state = (GDestroyNotify)g_hash_table_unref;
    }
    g_autofree char *key = g_strndup(name.bytes, name.length);
    GTimeZone *zone = g_hash_table_lookup(work->state, key);
    if (!zone && (zone = find_zone(name, error)))
        g_hash_table_insert(work->state, g_steal_pointer(&key), zone);
    return zone;
}

static RfValue at_zone(RfWork *work, const RfValue *arguments)
{
    g_autoptr(GError) error = NULL;
    GTimeZone *zone =
        work->node->prepared ? work->node->prepared : zone_of_row(work, arguments[1].text, &error);
    if (!zone)
        return rf_work_fail(work, "%s", error->message);
    RfValue value = in_zone(arguments[0].value, arguments[0].detail, zone);
    return rf_day_is_valid(rf_moment_of(&value).days) ? value : rf_work_fail_outside_calendar(work);
}

static RfNode *bind_clock(RfBinder *binder, RfNode *node)
{
    if (binder->scope->now == RF_LIVE_CLOCK)
        return node;
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    RfValue now = in_zone(binder->scope->now, 0, local);
    now = rf_moment_value(rf_moment_of(&now), node->type, now.detail);
    return rf_bind_constant(binder, &now, node->source);
}

#define GIVES(part) "d", .type = RF_TYPE_NUMBER, .option = (part), .columns = part_columns

const RfFunction rf_date_functions[] = {
    {{"year", "year(date)", "The year.", "year(date '2024-02-29')", "2024", "Date"}, GIVES(YEAR)},
    {{"quarter", "quarter(date)", "The quarter of the year, 1 to 4.", "quarter(date '2024-08-15')", "3",
      "Date"},
     GIVES(QUARTER)},
    {{"month", "month(date)", "The month, 1 to 12.", "month(date '2024-02-29')", "2", "Date"}, GIVES(MONTH)},
    {{"day", "day(date)", "The day of the month.", "day(date '2024-02-29')", "29", "Date"}, GIVES(DAY)},
    {{"weekday", "weekday(date)", "The day of the week: Monday is 1 and Sunday 7.",
      "weekday(date '2024-02-29')", "4", "Date"},
     GIVES(WEEKDAY)},
    {{"week", "week(date)", "The ISO week, 1 to 53. Weeks start on Monday, and the first holds 4 January.",
      "week(date '2024-12-30')", "1", "Date"},
     GIVES(WEEK)},
    {{"hour", "hour(datetime)", "The hour, 0 to 23, by the datetime's own clock.",
      "hour('2024-01-31T23:30:00-05:00')", "23", "Date"},
     GIVES(HOUR)},
    {{"minute", "minute(datetime)", "The minute, 0 to 59.", "minute('2024-01-31 14:05:09')", "5", "Date"},
     GIVES(MINUTE)},
    {{"second", "second(datetime)", "The whole second, 0 to 59.", "second('2024-01-31 14:05:09')", "9",
      "Date"},
     GIVES(SECOND)},
    {{"date_trunc", "date_trunc(unit, date)",
      "The start of the 'year', 'quarter', 'month', 'week', 'day', 'hour', 'minute' or 'second' that holds "
      "the date or datetime.",
      "date_trunc('month', date '2024-02-29')", "2024-02-01", "Date"},
     "tv",
     .bind = bind_truncate,
     .cell = truncate_cell},
    {{"date_diff", "date_diff(unit, start, end)",
      "How many times a new year, month or other unit begins between the two; negative if the end comes "
      "first.",
      "date_diff('month', date '2024-01-31', date '2024-03-01')", "2", "Date"},
     "tdd",
     .type = RF_TYPE_NUMBER,
     .bind = bind_unit,
     .cell = difference},
    {{"date_add", "date_add(unit, count, date)",
      "The date or datetime that many years, months or other units later, held to the month's end.",
      "date_add('month', 1, date '2024-01-31')", "2024-02-29", "Date"},
     "tiv",
     .bind = bind_add,
     .cell = add},
    {{"at_zone", "at_zone(datetime, zone)",
      "The same instant on the clock of a time zone. A datetime without an offset is taken to be in UTC.",
      "at_zone('2024-07-01 12:00:00', 'Europe/Paris')", "2024-07-01T14:00:00+02:00", "Date"},
     "dt",
     .type = RF_TYPE_DATETIME,
     .bind = bind_zone,
     .cell = at_zone},
    {{"make_date", "make_date(year, month, day)", "The date with these parts.", "make_date(2024, 2, 29)",
      "2024-02-29", "Date"},
     "iii",
     .type = RF_TYPE_DATE,
     .cell = make_date},
    {{"format_date", "format_date(date, format)",
      "The date or datetime as text, with codes such as %Y (year), %m (month), %d (day), %b (Jan), %H and %M "
      "(hour and minute).",
      "format_date(date '2024-02-29', '%a %d %b %Y')", "Thu 29 Feb 2024", "Date"},
     "dt",
     .bind = bind_format,
     .cell = format_date},
    {{"now", "now()", "When the run started, with this computer's offset from UTC.",
      "now() > date '2020-01-01'", "true", "Date"},
     "",
     .type = RF_TYPE_DATETIME,
     .bind = bind_clock},
    {{"today", "today()", "The date on which the run started, by this computer's clock.",
      "today() = to_date(now())", "true", "Date"},
     "",
     .type = RF_TYPE_DATE,
     .bind = bind_clock},
    {{0}},
};
