#include "exec/detected.h"

static void clear_detected(gpointer data)
{
    g_free(((RfDetected *)data)->json);
}

void rf_detected_add(GArray **list, const char *setting, char *json)
{
    if (!*list) {
        *list = g_array_new(FALSE, FALSE, sizeof(RfDetected));
        g_array_set_clear_func(*list, clear_detected);
    }
    g_array_append_vals(*list, &(RfDetected){setting, json}, 1);
}

const RfDetected *rf_detected_find(const GArray *list, const char *setting)
{
    for (guint i = 0; list && i < list->len; i++)
        if (g_str_equal(g_array_index(list, RfDetected, i).setting, setting))
            return &g_array_index(list, RfDetected, i);
    return NULL;
}
