#include "formula/regex.h"

#include "base/cancel.h"
#include "base/error.h"
#include "formula/characters.h"

#include <pcre2.h>
#include <stdatomic.h>

/* Steps that a search may take from one place in the text: plenty for a sane pattern. */
#define LEAST_STEPS 1000000
#define STEPS_PER_BYTE 100
/* PCRE2 counts anew at each place, so only a search within these is sure to end soon. Any other is *watched*:
 * it is slower, but can be cancelled. */
#define UNWATCHED_BYTES 4096
#define UNWATCHED_STEPS 1000
/* So many searches in short texts go by between two looks for a cancellation. */
#define SHORT_SEARCHES 32
#define SHORT_BYTES 128
#define FIRST_STACK_BYTES (32 << 10)
#define MOST_STACK_BYTES (16 << 20)

struct RfRegex {
    RfShared shared;
    GString *pattern;
    pcre2_code *code;
    pcre2_code *_Atomic watched; /* made when it is first needed */
    guint32 n_groups;
    gsize machine_code_bytes; /* 0 if it is interpreted */
};

struct RfMatcher {
    RfRegex *regex;
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;   /* only once the default has proved too small */
    const PCRE2_SIZE *bounds; /* of the groups, in `data` */
    guint32 most_steps;
    guint n_searches;
    RfText subject;
    gsize offset;
    gboolean after_empty; /* the last match had no length */
};

static void regex_clear(gpointer data)
{
    RfRegex *regex = data;
    g_string_free(regex->pattern, TRUE);
    if (regex->watched != regex->code)
        pcre2_code_free(regex->watched);
    pcre2_code_free(regex->code);
}

static char *explain(int code)
{
    PCRE2_UCHAR message[256];
    pcre2_get_error_message(code, message, sizeof message);
    return g_strdup((const char *)message);
}

static pcre2_code *compile(RfText pattern, guint32 options, int *failure, PCRE2_SIZE *offset)
{
    /* \C could cut a character in two. */
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)pattern.bytes, pattern.length,
                      options | PCRE2_UTF | PCRE2_UCP | PCRE2_NEVER_BACKSLASH_C, failure, offset, NULL);
    /* Where this fails, PCRE2 interprets the pattern. */
    if (code)
        pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return code;
}

RfRegex *rf_regex_new(RfText pattern, GError **error)
{
    int failure;
    PCRE2_SIZE offset;
    pcre2_code *code = compile(pattern, 0, &failure, &offset);
    if (!code) {
        g_autofree char *shown = rf_text_quote(pattern);
        g_autofree char *reason = explain(failure);
        rf_fail(error, RF_ERROR_FORMULA,
                "The pattern %s is not valid after %" G_GINT64_FORMAT " characters: %s", shown,
                rf_text_characters((RfText){pattern.bytes, MIN(offset, pattern.length)}), reason);
        return NULL;
    }
    RfRegex *regex = rf_shared_new(sizeof *regex, regex_clear);
    regex->pattern = g_string_new_len(pattern.bytes, (gssize)pattern.length);
    regex->code = code;
    pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &regex->n_groups);
    pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &regex->machine_code_bytes);
    return regex;
}

guint rf_regex_n_groups(const RfRegex *regex)
{
    return regex->n_groups;
}

/* A pattern too large to take a callout before each of its items is its own watched form. */
static pcre2_code *watched_code(RfRegex *regex)
{
    if (regex->watched)
        return regex->watched;
    pcre2_code *code = compile((RfText){regex->pattern->str, regex->pattern->len}, PCRE2_AUTO_CALLOUT,
                               &(int){0}, &(PCRE2_SIZE){0});
    if (!atomic_compare_exchange_strong(&regex->watched, &(pcre2_code *){NULL}, code ? code : regex->code))
        pcre2_code_free(code);
    return regex->watched;
}

static int call_out(pcre2_callout_block *block, void *data)
{
    return rf_thread_is_cancelled() ? PCRE2_ERROR_CALLOUT : 0;
}

RfMatcher *rf_matcher_new(RfRegex *regex)
{
    RfMatcher *matcher = g_new0(RfMatcher, 1);
    matcher->regex = rf_ref(regex);
    matcher->data = pcre2_match_data_create_from_pattern(regex->code, NULL);
    matcher->bounds = pcre2_get_ovector_pointer(matcher->data);
    matcher->context = pcre2_match_context_create(NULL);
    pcre2_set_heap_limit(matcher->context, MOST_STACK_BYTES >> 10);
    pcre2_set_callout(matcher->context, call_out, NULL);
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
}

static inline int match(RfMatcher *matcher, const pcre2_code *code)
{
    gboolean direct = code == matcher->regex->code && matcher->regex->machine_code_bytes;
    return (direct ? pcre2_jit_match : pcre2_match)(
        code, (PCRE2_SPTR)matcher->subject.bytes, matcher->subject.length, matcher->offset,
        PCRE2_NO_UTF_CHECK | (matcher->after_empty ? PCRE2_NOTEMPTY_ATSTART : 0), matcher->data,
        matcher->context);
}

static inline int search(RfMatcher *matcher, const pcre2_code *code, gsize most_steps)
{
    if (most_steps != matcher->most_steps)
        pcre2_set_match_limit(matcher->context, matcher->most_steps = (guint32)MIN(most_steps, G_MAXUINT32));
    int outcome = match(matcher, code);
    if (outcome != PCRE2_ERROR_JIT_STACKLIMIT || matcher->stack)
        return outcome;
    matcher->stack = pcre2_jit_stack_create(FIRST_STACK_BYTES, MOST_STACK_BYTES, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    return match(matcher, code);
}

gboolean rf_matcher_next(RfMatcher *matcher, GError **error)
{
    gsize length = matcher->subject.length;
    matcher->n_searches += length > SHORT_BYTES ? SHORT_SEARCHES : 1;
    if (matcher->n_searches >= SHORT_SEARCHES) {
        if (rf_thread_is_cancelled())
            return FALSE;
        matcher->n_searches = 0;
    }
    int outcome = length <= UNWATCHED_BYTES ? search(matcher, matcher->regex->code, UNWATCHED_STEPS)
                                            : PCRE2_ERROR_MATCHLIMIT;
    if (outcome == PCRE2_ERROR_MATCHLIMIT)
        outcome = search(matcher, watched_code(matcher->regex), LEAST_STEPS + STEPS_PER_BYTE * length);
    if (outcome == PCRE2_ERROR_NOMATCH)
        return FALSE;
    if (outcome < 0) {
        g_autofree char *reason = explain(outcome);
        return rf_fail(error, RF_ERROR_DATA, "The pattern takes too much work (%s)", reason);
    }
    const PCRE2_SIZE *bounds = matcher->bounds;
    matcher->offset = bounds[1];
    matcher->after_empty = bounds[0] == bounds[1];
    return TRUE;
}

RfText rf_matcher_group(const RfMatcher *matcher, guint group)
{
    g_assert(group <= matcher->regex->n_groups);
    const PCRE2_SIZE *bounds = matcher->bounds + 2 * (gsize)group;
    if (bounds[0] == PCRE2_UNSET)
        return RF_NO_TEXT;
    return (RfText){matcher->subject.bytes + bounds[0], bounds[1] - bounds[0]};
}
