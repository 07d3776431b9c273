#include "model/profiles.h"

#include "model/background.h"
#include "model/table-part.h"
#include "model/wording.h"

#include <glib/gi18n.h>
#include <math.h>

#define LONGEST_VALUE 40

struct _RfProfiles {
    GObject parent_instance;
    RfTable *table;
    GPtrArray *profiles; /* by column */
    GQueue waiting;
    GCancellable *work;
    guint current;
};

G_DEFINE_FINAL_TYPE(RfProfiles, rf_profiles, G_TYPE_OBJECT)

static void start_next(RfProfiles *self);

static gpointer profile(gpointer data, GCancellable *cancellable, GError **error)
{
    RfTablePart *part = data;
    return rf_profile_column(part->table, rf_table_part_column(part));
}

static void on_profiled(gpointer owner, gpointer result, const GError *error)
{
    RfProfiles *self = owner;
    self->profiles->pdata[self->current] = rf_ref(result);
    g_signal_emit_by_name(self, "arrived", self->current);
    start_next(self);
}

static void start_next(RfProfiles *self)
{
    if (self->work || g_queue_is_empty(&self->waiting))
        return;
    self->current = GPOINTER_TO_UINT(g_queue_pop_head(&self->waiting));
    rf_background_start(&self->work, profile, rf_table_part_new(self->table, self->current), rf_unref,
                        on_profiled, self);
}

RfColumnProfile *rf_profiles_get(RfProfiles *self, guint column)
{
    if (!self->profiles->pdata[column] && !(self->work && self->current == column) &&
        !g_queue_find(&self->waiting, GUINT_TO_POINTER(column))) {
        g_queue_push_tail(&self->waiting, GUINT_TO_POINTER(column));
        start_next(self);
    }
    return self->profiles->pdata[column];
}

void rf_profiles_drop_requests(RfProfiles *self)
{
    g_queue_clear(&self->waiting);
}

void rf_profiles_set_table(RfProfiles *self, RfTable *table)
{
    if (table == self->table)
        return;
    rf_background_stop(&self->work);
    rf_profiles_drop_requests(self);
    rf_unref(self->table);
    self->table = rf_ref(table);
    g_ptr_array_set_size(self->profiles, 0);
    g_ptr_array_set_size(self->profiles, table ? (int)rf_schema_length(table->schema) : 0);
}

static void rf_profiles_finalize(GObject *object)
{
    rf_profiles_set_table(RF_PROFILES(object), NULL);
    g_ptr_array_unref(RF_PROFILES(object)->profiles);
    G_OBJECT_CLASS(rf_profiles_parent_class)->finalize(object);
}

static void rf_profiles_class_init(RfProfilesClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_profiles_finalize;
    g_signal_new("arrived", RF_TYPE_PROFILES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                 G_TYPE_UINT);
}

static void rf_profiles_init(RfProfiles *self)
{
    self->profiles = g_ptr_array_new_with_free_func(rf_unref);
}

RfShare rf_share_end(const RfColumnProfile *profile)
{
    return RF_SHARE_BAR + profile->bars->len;
}

RfShare rf_share_beside(const RfColumnProfile *profile, RfShare share, int direction)
{
    for (int next = (int)share + direction; next > RF_SHARE_NONE && next < (int)rf_share_end(profile);
         next += direction)
        if (rf_share_count(profile, next))
            return next;
    return share;
}

const RfBar *rf_share_bar(const RfColumnProfile *profile, RfShare share)
{
    return share >= RF_SHARE_BAR ? &g_array_index(profile->bars, RfBar, share - RF_SHARE_BAR) : NULL;
}

guint64 rf_share_count(const RfColumnProfile *profile, RfShare share)
{
    guint64 counts[] = {0, profile->valid, profile->mismatched, profile->empty};
    return share >= RF_SHARE_BAR ? rf_share_bar(profile, share)->count : counts[share];
}

static char *word_bar(const RfBar *bar)
{
    g_autofree char *low = rf_word_one_line(rf_text(bar->low), LONGEST_VALUE);
    if (!bar->is_range)
        return g_steal_pointer(&low);
    return bar->high ? g_strdup_printf(_("%s to under %s"), low, bar->high)
                     : g_strdup_printf(_("From %s"), low);
}

/* "31 rows (4%)" */
static char *word_amount(const RfColumnProfile *profile, RfShare share)
{
    guint64 count = rf_share_count(profile, share);
    guint64 all = MAX(profile->valid + profile->mismatched + profile->empty, 1);
    guint percent = (count * 100 + all / 2) / all;
    g_autofree char *rows = rf_word_rows(count);
    if (count && !percent)
        return g_strdup_printf(_("%s (under 1%%)"), rows);
    if (count < all && percent == 100)
        return g_strdup_printf(_("%s (over 99%%)"), rows);
    return g_strdup_printf(_("%s (%u%%)"), rows, percent);
}

char *rf_word_share(const RfColumnProfile *profile, RfShare share)
{
    static const char *const names[] = {NULL, N_("Valid"), N_("Mismatched"), N_("Empty")};
    g_autofree char *name =
        share >= RF_SHARE_BAR ? word_bar(rf_share_bar(profile, share)) : g_strdup(_(names[share]));
    g_autofree char *amount = word_amount(profile, share);
    return g_strdup_printf(_("%s: %s"), name, amount);
}

/* The counts come first, since a long line is cut short. */
static char *word_commonest(const RfColumnProfile *profile)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(profile->bars->len, 3); i++) {
        g_autofree char *amount = word_amount(profile, RF_SHARE_BAR + i);
        g_autofree char *value = word_bar(rf_share_bar(profile, RF_SHARE_BAR + i));
        g_string_append_printf(g_string_append(text, i ? "\n" : ""), _("%s: %s"), amount, value);
    }
    return g_string_free(text, FALSE);
}

char *rf_word_quality(const RfColumnProfile *profile)
{
    g_autofree char *valid =
        rf_word_counted(ngettext("%s valid", "%s valid", profile->valid), profile->valid);
    g_autofree char *mismatched =
        rf_word_counted(ngettext("%s mismatched", "%s mismatched", profile->mismatched), profile->mismatched);
    g_autofree char *empty =
        rf_word_counted(ngettext("%s empty", "%s empty", profile->empty), profile->empty);
    return g_strjoin(" · ", valid, mismatched, empty, NULL);
}

/* Six digits, or the whole part where that is longer. */
static const char *write_roughly(char *buffer, double number)
{
    gboolean is_large = fabs(number) >= 1e5 && fabs(number) < 1e15;
    return g_ascii_formatd(buffer, G_ASCII_DTOSTR_BUF_SIZE, is_large ? "%.0f" : "%.6g", number);
}

char *rf_word_statistics(const RfColumnProfile *profile)
{
    if (profile->type == RF_TYPE_TEXT || profile->type == RF_TYPE_BOOLEAN || !profile->valid)
        return word_commonest(profile);
    if (profile->type != RF_TYPE_NUMBER)
        return g_strdup_printf(_("Earliest %s\nMiddle %s\nLatest %s"), profile->least, profile->middle,
                               profile->most);
    char mean[G_ASCII_DTOSTR_BUF_SIZE];
    char deviation[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup_printf(_("From %s to %s\nMiddle %s · Mean %s\nStandard deviation %s"), profile->least,
                           profile->most, profile->middle, write_roughly(mean, profile->mean),
                           write_roughly(deviation, profile->deviation));
}
