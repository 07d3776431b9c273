/* Keys, windows and draws. */
#include "algorithms/draw.h"
#include "algorithms/fold.h"
#include "sql/rows.h"

/* Spark is asked which characters beyond ASCII there are, and told what each folds to here. */
static const char *fold_exactly(const RfSqlRows *rows, const char *text, gboolean accents)
{
    RfSqlWriter *writer = rows->writer;
    const char *each = rf_sql_select(
        writer, RF_SQL(writer, "explode(regexp_extract_all($1, '[^\\\\x00-\\\\x7f]', 0)) AS c", text),
        rows->from, NULL);
    const char *const *found =
        rf_sql_ask(writer, RF_SQL(writer, "SELECT DISTINCT hex(c) FROM ($1) AS t", each));
    g_autoptr(RfColumn) characters = rf_column_new(RF_TYPE_TEXT, g_strv_length((char **)found));
    for (guint i = 0; found[i]; i++)
        rf_column_set_text(characters, i, rf_sql_unhex(writer, found[i]));
    g_autoptr(RfColumn) folded = rf_fold_texts(rf_column_seal(characters), accents);

    g_autoptr(GString) from = g_string_new(G_CSET_A_2_Z);
    g_autoptr(GString) to = g_string_new(G_CSET_a_2_z);
    g_autoptr(GString) dropped = g_string_new(NULL);
    for (guint i = 0; i < characters->length; i++) {
        const char *character = characters->texts[i].bytes;
        g_autofree char *fold = g_strndup(folded->texts[i].bytes, folded->texts[i].length);
        gunichar code = g_utf8_get_char(character);
        if (accents && code >= 0x300 && code <= 0x36f && g_str_equal(character, fold)) {
            g_string_append(dropped, character);
        } else if (g_utf8_strlen(fold, -1) > 1) {
            text = RF_SQL(writer, "replace($*)", text, rf_sql_text(writer, character),
                          rf_sql_text(writer, fold));
        } else if (!g_str_equal(character, fold)) {
            g_string_append(from, character);
            g_string_append(to, fold);
        }
    }
    g_string_append(from, dropped->str);
    return rf_sql_share(writer, RF_SQL(writer, "translate($*)", text, rf_sql_text(writer, from->str),
                                       rf_sql_text(writer, to->str)));
}

static RfSqlCell key_cell(const RfSqlRows *rows, RfKeyPart part)
{
    RfSqlWriter *writer = rows->writer;
    RfSqlCell cell = rows->cells[part.column];
    if (part.flags & RF_KEY_WRITTEN)
        cell = rf_sql_of(RF_TYPE_TEXT, rf_sql_written(writer, cell));
    gboolean accents = (part.flags & RF_KEY_DICTIONARY) != 0;
    if (cell.type != RF_TYPE_TEXT || !(accents || (part.flags & RF_KEY_IGNORE_CASE)))
        return rf_sql_valued(writer, cell);
    if (writer->dialect->exact)
        return rf_sql_of(RF_TYPE_TEXT, fold_exactly(rows, cell.value, accents));
    if (accents)
        rf_sql_differ(writer, "a dictionary sort puts letters with accents after z");
    return rf_sql_of(RF_TYPE_TEXT, RF_SQL_FORM(writer, "lower", cell.value));
}

const char *rf_sql_rows_key(const RfSqlRows *rows, RfKeyPart part)
{
    return rf_sql_key(rows->writer, key_cell(rows, part));
}

const char *rf_sql_rows_keys(const RfSqlRows *rows, const RfKeyPart *parts, guint count)
{
    GPtrArray *keys = rf_sql_list(rows->writer);
    for (guint i = 0; i < count; i++)
        rf_sql_add(keys, rf_sql_rows_key(rows, parts[i]));
    return count ? rf_sql_join(rows->writer, keys, ", ") : NULL;
}

