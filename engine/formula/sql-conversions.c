/* From one type to another. In the exact form Spark reads the common spellings itself. It is asked for the
 * other texts that might be values, and those are read here, by the code that a local run uses. */
#include "formula/binder.h"
#include "formula/convert.h"
#include "formula/sql-terms.h"
#include "table/spelling.h"

/* Spark looks a text up among these one by one. */
#define MOST_ODD_TEXTS 5000
#define MARKERS "('', 'NA', 'N/A', 'NULL', 'NAN', '#N/A')"

#define DATE "\\d{4}-\\d\\d-\\d\\d"
#define TIME "([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d([.]\\d{1,6})?)?"
#define OFFSET "(Z|[-+](0\\d|1[0-7]):[0-5]\\d)"

typedef enum {
    PLAINLY,  /* rf_value_read() */
    SPELLED,  /* by rf_conversion_rule() */
    AS_ASKED, /* rf_convert() */
} Way;

typedef struct {
    RfType type;
    Way way;
    RfReading reading;    /* for PLAINLY */
    const char *format;   /* for AS_ASKED; may be NULL */
    GPtrArray *ambiguous; /* gets the literals of texts that could be read two ways */
    RfText example;       /* one of those */
} Reading;

static const char *matches(RfSqlWriter *self, const char *text, const char *pattern)
{
    return RF_SQL(self, "$1 RLIKE $2", text, rf_sql_text(self, RF_SQL_PRINT(self, "^(?:%s)\\z", pattern)));
}

RfSqlCell rf_sql_parse(RfSqlWriter *self, RfSqlCell like, const char *written, const char *valid)
{
    static const char *const casts[RF_N_TYPES] = {
        [RF_TYPE_TEXT] = "$1",
        [RF_TYPE_NUMBER] = "CAST($1 AS $2)",
        [RF_TYPE_BOOLEAN] = "($1 = 'true')",
        [RF_TYPE_DATE] = "CAST($1 AS DATE)",
        [RF_TYPE_DATETIME] = "CAST(CAST($1 AS TIMESTAMP) AS TIMESTAMP_NTZ)",
    };
    const char *cast = casts[like.type];
    if (like.opaque && like.type == RF_TYPE_NUMBER) {
        like.digits = 1;
        like.scale = 0;
        cast = "CASE WHEN $1 IS NOT NULL THEN 0BD END";
    }
    like.digits = MAX(like.digits, like.scale < RF_SQL_PRECISION);
    like.value = RF_SQL(self, cast, written, rf_sql_decimal_type(self, like));
    if (valid)
        like.value = RF_SQL(self, "CASE WHEN $1 THEN $2 END", valid, like.value);
    like.text = like.may_mismatch || like.zoned || like.opaque || like.scale ? written : NULL;
    return like;
}

const char *rf_sql_shape(RfSqlWriter *self, RfType type, const char *written)
{
    if (type == RF_TYPE_NUMBER || type == RF_TYPE_DATETIME)
        return RF_SQL(self, "translate($1, '123456789', '000000000')", written);
    return RF_SQL(self, "left($1, 0)", written);
}

/* Each of these gives the written form of the texts that it is sure of, and NULL for the others. */

