#pragma once

#include "flow/step-type.h"

/* The place of `value` in `choices`, which has it: a flow holds no other. */
static inline guint rf_choice_index(const RfChoice *choices, const char *value)
{
    guint index = 0;
    while (strcmp(choices[index].value, value) != 0)
        index++;
    return index;
}
