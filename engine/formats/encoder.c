#include "formats/encoder.h"

#include "base/error.h"
#include "base/utf8.h"
#include "formats/row-place.h"

struct RfEncoder {
    char *encoding;
    GConverter *converter; /* NULL for UTF-8 */
    gboolean marked;
    gboolean started;
    RfBuffer encoded;
};

/* -1 if it does not fit. */
static gssize encoded_length(const char *encoding, RfText text)
{
    gsize length = 0;
    g_autofree char *bytes =
        g_convert(text.bytes, (gssize)text.length, encoding, "UTF-8", NULL, &length, NULL);
    return bytes ? (gssize)length : -1;
}

/* Plain UTF-16 writes a mark by itself, which makes its first character the longest. */
static gboolean wants_mark(const char *encoding)
{
    return encoded_length(encoding, rf_text(RF_BYTE_ORDER_MARK)) > 0 &&
           encoded_length(encoding, rf_text("aa")) == 2 * encoded_length(encoding, rf_text("a"));
}

RfEncoder *rf_encoder_new(const char *encoding, gboolean marked, GError **error)
{
    g_autoptr(RfEncoder) self = g_new0(RfEncoder, 1);
    self->encoding = g_strdup(encoding && *encoding ? encoding : "UTF-8");
    if (g_ascii_strcasecmp(self->encoding, "UTF-8") != 0 &&
        !(self->converter = (GConverter *)g_charset_converter_new(self->encoding, "UTF-8", NULL))) {
        rf_fail(error, RF_ERROR_FLOW, "The encoding “%s” is not known; try UTF-8, windows-1252 or UTF-16",
                self->encoding);
        return NULL;
    }
    self->marked = marked && wants_mark(self->encoding);
    return g_steal_pointer(&self);
}

void rf_encoder_free(RfEncoder *self)
{
    if (!self)
        return;
    g_clear_object(&self->converter);
    rf_buffer_clear(&self->encoded);
    g_free(self->encoding);
    g_free(self);
}

void rf_encoder_reset(RfEncoder *self)
{
    self->started = FALSE;
    if (self->converter)
        g_converter_reset(self->converter);
}

static gboolean append(RfEncoder *self, RfText text)
{
    if (!self->converter)
        rf_buffer_append(&self->encoded, text.bytes, text.length);
    while (self->converter && text.length) {
        gsize room = text.length * 2 + RF_PADDING;
        gsize taken = 0;
        gsize made = 0;
        if (g_converter_convert(self->converter, text.bytes, text.length,
                                rf_buffer_reserve(&self->encoded, room), room, G_CONVERTER_NO_FLAGS, &taken,
                                &made, NULL) == G_CONVERTER_ERROR)
            return FALSE;
        self->encoded.length += made;
        text = (RfText){text.bytes + taken, text.length - taken};
    }
    return TRUE;
}

gboolean rf_encoder_encode(RfEncoder *self, RfText *text)
{
    gboolean marks = self->marked && !self->started;
    self->started = TRUE;
    if (!self->converter && !marks)
        return TRUE;
    self->encoded.length = 0;
    if ((marks && !append(self, rf_text(RF_BYTE_ORDER_MARK))) || !append(self, *text))
        return FALSE;
    *text = (RfText){self->encoded.bytes, self->encoded.length};
    return TRUE;
}

static gboolean fail_value(const RfEncoder *self, const char *column, RfBatch *batch, guint row, RfText value,
                           GError **error)
{
    g_autofree char *quoted = rf_text_quote(value);
    g_autofree char *place = batch ? rf_row_place(batch, row) : g_strdup("");
    return rf_fail(error, RF_ERROR_DATA, "%sIn the column “%s”, %s cannot be written in the encoding %s",
                   place, column, quoted, self->encoding);
}

gboolean rf_encoder_fail(const RfEncoder *self, const RfSchema *schema, RfBatch *batch, GError **error)
{
    for (guint row = 0; row < (batch ? batch->n_rows : 1); row++) {
        for (guint column = 0; column < rf_schema_length(schema); column++) {
            const char *name = rf_schema_field(schema, column)->name;
            RfText value = batch ? rf_batch_written(batch, column)->texts[row] : rf_text(name);
            if (encoded_length(self->encoding, value) < 0)
                return fail_value(self, name, batch, row, value, error);
        }
    }
    return rf_fail(error, RF_ERROR_FLOW,
                   "The delimiter or the date format cannot be written in the encoding %s", self->encoding);
}