static const char *respell_number(RfSqlWriter *self, const char *text, const Reading *reading)
{
    gboolean declared = reading->way != PLAINLY || reading->reading == RF_READ_DECLARED;
    GString *sql = g_string_new("CASE");
    g_string_append(sql,
                    RF_SQL(self, " WHEN $1 THEN $2",
                           matches(self, text, "(-(?=[0.]*[1-9]))?(0|[1-9]\\d{0,17})([.]\\d{1,40})?"), text));
    if (declared)
        g_string_append(sql, RF_SQL(self, " WHEN $1 THEN ltrim('0', $2)",
                                    matches(self, text, "0+[1-9]\\d{0,17}([.]\\d{1,40})?"), text));
    if (reading->way != PLAINLY)
        g_string_append(
            sql, RF_SQL(self, " WHEN $1 THEN translate($2, $3, '') WHEN $4 THEN translate($2, ',.', '.')",
                        matches(self, text,
                                "-?[$£]?[1-9]\\d{0,2}((,\\d{3}){0,4}[.]\\d{1,9}|(,\\d{3}){2,4})|"
                                "-?[$£][1-9](\\d{0,14}([.]\\d{1,9})?|\\d{0,2},\\d{3})"),
                        text, rf_sql_text(self, ",$£"),
                        matches(self, text, "-?[1-9](\\d{0,14}|\\d{0,2}([.]\\d{3}){1,4}),\\d\\d?")));
    return rf_sql_keep(self, g_string_free(g_string_append(sql, " END"), FALSE));
}

static const char *respell_iso_date(RfSqlWriter *self, const char *text, const Reading *reading)
{
    const char *day = RF_SQL(self, "year(try_cast(left($1, 10) AS DATE)) > 0", text);
    if (reading->type == RF_TYPE_DATE) {
        const char *pattern = reading->way == AS_ASKED ? DATE "([ T]" TIME OFFSET "?)?" : DATE;
        return RF_SQL(self, "CASE WHEN $1 AND $2 THEN left($3, 10) END", matches(self, text, pattern), day,
                      text);
    }
    return RF_SQL(
        self,
        "CASE WHEN NOT $2 THEN NULL WHEN $3 THEN CAST(try_cast($1 AS TIMESTAMP_NTZ) AS STRING) WHEN $4 AND "
        "$2 THEN "
        "concat(replace(CAST(try_cast(regexp_replace($1, $5, '') AS TIMESTAMP_NTZ) AS STRING), ' ', 'T'), "
        "replace(regexp_extract($1, $5, 0), '-00:00', '+00:00')) END",
        text, day, matches(self, text, DATE "([ T]" TIME ")?"), matches(self, text, DATE "[ T]" TIME OFFSET),
        rf_sql_text(self, OFFSET "\\z"));
}

/* Spark's reading of a format is trusted where writing the result gives the same text again. */
static const char *respell_by_format(RfSqlWriter *self, const char *text, const Reading *reading)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (const char *at = reading->format; *at; at++) {
        gboolean known = *at == '%' && at[1] && strchr("YmbBdHIpMS", at[1]);
        if (!known && !strchr(" -/:.,T", *at))
            return "CAST(NULL AS STRING)";
        if (known)
            g_string_append(
                pattern, rf_sql_find_form(self->dialect, RF_SQL_PRINT(self, "code %c", *++at), 0)->pattern);
        else
            g_string_append_printf(pattern, *at == 'T' ? "'%c'" : "%c", *at);
    }
    const char *format = rf_sql_text(self, pattern->str);
    const char *read = rf_sql_share(self, RF_SQL(self, "try_to_timestamp($1, $2)", text, format));
    return RF_SQL(self,
                  "CASE WHEN year($1) BETWEEN 1 AND 9999 AND date_format($1, $2) = $3 THEN CAST(CAST($1 AS "
                  "$4) AS STRING) END",
                  read, format, text, reading->type == RF_TYPE_DATE ? "DATE" : "TIMESTAMP_NTZ");
}

static const char *respell(RfSqlWriter *self, const char *text, const Reading *reading)
{
    if (reading->type == RF_TYPE_BOOLEAN)
        return RF_SQL(self, "CASE WHEN lower($1) IN ('true', 'false') THEN lower($1) END", text);
    if (reading->type == RF_TYPE_NUMBER)
        return respell_number(self, text, reading);
    return (reading->format ? respell_by_format : respell_iso_date)(self, text, reading);
}

