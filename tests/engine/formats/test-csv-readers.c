/* The vector index, in both its forms, must read any bytes as libcsv does, however they are cut into chunks.
 */

#include "formats/csv-write.h"
#include "formats/csv.h"

enum {
    FILES = 4000,
    STRIP = 4096, /* the bytes that the scan takes at a time */
};

static guint indexed_blocks;
static guint good_guesses;

static const char *pick(GRand *random, const char *const *choices, gsize count)
{
    return choices[g_rand_int_range(random, 0, (gint32)count)];
}

#define PICK(random, choices) pick(random, choices, G_N_ELEMENTS(choices))

static void add_field(GString *file, GRand *random, gboolean quote_all)
{
    static const char *const plain[] = {"",  "",     "a", "12", " b ",
                                        "é", "日本", "😀", "\t", "a long stretch of plain text"};
    static const char *const quoted[] = {"",   "x",    ",", ";", "\n",        "\r\n",
                                         "\r", "\"\"", " ", "ü", "\"\",\"\"", "text, and more"};
    gboolean quotes = quote_all || g_rand_int_range(random, 0, 4) == 0;
    g_string_append(file, quotes ? "\"" : "");
    for (int count = g_rand_int_range(random, 1, 4); count; count--)
        g_string_append(file, quotes ? PICK(random, quoted) : PICK(random, plain));
    g_string_append(file, quotes ? "\"" : "");
}

/* A regular file, which every other time gets a few flaws. */
static GString *make_file(GRand *random, guint n_columns, char delimiter)
{
    static const char *const flaws[] = {
        "\"",
        "\"\"",
        "\n",
        "\r",
        "\r\n",
        ",",
        ";",
        " ",
        ",,\n",
        "\n \n",
        "\xff",
        "\x80",
        "\xc3",
        "\xc0\xaf",
        "\xe0\x80\x80",
        "\xed\xa0\x80",
        "\xf0\x80\x80\x80",
        "\xf4\x90\x80\x80",
        "\xf5\x80\x80\x80",
        "\xe2\x82",
        "",
    };
    static const char *const line_ends[] = {"\n", "\n", "\r\n", "\r\n", "\r", "\r\r\n"};
    GString *file = g_string_new(NULL);
    gboolean quote_all = g_rand_int_range(random, 0, 4) == 0;
    const char *line_end = PICK(random, line_ends);
    gboolean trailing = g_rand_int_range(random, 0, 8) == 0;
    int most_rows = g_rand_int_range(random, 0, 8) ? 30 : 500;
    for (int rows = g_rand_int_range(random, 1, most_rows); rows; rows--) {
        for (guint column = 0; column < n_columns; column++) {
            add_field(file, random, quote_all);
            g_string_append_len(file, &delimiter, column + 1 < n_columns || trailing);
        }
        g_string_append(file, rows > 1 || g_rand_boolean(random) ? line_end : "");
    }
    for (int count = g_rand_boolean(random) ? g_rand_int_range(random, 1, 4) : 0; count; count--) {
        const char *flaw = PICK(random, flaws);
        g_string_insert_len(file, g_rand_int_range(random, 0, (gint32)file->len + 1), flaw,
                            (gssize)MAX(strlen(flaw), 1));
    }
    return file;
}

/* The writer copies an indexed block's bytes where it can, which must change nothing either. */
static void describe_written(GString *to, RfBatch *batch, guint row, const RfCsvLayout *layout)
{
    g_autoptr(RfBatch) one = rf_batch_slice(batch, row, 1);
    g_auto(RfBuffer) line = {0};
    rf_csv_write_rows(&line, layout->schema, one, layout->dialect.delimiter);
    g_string_append_len(to, line.bytes, (gssize)line.length);
}

