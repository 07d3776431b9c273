#include "steps/combine/near-misses.h"

#include "steps/measures.h"
#include "table/watch.h"

#include <pthread.h>

/* Comparing a right key costs about a quarter of what joining a row does. */
enum {
    MOST_UNMATCHED = 256,
    LONGEST_KEY = 1024,
    FEWEST_COMPARED = 2000,
    ROWS_PER_COMPARISON = 16
};

struct RfNearMisses {
    const RfSchema *schema;
    const GArray *parts;
    pthread_mutex_t lock;
    _Atomic guint n_unmatched;
    GHashTable *unmatched; /* a loose key, to an array of the keys that have it; all are GString */
    GString *loose;
    GString *part;
    gboolean counted;
};

static RfType type_of(const RfNearMisses *self, guint index)
{
    const RfKeyPart *part = &g_array_index(self->parts, RfKeyPart, index);
    return part->flags & RF_KEY_WRITTEN ? RF_TYPE_TEXT : rf_schema_field(self->schema, part->column)->type;
}

static void free_string(gpointer string)
{
    g_string_free(string, TRUE);
}

RfNearMisses *rf_near_misses_new(const RfSchema *schema, const GArray *parts)
{
    gboolean has_text = FALSE;
    for (guint i = 0; i < parts->len; i++)
        has_text |= type_of(&(RfNearMisses){schema, parts}, i) == RF_TYPE_TEXT;
    if (!has_text)
        return NULL;
    RfNearMisses *self = g_new(RfNearMisses, 1);
    *self = (RfNearMisses){schema, parts, PTHREAD_MUTEX_INITIALIZER, .loose = g_string_new(NULL),
                           .part = g_string_new(NULL)};
    self->unmatched = g_hash_table_new_full((GHashFunc)g_string_hash, (GEqualFunc)g_string_equal, free_string,
                                            (GDestroyNotify)g_ptr_array_unref);
    return self;
}

void rf_near_misses_free(RfNearMisses *self)
{
    if (!self)
        return;
    g_hash_table_unref(self->unmatched);
    free_string(self->loose);
    free_string(self->part);
    g_free(self);
}

/* In lower case, with one space between words, and no zeros before the first digit that counts. */
static void append_loosely(GString *to, const char *text)
{
    gsize start = to->len;
    gboolean gap = FALSE;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gboolean ascii = (guchar)*at < 0x80;
        gunichar character = ascii ? (gunichar)g_ascii_tolower(*at) : g_unichar_tolower(g_utf8_get_char(at));
        if (ascii ? g_ascii_isspace(*at) : g_unichar_isspace(character)) {
            gap = to->len > start;
        } else if (to->len > start || *at != '0' || !g_ascii_isdigit(at[1])) {
            if (gap)
                g_string_append_c(to, ' ');
            if (ascii)
                g_string_append_c(to, (char)character);
            else
                g_string_append_unichar(to, character);
            gap = FALSE;
        }
    }
}

static void loosen(RfNearMisses *self, RfText key)
{
    g_string_truncate(self->loose, 0);
    for (guint i = 0; i < self->parts->len; i++) {
        RfText part = rf_key_take_part(&key, type_of(self, i));
        if (type_of(self, i) == RF_TYPE_TEXT)
            append_loosely(self->loose, rf_key_part_text(part, self->part));
        else
            g_string_append_len(self->loose, part.bytes, (gssize)part.length);
        g_string_append_c(self->loose, '\0');
    }
}

gboolean rf_near_misses_has_room(const RfNearMisses *self)
{
    return self && self->n_unmatched < MOST_UNMATCHED;
}

void rf_near_misses_add_unmatched(RfNearMisses *self, RfText key)
{
    if (!rf_near_misses_has_room(self) || key.length > LONGEST_KEY)
        return;
    pthread_mutex_lock(&self->lock);
    loosen(self, key);
    GPtrArray *keys = g_hash_table_lookup(self->unmatched, self->loose);
    if (!keys) {
        keys = g_ptr_array_new_with_free_func(free_string);
        g_hash_table_insert(self->unmatched, g_string_new_len(self->loose->str, (gssize)self->loose->len),
                            keys);
    }
    g_ptr_array_add(keys, g_string_new_len(key.bytes, (gssize)key.length));
    self->n_unmatched++;
    pthread_mutex_unlock(&self->lock);
}

guint64 rf_near_misses_allowance(const RfNearMisses *self, guint64 n_rows)
{
    return self && self->n_unmatched ? MAX(FEWEST_COMPARED, n_rows / ROWS_PER_COMPARISON) : 0;
}

/* Counts the first part in which the two differ. */
static void count_miss(RfNearMisses *self, RfTask *task, RfText left, RfText right)
{
    for (guint i = 0; i < self->parts->len; i++) {
        RfText left_part = rf_key_take_part(&left, type_of(self, i));
        RfText right_part = rf_key_take_part(&right, type_of(self, i));
        if (rf_text_equal(left_part, right_part))
            continue;
        const char *column =
            rf_schema_field(self->schema, g_array_index(self->parts, RfKeyPart, i).column)->name;
        g_autofree char *own = rf_example_new(rf_text(rf_key_part_text(left_part, self->part)));
        g_autofree char *partner = rf_example_new(rf_text(rf_key_part_text(right_part, self->part)));
        g_autofree char *own_folded = g_utf8_casefold(own, -1);
        g_autofree char *partner_folded = g_utf8_casefold(partner, -1);
        rf_task_measure(task, RF_MEASURE_NEAR_MISSES, column, 1, own);
        rf_task_measure(task, RF_MEASURE_NEAR_PARTNER, column, 0, partner);
        if (g_str_equal(own_folded, partner_folded))
            rf_task_measure(task, RF_MEASURE_CASE_MISSES, column, 1, NULL);
        return;
    }
}

void rf_near_misses_compare(RfNearMisses *self, RfTask *task, RfText right_key)
{
    if (right_key.length > LONGEST_KEY)
        return;
    loosen(self, right_key);
    const GPtrArray *keys = g_hash_table_lookup(self->unmatched, self->loose);
    if (!keys)
        return;
    if (!self->counted)
        rf_task_measure(task, RF_MEASURE_UNMATCHED_SEEN, NULL, self->n_unmatched, NULL);
    self->counted = TRUE;
    for (guint i = 0; i < keys->len; i++) {
        const GString *key = keys->pdata[i];
        count_miss(self, task, (RfText){key->str, key->len}, right_key);
    }
    g_hash_table_remove(self->unmatched, self->loose);
}
