#include "model/profiles.h"

#include "model/background.h"
#include "model/table-part.h"
#include "model/wording.h"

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
    return bar->high ? g_strdup_printf("%s to under %s", low, bar->high) : g_strconcat("From ", low, NULL);
}

char *rf_word_share(const RfColumnProfile *profile, RfShare share)
{
    static const char *const names[] = {"", "Valid", "Mismatched", "Empty"};
    guint64 count = rf_share_count(profile, share);
    guint64 all = MAX(profile->valid + profile->mismatched + profile->empty, 1);
    guint percent = (count * 100 + all / 2) / all;
    g_autofree char *name =
        share >= RF_SHARE_BAR ? word_bar(rf_share_bar(profile, share)) : g_strdup(names[share]);
    g_autofree char *rows = rf_word_count(count, "row");
    if ((count && !percent) || (count < all && percent == 100))
        return g_strdup_printf("%s: %s (%s)", name, rows, percent ? "over 99%" : "under 1%");
    return g_strdup_printf("%s: %s (%u%%)", name, rows, percent);
}

char *rf_word_bars(const RfColumnProfile *profile, guint most)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(profile->bars->len, most); i++) {
        g_autofree char *line = rf_word_share(profile, RF_SHARE_BAR + i);
        g_string_append_printf(text, "%s%s", i ? "\n" : "", line);
    }
    return g_string_free(text, FALSE);
}

char *rf_word_quality(const RfColumnProfile *profile)
{
    g_autofree char *valid = rf_word_number(profile->valid);
    g_autofree char *mismatched = rf_word_number(profile->mismatched);
    g_autofree char *empty = rf_word_number(profile->empty);
    return g_strdup_printf("%s valid · %s mismatched · %s empty", valid, mismatched, empty);
}

char *rf_word_statistics(const RfColumnProfile *profile)
{
    if (profile->type == RF_TYPE_TEXT || profile->type == RF_TYPE_BOOLEAN || !profile->valid)
        return rf_word_bars(profile, 3);
    if (profile->type != RF_TYPE_NUMBER)
        return g_strdup_printf("Earliest %s\nMiddle %s\nLatest %s", profile->least, profile->middle,
                               profile->most);
    char mean[G_ASCII_DTOSTR_BUF_SIZE];
    char deviation[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup_printf("From %s to %s\nMiddle %s · Mean %s\nStandard deviation %s", profile->least,
                           profile->most, profile->middle,
                           g_ascii_formatd(mean, sizeof mean, "%.8g", profile->mean),
                           g_ascii_formatd(deviation, sizeof deviation, "%.8g", profile->deviation));
}
