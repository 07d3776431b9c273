#include "aggregates/aggregate.h"

RfValue rf_aggregate_number(gboolean fits, const RfNumber *number)
{
    static const char too_large[2 * RF_PADDING] = "too large";
    if (fits)
        return rf_value_of(RF_TYPE_NUMBER, number->coefficient, number->scale);
    return (RfValue){RF_TYPE_NUMBER, RF_MISMATCHED, 0, 0, rf_text(too_large)};
}

RfSchema *rf_aggregates_schema(const RfAggregate *aggregates, guint count)
{
    RfSchema *schema = rf_schema_new();
    for (guint i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%u", i);
        rf_schema_add(schema, &(RfField){name, aggregates[i].type});
    }
    return schema;
}

gboolean rf_aggregates_reserve(RfAccount *account, gsize *held, gsize bytes)
{
    if (bytes <= *held)
        return TRUE;
    gsize limit = rf_budget_limit(account->budget);
    if (bytes > limit / 32)
        return bytes <= limit / 2 && rf_account_reserve(account, held, bytes);
    rf_account_insist(account, held, bytes);
    return TRUE;
}
