#include "formula/like.h"

#include "base/cancel.h"
#include "formula/binder.h"
#include "formula/characters.h"
#include "formula/evaluate.h"
#include "formula/operators.h"

enum {
    UNCHECKED_BYTES = 1 << 16
};

/* Character for character, so that "_" still counts them. */
static void append_folded(RfBuffer *to, RfText text)
{
    for (const char *at = text.bytes; at < text.bytes + text.length; at = g_utf8_next_char(at)) {
        if ((guint8)*at < 0x80) {
            *rf_buffer_reserve(to, 1) = (char)(*at + ((guint8)(*at - 'A') < 26) * ('a' - 'A'));
            to->length++;
        } else {
            rf_buffer_append_character(to, g_unichar_tolower(g_unichar_toupper(g_utf8_get_char(at))));
        }
    }
}

void rf_like_prepare(RfBuffer *to, RfText pattern, RfText escape, gboolean fold)
{
    gboolean escaped = FALSE;
    for (RfText character; (character = rf_text_head(pattern, 1)).length;) {
        pattern = rf_text_skip(pattern, character.length);
        if (!escaped && pattern.length && rf_text_equal(character, escape)) {
            escaped = TRUE;
            continue;
        }
        char first = character.bytes[0];
        if (!escaped && (first == '%' || first == '_'))
            rf_buffer_append(to, &(char){first == '%' ? RF_LIKE_ANY_RUN : RF_LIKE_ANY_CHARACTER}, 1);
        else if (fold)
            append_folded(to, character);
        else
            rf_buffer_append(to, character.bytes, character.length);
        escaped = FALSE;
    }
}

/* Counts the bytes that are matched in vain, which can be the square of the text's. */
static inline gboolean may_retry(gsize *retried, gsize length)
{
    if (G_LIKELY((*retried += length) < UNCHECKED_BYTES))
        return TRUE;
    if (rf_thread_is_cancelled())
        return FALSE;
    *retried = 0;
    return TRUE;
}

/* After a mismatch only the last "%" has to take more, so there is no recursion. */
static gboolean matches(RfText text, RfText pattern, gsize *retried)
{
    const char *at = text.bytes;
    const char *end = at + text.length;
    const char *run_end = NULL;
    gsize next = 0;
    gsize after_run = 0;
    while (at < end) {
        gboolean more = next < pattern.length;
        if (more && pattern.bytes[next] == RF_LIKE_ANY_RUN) {
            after_run = ++next;
            run_end = at;
            if (next == pattern.length)
                return TRUE;
        } else if (more && (pattern.bytes[next] == *at || pattern.bytes[next] == RF_LIKE_ANY_CHARACTER)) {
            at = pattern.bytes[next++] == RF_LIKE_ANY_CHARACTER ? g_utf8_next_char(at) : at + 1;
        } else if (run_end && may_retry(retried, (gsize)(at - run_end))) {
            next = after_run;
            run_end = g_utf8_next_char(run_end);
            if (pattern.bytes[next] != RF_LIKE_ANY_CHARACTER)
                run_end = memchr(run_end, pattern.bytes[next], (gsize)(end - run_end));
            if (!run_end)
                return FALSE;
            at = run_end;
        } else {
            return FALSE;
        }
    }
    while (next < pattern.length && pattern.bytes[next] == RF_LIKE_ANY_RUN)
        next++;
    return next == pattern.length;
}

/* The option says whether to ignore case. */
static void like_columns(RfWork *work)
{
    RfArrays texts = rf_arrays(work->arguments[0]);
    RfArrays patterns = rf_arrays(work->arguments[1]);
    RfText escape = work->n_arguments > 2 ? work->arguments[2]->texts[0] : RF_NO_TEXT;
    g_auto(RfBuffer) pattern = {0};
    gsize retried = 0;
    for (guint row = 0; row < work->n_rows; row++) {
        if (!row || patterns.mask) {
            pattern.length = 0;
            rf_like_prepare(&pattern, patterns.texts[row], escape, work->option);
        }
        RfText text = texts.texts[row & texts.mask];
        if (work->option && text.length) {
            work->buffer.length = 0;
            append_folded(&work->buffer, text);
            text = (RfText){work->buffer.bytes, work->buffer.length};
        }
        work->result->values[row] = matches(text, (RfText){pattern.bytes, pattern.length}, &retried);
    }
}

static RfNode *bind_like(RfBinder *binder, RfNode *node)
{
    if (node->n_arguments < 3)
        return node;
    const RfNode *escape = node->arguments[2];
    if (!rf_node_is_constant_text(escape) || rf_text_characters(escape->value.text) != 1)
        return rf_bind_fail(binder, escape->source.bytes,
                            "The escape must be one fixed character, such as '!'");
    return node;
}

#define LIKE(folds) \
    "TTT", .optional = 1, .type = RF_TYPE_BOOLEAN, .option = (folds), .bind = bind_like, \
           .columns = like_columns

const RfFunction rf_operator_like = {{"like"}, LIKE(FALSE)};
const RfFunction rf_operator_ilike = {{"ilike"}, LIKE(TRUE)};
