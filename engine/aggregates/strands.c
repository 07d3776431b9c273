#include "aggregates/strands.h"

#include "base/buffer.h"

/* In the log, each text follows one of these. */
typedef struct {
    guint32 id, length;
} Head;

/* Shared, because result columns are views of it. */
typedef struct {
    RfShared shared;
    char bytes[];
} Joined;

struct RfStrands {
    RfText separator;
    RfBuffer log; /* until it is closed */
    gsize count;
    gsize joined_bytes; /* with a separator after every text */
    Joined *joined;     /* once closed: by group */
    guint32 *ends;      /* of each group's part of that */
};

RfStrands *rf_strands_new(const char *separator)
{
    RfStrands *self = g_new(RfStrands, 1);
    *self = (RfStrands){rf_text(separator)};
    return self;
}

void rf_strands_free(RfStrands *self)
{
    rf_buffer_clear(&self->log);
    rf_unref(self->joined);
    g_free(self->ends);
    g_free(self);
}

gsize rf_strands_footprint(const RfStrands *self, guint32 n_groups, const RfColumn *cells)
{
    gsize bytes = self->log.length + self->joined_bytes + n_groups * sizeof *self->ends;
    for (guint row = 0; row < cells->length; row++)
        bytes += sizeof(Head) + 2 * cells->texts[row].length + self->separator.length;
    return bytes;
}

void rf_strands_add(RfStrands *self, const RfColumn *cells, const guint32 *ids)
{
    for (guint row = 0; row < cells->length; row++) {
        if (!rf_aggregate_sees(RF_CALL_STRING_AGG, cells->states[row]))
            continue;
        RfText text = cells->texts[row];
        rf_buffer_append(&self->log, &(Head){ids[row], text.length}, sizeof(Head));
        rf_buffer_append_text(&self->log, text);
        self->joined_bytes += text.length + self->separator.length;
        self->count++;
    }
}

static inline RfText read_log(const char **at, guint32 *id)
{
    Head head;
    memcpy(&head, *at, sizeof head);
    *id = head.id;
    *at += sizeof head + head.length;
    return (RfText){*at - head.length, head.length};
}

gboolean rf_strands_hand_over(const RfStrands *self, RfLists *lists, guint index, guint worker,
                              GError **error)
{
    const char *at = self->log.bytes;
    for (gsize first = 0, count = 0; first < self->count; first += count) {
        count = MIN(self->count - first, rf_batch_rows_for(1));
        g_autoptr(RfColumn) cells = rf_column_new(RF_TYPE_TEXT, (guint)count);
        g_autofree guint32 *ids = g_new(guint32, count);
        for (guint row = 0; row < count; row++)
            cells->texts[row] = read_log(&at, &ids[row]);
        if (!rf_lists_add(lists, worker, &(RfListed){index, rf_column_seal(cells), NULL, ids, first}, error))
            return FALSE;
    }
    return TRUE;
}

void rf_strands_close(RfStrands *self, guint32 n_groups)
{
    guint32 *next = self->ends = g_new0(guint32, (gsize)n_groups + 1);
    guint32 id = 0;
    const char *at = self->log.bytes;
    for (gsize i = 0; i < self->count; i++) {
        RfText text = read_log(&at, &id);
        next[id + 1] += text.length + self->separator.length;
    }
    for (id = 0; id < n_groups; id++)
        next[id + 1] += next[id];
    self->joined = rf_shared_new_with_tail(sizeof(Joined), self->joined_bytes + RF_PADDING, NULL);
    memset(self->joined->bytes + self->joined_bytes, 0, RF_PADDING);
    at = self->log.bytes;
    for (gsize i = 0; i < self->count; i++) {
        RfText text = read_log(&at, &id);
        char *to = mempcpy(self->joined->bytes + next[id], text.bytes, text.length);
        for (gsize byte = 0; byte < self->separator.length; byte++)
            to[byte] = self->separator.bytes[byte];
        next[id] += text.length + self->separator.length;
    }
    rf_buffer_clear(&self->log);
}

RfColumn *rf_strands_finish(const RfStrands *self, guint32 first, guint count)
{
    RfColumn *column = rf_column_new(RF_TYPE_TEXT, count);
    rf_column_borrow(column, self->joined);
    for (guint32 row = 0, id = first; row < count; row++, id++) {
        gsize start = id ? self->ends[id - 1] : 0, length = self->ends[id] - start;
        if (length)
            rf_column_set_text(column, row,
                               (RfText){self->joined->bytes + start, length - self->separator.length});
        else
            rf_column_set_empty(column, row);
    }
    return rf_column_seal(column);
}
