#include "formula/sql-writer.h"

#include "base/error.h"

enum {
    LONGEST_SQL = 16 << 20,
    LONGEST_REPEATED = 48,
    LONGEST_HINT = 24,
};

/* An expression with a name. Its level is one more than the highest among those that it uses. */
typedef struct {
    const char *name, *sql;
    guint level;
} Named;

void rf_sql_writer_init(RfSqlWriter *self, const RfSqlDialect *dialect)
{
    *self = (RfSqlWriter){
        dialect,
        .row_errors = g_ptr_array_new_null_terminated(1, NULL, TRUE),
        .differences = g_ptr_array_new(),
        .owned = g_ptr_array_new_with_free_func(g_free),
        .lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
        .named = g_ptr_array_new(),
        .names = g_hash_table_new(g_str_hash, g_str_equal),
        .faults = g_string_new(NULL),
    };
}

void rf_sql_writer_clear(RfSqlWriter *self)
{
    g_ptr_array_unref(self->row_errors);
    g_ptr_array_unref(self->differences);
    g_ptr_array_unref(self->owned);
    g_ptr_array_unref(self->lists);
    g_ptr_array_unref(self->named);
    g_hash_table_unref(self->names);
    g_string_free(self->faults, TRUE);
    g_clear_error(&self->error);
}

const char *rf_sql_refuse(RfSqlWriter *self, const char *what, ...)
{
    va_list arguments;
    va_start(arguments, what);
    g_autofree char *named = g_strdup_vprintf(what, arguments);
    va_end(arguments);
    if (!self->error)
        rf_fail(&self->error, RF_ERROR_UNTRANSLATABLE, "%s has no translation for %s", self->dialect->label,
                named);
    return "NULL";
}

void rf_sql_differ(RfSqlWriter *self, const char *difference)
{
    if (difference && !g_ptr_array_find_with_equal_func(self->differences, difference, g_str_equal, NULL))
        g_ptr_array_add(self->differences, (gpointer)difference);
}

const char *rf_sql_keep(RfSqlWriter *self, char *text)
{
    g_ptr_array_add(self->owned, text);
    return strlen(text) > LONGEST_SQL ? rf_sql_refuse(self, "a formula of this length") : text;
}

gpointer rf_sql_alloc(RfSqlWriter *self, gsize size)
{
    gpointer memory = g_malloc0(size);
    g_ptr_array_add(self->owned, memory);
    return memory;
}

const char *rf_sql_bare(RfSqlWriter *self, const char *sql)
{
    if (*sql != '(')
        return sql;
    int depth = 0;
    char quote = 0;
    for (const char *at = sql; *at; at++) {
        if (quote == '\'' && *at == '\\' && self->dialect->escapes_backslash)
            at++;
        else if (quote)
            quote = (char)(*at == quote ? 0 : quote);
        else if (*at == '\'' || *at == self->dialect->name_quote)
            quote = *at;
        else if (*at == '(')
            depth++;
        else if (*at == ')' && --depth == 0)
            return at[1] ? sql : rf_sql_keep(self, g_strndup(sql + 1, (gsize)(at - sql - 1)));
    }
    return sql;
}

static gboolean ends_with_any(const GString *text, const char *const *endings)
{
    for (; *endings; endings++)
        if (text->len >= strlen(*endings) && g_str_equal(text->str + text->len - strlen(*endings), *endings))
            return TRUE;
    return FALSE;
}

/* Whether what comes between `before` and `after` is a whole argument or clause. */
static gboolean stands_alone(const GString *before, const char *after)
{
    static const char *const openings[] = {"(", ", ", "WHEN ", "THEN ", "ELSE ", NULL};
    static const char *const closings[] = {")", ",", " AS ", " WHEN", " THEN", " ELSE", " END"};
    for (gsize i = 0; i < G_N_ELEMENTS(closings); i++)
        if (g_str_has_prefix(after, closings[i]))
            return ends_with_any(before, openings);
    return FALSE;
}

