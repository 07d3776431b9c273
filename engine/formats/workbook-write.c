#include "formats/workbook-write.h"

#include "base/buffer.h"
#include "base/error.h"
#include "base/file.h"
#include "base/scratch.h"
#include "base/unfinished.h"
#include "formats/library.h"
#include "formats/sonames.h"

#include <errno.h>
#include <locale.h>
#include <unistd.h>
#include <xlsxwriter.h>

enum {
    COPY_BYTES = 1 << 20,
    FIXED_CREATION = 946684800, /* the same rows give the same bytes */
};

#define XLSX_FUNCTIONS(X) \
    X(format_set_bold) \
    X(format_set_num_format) \
    X(lxw_strerror) \
    X(lxw_workbook_free) \
    X(workbook_add_format) \
    X(workbook_add_worksheet) \
    X(workbook_close) \
    X(workbook_new_opt) \
    X(workbook_set_properties) \
    X(worksheet_freeze_panes) \
    X(worksheet_set_column) \
    X(worksheet_write_boolean) \
    X(worksheet_write_number) \
    X(worksheet_write_string)

static struct {
    XLSX_FUNCTIONS(RF_LIBRARY_POINTER)
} xlsx;

static RfLibrary library = {RF_LIBXLSXWRITER, (const char *const[]){XLSX_FUNCTIONS(RF_LIBRARY_NAME) NULL},
                            &xlsx};

typedef struct {
    lxw_workbook *workbook;
    lxw_format *bold;
    lxw_format *formats[RF_N_NUMBER_STYLES];
    GCancellable *cancellable;

    lxw_worksheet *sheet;
    lxw_row_t row;
    lxw_col_t n_columns;
    guint8 *widths;
} Book;

static void add_formats(Book *book)
{
    static const char *const codes[RF_N_NUMBER_STYLES] = {[RF_STYLE_DATE] = "yyyy-mm-dd",
                                                          [RF_STYLE_DATETIME] = "yyyy-mm-dd hh:mm:ss",
                                                          [RF_STYLE_MILLISECONDS] =
                                                              "yyyy-mm-dd hh:mm:ss.000"};
    book->bold = xlsx.workbook_add_format(book->workbook);
    xlsx.format_set_bold(book->bold);
    for (int style = 0; style < RF_N_NUMBER_STYLES; style++) {
        if (style == RF_STYLE_GENERAL)
            continue;
        g_autofree char *places = g_strdup_printf("%.*f", style, 0.0);
        book->formats[style] = xlsx.workbook_add_format(book->workbook);
        xlsx.format_set_num_format(book->formats[style], codes[style] ? codes[style] : places);
    }
}

static gboolean check_library(lxw_error code, GError **error)
{
    return !code || rf_fail(error, RF_ERROR_FILE, "Could not make the workbook: %s", xlsx.lxw_strerror(code));
}

static lxw_error write_rows(Book *book, const char *at, const char *end)
{
    lxw_error code = LXW_NO_ERROR;
    for (; at < end && !code; book->row++) {
        for (lxw_col_t column = 0; column < book->n_columns && !code; column++) {
            guint8 style = (guint8)*at++, width = (guint8)*at++;
            double number = 0;
            book->widths[column] = MAX(book->widths[column], width);
            if (style == RF_STYLE_TEXT) {
                code = xlsx.worksheet_write_string(book->sheet, book->row, column, at,
                                                   book->row ? NULL : book->bold);
                at += strlen(at) + 1;
            } else if (style != RF_STYLE_EMPTY) {
                memcpy(&number, at, sizeof number);
                at += sizeof number;
                code = style == RF_STYLE_BOOLEAN
                           ? xlsx.worksheet_write_boolean(book->sheet, book->row, column, number != 0, NULL)
                           : xlsx.worksheet_write_number(book->sheet, book->row, column, number,
                                                         book->formats[style]);
            }
        }
    }
    return code;
}

static gboolean write_sheet(Book *book, const RfSheetDraft *draft, GError **error)
{
    g_autofree guint8 *widths = book->widths = g_new0(guint8, rf_schema_length(draft->schema) + 1);
    g_auto(RfBuffer) cells = {0};
    book->n_columns = (lxw_col_t)rf_schema_length(draft->schema);
    book->row = 0;
    if (!(book->sheet = xlsx.workbook_add_worksheet(book->workbook, draft->name)))
        return rf_fail_errno(error, "make the sheet", draft->name);
    xlsx.worksheet_freeze_panes(book->sheet, 1, 0);
    for (guint64 i = 0, offset = 0; i < draft->lengths->len; i++) {
        gsize length = g_array_index(draft->lengths, gsize, i);
        if (rf_read_at(draft->fd, rf_buffer_reserve(&cells, length), length, offset) != (gssize)length)
            return rf_fail_errno(error, "read the temporary file for the sheet", draft->name);
        if (g_cancellable_set_error_if_cancelled(book->cancellable, error) ||
            !check_library(write_rows(book, cells.bytes, cells.bytes + length), error))
            return FALSE;
        offset += length;
    }
    /* A date or a number that does not fit its column shows as ####. */
    for (lxw_col_t column = 0; column < book->n_columns; column++)
        xlsx.worksheet_set_column(book->sheet, column, column, MAX(widths[column] + 2, LXW_DEF_COL_WIDTH),
                                  NULL);
    return !ferror(book->sheet->optimize_tmpfile) ||
           rf_fail_errno(error, "write a temporary file for the sheet", draft->name);
}

