#include "formats/database.h"

#include "base/error.h"
#include "formats/database-url.h"

static void clear_column(gpointer data)
{
    RfTableColumn *column = data;
    g_free(column->name);
    g_free(column->compared);
    g_free(column->odd);
}

void rf_relation_add_column(RfRelation *relation, RfTableColumn column)
{
    if (!relation->columns) {
        relation->columns = g_array_new(FALSE, FALSE, sizeof column);
        g_array_set_clear_func(relation->columns, clear_column);
    }
    g_array_append_val(relation->columns, column);
}

void rf_relation_clear(RfRelation *relation)
{
    rf_unref(relation->schema);
    g_free(relation->sql);
    g_clear_pointer(&relation->columns, g_array_unref);
    g_free(relation->order);
}

gboolean rf_database_check_url(const char *url, GError **error)
{
    const char *path = rf_url_sqlite_path(url);
    return (path ? *path : rf_url_is_postgres(url)) ||
           rf_fail(error, RF_ERROR_FLOW,
                   "“Database” (url) must be sqlite:FILE or postgresql://USER@HOST/DATABASE");
}

RfDatabase *rf_database_open(const RfConnecting *connecting, GError **error)
{
    if (!rf_database_check_url(connecting->url, error))
        return NULL;
    return (rf_url_sqlite_path(connecting->url) ? rf_sqlite_source_open : rf_postgres_source_open)(connecting,
                                                                                                   error);
}

void rf_database_close(RfDatabase *database)
{
    if (database)
        database->class->close(database);
}

gboolean rf_database_fail_no_table(RfDatabase *database, const char *name, GError **error)
{
    g_auto(GStrv) tables = database->class->list_tables(database, NULL);
    const char *nearest =
        tables ? rf_nearest_name(name, (const char *const *)tables, g_strv_length(tables)) : NULL;
    if (nearest)
        return rf_fail(error, RF_ERROR_FLOW, "There is no table “%s”. Did you mean “%s”?", name, nearest);
    return rf_fail(error, RF_ERROR_FLOW, "There is no table “%s”", name);
}
