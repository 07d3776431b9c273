#include "model/background.h"

#include "model/session-private.h"

typedef struct {
    RfErrand errand;
    GWeakRef owner;
    gpointer data;
    GError *error;
} Trip;

static void come_back(gpointer data)
{
    g_autofree Trip *trip = data;
    g_autoptr(GObject) owner = g_weak_ref_get(&trip->owner);
    if (owner && trip->errand.done)
        trip->errand.done(owner, trip->data, trip->error);
    trip->errand.clear(trip->data);
    g_free(trip->data);
    g_clear_error(&trip->error);
    g_weak_ref_clear(&trip->owner);
    rf_session_release();
}

static void go(gpointer data, gpointer unused)
{
    Trip *trip = data;
    trip->errand.work(trip->data, &trip->error);
    /* An idle would wait for as long as the window has something to draw. */
    g_timeout_add_once(0, come_back, trip);
}

static void let_finish(gpointer pool)
{
    g_thread_pool_free(pool, FALSE, FALSE);
}

void rf_errand_start(gpointer owner, const RfErrand *errand, gconstpointer data)
{
    GThreadPool *pool = g_object_get_data(owner, "errands");
    if (!pool) {
        pool = g_thread_pool_new(go, NULL, 1, FALSE, NULL);
        g_object_set_data_full(owner, "errands", pool, let_finish);
    }
    Trip *trip = g_new0(Trip, 1);
    trip->errand = *errand;
    trip->data = g_memdup2(data, errand->size);
    g_weak_ref_init(&trip->owner, owner);
    rf_session_hold();
    g_thread_pool_push(pool, trip, NULL);
}

typedef struct {
    GCancellable **slot;
    GCancellable *cancellable;
    RfWork work;
    gpointer input;
    GDestroyNotify free_result;
    RfWorkDone done;
    gpointer owner;
    gpointer result;
} Question;

static gboolean answer(gpointer data, GError **error)
{
    Question *question = data;
    if (!g_cancellable_is_cancelled(question->cancellable))
        question->result = question->work(question->input, question->cancellable, error);
    return TRUE;
}

static void on_answered(gpointer cancellable, gpointer data, const GError *error)
{
    const Question *question = data;
    if (g_cancellable_is_cancelled(cancellable))
        return;
    g_clear_object(question->slot);
    question->done(question->owner, question->result, error);
}

static void clear_question(gpointer data)
{
    Question *question = data;
    if (question->result)
        question->free_result(question->result);
    rf_unref(question->input);
    g_object_unref(question->cancellable);
}

/* The errand is the cancellable's, so that it waits for no other. */
void rf_background_start(GCancellable **slot, RfWork work, gpointer input, GDestroyNotify free_result,
                         RfWorkDone done, gpointer owner)
{
    static const RfErrand errand = {sizeof(Question), answer, on_answered, clear_question};
    rf_background_stop(slot);
    *slot = g_cancellable_new();
    rf_errand_start(*slot, &errand,
                    &(Question){slot, g_object_ref(*slot), work, input, free_result, done, owner});
}

void rf_background_stop(GCancellable **slot)
{
    g_cancellable_cancel(*slot);
    g_clear_object(slot);
}