const char *rf_sql_rows_sort_keys(const RfSqlRows *rows, const RfKeyPart *parts, guint count)
{
    RfSqlWriter *writer = rows->writer;
    GPtrArray *keys = rf_sql_list(writer);
    for (guint i = 0; i < count; i++) {
        RfSqlCell cell = key_cell(rows, parts[i]);
        const char *way = parts[i].flags & RF_KEY_DESCENDING ? "$1 DESC NULLS LAST" : "$1 NULLS LAST";
        const char *value = rf_sql_nulled(writer, cell);
        rf_sql_add(keys, RF_SQL(writer, way,
                                cell.type == RF_TYPE_TEXT ? RF_SQL_FORM(writer, "ordered", value) : value));
        if (cell.may_mismatch)
            rf_sql_add(keys, RF_SQL(writer, way,
                                    RF_SQL(writer, "CASE WHEN $1 IS NULL THEN $2 END", value, cell.text)));
    }
    return count ? rf_sql_join(writer, keys, ", ") : NULL;
}

const char *rf_sql_over(RfSqlWriter *writer, const char *function, const char *partition, const char *order)
{
    return RF_SQL_PRINT(writer, "%s OVER (%s%s%s%s%s)", function, partition ? "PARTITION BY " : "",
                        partition ? partition : "", partition && order ? " " : "", order ? "ORDER BY " : "",
                        order ? order : "");
}

const char *rf_sql_let_over(RfSqlWriter *writer, const char *function, const char *partition,
                            const char *order, const char *hint)
{
    return rf_sql_let(writer, rf_sql_over(writer, function, partition, order), hint);
}

/* One window over all the rows would be one task's work, so Spark numbers them block by block. That reads
 * them twice, and a sort gives other values for their order each time. */
const char *rf_sql_rows_number(RfSqlRows *rows, const char *draw)
{
    RfSqlWriter *writer = rows->writer;
    const char *key = draw ? draw : rows->order;
    if (!writer->dialect->exact || (!draw && (rows->sorted || rows->order_is_list)))
        return rf_sql_let_over(writer, "row_number()", NULL, key, draw ? "rank" : "place");
    const char *block = RF_SQL(writer, draw ? "shiftright($1, 50)" : "shiftright($1, 20)", key);
    rows->from =
        RF_SQL(writer,
               "(SELECT * FROM $1 JOIN (SELECT _block, sum(n) OVER (ORDER BY _block) - n AS _before FROM "
               "(SELECT $2 AS _block, count(*) AS n FROM $1 GROUP BY 1) AS b) AS b ON $2 = _block) AS t",
               rows->from, block);
    return rf_sql_let(
        writer, RF_SQL(writer, "_before + $1", rf_sql_over(writer, "row_number()", "_block", key)), NULL);
}

/* a * b + c in 64 bits that wrap around, which in Spark only a DECIMAL can be made to do. */
static const char *wrap(RfSqlWriter *writer, const char *a, guint64 b, guint64 c)
{
    return rf_sql_let(writer,
                      RF_SQL(writer,
                             "CAST(pmod(CAST($1 AS DECIMAL(19, 0)) * $2BD + $3BD + $4, "
                             "18446744073709551616BD) - $4 AS BIGINT)",
                             a, rf_sql_integer(writer, (gint64)b), rf_sql_integer(writer, (gint64)c),
                             "9223372036854775808BD"),
                      "bits");
}

const char *rf_sql_draw(RfSqlWriter *writer, guint64 start, const char *number)
{
    const char *bits = wrap(writer, number, RF_DRAW_STRIDE, start);
    bits = wrap(writer, RF_SQL(writer, "$1 ^ shiftrightunsigned($1, 30)", bits), RF_DRAW_FIRST_MIX, 0);
    bits = wrap(writer, RF_SQL(writer, "$1 ^ shiftrightunsigned($1, 27)", bits), RF_DRAW_SECOND_MIX, 0);
    return rf_sql_let(writer, RF_SQL(writer, "$1 ^ shiftrightunsigned($1, 31) ^ shiftleft(1L, 63)", bits),
                      "draw");
}