/* The library prints numbers with the thread's decimal mark. Returns the locale to restore. */
static locale_t use_plain_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", NULL));
}

static void restore_locale(locale_t before)
{
    freelocale(uselocale(before));
}

/* The library takes paths. Its temporary files have names for a moment, so they get a folder that is known to
 * be unfinished. Shared: rf_ref(), rf_unref(). */
typedef struct {
    RfShared shared;
    RfScratch *scratch;
    int fd; /* of the archive */
    lxw_workbook *workbook;
} Packing;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Packing, rf_unref)

static void clear_packing(gpointer data)
{
    Packing *self = data;
    rf_scratch_free(self->scratch);
    if (self->fd >= 0)
        close(self->fd);
}

static Packing *new_packing(const char *temp_dir, GError **error)
{
    g_autoptr(Packing) self = rf_shared_new(sizeof *self, clear_packing);
    if ((self->fd = rf_temporary_file(temp_dir, error)) < 0)
        return NULL;
    self->scratch = rf_scratch_new(rf_temporary_folder(temp_dir), RF_UNFINISHED, error);
    return self->scratch ? g_steal_pointer(&self) : NULL;
}

static void pack(GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
    const Packing *packing = data;
    GError *error = NULL;
    locale_t before = use_plain_locale();
    /* The library does not check its writes to temporary files. */
    errno = 0;
    lxw_error code = xlsx.workbook_close(packing->workbook);
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO)
        rf_fail_errno(&error, "write a temporary file in", rf_scratch_path(packing->scratch));
    else
        check_library(code, &error);
    restore_locale(before);
    if (error)
        g_task_return_error(task, error);
    else
        g_task_return_boolean(task, TRUE);
}

/* Packing cannot be stopped, so a job that is cancelled leaves it to end by itself. */
static gboolean pack_aside(Packing *packing, GCancellable *cancellable, GError **error)
{
    g_autoptr(GTask) task = g_task_new(NULL, cancellable, NULL, NULL);
    g_task_set_task_data(task, rf_ref(packing), rf_unref);
    g_task_set_return_on_cancel(task, TRUE);
    g_task_run_in_thread_sync(task, pack);
    /* The process may end before the task does. */
    rf_remove_whole(rf_scratch_path(packing->scratch));
    return g_task_propagate_boolean(task, error);
}

static gboolean write_book(const GPtrArray *drafts, Packing *packing, GCancellable *cancellable,
                           GError **error)
{
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", packing->fd);
    guint64 length = 0;
    for (guint i = 0; i < drafts->len; i++)
        length += ((const RfSheetDraft *)drafts->pdata[i])->length;
    /* Some programs cannot open large archives' format, so it is only for XML that may pass 4 GB. */
    lxw_workbook_options options = {TRUE, (char *)rf_scratch_path(packing->scratch),
                                    .use_zip64 = length > G_MAXUINT32 / 16};
    Book book = {xlsx.workbook_new_opt(path, &options), .cancellable = cancellable};
    xlsx.workbook_set_properties(book.workbook, &(lxw_doc_properties){.created = FIXED_CREATION});
    add_formats(&book);
    for (guint i = 0; i < drafts->len; i++) {
        if (!write_sheet(&book, drafts->pdata[i], error)) {
            lxw_worksheet *sheet = NULL;
            LXW_FOREACH_WORKSHEET(sheet, book.workbook)
            (void)fclose(sheet->optimize_tmpfile);
            xlsx.lxw_workbook_free(book.workbook);
            return FALSE;
        }
    }
    packing->workbook = book.workbook;
    return pack_aside(packing, cancellable, error);
}

static gboolean copy_out(int fd, RfReplacement *file, GError **error)
{
    g_autofree char *bytes = g_malloc(COPY_BYTES);
    gssize count = 0;
    for (guint64 offset = 0; (count = rf_read_at(fd, bytes, COPY_BYTES, offset)) > 0;
         offset += (guint64)count)
        if (!rf_replacement_write(file, bytes, (gsize)count, error))
            return FALSE;
    return !count || rf_fail_errno(error, "read", "a temporary file");
}

gboolean rf_workbook_write(const GPtrArray *drafts, RfReplacement *file, GCancellable *cancellable,
                           GError **error)
{
    if (!rf_library_load(&library, error))
        return FALSE;
    g_autoptr(Packing) packing = new_packing(((const RfSheetDraft *)drafts->pdata[0])->temp_dir, error);
    if (!packing)
        return FALSE;
    locale_t before = use_plain_locale();
    gboolean written = write_book(drafts, packing, cancellable, error);
    restore_locale(before);
    return written && copy_out(packing->fd, file, error);
}
