#include "base/size.h"

#include "base/error.h"

#include <unistd.h>

/* What one `unit` stands for, or 0. */
static double unit_bytes(const char *unit)
{
    if (g_str_equal(unit, "%"))
        return (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / 100;
    static const char prefixes[] = "KMGT";
    const char *prefix = *unit ? strchr(prefixes, g_ascii_toupper(*unit)) : NULL;
    const char *rest = prefix ? unit + 1 : unit;
    if (*rest && g_ascii_strcasecmp(rest, "B") != 0 && g_ascii_strcasecmp(rest, "iB") != 0)
        return 0;
    return prefix ? (double)(G_GUINT64_CONSTANT(1) << (10 * (prefix - prefixes + 1))) : 1;
}

gboolean rf_size_parse(const char *text, guint64 *bytes, GError **error)
{
    char *unit = NULL;
    double amount = g_ascii_strtod(text, &unit);
    gboolean plain = unit == text + strspn(text, "0123456789.");
    unit += strspn(unit, " ");
    double size = amount * unit_bytes(unit);
    if (!plain || !(size >= 1 && size < 0x1p62) || (*unit == '%' && amount > 100))
        return rf_fail(error, RF_ERROR_FLOW, "“%s” is not a size, such as 512M, 2G or 25%%", text);
    *bytes = (guint64)size;
    return TRUE;
}

gboolean rf_duration_parse(const char *text, gint64 *microseconds, GError **error)
{
    static const char units[] = "smhdw";
    static const gint64 seconds[] = {1, 60, 3600, 86400, 604800};
    char *end = NULL;
    double amount = g_ascii_strtod(text, &end);
    const char *unit =
        end == text + strspn(text, "0123456789.") && *end && !end[1] ? strchr(units, *end) : NULL;
    if (!unit || !(amount > 0 && amount < 1e6))
        return rf_fail(error, RF_ERROR_FLOW, "“%s” is not a length of time, such as 15m, 12h or 7d", text);
    *microseconds = (gint64)(amount * (double)(seconds[unit - units] * G_USEC_PER_SEC));
    return TRUE;
}
