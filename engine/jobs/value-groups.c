/* Values are reduced to keys without case and punctuation. Two keys that are one edit apart become equal when
 * at most one letter is dropped from each, so they meet in a hash table and no pairs are tried. */

#include "jobs/value-groups.h"

#include "jobs/tally.h"

/* Shorter words that are a letter apart, like Iran and Iraq, are mostly different words. */
#define SHORTEST_MISSPELT 5
#define LONGEST_MISSPELT 48

typedef struct {
    RfGroupedValue value;
    const char *key;
    guint rank;   /* by count */
    guint leader; /* the rank of its group's first */
    gboolean grouped;
} Entry;

typedef struct {
    gunichar letters[LONGEST_MISSPELT];
    guint length;
} Word;

static char *make_key(const char *text)
{
    gboolean is_ascii = g_str_is_ascii(text);
    g_autofree char *folded = is_ascii ? g_ascii_strdown(text, -1) : g_utf8_casefold(text, -1);
    g_autofree char *parted = is_ascii ? NULL : g_utf8_normalize(folded, -1, G_NORMALIZE_NFKD);
    GString *key = g_string_new(NULL);
    gboolean after_digit = FALSE;
    for (const char *at = parted ? parted : folded; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        gboolean is_accent = c >= 0x300 && c < 0x370;
        gboolean is_mark = g_unichar_isspace(c) || (g_unichar_ispunct(c) && !strchr("+#<>$%", *at));
        /* 1.5 is not 15, nor is -5 5. */
        gboolean in_number =
            g_ascii_isdigit(*g_utf8_next_char(at)) && (after_digit || (!key->len && !g_unichar_isspace(c)));
        if (is_accent || (is_mark && !in_number))
            continue;
        g_string_append_unichar(key, c);
        after_digit = g_unichar_isdigit(c);
    }
    if (!key->len)
        g_string_append(key, text);
    return g_string_free(key, FALSE);
}

static gboolean read_word(const char *key, Word *word)
{
    for (word->length = 0; *key && word->length < LONGEST_MISSPELT; key = g_utf8_next_char(key))
        word->letters[word->length++] = g_utf8_get_char(key);
    return !*key && word->length >= SHORTEST_MISSPELT;
}

static gpointer hash_without(const Word *word, guint dropped)
{
    guint64 hash = 0;
    for (guint i = 0; i < word->length; i++)
        if (i != dropped)
            hash = (hash + word->letters[i]) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15);
    return GUINT_TO_POINTER((guint)(hash >> 32));
}

static gboolean are_one_edit_apart(const Word *a, const Word *b)
{
    guint start = 0;
    guint end = 0;
    guint shorter = MIN(a->length, b->length);
    while (start < shorter && a->letters[start] == b->letters[start])
        start++;
    while (start + end < shorter && a->letters[a->length - 1 - end] == b->letters[b->length - 1 - end])
        end++;
    const gunichar *x = a->letters + start;
    const gunichar *y = b->letters + start;
    guint n_x = a->length - start - end;
    guint n_y = b->length - start - end;
    if (n_x == 2 && n_y == 2)
        return x[0] == y[1] && x[1] == y[0] && g_unichar_isalpha(x[0]) && g_unichar_isalpha(x[1]);
    return n_x <= 1 && n_y <= 1 && (!n_x || g_unichar_isalpha(*x)) && (!n_y || g_unichar_isalpha(*y));
}

/* Only leaders are remembered, so that a chain of small differences does not join unlike values. */
static guint find_by_spelling(GHashTable *variants, const Entry *entries, const Entry *entry)
{
    Word word;
    Word other;
    gpointer hashes[LONGEST_MISSPELT + 1];
    gboolean taken[LONGEST_MISSPELT + 1];
    guint best = entry->rank;
    if (!read_word(entry->key, &word))
        return best;
    guint count = 0;
    for (guint dropped = 0; dropped <= word.length; dropped++) {
        if (dropped < word.length && !g_unichar_isalpha(word.letters[dropped]))
            continue;
        gpointer found;
        hashes[count] = hash_without(&word, dropped);
        taken[count] = g_hash_table_lookup_extended(variants, hashes[count], NULL, &found);
        if (taken[count++] && GPOINTER_TO_UINT(found) < best &&
            read_word(entries[GPOINTER_TO_UINT(found)].key, &other) && are_one_edit_apart(&word, &other))
            best = GPOINTER_TO_UINT(found);
    }
    for (guint i = 0; best == entry->rank && i < count; i++)
        if (!taken[i])
            g_hash_table_insert(variants, hashes[i], GUINT_TO_POINTER(best));
    return best;
}

static void join(Entry *entry, Entry *leader)
{
    g_autofree char *own = g_utf8_casefold(entry->value.text, -1);
    g_autofree char *other = g_utf8_casefold(leader->value.text, -1);
    entry->grouped = leader->grouped = TRUE;
    entry->value.target = leader->value.text;
    entry->value.likeness = g_str_equal(own, other)                ? RF_LIKENESS_CASE
                            : g_str_equal(entry->key, leader->key) ? RF_LIKENESS_PUNCTUATION
                                                                   : RF_LIKENESS_SPELLING;
}

static int groups_first(gconstpointer a, gconstpointer b)
{
    const Entry *first = a;
    const Entry *second = b;
    if (first->grouped != second->grouped)
        return second->grouped - first->grouped;
    return first->leader != second->leader ? (int)first->leader - (int)second->leader
                                           : (int)first->rank - (int)second->rank;
}

static void clear_groups(gpointer data)
{
    RfValueGroups *self = data;
    g_array_unref(self->values);
    g_string_chunk_free(self->texts);
}

RfValueGroups *rf_group_values(RfTable *table, guint column)
{
    RfValueGroups *self = rf_shared_new(sizeof *self, clear_groups);
    self->values = g_array_new(FALSE, FALSE, sizeof(RfGroupedValue));
    self->texts = g_string_chunk_new(1 << 16);

    g_autoptr(GArray) tally = rf_tally_column(table, column);
    g_autoptr(GHashTable) leaders = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) variants = g_hash_table_new(NULL, NULL);
    g_autofree Entry *entries = g_new(Entry, tally->len + 1);
    guint count = 0;
    for (guint i = 0; i < tally->len; i++) {
        RfTallied value = g_array_index(tally, RfTallied, i);
        /* A setting cannot spell a NUL. */
        if (!g_utf8_validate_len(value.text.bytes, value.text.length, NULL))
            continue;
        const char *text =
            g_string_chunk_insert_len(self->texts, value.text.bytes, (gssize)value.text.length);
        g_autofree char *made = make_key(text);
        char *key = g_string_chunk_insert(self->texts, made);
        Entry *entry = &entries[count];
        *entry = (Entry){{text, value.count}, key, count++};

        const Entry *same = g_hash_table_lookup(leaders, key);
        entry->leader = same ? same->leader : find_by_spelling(variants, entries, entry);
        if (!same)
            g_hash_table_insert(leaders, key, entry);
        if (entry->leader != entry->rank)
            join(entry, &entries[entry->leader]);
    }
    qsort(entries, count, sizeof *entries, groups_first);
    for (guint i = 0; i < count; i++)
        g_array_append_val(self->values, entries[i].value);
    return self;
}
