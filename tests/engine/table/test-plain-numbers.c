/* The quick readers and the writer of numbers, against the general reader. */

#include "table/number.h"
#include "table/plain-numbers.h"

static RfText random_cell(RfArena *arena)
{
    static const char rare[] = "-.,+e 0/:\xff";
    gsize length = (gsize)g_test_rand_int_range(0, g_test_rand_bit() ? 11 : 36);
    char *bytes = rf_arena_reserve(arena, length + 1);
    for (gsize i = 0; i <= length; i++)
        bytes[i] = (char)('0' + (g_test_rand_bit() ? g_test_rand_int_range(0, 10) : 0));
    if (g_test_rand_bit())
        bytes[g_test_rand_int_range(0, (gint32)(g_test_rand_bit() ? length : MIN(length, 10)) + 1)] = '.';
    if (g_test_rand_bit())
        bytes[0] = '-';
    if (!g_test_rand_int_range(0, 4))
        bytes[g_test_rand_int_range(0, (gint32)length + 1)] = rare[g_test_rand_int_range(0, sizeof rare - 1)];
    return rf_arena_keep(arena, length);
}

/* Whether it is the written form of the number that it reads as. */
static gboolean is_exactly(RfText text, RfNumber *number)
{
    char written[RF_WRITTEN_MAX];
    return rf_number_read(text, number) == RF_NUMBER_READ &&
           rf_text_equal(text, (RfText){written, rf_number_write(*number, written)});
}

static void check_column(guint count)
{
    g_auto(RfArena) arena = {0};
    g_autofree RfText *cells = g_new(RfText, count);
    g_autofree guint32 *missed = g_new(guint32, count + 1);
    for (guint row = 0; row < count; row++)
        cells[row] = random_cell(&arena);
    g_autoptr(RfColumn) column = rf_column_new(RF_TYPE_NUMBER, count);
    missed[rf_plain_numbers_read(column, cells, '.', missed)] = count;

    for (guint row = 0, next = 0; row < count; row++) {
        RfNumber number = {0};
        guint point = 0;
        gboolean exact = is_exactly(cells[row], &number), plain = rf_is_plain_number(cells[row], '.', &point);
        g_assert_cmpint(rf_plain_numbers_skip(cells, row, count, '.') > row, ==, plain || !cells[row].length);
        if (plain)
            g_assert_true(rf_text_equal(rf_number_respell(cells[row], &arena), cells[row]));
        if (missed[next] == row) {
            g_assert_false(exact && cells[row].length <= 24);
            next++;
            continue;
        }
        g_assert_true(exact || !cells[row].length);
        g_assert_cmpint(column->states[row], ==, exact ? RF_VALID : RF_MISSING);
        g_assert_cmpint(column->values[row], ==, number.coefficient);
        g_assert_cmpint(column->details[row], ==, number.scale);
    }
}

static void test_reading(void)
{
    for (guint round = 0; round < 20000; round++)
        check_column(1 + round % 23);
}

/* Among them, those that are small once 2^64 is taken away. */
static void test_too_many_digits(void)
{
    const char *const spellings[] = {
        "1000000000000000000",  "-1.000000000000000000", "1152921504606846976",  "9223372036854775808",
        "18446744073709551617", "1844674407370955.1617", "36893488147419103233", "184467440737095516160001",
        "-9223372036854775808", "-18446744073709551616", "9323560247115120640",  "999999999999999999999999"};
    enum {
        COUNT = G_N_ELEMENTS(spellings)
    };
    g_auto(RfArena) arena = {0};
    RfText cells[COUNT];
    for (guint row = 0; row < COUNT; row++)
        cells[row] = rf_arena_copy(&arena, rf_text(spellings[row]));
    guint32 missed[COUNT];
    g_autoptr(RfColumn) column = rf_column_new(RF_TYPE_NUMBER, COUNT);
    g_assert_cmpuint(rf_plain_numbers_read(column, cells, '.', missed), ==, COUNT);
}

static void test_writing(void)
{
    for (int digits = 1; digits <= RF_NUMBER_DIGITS; digits++) {
        for (int scale = 0; scale <= 30; scale++) {
            gint64 coefficient =
                -G_GINT64_CONSTANT(912345678012345678) / rf_powers_of_ten[RF_NUMBER_DIGITS - digits];
            g_autoptr(GString) expected = g_string_new(NULL);
            g_string_printf(expected, "-%0*" G_GINT64_FORMAT, scale + 1, -coefficient);
            if (scale)
                g_string_insert_c(expected, (gssize)expected->len - scale, '.');
            char written[RF_WRITTEN_MAX];
            written[rf_number_write((RfNumber){coefficient, scale}, written)] = '\0';
            g_assert_cmpstr(written, ==, expected->str);
        }
    }
}

static void test_writing_many(void)
{
    enum {
        COUNT = 300
    };
    for (int digits = 0; digits <= RF_NUMBER_DIGITS; digits++) {
        for (int most_scale = -1; most_scale <= 25; most_scale++) {
            gint64 coefficients[COUNT];
            gint32 scales[COUNT];
            for (int i = 0; i < COUNT; i++) {
                gint64 nines = rf_powers_of_ten[i % 2 ? digits : g_test_rand_int_range(0, digits + 1)] - 1;
                coefficients[i] = (i % 3 ? 1 : -1) *
                                  (i % 7 ? (gint64)(0.99 * g_test_rand_double() * (double)nines) : nines);
                scales[i] = g_test_rand_int_range(0, MAX(most_scale, 0) + 1);
            }
            if (most_scale < 0) {
                coefficients[COUNT / 2] = rf_powers_of_ten[RF_NUMBER_DIGITS - 1];
                scales[COUNT / 2] = -200;
            }
            RfText texts[COUNT];
            g_auto(RfArena) arena = {0};
            rf_numbers_write(coefficients, scales, COUNT, texts, &arena);
            for (int i = 0; i < COUNT; i++) {
                char expected[RF_WRITTEN_MAX];
                gsize length = rf_number_write((RfNumber){coefficients[i], scales[i]}, expected);
                g_assert_cmpmem(texts[i].bytes, texts[i].length, expected, length);
            }
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/plain-numbers/reading", test_reading);
    g_test_add_func("/plain-numbers/too-many-digits", test_too_many_digits);
    g_test_add_func("/plain-numbers/writing", test_writing);
    g_test_add_func("/plain-numbers/writing-many", test_writing_many);
    return g_test_run();
}
