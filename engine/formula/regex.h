#pragma once

#include "base/shared.h"
#include "base/text.h"

/* A compiled Perl-style pattern over Unicode text. Any number of threads may use it. Shared: rf_ref(). */
typedef struct RfRegex RfRegex;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfRegex, rf_unref)

RfRegex *rf_regex_new(RfText pattern, GError **error);
guint rf_regex_n_groups(const RfRegex *regex);

/* One thread's search for the matches of a pattern. Make one for a batch, not for a cell. */
typedef struct RfMatcher RfMatcher;

RfMatcher *rf_matcher_new(RfRegex *regex);
void rf_matcher_free(RfMatcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfMatcher, rf_matcher_free)

void rf_matcher_start(RfMatcher *matcher, RfText subject);
/* Finds the next match, which may be zero-length. FALSE when there are no more, or with `error` set when the
 * pattern takes too much work: a row error. */
gboolean rf_matcher_next(RfMatcher *matcher, GError **error);
/* A view of the subject: the whole match (0) or a group, which is RF_NO_TEXT if it took no part. */
RfText rf_matcher_group(const RfMatcher *matcher, guint group);
