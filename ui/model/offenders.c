#include "model/offenders.h"

#include "formula/formula.h"
#include "model/background.h"
#include "model/failing-rows.h"
#include "model/issues.h"
#include "model/translation.h"
#include "model/wording.h"

#include <glib/gi18n.h>

struct _RfOffenders {
    GObject parent_instance;
    RfSession *session;
    RfFinding *finding;
    RfPreview *preview; /* that the rows are picked from */
    RfTable *rows;
    char *remark;
    gboolean sampled;
    GCancellable *cancellable; /* of the search for failing rows */
};

G_DEFINE_FINAL_TYPE(RfOffenders, rf_offenders, G_TYPE_OBJECT)

typedef struct {
    RfFinding *finding;
    RfPreview *preview;
    RfTable *rows;
} Picking;

static void show(RfOffenders *self, RfTable *rows, const char *remark)
{
    rf_unref(self->rows);
    g_free(self->remark);
    self->rows = rf_ref(rows);
    self->remark = g_strdup(remark);
    g_signal_emit_by_name(self, "changed");
}

static void add_those_that_meet(RfTable *rows, RfFormula *condition, RfBatch *batch)
{
    g_auto(RfRowErrors) errors = {.n_rows = batch->n_rows};
    g_autoptr(RfColumn) met = rf_formula_evaluate(condition, batch, NULL, &errors);
    g_autofree guint32 *kept = g_new(guint32, batch->n_rows);
    guint count = 0;
    for (guint32 row = 0; row < batch->n_rows; row++)
        if (met->states[row] == RF_VALID && met->values[row])
            kept[count++] = row;
    if (count) {
        g_autoptr(RfBatch) taken = rf_batch_take(batch, kept, count);
        rf_table_append(rows, taken);
    }
}

static gboolean pick(gpointer data, GError **error)
{
    Picking *picking = data;
    const RfOffendingRows *wanted = &picking->finding->rows;
    RfTable *all = picking->preview->ports[wanted->port];
    if (!wanted->where) {
        picking->rows = rf_ref(all);
        return TRUE;
    }
    g_autoptr(RfFormula) condition =
        rf_formula_new_condition(wanted->where, &(RfScope){all->schema, .now = g_get_real_time()}, error);
    if (!condition)
        return FALSE;
    picking->rows = rf_table_new(all->schema);
    for (guint i = 0; i < all->batches->len; i++)
        add_those_that_meet(picking->rows, condition, all->batches->pdata[i]);
    return TRUE;
}

static gboolean is_sampling(RfOffenders *self)
{
    return self->sampled && rf_session_samplings(self->session)->len;
}

static void on_picked(gpointer owner, gpointer data, const GError *error)
{
    RfOffenders *self = owner;
    const Picking *picking = data;
    if (picking->finding != self->finding || picking->preview != self->preview)
        return;
    if (error) {
        show(self, NULL, rf_translated(error->message));
    } else if (!picking->rows->n_rows && rf_offenders_may_be_more(self)) {
        rf_offenders_sample(self);
    } else if (!is_sampling(self)) {
        guint64 count = picking->rows->n_rows;
        g_autofree char *remark = rf_word_counted(
            self->preview->whole
                ? ngettext("%s offending row in all the data", "%s offending rows in all the data", count)
                : ngettext("%s offending row in the sample", "%s offending rows in the sample", count),
            count);
        show(self, picking->rows, remark);
    }
}

static void clear_picking(gpointer data)
{
    Picking *picking = data;
    g_object_unref(picking->finding);
    rf_unref(picking->preview);
    rf_unref(picking->rows);
}

static void on_previewed(RfOffenders *self)
{
    static const RfErrand errand = {sizeof(Picking), pick, on_picked, clear_picking};
    RfPreview *preview = rf_session_preview(self->session);
    if (!self->finding || self->finding->rows.failing || !preview || rf_session_is_busy(self->session))
        return;
    rf_unref(self->preview);
    self->preview = rf_ref(preview);
    guint port = self->finding->rows.port;
    if (port < preview->n_ports && preview->ports[port])
        rf_errand_start(self, &errand, &(Picking){g_object_ref(self->finding), rf_ref(preview)});
    else
        show(self, NULL, preview->error ? rf_translated(preview->error) : _("The step has no such rows now"));
}

