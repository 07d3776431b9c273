#include "formula/regex.h"

#include "base/error.h"
#include "formula/characters.h"

#include <pcre2.h>

/* Steps that one search may take: plenty for a sane pattern, and over in milliseconds for one that runs away.
 */
#define LEAST_STEPS 1000000
#define STEPS_PER_BYTE 100
#define FIRST_STACK_BYTES (32 << 10)
#define MOST_STACK_BYTES (16 << 20)

struct RfRegex {
    RfShared shared;
    pcre2_code *code;
    guint32 n_groups;
};

struct RfMatcher {
    RfRegex *regex;
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack; /* only once the default has proved too small */
    RfText subject;
    gsize offset;
    gboolean after_empty; /* the last match had no length */
};

static void regex_clear(gpointer data)
{
    pcre2_code_free(((RfRegex *)data)->code);
}

static char *explain(int code)
{
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(code, message, sizeof message);
    return g_strdup((const char *)message);
}

RfRegex *rf_regex_new(RfText pattern, GError **error)
{
    int failure;
    PCRE2_SIZE offset;
    /* \C could cut a character in two. */
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.bytes, pattern.length,
                      PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C, &failure, &offset, NULL);
    if (!code) {
        g_autofree char *shown = rf_text_quote(pattern);
        g_autofree char *reason = explain(failure);
        rf_fail(error, RF_ERROR_FORMULA,
                "The pattern %s is not valid after %" G_GINT64_FORMAT " characters: %s", shown,
                rf_text_characters((RfText){pattern.bytes, MIN(offset, pattern.length)}), reason);
        return NULL;
    }
    /* Where this fails, PCRE2 interprets the pattern. */
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    RfRegex *regex = rf_shared_new(sizeof *regex, regex_clear);
    regex->code = code;
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &regex->n_groups);
    return regex;
}

guint rf_regex_n_groups(const RfRegex *regex)
{
    return regex->n_groups;
}

RfMatcher *rf_matcher_new(RfRegex *regex)
{
    RfMatcher *matcher = g_new0(RfMatcher, 1);
    matcher->regex = rf_ref(regex);
    matcher->data = pcre2_match_data_create_from_pattern(regex->code, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    pcre2_set_heap_limit(matcher->context, MOST_STACK_BYTES >> 10);
    return matcher;
}

void rf_matcher_free(RfMatcher *matcher)
{
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    rf_unref(matcher->regex);
    g_free(matcher);
}

void rf_matcher_start(RfMatcher *matcher, RfText subject)
{
    matcher->subject = subject;
    matcher->offset = 0;
    matcher->after_empty = FALSE;
    pcre2_set_match_limit(matcher->context,
                          (guint32)MIN(LEAST_STEPS + STEPS_PER_BYTE * subject.length, G_MAXUINT32));
}

static int search(RfMatcher *matcher)
{
    return pcre2_match(matcher->regex->code, (PCRE2_SPTR)matcher->subject.bytes, matcher->subject.length,
                       matcher->offset,
                       PCRE2_NO_UTF_CHECK | (matcher->after_empty ? PCRE2_NOTEMPTY_ATSTART : 0),
                       matcher->data, matcher->context);
}

gboolean rf_matcher_next(RfMatcher *matcher, GError **error)
{
    int outcome = search(matcher);
    if (outcome == PCRE2_ERROR_JIT_STACKLIMIT && !matcher->stack) {
        matcher->stack = pcre2_jit_stack_create(FIRST_STACK_BYTES, MOST_STACK_BYTES, NULL);
        pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
        outcome = search(matcher);
    }
    if (outcome == PCRE2_ERROR_NOMATCH)
        return FALSE;
    if (outcome < 0) {
        g_autofree char *reason = explain(outcome);
        return rf_fail(error, RF_ERROR_DATA, "The pattern takes too much work (%s)", reason);
    }
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(matcher->data);
    matcher->offset = bounds[1];
    matcher->after_empty = bounds[0] == bounds[1];
    return TRUE;
}

RfText rf_matcher_group(const RfMatcher *matcher, guint group)
{
    g_assert(group <= matcher->regex->n_groups);
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(matcher->data) + 2 * (gsize)group;
    if (bounds[0] == PCRE2_UNSET)
        return RF_NO_TEXT;
    return (RfText){matcher->subject.bytes + bounds[0], bounds[1] - bounds[0]};
}