const char *rf_sql_fill(RfSqlWriter *self, const char *pattern, const char *const *arguments)
{
    if (self->error)
        return "NULL";
    GString *text = g_string_new(NULL);
    for (const char *at = pattern; *at; at++) {
        if (*at != '$' || *++at == '$') {
            g_string_append_c(text, *at);
        } else if (g_ascii_isdigit(*at)) {
            const char *argument = arguments[*at - '1'];
            g_string_append(text, stands_alone(text, at + 1) ? rf_sql_bare(self, argument) : argument);
        } else {
            const char *end = *at == '{' ? strchrnul(at, '}') : at;
            for (guint i = 0; arguments[i]; i++) {
                if (i)
                    g_string_append_len(text, end > at ? at + 1 : ", ", end > at ? end - at - 1 : 2);
                g_string_append(text, end > at ? arguments[i] : rf_sql_bare(self, arguments[i]));
            }
            at = end;
        }
    }
    return rf_sql_keep(self, g_string_free(text, FALSE));
}

const char *rf_sql_apply(RfSqlWriter *self, const char *name, const char *const *arguments)
{
    const RfSqlForm *form = rf_sql_find_form(self->dialect, name, g_strv_length((char **)arguments));
    if (!form)
        return rf_sql_refuse(self, "“%s”", name);
    rf_sql_differ(self, form->difference);
    return rf_sql_fill(self, form->pattern, arguments);
}

GPtrArray *rf_sql_list(RfSqlWriter *self)
{
    GPtrArray *list = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_ptr_array_add(self->lists, list);
    return list;
}

void rf_sql_add(GPtrArray *list, const char *sql)
{
    if (sql)
        g_ptr_array_add(list, (gpointer)sql);
}

const char *rf_sql_join(RfSqlWriter *self, const GPtrArray *list, const char *between)
{
    return list->len ? rf_sql_keep(self, g_strjoinv(between, (char **)list->pdata)) : "";
}

const char *rf_sql_and(RfSqlWriter *self, const char *a, const char *b)
{
    if (!a || !b)
        return a ? a : b;
    return RF_SQL(self, "($1 AND $2)", strstr(a, " OR ") ? a : rf_sql_bare(self, a),
                  strstr(b, " OR ") ? b : rf_sql_bare(self, b));
}

const char *rf_sql_coalesce(RfSqlWriter *self, const GPtrArray *list)
{
    if (list->len < 2)
        return list->len ? list->pdata[0] : NULL;
    return rf_sql_fill(self, "coalesce($*)", RF_SQL_ITEMS(list));
}

const char *rf_sql_text(RfSqlWriter *self, const char *text)
{
    RfValue value = {RF_TYPE_TEXT, RF_VALID, .text = rf_text(text)};
    return rf_sql_keep(self, rf_sql_literal(self->dialect, &value));
}

const char *rf_sql_integer(RfSqlWriter *self, gint64 integer)
{
    return RF_SQL_PRINT(self, "%" G_GINT64_FORMAT, integer);
}

char *rf_sql_lay_out(const char *sql, const char *indent, gboolean ordered)
{
    GString *text = g_string_new(NULL);
    int depth = 0;
    int hidden = 0;
    for (const char *at = sql; *at; at++) {
        depth += (*at == *RF_SQL_INDENT) - (*at == *RF_SQL_OUTDENT);
        hidden += ordered ? 0 : (*at == *RF_SQL_ORDERED) - (*at == *RF_SQL_ORDERED_END);
        if (hidden || *at == *RF_SQL_ORDERED || *at == *RF_SQL_ORDERED_END)
            continue;
        if (*at != *RF_SQL_LINE && *at != *RF_SQL_INDENT && *at != *RF_SQL_OUTDENT)
            g_string_append_c(text, *at);
        else if (indent)
            g_string_append_printf(text, "\n%s%*s", indent, 4 * depth, "");
        else
            g_string_append_c(text, ' ');
    }
    return g_string_free(text, FALSE);
}

/* The next name that the text seems to use. One that is only in a literal does no harm. */
static const Named *next_named(const RfSqlWriter *self, const char *sql, const char **at, guint *index)
{
    while ((*at = strchr(*at, '_'))) {
        gboolean starts = *at == sql || !(g_ascii_isalnum((*at)[-1]) || strchr("_'\"`", (*at)[-1]));
        const char *name = (*at)++;
        guint64 number = starts && g_ascii_isdigit(**at) ? g_ascii_strtoull(*at, NULL, 10) : 0;
        *index = (guint)number - 1;
        if (number && number <= self->named->len &&
            g_str_has_prefix(name, ((const Named *)self->named->pdata[*index])->name))
            return self->named->pdata[*index];
    }
    return NULL;
}

