#include "formats/package.h"

#include "base/buffer.h"
#include "base/error.h"
#include "formats/library.h"
#include "formats/sonames.h"

#include <expat.h>
#include <zip.h>

enum {
    PIECE_BYTES = 64 << 10,
    AHEAD_BYTES = 256 << 10, /* past so much of a part, the next piece is unpacked while one is parsed */
    MOST_GROWTH = 200,
    ALWAYS_UNPACKED = 1 << 30,
    DEEPEST = 1000,
};

#define START_BYTES 8
#define ZIP_START "PK"
#define COMPOUND_START "\xd0\xcf\x11\xe0"

#define ZIP_FUNCTIONS(X) \
    X(zip_discard) \
    X(zip_error_fini) \
    X(zip_error_init) \
    X(zip_error_set) \
    X(zip_error_to_data) \
    X(zip_fclose) \
    X(zip_file_strerror) \
    X(zip_fopen_index) \
    X(zip_fread) \
    X(zip_get_num_entries) \
    X(zip_name_locate) \
    X(zip_open_from_source) \
    X(zip_source_free) \
    X(zip_source_function_create) \
    X(zip_source_seek_compute_offset) \
    X(zip_stat_index) \
    X(zip_strerror)

static struct {
    ZIP_FUNCTIONS(RF_LIBRARY_POINTER)
} libzip;

static RfLibrary library = {RF_LIBZIP, (const char *const[]){ZIP_FUNCTIONS(RF_LIBRARY_NAME) NULL}, &libzip};

struct RfPackage {
    RfInput *input;
    guint64 length, offset;
    zip_t *zip;
    zip_error_t zip_error;
    GError *read_error;
    GThread *unpacking; /* has all of the above to itself; it never outlasts the call that starts it */
};

struct RfPart {
    RfPackage *package;
    char *name;
    zip_file_t *file;
    guint64 length, offset;
    RfBuffer piece;
    zip_int64_t n_unpacked; /* into `piece`; negative on failure */
    gboolean has_piece;
    XML_Parser parser;
    RfPartHandlers handlers;
    gpointer data;
    guint depth;
    gboolean paused, last;
    GError *error;
};

static zip_int64_t serve_zip(void *state, void *data, zip_uint64_t length, zip_source_cmd_t command)
{
    RfPackage *self = state;
    zip_int64_t result = 0;
    switch (command) {
    case ZIP_SOURCE_READ:
        /* The first failure is kept, as the library may read on and then blame the file. */
        result =
            self->read_error ? -1 : rf_input_read(self->input, self->offset, data, length, &self->read_error);
        if (result < 0)
            libzip.zip_error_set(&self->zip_error, ZIP_ER_READ, 0);
        self->offset += (guint64)MAX(result, 0);
        return result;
    case ZIP_SOURCE_SEEK:
        result =
            libzip.zip_source_seek_compute_offset(self->offset, self->length, data, length, &self->zip_error);
        self->offset = result < 0 ? self->offset : (guint64)result;
        return MIN(result, 0);
    case ZIP_SOURCE_TELL:
        return (zip_int64_t)self->offset;
    case ZIP_SOURCE_STAT:
        ((zip_stat_t *)data)->size = self->length;
        ((zip_stat_t *)data)->valid |= ZIP_STAT_SIZE;
        return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR:
        return libzip.zip_error_to_data(&self->zip_error, data, length);
    case ZIP_SOURCE_SUPPORTS:
        return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    default:
        return 0;
    }
}

static void await_unpacking(RfPackage *self)
{
    g_clear_pointer(&self->unpacking, g_thread_join);
}

gboolean rf_package_fail(RfPackage *self, const char *fault, GError **error)
{
    await_unpacking(self);
    if (self->read_error) {
        g_propagate_error(error, g_error_copy(self->read_error));
        return FALSE;
    }
    return rf_input_check_unchanged(self->input, error) &&
           rf_fail(error, RF_ERROR_DATA, "The workbook %s is damaged: %s", rf_input_name(self->input), fault);
}

gboolean rf_may_be_workbook(RfInput *input)
{
    char start[START_BYTES + 1] = {0};
    return rf_input_read(input, 0, start, START_BYTES, NULL) < 0 || g_str_has_prefix(start, ZIP_START) ||
           g_str_has_prefix(start, COMPOUND_START);
}

