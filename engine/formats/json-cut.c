/* Finds where objects end without parsing them. In a file that is not valid a cut may be wrong, but only
 * after the fault, which the parser then meets first. */
#include "base/error.h"
#include "base/utf8.h"
#include "base/vector.h"
#include "formats/json-read.h"

enum {
    BLOCK_BYTES = 256 << 10,
    FORCED_BYTES_A_ROW = 16,
    OPENING_BYTES = 4096,
};

void rf_json_block_clear(RfJsonBlock *block)
{
    rf_unref(block->grid);
    g_clear_pointer(&block->keys, g_ptr_array_unref);
    *block = (RfJsonBlock){0};
}

guint64 rf_json_count_lines(const char *bytes, gsize length)
{
    guint64 count = 0;
    for (const char *at = bytes; (at = memchr(at, '\n', (gsize)(bytes + length - at))); at++)
        count++;
    return count;
}

/* Passes a byte-order mark, spaces and the array's bracket. */
static gboolean start(RfJsonCutter *self, GError **error)
{
    char bytes[OPENING_BYTES];
    for (gssize count = 1, at = 1; count && at == count; self->offset += (guint64)at) {
        if ((count = rf_input_read(self->input, self->offset, bytes, sizeof bytes, error)) < 0)
            return FALSE;
        if (!self->offset && count >= 2 && (!bytes[0] || !bytes[1] || (guint8)bytes[0] >= 0xfe))
            return rf_fail(error, RF_ERROR_ENCODING,
                           "%s is not UTF-8. Set encoding to the one that it was saved in, such as UTF-16",
                           rf_input_name(self->input));
        at = !self->offset && count >= 3 && memcmp(bytes, RF_BYTE_ORDER_MARK, 3) == 0 ? 3 : 0;
        for (; at < count && rf_json_is_space(bytes[at]); at++)
            self->lines += bytes[at] == '\n';
        self->in_array = at < count && bytes[at] == '[';
    }
    self->offset += self->in_array;
    return self->started = TRUE;
}

/* No value holds a line end between } and {. */
static gsize find_cut_between_lines(const char *bytes, gsize length)
{
    for (const char *end = bytes + length - 1; (end = memrchr(bytes, '\n', (gsize)(end - bytes)));) {
        const char *before = end;
        while (before > bytes && rf_json_is_space(*before))
            before--;
        if (*before == '}' && end[1] == '{')
            return (gsize)(end - bytes) + 1;
        end = before;
    }
    return 0;
}

/* After the last object at the top or, in an array, before the last one. */
static gsize find_cut_by_depth(const char *bytes, gsize length, gboolean in_array)
{
    gsize cut = 0, escaped = G_MAXSIZE;
    gboolean quoted = FALSE;
    int depth = 0;
    for (gsize base = 0; base < length && depth >= 0; base += sizeof(RfVector)) {
        RfVector vector = rf_vector_load(bytes + base);
        guint marks = rf_vector_bits((RfVector)((vector == '"') | (vector == '\\') |
                                                ((vector | 0x20) == '{') | ((vector | 0x20) == '}')));
        marks &= length - base < sizeof vector ? (1u << (length - base)) - 1 : G_MAXUINT;
        for (; marks && depth >= 0; marks &= marks - 1) {
            gsize at = base + (gsize)__builtin_ctz(marks);
            if (bytes[at] == '"')
                quoted ^= at != escaped;
            else if (quoted)
                escaped = bytes[at] == '\\' && at != escaped ? at + 1 : escaped;
            else if ((bytes[at] | 0x20) == '{')
                cut = !depth++ && in_array ? at : cut;
            else
                cut = !--depth && !in_array ? at + 1 : cut;
        }
    }
    return cut;
}

gboolean rf_json_cut(RfJsonCutter *self, RfJsonBlock *block, GError **error)
{
    gboolean first = !self->started;
    if (first && !start(self, error))
        return FALSE;
    *block = (RfJsonBlock){rf_input_name(self->input), rf_grid_new(),
                           .offset = self->offset,     .line = self->lines + 1,
                           .in_array = self->in_array, .first = first};
    RfBuffer *text = &block->grid->text;
    gsize wanted = rf_batch_forced_rows() ? (gsize)rf_batch_forced_rows() * FORCED_BYTES_A_ROW : BLOCK_BYTES;
    for (; !block->length && !self->ended; wanted = MIN(wanted * 2, RF_MAX_ROW_BYTES)) {
        /* With room for the parser, which adds the text of the values that it has to spell anew. */
        char *to = rf_buffer_reserve(text, wanted * 2 - text->length + 1);
        gssize count =
            rf_input_read(self->input, self->offset + text->length, to, wanted - text->length, error);
        if (count < 0)
            return FALSE;
        text->length += (gsize)count;
        block->last = text->length < wanted;
        if (!block->last && !self->in_array)
            block->length = find_cut_between_lines(text->bytes, text->length);
        if (!block->last && !block->length)
            block->length = find_cut_by_depth(text->bytes, text->length, self->in_array);
        block->too_long = !block->length && text->length == RF_MAX_ROW_BYTES;
        self->ended = block->last || block->too_long;
    }
    block->length = self->ended ? text->length : block->length;
    text->bytes[block->length] = '\0';
    text->length = block->length + 1;
    rf_input_release(self->input, self->offset);
    self->offset += block->length;
    self->lines += rf_json_count_lines(text->bytes, block->length);
    return TRUE;
}
