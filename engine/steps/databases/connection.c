#include "steps/databases/connection.h"

#include "formats/database-url.h"
#include "formats/postgres.h"
#include "formats/sqlite.h"

RfConnecting rf_connecting_in(RfEnvironment *environment, const char *url)
{
    return (RfConnecting){url, environment->temp_dir, environment->now, environment->cancellable};
}

RfStepFlags rf_database_flags(RfStep *step)
{
    const char *url = rf_step_get_text(step, "url");
    return !url || !*url || rf_url_sqlite_path(url) ? 0 : RF_STEP_NEEDS_TRUST;
}

static void find_sqlite_tables(RfStep *step, const char *table, const char *query, RfParts *parts)
{
    if (table)
        g_ptr_array_add(parts->names, g_ascii_strdown(table, -1));
    g_autoptr(RfSqlite) sqlite = (table || query) && !(rf_step_flags(step) & RF_STEP_OUTPUT) &&
                                         g_file_test(parts->file, G_FILE_TEST_IS_REGULAR)
                                     ? rf_sqlite_open(parts->file, FALSE, NULL, NULL, NULL)
                                     : NULL;
    if (!sqlite)
        return;
    g_autofree char *name = table ? rf_sql_name(&rf_sql_sqlite, table) : NULL;
    g_autofree char *sql = table ? g_strconcat("SELECT * FROM ", name, NULL) : g_strdup(query);
    g_autoptr(GPtrArray) tables = rf_sqlite_tables_read(sqlite, sql);
    for (guint i = 0; i < tables->len; i++)
        g_ptr_array_add(parts->names, g_ascii_strdown(tables->pdata[i], -1));
}

/* The plain names after FROM and JOIN, outside comments and text, but for those that the query defines. */
static void find_postgres_tables(const char *query, GPtrArray *names)
{
    g_autoptr(GRegex) regex = g_regex_new("--.*|/\\*[\\s\\S]*?\\*/|'[^']*'|\\b(\\w+) +as *\\(|"
                                          "\\b(?:from|join)\\s+(?:public\\.)?\"?(\\w++)(?!\"?[.(])",
                                          0, 0, NULL);
    g_autofree char *lower = g_ascii_strdown(query, -1);
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, lower, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *table = g_match_info_fetch(match, 2);
        if (table && *table && !g_hash_table_contains(defined, table))
            g_ptr_array_add(names, g_steal_pointer(&table));
        else if (g_match_info_get_match_count(match) == 2)
            g_hash_table_add(defined, g_match_info_fetch(match, 1));
    }
}

/* What only the server knows, such as the tables behind a view, the output finds as it starts. */
void rf_database_find_parts(RfStep *step, RfEnvironment *environment, RfParts *parts)
{
    g_autofree char *url = rf_environment_url(environment, step, "url", NULL);
    const char *table = rf_step_get_text(step, "table");
    if (!url || !rf_database_check_url(url, NULL))
        return;
    table = table && *table ? table : NULL;
    parts->noun = "table";
    parts->file = g_strdup(rf_url_sqlite_path(url));
    if (parts->file) {
        find_sqlite_tables(step, table, rf_step_get_text(step, "query"), parts);
        return;
    }
    parts->server = rf_postgres_address(url);
    if (rf_step_get_text(step, "query"))
        find_postgres_tables(rf_step_get_text(step, "query"), parts->names);
    if (table)
        g_ptr_array_add(
            parts->names,
            g_ascii_strdown(table + (g_str_has_prefix(table, "public.") ? strlen("public.") : 0), -1));
}

char *rf_database_summarize(RfStep *step)
{
    const char *url = rf_step_get_text(step, "url");
    return url ? rf_url_without_password(url) : NULL;
}