/* A pipe's length is known only once it has been read. */
static gboolean check_kind(RfPackage *self, GError **error)
{
    const char *name = rf_input_name(self->input);
    char byte = 0;
    char start[START_BYTES + 1] = {0};
    if (rf_input_read(self->input, 0, start, START_BYTES, error) < 0 ||
        rf_input_read(self->input, RF_UNKNOWN_LENGTH / 2, &byte, 1, error) < 0)
        return FALSE;
    self->length = rf_input_length(self->input);
    if (!self->length)
        return rf_fail(error, RF_ERROR_DATA, "%s is empty", name);
    if (g_str_has_prefix(start, COMPOUND_START))
        return rf_fail(error, RF_ERROR_DATA,
                       "%s is in the old .xls format, or is encrypted with a password. Save it as .xlsx, "
                       "without a password",
                       name);
    return g_str_has_prefix(start, ZIP_START) ||
           rf_fail(error, RF_ERROR_DATA,
                   "%s is not an .xlsx workbook. If it is text, read it with Read CSV (read-csv)", name);
}

/* No part is read past the size that it declares, so the declared sizes are what counts. */
static gboolean check_growth(RfPackage *self, GError **error)
{
    guint64 room = MAX(self->length * MOST_GROWTH, ALWAYS_UNPACKED);
    zip_stat_t status;
    for (zip_int64_t i = 0; i < libzip.zip_get_num_entries(self->zip, 0); i++, room -= status.size)
        if (libzip.zip_stat_index(self->zip, (zip_uint64_t)i, 0, &status) != 0 || status.size > room)
            return rf_fail(
                error, RF_ERROR_LIMIT,
                "%s is past the limit for a workbook: it unpacks to over 200 times its size and 1 GB",
                rf_input_name(self->input));
    return TRUE;
}

RfPackage *rf_package_open(RfInput *input, GError **error)
{
    if (!rf_library_load(&library, error))
        return NULL;
    g_autoptr(RfPackage) self = g_new0(RfPackage, 1);
    self->input = rf_ref(input);
    libzip.zip_error_init(&self->zip_error);
    if (!check_kind(self, error))
        return NULL;
    zip_source_t *source = libzip.zip_source_function_create(serve_zip, self, &self->zip_error);
    if (!(self->zip = libzip.zip_open_from_source(source, ZIP_RDONLY, NULL))) {
        libzip.zip_source_free(source);
        rf_package_fail(self, "its list of contents cannot be read; the file may be cut off", error);
        return NULL;
    }
    return check_growth(self, error) ? g_steal_pointer(&self) : NULL;
}

void rf_package_free(RfPackage *self)
{
    if (self->zip)
        libzip.zip_discard(self->zip);
    libzip.zip_error_fini(&self->zip_error);
    g_clear_error(&self->read_error);
    rf_unref(self->input);
    g_free(self);
}

/* Some programs write backslashes, or another case than their links have. */
static zip_int64_t locate(RfPackage *self, const char *name)
{
    await_unpacking(self);
    zip_int64_t index = libzip.zip_name_locate(self->zip, name, ZIP_FL_NOCASE);
    g_autofree char *backslashed = g_strdelimit(g_strdup(name), "/", '\\');
    return index >= 0 ? index : libzip.zip_name_locate(self->zip, backslashed, ZIP_FL_NOCASE);
}

gboolean rf_package_has(RfPackage *self, const char *part)
{
    return locate(self, part) >= 0;
}

static inline const char *without_prefix(const char *name)
{
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

const char *rf_attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (g_str_equal(without_prefix(*attributes), name) && !g_str_has_prefix(*attributes, "xmlns:"))
            return attributes[1];
    return NULL;
}

static gboolean fail_in_part(const RfPart *self, const char *fault, GError **error)
{
    g_autofree char *message = g_strdup_printf("%s (%s)", fault, self->name);
    return rf_package_fail(self->package, message, error);
}

static void refuse(RfPart *self, const char *fault)
{
    GError *error = NULL;
    fail_in_part(self, fault, &error);
    rf_part_stop(self, error);
}

static void on_start(void *data, const char *name, const char **attributes)
{
    RfPart *self = data;
    if (++self->depth > DEEPEST)
        refuse(self, "its XML is nested too deeply");
    else if (self->handlers.start)
        self->handlers.start(self->data, without_prefix(name), attributes);
}

static void on_end(void *data, const char *name)
{
    RfPart *self = data;
    self->depth--;
    if (self->handlers.end)
        self->handlers.end(self->data, without_prefix(name));
}

static void on_text(void *data, const char *bytes, int length)
{
    RfPart *self = data;
    if (self->handlers.text)
        self->handlers.text(self->data, bytes, (gsize)length);
}

/* The format forbids it, and without it there are no entities to expand. */
static void on_doctype(void *data, const char *name, const char *system, const char *public, int has_subset)
{
    refuse(data, "it has a document type declaration, which workbooks may not have");
}