/* True of every text that reads, and of few others. */
static const char *might_read(RfSqlWriter *self, const char *text, const Reading *reading)
{
    if (reading->type == RF_TYPE_NUMBER && reading->way == PLAINLY)
        return matches(self, text,
                       reading->reading == RF_READ_STRICTLY ? "(?![-+]?0\\d+\\z)[-+]?[\\d.]+([eE][-+]?\\d+)?"
                                                            : "[-+]?[\\d.]+([eE][-+]?\\d+)?");
    if (reading->type == RF_TYPE_NUMBER)
        return matches(
            self, text,
            "(?=.*\\d)([^A-Za-z:/]|\\d[.]?[eE]|[A-Z]{1,2}[$]|\\b([A-Z]{3}|kr|zł|Kč)(?![A-Za-z\\d])){1,400}");
    if (reading->type == RF_TYPE_BOOLEAN)
        return "false";
    return matches(self, text, reading->way == PLAINLY ? DATE ".*" : "(?s).*\\d\\d.*");
}

static RfColumn *read_here(RfColumn *texts, const Reading *reading)
{
    RfRule rule = rf_conversion_rule(reading->type);
    g_auto(RfRowErrors) errors = {.n_rows = texts->length};
    if (reading->way == AS_ASKED)
        return rf_convert(texts, reading->type, reading->format, "", &errors);
    return reading->way == SPELLED ? rf_column_read_by(texts, &rule)
                                   : rf_column_read(texts, reading->type, reading->reading);
}

/* Returns texts and their written forms in turn, for map(). */
static GPtrArray *read_odd_texts(RfSqlWriter *self, const GArray *odd, Reading *reading, RfSqlCell *like)
{
    g_autoptr(RfColumn) texts = rf_column_new(RF_TYPE_TEXT, odd->len);
    for (guint i = 0; i < odd->len; i++)
        rf_column_set_text(texts, i, g_array_index(odd, RfText, i));
    g_autoptr(RfColumn) values = read_here(rf_column_seal(texts), reading);
    GPtrArray *pairs = rf_sql_list(self);
    for (guint i = 0; i < odd->len; i++) {
        RfValue text = rf_column_get(texts, i);
        RfValue value = rf_column_get(values, i);
        char scratch[RF_WRITTEN_MAX];
        if (value.state == RF_VALID) {
            RfValue written = rf_value_of_text(rf_value_written(&value, scratch));
            rf_sql_cell_admit(like, written.text);
            rf_sql_add(pairs, rf_sql_constant(self, &text).value);
            rf_sql_add(pairs, rf_sql_constant(self, &written).value);
        } else if (reading->ambiguous && rf_ambiguity_advice(text.text, reading->type)) {
            rf_sql_add(reading->ambiguous, rf_sql_constant(self, &text).value);
            reading->example = text.text;
        }
    }
    return pairs;
}

static RfSqlCell read_exactly(RfSqlWriter *self, const char *given, Reading *reading)
{
    given = rf_sql_share(self, given);
    const char *text = rf_sql_share(self, RF_SQL(self, "btrim($1, ' \\t')", given));
    const char *written = rf_sql_share(self, respell(self, text, reading));
    const char *question = RF_SQL(
        self, "DISTINCT coalesce(concat('=', $1), CASE WHEN $2 THEN concat('?', hex($3)) END, '') AS answer",
        rf_sql_shape(self, reading->type, written), might_read(self, text, reading), text);
    /* There are fewer shapes than this, so an answer that is cut short has too many odd texts. */
    const char *limit = RF_SQL_PRINT(self, "LIMIT %d", 2 * MOST_ODD_TEXTS);
    RfSqlCell like = {reading->type, .may_mismatch = TRUE};
    g_autoptr(GArray) odd = g_array_new(FALSE, FALSE, sizeof(RfText));
    const char *const *answer = reading->type == RF_TYPE_BOOLEAN
                                    ? NULL
                                    : rf_sql_ask(self, rf_sql_select(self, question, self->from, limit));
    for (; answer && *answer; answer++) {
        if (**answer == '=')
            rf_sql_cell_admit(&like, rf_text(*answer + 1));
        else if (**answer == '?')
            g_array_append_vals(odd, (RfText[]){rf_sql_unhex(self, *answer + 1)}, 1);
    }
    if (odd->len > MOST_ODD_TEXTS)
        rf_sql_refuse(
            self,
            "reading over %d different texts in uncommon spellings as a %s. Give the column its type "
            "in the step that reads it",
            MOST_ODD_TEXTS, rf_type_name(reading->type));
    GPtrArray *pairs = read_odd_texts(self, odd, reading, &like);
    if (pairs->len)
        written = rf_sql_share(self, RF_SQL(self, "coalesce($1, try_element_at(map($2), $3))", written,
                                            rf_sql_join(self, pairs, ", "), text));
    RfSqlCell cell = rf_sql_parse(self, like, written, NULL);
    cell.text = RF_SQL(self, "coalesce($1, CASE WHEN upper($2) NOT IN " MARKERS " THEN $3 END)", written,
                       text, given);
    return rf_sql_share_cell(self, cell);
}