const char *rf_sql_let(RfSqlWriter *self, const char *sql, const char *hint)
{
    Named *named = g_hash_table_lookup(self->names, sql);
    if (named)
        return named->name;
    GString *name = g_string_new(NULL);
    g_string_printf(name, "_%u%s", self->named->len + 1, hint ? "_" : "");
    for (; hint && *hint && name->len < LONGEST_HINT; hint++)
        if (g_ascii_isalnum(*hint) || *hint == '_')
            g_string_append_c(name, g_ascii_tolower(*hint));

    named = rf_sql_alloc(self, sizeof *named);
    *named = (Named){rf_sql_keep(self, g_string_free(name, FALSE)), sql};
    guint index;
    const Named *used;
    for (const char *at = sql; (used = next_named(self, sql, &at, &index));)
        named->level = MAX(named->level, used->level + 1);
    g_ptr_array_add(self->named, named);
    g_hash_table_insert(self->names, (gpointer)sql, named);
    return named->name;
}

const char *rf_sql_share(RfSqlWriter *self, const char *sql)
{
    gboolean worth = sql && self->dialect->exact && !self->inlines && strlen(sql) > LONGEST_REPEATED;
    return worth ? rf_sql_let(self, sql, NULL) : sql;
}

static void flag_named(const RfSqlWriter *self, const char *sql, guint8 *used)
{
    guint index;
    for (const char *at = sql; next_named(self, sql, &at, &index);)
        used[index] = TRUE;
}

const char *rf_sql_subquery(RfSqlWriter *self, const char *query, const char *alias)
{
    return RF_SQL_PRINT(self, "(" RF_SQL_INDENT "%s" RF_SQL_OUTDENT ") AS %s", query, alias);
}

const char *rf_sql_select(RfSqlWriter *self, const char *items, const char *from, const char *tail)
{
    g_autofree guint8 *used = g_new0(guint8, self->named->len + 1);
    flag_named(self, items, used);
    flag_named(self, tail ? tail : "", used);
    guint n_levels = 0;
    for (guint i = self->named->len; i-- > 0;) {
        const Named *named = self->named->pdata[i];
        if (used[i]) {
            flag_named(self, named->sql, used);
            n_levels = MAX(n_levels, named->level + 1);
        }
    }
    for (guint level = 0; level < n_levels; level++) {
        g_autoptr(GString) query = g_string_new("SELECT" RF_SQL_INDENT "*");
        for (guint i = 0; i < self->named->len; i++) {
            const Named *named = self->named->pdata[i];
            if (used[i] && named->level == level)
                g_string_append_printf(query, "," RF_SQL_LINE "%s AS %s", rf_sql_bare(self, named->sql),
                                       named->name);
        }
        g_string_append_printf(query, RF_SQL_OUTDENT "FROM %s", from);
        from = rf_sql_subquery(self, query->str, "t");
    }
    gboolean broken = strstr(items, RF_SQL_LINE) != NULL;
    return RF_SQL_PRINT(self, "SELECT%s%s%sFROM %s%s%s", broken ? RF_SQL_INDENT : " ", items,
                        broken ? RF_SQL_OUTDENT : RF_SQL_LINE, from, tail ? RF_SQL_LINE : "",
                        tail ? tail : "");
}

const char *const *rf_sql_ask(RfSqlWriter *self, const char *query)
{
    GPtrArray *rows = rf_sql_list(self);
    g_autofree char *line = rf_sql_lay_out(query, NULL, TRUE);
    g_autofree char **answer =
        self->ask && !self->error ? self->ask(line, self->ask_data, &self->error) : NULL;
    for (guint i = 0; answer && answer[i]; i++)
        rf_sql_add(rows, rf_sql_keep(self, answer[i]));
    return RF_SQL_ITEMS(rows);
}

GString *rf_sql_decode_hex(const char *digits)
{
    GString *bytes = g_string_new(NULL);
    for (; g_ascii_isxdigit(digits[0]) && g_ascii_isxdigit(digits[1]); digits += 2)
        g_string_append_c(bytes,
                          (char)(g_ascii_xdigit_value(digits[0]) * 16 + g_ascii_xdigit_value(digits[1])));
    return bytes;
}

RfText rf_sql_unhex(RfSqlWriter *self, const char *digits)
{
    g_autoptr(GString) bytes = rf_sql_decode_hex(digits);
    return (RfText){memcpy(rf_sql_alloc(self, bytes->len + RF_PADDING), bytes->str, bytes->len), bytes->len};
}
