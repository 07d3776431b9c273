#include "formula/date-arithmetic.h"

#include "formula/binder.h"
#include "formula/decimal.h"
#include "formula/moment.h"

#define CALENDAR_DAYS (RF_LAST_DAY - RF_FIRST_DAY + 1)
#define LAST_YEAR 9999

static const struct {
    const char *name;
    RfInterval length;
} units[] = {
    {"years", {.months = 12}},
    {"quarters", {.months = 3}},
    {"months", {.months = 1}},
    {"weeks", {.days = 7}},
    {"days", {.days = 1}},
    {"hours", {.microseconds = RF_HOUR}},
    {"minutes", {.microseconds = RF_MINUTE}},
    {"seconds", {.microseconds = RF_SECOND}},
};

const RfInterval *rf_unit_find(RfText name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        gsize plural = strlen(units[i].name);
        if ((name.length == plural || name.length == plural - 1) &&
            g_ascii_strncasecmp(name.bytes, units[i].name, name.length) == 0)
            return &units[i].length;
    }
    return NULL;
}

/* FALSE once a part is longer than the whole calendar, which also keeps later sums from overflowing. */
static gboolean add_part(gint64 *total, gint64 each, gint64 times, gint64 longest)
{
    __int128 sum = *total + (__int128)each * times;
    *total = (gint64)sum;
    return sum >= -longest && sum <= longest;
}

static gboolean add_interval(RfInterval *total, RfInterval each, gint64 times)
{
    return add_part(&total->months, each.months, times, 12 * LAST_YEAR) &&
           add_part(&total->days, each.days, times, CALENDAR_DAYS) &&
           add_part(&total->microseconds, each.microseconds, times, CALENDAR_DAYS * RF_DAY);
}

gboolean rf_interval_read(const char *text, RfInterval *interval)
{
    *interval = (RfInterval){0};
    do {
        char *after;
        gint64 count = g_ascii_strtoll(text, &after, 10);
        const char *name = after + strspn(after, " ");
        gsize length = strcspn(name, " ");
        const RfInterval *unit = rf_unit_find((RfText){name, length});
        if (after == text || !unit || !add_interval(interval, *unit, count))
            return FALSE;
        text = name + length + strspn(name + length, " ");
    } while (*text);
    return TRUE;
}

RfValue rf_work_fail_outside_calendar(RfWork *work)
{
    return rf_work_fail(work, "The date is outside the years 1 to 9999");
}

static gboolean add_months(gint64 *days, gint64 count)
{
    RfDate date = rf_date_from_days(*days);
    gint64 months = date.year * 12 + date.month - 1 + count;
    if (months < 12 || months / 12 > LAST_YEAR)
        return FALSE;
    date.year = (int)(months / 12);
    date.month = (int)(months % 12) + 1;
    date.day = MIN(date.day, rf_days_in_month(date.year, date.month));
    *days = rf_date_to_days(date);
    return TRUE;
}

RfValue rf_work_move(RfWork *work, const RfValue *from, RfInterval interval, gint64 times)
{
    RfInterval total = {0};
    RfMoment moment = rf_moment_of(from);
    if (!add_interval(&total, interval, times) || (total.months && !add_months(&moment.days, total.months)))
        return rf_work_fail_outside_calendar(work);
    gint64 carried = rf_clock_days(moment.time + total.microseconds);
    moment.days += total.days + carried;
    moment.time += total.microseconds - carried * RF_DAY;
    if (!rf_day_is_valid(moment.days))
        return rf_work_fail_outside_calendar(work);
    return rf_moment_value(moment, work->node->type, from->detail);
}

/* For both, the option is the direction. */
static RfValue move_by_interval(RfWork *work, const RfValue *arguments)
{
    return rf_work_move(work, &arguments[0], work->node->arguments[1]->interval, work->option);
}

static RfValue move_by_days(RfWork *work, const RfValue *arguments)
{
    RfNumber days = rf_number_of(&arguments[1]);
    gint64 count;
    if (rf_decimal_to_integer(days, &count))
        return rf_work_move(work, &arguments[0], (RfInterval){.days = work->option}, count);
    if (work->node->type == RF_TYPE_DATE && days.scale > 0)
        return rf_work_fail(work, "A date moves only by whole days");
    RfNumber time;
    if (!rf_decimal_multiply(days, (RfNumber){RF_DAY, 0}, &time) ||
        !rf_decimal_round(time, 0, RF_ROUND_NEAREST, &time) || !rf_decimal_to_integer(time, &count))
        return rf_work_fail_outside_calendar(work);
    return rf_work_move(work, &arguments[0], (RfInterval){.microseconds = work->option}, count);
}

static RfValue days_between(RfWork *work, const RfValue *arguments)
{
    gint64 difference = arguments[0].value - arguments[1].value;
    if (arguments[0].type == RF_TYPE_DATE)
        return rf_value_of_integer(difference);
    RfNumber days;
    return rf_work_number(work, rf_decimal_divide((RfNumber){difference, 0}, (RfNumber){RF_DAY, 0}, &days),
                          &days);
}

static const RfFunction interval_moves[] = {{{"+"}, "vv", .option = 1, .cell = move_by_interval},
                                            {{"-"}, "vv", .option = -1, .cell = move_by_interval}};
static const RfFunction day_moves[] = {{{"+"}, "vv", .option = 1, .cell = move_by_days},
                                       {{"-"}, "vv", .option = -1, .cell = move_by_days}};
static const RfFunction difference = {{"-"}, "vv", .cell = days_between};

static RfNode *bind_difference(RfBinder *binder, RfNode *node)
{
    RfType type = RF_TYPE_DATE;
    for (guint i = 0; i < 2; i++)
        if (node->arguments[i]->type == RF_TYPE_TEXT || node->arguments[i]->type == RF_TYPE_DATETIME)
            type = RF_TYPE_DATETIME;
    node->function = &difference;
    return rf_bind_arguments_as(binder, node, 0, type);
}

RfNode *rf_bind_date_arithmetic(RfBinder *binder, RfNode *node, gboolean subtracts)
{
    RfNode **pair = node->arguments;
    gboolean leads = rf_type_is_time(rf_node_time_type(pair[0])) || pair[1]->kind == RF_NODE_INTERVAL;
    if (!subtracts && !leads) {
        RfNode *first = pair[0];
        pair[0] = pair[1];
        pair[1] = first;
    }
    gboolean varying_text = pair[1]->type == RF_TYPE_TEXT && pair[1]->kind != RF_NODE_CONSTANT;
    if (subtracts && (rf_type_is_time(rf_node_time_type(pair[1])) || varying_text))
        return bind_difference(binder, node);

    gboolean by_interval = pair[1]->kind == RF_NODE_INTERVAL;
    gboolean timed =
        rf_node_time_type(pair[0]) == RF_TYPE_DATETIME || (by_interval && pair[1]->interval.microseconds);
    node->type = timed ? RF_TYPE_DATETIME : RF_TYPE_DATE;
    node->function = by_interval ? &interval_moves[subtracts] : &day_moves[subtracts];
    if (!(pair[0] = rf_bind_as(binder, pair[0], node->type)))
        return NULL;
    return by_interval ? node : rf_bind_arguments_as(binder, node, 1, RF_TYPE_NUMBER);
}
