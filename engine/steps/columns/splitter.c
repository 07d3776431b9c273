#include "steps/columns/splitter.h"

void rf_splitter_clear(RfSplitter *splitter)
{
    g_clear_pointer(&splitter->matcher, rf_matcher_free);
}

void rf_splitter_start(RfSplitter *splitter, RfText text)
{
    splitter->rest = text;
    splitter->done = text.length == 0;
    if (splitter->matcher)
        rf_matcher_start(splitter->matcher, text);
}

static gboolean find_cut(RfSplitter *splitter, RfText *cut, GError **error)
{
    RfText rest = splitter->rest;
    if (!splitter->matcher) {
        *cut = splitter->separator;
        cut->bytes = memmem(rest.bytes, rest.length, cut->bytes, cut->length);
        return cut->bytes != NULL;
    }
    /* A match of no characters cuts only between two, as (?=[A-Z]) does in "OneTwo". */
    while (rf_matcher_next(splitter->matcher, error)) {
        *cut = rf_matcher_group(splitter->matcher, 0);
        if (cut->length ? cut->bytes >= rest.bytes
                        : cut->bytes > rest.bytes && cut->bytes < rest.bytes + rest.length)
            return TRUE;
    }
    return FALSE;
}

RfText rf_splitter_next(RfSplitter *splitter, gboolean last, GError **error)
{
    if (splitter->done)
        return RF_NO_TEXT;
    RfText rest = splitter->rest;
    RfText cut;
    splitter->done = last || !find_cut(splitter, &cut, error);
    if (splitter->done)
        return rest;
    gsize length = cut.bytes - rest.bytes;
    splitter->rest = (RfText){cut.bytes + cut.length, rest.length - length - cut.length};
    return (RfText){rest.bytes, length};
}