RfPart *rf_part_open(RfPackage *package, const char *name, const RfPartHandlers *handlers, gpointer data,
                     GError **error)
{
    g_autoptr(RfPart) self = g_new(RfPart, 1);
    *self = (RfPart){package, g_strdup(name), .parser = XML_ParserCreate(NULL), .handlers = *handlers,
                     .data = data};
    zip_int64_t index = locate(package, name);
    zip_stat_t status;
    if (index < 0 || libzip.zip_stat_index(package->zip, (zip_uint64_t)index, 0, &status) != 0 ||
        !(self->file = libzip.zip_fopen_index(package->zip, (zip_uint64_t)index, 0))) {
        fail_in_part(self, index < 0 ? "a part is missing" : libzip.zip_strerror(package->zip), error);
        return NULL;
    }
    self->length = status.size;
    XML_SetUserData(self->parser, self);
    XML_SetElementHandler(self->parser, on_start, on_end);
    XML_SetCharacterDataHandler(self->parser, on_text);
    XML_SetStartDoctypeDeclHandler(self->parser, on_doctype);
    return g_steal_pointer(&self);
}

void rf_part_free(RfPart *self)
{
    /* A handler of another part may be the caller. */
    await_unpacking(self->package);
    if (self->file)
        libzip.zip_fclose(self->file);
    XML_ParserFree(self->parser);
    rf_buffer_clear(&self->piece);
    g_clear_error(&self->error);
    g_free(self->name);
    g_free(self);
}

void rf_part_pause(RfPart *self)
{
    XML_StopParser(self->parser, XML_TRUE);
}

void rf_part_stop(RfPart *self, GError *error)
{
    g_propagate_error(self->error ? NULL : &self->error, error);
    XML_StopParser(self->parser, XML_FALSE);
}

static gboolean conclude(RfPart *self, enum XML_Status status, GError **error)
{
    self->paused = status == XML_STATUS_SUSPENDED;
    if (self->error) {
        g_propagate_error(error, g_steal_pointer(&self->error));
        return FALSE;
    }
    return status != XML_STATUS_ERROR ||
           fail_in_part(self, XML_ErrorString(XML_GetErrorCode(self->parser)), error);
}

static gpointer unpack_piece(gpointer data)
{
    RfPart *self = data;
    self->n_unpacked = libzip.zip_fread(self->file, self->piece.bytes, self->piece.length);
    return NULL;
}

/* Expat starts an unfinished tag again with every piece, so the pieces grow with it. */
static void plan_piece(RfPart *self, guint64 pending)
{
    gsize wanted = MAX(pending, self->offset < AHEAD_BYTES ? PIECE_BYTES : AHEAD_BYTES);
    self->piece.length = 0;
    rf_buffer_reserve(&self->piece, wanted);
    self->piece.length = wanted;
}

gboolean rf_part_advance(RfPart *self, GError **error)
{
    /* A handler of another part may be the caller. */
    await_unpacking(self->package);
    if (self->paused)
        return conclude(self, XML_ResumeParser(self->parser), error);
    guint64 pending = self->offset - (guint64)MAX(XML_GetCurrentByteIndex(self->parser), 0);
    if (pending < RF_MAX_ROW_BYTES && !self->has_piece) {
        plan_piece(self, pending);
        unpack_piece(self);
    }
    void *buffer = pending < RF_MAX_ROW_BYTES ? XML_GetBuffer(self->parser, (int)self->piece.length) : NULL;
    if (!buffer)
        return fail_in_part(self, "a tag is longer than the limit of 64 MB", error);
    zip_int64_t count = self->n_unpacked;
    if (count < 0)
        return fail_in_part(self, libzip.zip_file_strerror(self->file), error);
    if ((self->offset += (guint64)count) > self->length)
        return fail_in_part(self, "a part unpacks to more than it declares", error);
    memcpy(buffer, self->piece.bytes, (gsize)count);
    self->last = !count;
    if (count && self->offset >= AHEAD_BYTES) {
        plan_piece(self, pending);
        self->package->unpacking = g_thread_try_new("unpack", unpack_piece, self, NULL);
    }
    self->has_piece = self->package->unpacking != NULL;
    enum XML_Status status = XML_ParseBuffer(self->parser, (int)count, self->last);
    await_unpacking(self->package);
    return conclude(self, status, error);
}

gboolean rf_part_has_ended(const RfPart *self)
{
    return self->last && !self->paused;
}

double rf_part_progress(const RfPart *self)
{
    return self->length ? (double)self->offset / (double)self->length : 1;
}

gboolean rf_package_parse(RfPackage *package, const char *name, const RfPartHandlers *handlers, gpointer data,
                          GError **error)
{
    g_autoptr(RfPart) part = rf_part_open(package, name, handlers, data, error);
    while (part && !rf_part_has_ended(part))
        if (!rf_part_advance(part, error))
            return FALSE;
    return part != NULL;
}
