#include "jobs/full-check.h"

#include "jobs/dry-run.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    LOWEST_PRIORITY = 19
};

static void clear_check(gpointer data)
{
    RfFullCheck *self = data;
    rf_run_record_clear(&self->record);
    g_hash_table_unref(self->counts);
}

static char *port_key(const char *step, guint port)
{
    return g_strdup_printf("%u %s", port, step);
}

gboolean rf_full_check_count(const RfFullCheck *check, const char *step, guint port, guint64 *rows)
{
    g_autofree char *key = port_key(step, port);
    const guint64 *count = g_hash_table_lookup(check->counts, key);
    if (count)
        *rows = *count;
    return count != NULL;
}

static gpointer place_of(RfSource source)
{
    return GSIZE_TO_POINTER((gsize)source.step << 16 | source.port);
}

/* `indexes` gets each one's index plus one, by its place. */
static GArray *choose_tallies(const RfLinks *links, GHashTable *indexes)
{
    GArray *tallies = rf_tallies_new();
    for (guint step = 0; step < links->n_steps; step++) {
        const RfLinkedStep *linked = &links->steps[step];
        for (guint input = 0; linked->presence == RF_PRESENT && input <= linked->n_inputs; input++) {
            RfSource source = input < linked->n_inputs ? linked->inputs[input]
                                                       : rf_links_rows_at(links, step, RF_PORT_MAIN);
            if (g_hash_table_contains(indexes, place_of(source)))
                continue;
            g_array_append_vals(tallies, &(RfTally){source}, 1);
            g_hash_table_insert(indexes, place_of(source), GUINT_TO_POINTER(tallies->len));
        }
    }
    return tallies;
}

static RfFullCheck *check(RfLinks *links)
{
    RfFullCheck *self = rf_shared_new(sizeof *self, clear_check);
    self->counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    guint n_steps = links->n_steps;
    g_autoptr(GHashTable) indexes = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) tallies = choose_tallies(links, indexes);
    self->record.started = g_get_real_time();
    rf_dry_run(links, tallies, 0, &self->record);
    self->complete = self->record.ok;
    for (guint step = 0; step < n_steps; step++) {
        for (guint port = 0; port < links->steps[step].n_ports; port++) {
            guint number =
                GPOINTER_TO_UINT(g_hash_table_lookup(indexes, place_of(rf_links_rows_at(links, step, port))));
            const RfTally *tally = number ? &g_array_index(tallies, RfTally, number - 1) : NULL;
            if (tally && tally->complete)
                g_hash_table_insert(self->counts, port_key(links->steps[step].id, port),
                                    g_memdup2(&(guint64){tally->n_rows}, sizeof(guint64)));
        }
    }
    return self;
}

/* On a thread of its own, since a priority cannot be raised again. Its workers inherit it. */
static gpointer check_in_thread(gpointer data)
{
    g_autoptr(GTask) task = data;
    setpriority(PRIO_PROCESS, (id_t)gettid(), LOWEST_PRIORITY);
    GError *error = NULL;
    g_autoptr(RfLinks) links =
        rf_links_for_dry_run(g_task_get_task_data(task), g_task_get_cancellable(task), &error);
    if (links)
        g_task_return_pointer(task, check(links), rf_unref);
    else
        g_task_return_error(task, error);
    return NULL;
}

void rf_full_check_async(const RfPreviewRequest *request, GCancellable *cancellable,
                         GAsyncReadyCallback callback, gpointer data)
{
    GTask *task = g_task_new(NULL, cancellable, callback, data);
    g_task_set_task_data(task, rf_preview_request_copy(request), rf_preview_request_free);
    g_thread_unref(g_thread_new("full check", check_in_thread, task));
}

RfFullCheck *rf_full_check_finish(GAsyncResult *result, GError **error)
{
    return g_task_propagate_pointer(G_TASK(result), error);
}