/* `*mismatched` is a condition. */
static RfSqlCell read_text(RfSqlWriter *self, const char *text, Reading *reading, const char **mismatched)
{
    if (self->dialect->exact) {
        RfSqlCell cell = read_exactly(self, text, reading);
        *mismatched = rf_sql_is_mismatched(self, cell);
        return cell;
    }
    if (reading->format)
        rf_sql_refuse(self, "reading a date by a format");
    const char *type = rf_type_name(reading->type);
    text = RF_SQL(self, "trim($1)", text);
    const char *reads = RF_SQL_FORM(self, RF_SQL_PRINT(self, "reads %s", type), text);
    *mismatched = RF_SQL(self, "NOT $1 AND upper($2) NOT IN " MARKERS, reads, text);
    return rf_sql_of(reading->type, RF_SQL(self, "CASE WHEN $1 THEN $2 END", reads,
                                           RF_SQL_FORM(self, RF_SQL_PRINT(self, "text to %s", type), text)));
}

RfSqlCell rf_sql_read(RfSqlWriter *self, const char *text, RfType type, RfReading reading)
{
    const char *mismatched;
    return type == RF_TYPE_TEXT ? rf_sql_of(type, text)
                                : read_text(self, text, &(Reading){type, PLAINLY, reading}, &mismatched);
}

RfSqlCell rf_sql_blend(RfSqlWriter *self, RfSqlCell cell, RfType type)
{
    if (cell.type == type)
        return cell;
    if (cell.type == RF_TYPE_DATETIME && type == RF_TYPE_DATE) {
        RfSqlCell date = {type, RF_SQL_FORM(self, "datetime to date", rf_sql_clock(self, cell)),
                          .may_mismatch = cell.may_mismatch};
        date.text = cell.may_mismatch
                        ? RF_SQL(self, "coalesce($1, $2)", rf_sql_written(self, date), cell.text)
                        : NULL;
        return date;
    }
    if (cell.type == RF_TYPE_DATE && type == RF_TYPE_DATETIME && !cell.may_mismatch)
        return rf_sql_of(type, RF_SQL_FORM(self, "date to datetime", cell.value));
    return rf_sql_read(self, rf_sql_written(self, cell), type, RF_READ_DECLARED);
}

static void add_mismatch(RfSqlWriter *self, const char *condition, RfSqlCell cell, RfText example,
                         const char *format, RfText name)
{
    g_autofree char *fault =
        rf_describe_mismatch(&(RfValue){cell.type, RF_MISMATCHED, .text = example}, format, name);
    RfSqlMessage message = rf_sql_message(self, self->dialect->exact ? "The value" : "A value");
    rf_sql_show(self, &message, " ", cell);
    rf_sql_say(&message, RF_SQL_PRINT(self, " %s", fault));
    rf_sql_fault(self, condition, rf_sql_message_end(self, &message));
}