static void describe_block(GString *to, RfCsvBlock *block, guint64 line)
{
    block->origin = (gint64)line;
    g_autoptr(RfBatch) batch = rf_csv_block_batch(block, NULL);
    for (guint row = 0, problem = 0; row < batch->n_rows; row++) {
        g_string_append_printf(to, "%" G_GINT64_FORMAT, rf_batch_column(batch, RF_ORIGIN)->values[row]);
        for (guint column = 0; column < batch->n_columns; column++) {
            RfText text = rf_batch_written(batch, column)->texts[row];
            g_string_append_printf(to, "[%.*s]", (int)text.length, text.bytes);
        }
        if (block->problems && problem < block->problems->len &&
            g_array_index(block->problems, RfCsvProblem, problem).row == row)
            g_string_append(to, g_array_index(block->problems, RfCsvProblem, problem++).message);
        describe_written(to, batch, row, block->layout);
    }
    if (block->failure)
        g_string_append_printf(to, "%" G_GUINT64_FORMAT ": %s", line + block->failure_line, block->failure);
}

/* Reads as a source step does: by a guess where that proves right. */
static char *read_all(RfInput *input, RfCsvLayout *layout, RfCsvReader reader, gsize chunk_size)
{
    rf_csv_force_reader(reader);
    GString *read = g_string_new(NULL);
    guint64 line = 1;
    guint blank_rows = 0;
    guint short_rows = 0;
    gboolean ended = FALSE;
    for (guint64 from = 0, next = 0; !ended; from += chunk_size) {
        if (next >= from + chunk_size)
            continue;
        g_autoptr(RfCsvBlock) guess = from ? rf_csv_guess(input, layout, from, from + chunk_size) : NULL;
        gboolean good = guess && guess->start == next;
        g_autoptr(RfCsvBlock) block =
            good ? rf_ref(guess) : rf_csv_read(input, layout, next, from + chunk_size, NULL);
        describe_block(read, block, line);
        good_guesses += good;
        indexed_blocks += block->indexed;
        blank_rows += block->blank_rows;
        short_rows += block->short_rows;
        line += block->n_lines;
        next = block->end;
        ended = block->last || block->failure;
    }
    g_string_append_printf(read, "%u blank, %u short", blank_rows, short_rows);
    return g_string_free(read, FALSE);
}

static void test_readers_agree(void)
{
    for (guint32 seed = 0; seed < FILES; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        RfRule rules[5] = {0};
        RfCsvLayout layout = {
            .shared.references = 1,
            .dialect = {",;\t"[seed % 3], seed % 11 ? '"' : RF_CSV_NO_QUOTE, seed % 5 != 0},
            .n_columns = (guint)g_rand_int_range(random, 1, 6),
            .rules = rules,
        };
        g_autoptr(RfSchema) schema = layout.schema = rf_schema_new();
        for (guint column = 0; column < layout.n_columns; column++) {
            rules[column].type = g_rand_int_range(random, 0, 4) ? RF_TYPE_TEXT : RF_TYPE_NUMBER;
            rf_schema_add(schema, &(RfField){"column", rules[column].type});
        }
        g_autoptr(GString) file = make_file(random, layout.n_columns, layout.dialect.delimiter);
        g_autoptr(RfInput) input = rf_input_new_text("random", (RfText){file->str, file->len});
        g_autofree char *expected = read_all(input, &layout, RF_CSV_LIBCSV, 1 << 16);
        const gsize sizes[] = {1,
                               (gsize)g_rand_int_range(random, 2, 64),
                               64,
                               (gsize)g_rand_int_range(random, 65, 400),
                               STRIP - 2 + seed % 5,
                               1 << 16};
        for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
            g_autofree char *read = read_all(input, &layout, (seed + i) % 3, sizes[i]);
            if (!g_str_equal(read, expected))
                g_test_message("seed %u, chunks of %" G_GSIZE_FORMAT, seed, sizes[i]);
            g_assert_cmpstr(read, ==, expected);
        }
    }
    g_assert_cmpuint(indexed_blocks, >, FILES * 5);
    g_assert_cmpuint(good_guesses, >, FILES * 5);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/csv/readers-agree", test_readers_agree);
    return g_test_run();
}
