#include "formats/shortest.h"

#include "table/number.h"
#include "table/value.h"

#include <float.h>
#include <math.h>

gsize rf_double_write(double number, char to[RF_DOUBLE_MAX])
{
    if (!isfinite(number))
        return g_strlcpy(to, isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity", RF_DOUBLE_MAX);

    /* No two decimals of 15 digits share a float, and dividing two exact floats rounds as reading does. */
    for (int scale = 0; scale <= DBL_DIG; scale++) {
        double power = (double)rf_powers_of_ten[scale];
        double scaled = number * power;
        if (fabs(scaled) >= 1e15)
            break;
        gint64 coefficient = (gint64)(scaled + copysign(0.5, scaled));
        if ((double)coefficient / power == number) {
            char plain[RF_WRITTEN_MAX];
            gsize length = rf_number_write((RfNumber){coefficient, scale}, plain);
            memcpy(to, plain, length);
            return length;
        }
    }
    for (int digits = fabs(number) < DBL_MIN ? 1 : DBL_DIG;; digits++) {
        char format[sizeof "%.17g"];
        g_snprintf(format, sizeof format, "%%.%dg", digits);
        g_ascii_formatd(to, RF_DOUBLE_MAX, format, number);
        if (digits == DBL_DECIMAL_DIG || g_ascii_strtod(to, NULL) == number)
            return strlen(to);
    }
}