static RfSqlCell without_mismatched(RfSqlWriter *self, RfSqlCell cell)
{
    if (cell.may_mismatch)
        cell.text = cell.scale || cell.zoned || cell.opaque
                        ? rf_sql_share(self, RF_SQL(self, "CASE WHEN $1 IS NOT NULL THEN $2 END", cell.value,
                                                    cell.text))
                        : NULL;
    cell.may_mismatch = FALSE;
    return cell;
}

static RfSqlCell refuse_mismatched(RfSqlWriter *self, RfSqlCell cell, RfText name)
{
    if (cell.may_mismatch)
        add_mismatch(self, rf_sql_is_mismatched(self, cell), cell, RF_NO_TEXT, NULL, name);
    return without_mismatched(self, cell);
}

static RfSqlCell read_or_fail(RfSqlWriter *self, const char *text, Reading *reading, RfText name)
{
    const char *mismatched;
    reading->ambiguous = rf_sql_list(self);
    RfSqlCell cell = read_text(self, text, reading, &mismatched);
    if (reading->ambiguous->len)
        add_mismatch(
            self,
            RF_SQL(self, "btrim($1, ' \\t') IN ($2)", text, rf_sql_join(self, reading->ambiguous, ", ")),
            cell, reading->example, reading->format, name);
    add_mismatch(self, mismatched, cell, RF_NO_TEXT, reading->format, name);
    return without_mismatched(self, cell);
}

RfSqlCell rf_sql_require(RfSqlWriter *self, RfSqlCell cell, RfType type, RfText name)
{
    if (cell.type == RF_TYPE_TEXT && type != RF_TYPE_TEXT)
        return rf_sql_valued(self, read_or_fail(self, cell.value, &(Reading){type, SPELLED}, name));
    return rf_sql_valued(self, refuse_mismatched(self, rf_sql_blend(self, cell, type), name));
}

RfSqlCell rf_sql_convert(RfSqlWriter *self, RfSqlCell cell, RfType type, const char *format, RfText name)
{
    gboolean dated = rf_type_is_time(cell.type);
    if (type == RF_TYPE_TEXT && format && dated) {
        const char *text = rf_sql_format_date(self, cell, rf_text(format));
        return rf_sql_of(type, cell.may_mismatch ? RF_SQL(self, "coalesce($1, $2)", text, cell.text) : text);
    }
    gboolean akin = cell.type == type || type == RF_TYPE_TEXT || (dated && rf_type_is_time(type));
    if (type == RF_TYPE_TEXT || (akin && !cell.may_mismatch))
        return rf_sql_blend(self, cell, type);

    /* A cell that its column's rule has refused is not read by another, but for codes and formats. */
    Reading reading = {type, cell.type == RF_TYPE_TEXT ? AS_ASKED : PLAINLY, RF_READ_DECLARED};
    if (format && rf_type_is_time(type))
        reading = (Reading){type, AS_ASKED, .format = format};
    if (!akin)
        return read_or_fail(self, rf_sql_written(self, cell), &reading, name);
    const char *odd = RF_SQL(self, "CASE WHEN $1 IS NULL THEN $2 END", cell.value, cell.text);
    if (type == RF_TYPE_NUMBER) {
        const char *is_code = matches(self, odd, "[-+]?\\d+([eE]\\d+)?");
        add_mismatch(self, RF_SQL(self, "NOT $1", is_code), cell, RF_NO_TEXT, NULL, name);
        odd = RF_SQL(self, "CASE WHEN $1 THEN $2 END", is_code, odd);
    } else if (dated && !reading.format) {
        reading.type = RF_TYPE_DATETIME;
    }
    RfSqlCell cells[] = {rf_sql_blend(self, without_mismatched(self, cell), type),
                         rf_sql_blend(self, read_or_fail(self, odd, &reading, name), type)};
    return rf_sql_first_filled(self, cells, G_N_ELEMENTS(cells));
}
