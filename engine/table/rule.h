#pragma once

#include "table/value.h"

/* How the cells of one column are spelled: 1.234,50 €, (12.00), 12.5%, 31/01/2024 2:05 PM. */

typedef enum {
    RF_DECIMAL_UNKNOWN, /* a point, but 1,234 is not read */
    RF_DECIMAL_POINT,
    RF_DECIMAL_COMMA,
    RF_DECIMAL_EITHER, /* whichever each cell shows: 1.234 is a plain decimal, and 1,234 is not read */
} RfDecimal;

typedef enum {
    RF_DATE_ORDER_UNKNOWN, /* a date that depends on the order is not read */
    RF_DATE_ORDER_DMY,
    RF_DATE_ORDER_MDY,
} RfDateOrder;

/* As the settings spell them: "." and ","; "dmy" and "mdy". NULL stands for unknown, both ways. */
const char *rf_decimal_name(RfDecimal decimal);
RfDecimal rf_decimal_from_name(const char *name);
const char *rf_date_order_name(RfDateOrder order);
RfDateOrder rf_date_order_from_name(const char *name);

/* What stands beside a column's numbers. Numbers without a sign fit a currency, and 0 fits a percentage. */
enum {
    RF_UNIT_NONE,
    RF_UNIT_ANY,
    RF_UNIT_PERCENT,
    RF_FIRST_CURRENCY,
    RF_N_UNITS = 32,
};

typedef struct {
    RfType type;
    RfReading reading;
    RfDecimal decimal;
    RfDateOrder date_order;
    guint unit;
} RfRule;

/* For text that a step converts: every spelling that can mean only one thing. */
static inline RfRule rf_conversion_rule(RfType type)
{
    return (RfRule){type, RF_READ_DECLARED, RF_DECIMAL_EITHER, RF_DATE_ORDER_UNKNOWN, RF_UNIT_ANY};
}

/* Whether a cell that looks like written form means that value. 1.234 does not among decimal commas. */
static inline gboolean rf_rule_keeps_written(const RfRule *rule)
{
    return rule->type != RF_TYPE_NUMBER ||
           (rule->decimal != RF_DECIMAL_COMMA && rule->unit != RF_UNIT_PERCENT);
}

/* As rf_value_read(), for text that is spelled by `rule`. */
RfValue rf_rule_read(const RfRule *rule, RfText text, RfArena *arena);

/* For a message: which setting would let `text` read as `type`, if it is ambiguous; else NULL. */
const char *rf_ambiguity_advice(RfText text, RfType type);

/* The decimal mark of the numbers that mean what they show, or 0 if none does. */
static inline char rf_rule_plain_mark(const RfRule *rule)
{
    return (char)(rule->unit == RF_UNIT_PERCENT ? 0 : rule->decimal == RF_DECIMAL_COMMA ? ',' : '.');
}
