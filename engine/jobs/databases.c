#include "jobs/databases.h"

#include "formats/database-url.h"
#include "formats/keyring.h"
#include "steps/databases/connection.h"

typedef struct {
    char *url;
    char *password;
} Request;

static void free_request(gpointer data)
{
    Request *request = data;
    g_free(request->url);
    g_free(request->password);
    g_free(request);
}

static void ask(RfFlow *flow, RfStep *step, const char *password, GTaskThreadFunc work, GTask *task)
{
    GError *error = NULL;
    g_autoptr(RfEnvironment) environment = rf_environment_new(flow, NULL, NULL, &error);
    Request *request = g_new(Request, 1);
    *request = (Request){environment ? rf_environment_url(environment, step, "url", &error) : NULL,
                         g_strdup(password)};
    g_task_set_task_data(task, request, free_request);
    if (request->url && rf_database_check_url(request->url, &error))
        g_task_run_in_thread(task, work);
    else
        g_task_return_error(task, error);
}

static void list_tables(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    GError *error = NULL;
    g_autoptr(RfDatabase) database =
        rf_database_open(&(RfConnecting){((Request *)data)->url, .cancellable = cancellable}, &error);
    GStrv tables = database ? database->class->list_tables(database, &error) : NULL;
    if (tables)
        g_task_return_pointer(task, tables, (GDestroyNotify)g_strfreev);
    else
        g_task_return_error(task, error);
}

void rf_list_tables_async(RfFlow *flow, RfStep *step, GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer data)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, data);
    ask(flow, step, NULL, list_tables, task);
}

GStrv rf_list_tables_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}

static void store_password(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Request *request = data;
    GError *error = NULL;
    g_autofree char *url = rf_url_without_password(request->url);
    if (rf_keyring_store(url, request->password, cancellable, &error))
        g_task_return_boolean(task, TRUE);
    else
        g_task_return_error(task, error);
}

void rf_store_password_async(RfFlow *flow, RfStep *step, const char *password, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer data)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, callback, data);
    ask(flow, step, password, store_password, task);
}

gboolean rf_store_password_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_boolean(G_TASK(result), error);
}