/* A sample that fails or is cancelled leads to no new preview. */
static void on_sampling(RfOffenders *self)
{
    if (self->finding && self->sampled && !is_sampling(self))
        rf_session_refresh(self->session);
}

static void on_failing_rows(gpointer owner, RfTable *rows, gboolean all, const GError *error)
{
    guint64 count = rows ? rows->n_rows : 0;
    g_autofree char *remark = rf_word_counted(
        all ? ngettext("%s failing row in all the data", "%s failing rows in all the data", count)
            : ngettext("The first %s failing row in all the data",
                       "The first %s failing rows in all the data", count),
        count);
    show(owner, rows, rows ? remark : rf_translated(error->message));
}

static void stop_searching(RfOffenders *self)
{
    g_cancellable_cancel(self->cancellable);
    g_clear_object(&self->cancellable);
}

static void on_rows_wanted(RfOffenders *self, RfFinding *finding)
{
    g_set_object(&self->finding, finding);
    g_clear_pointer(&self->preview, rf_unref);
    self->sampled = FALSE;
    show(self, NULL, _("Looking for the rows…"));
    on_previewed(self);
    if (finding->rows.failing) {
        self->cancellable = g_cancellable_new();
        rf_failing_rows_find(self->session, self->cancellable, on_failing_rows, self);
    }
}

static void on_selected(RfOffenders *self)
{
    if (!self->finding)
        return;
    stop_searching(self);
    g_clear_object(&self->finding);
    g_clear_pointer(&self->preview, rf_unref);
    show(self, NULL, "");
}

/* Failing rows do not follow the preview. */
static void on_edited(RfOffenders *self)
{
    if (self->finding && self->finding->rows.failing)
        on_selected(self);
}

RfFinding *rf_offenders_finding(RfOffenders *self)
{
    return self->finding;
}

RfTable *rf_offenders_rows(RfOffenders *self)
{
    return self->rows;
}

const char *rf_offenders_remark(RfOffenders *self)
{
    return self->remark;
}

gboolean rf_offenders_may_be_more(RfOffenders *self)
{
    return self->preview && !self->preview->whole && !self->sampled;
}

void rf_offenders_sample(RfOffenders *self)
{
    const RfOffendingRows *wanted = &self->finding->rows;
    RfSampleOptions options = {wanted->kind, .seed = RF_DEFAULT_SAMPLE_SEED, .where = wanted->where};
    self->sampled = TRUE;
    rf_session_take_sample(self->session, wanted->step, wanted->port_name, &options, NULL);
    show(self, NULL, _("Taking a sample of these rows from the full data…"));
}

static void rf_offenders_finalize(GObject *object)
{
    RfOffenders *self = RF_OFFENDERS(object);
    stop_searching(self);
    g_clear_object(&self->finding);
    g_object_unref(self->session);
    rf_unref(self->preview);
    rf_unref(self->rows);
    g_free(self->remark);
    G_OBJECT_CLASS(rf_offenders_parent_class)->finalize(object);
}

static void rf_offenders_class_init(RfOffendersClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_offenders_finalize;
    g_signal_new("changed", RF_TYPE_OFFENDERS, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void rf_offenders_init(RfOffenders *self)
{
}

RfOffenders *rf_offenders_new(RfSession *session)
{
    RfOffenders *self = g_object_new(RF_TYPE_OFFENDERS, NULL);
    RfIssues *issues = rf_issues_of(session);
    self->session = g_object_ref(session);
    g_signal_connect_object(session, "previewed", G_CALLBACK(on_previewed), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "sampling", G_CALLBACK(on_sampling), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "selected", G_CALLBACK(on_selected), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(session, "edited", G_CALLBACK(on_edited), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(issues, "pointed", G_CALLBACK(on_selected), self, G_CONNECT_SWAPPED);
    g_signal_connect_object(issues, "rows-wanted", G_CALLBACK(on_rows_wanted), self, G_CONNECT_SWAPPED);
    return self;
}
