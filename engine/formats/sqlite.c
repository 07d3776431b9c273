#include "formats/sqlite.h"

#include "base/error.h"
#include "base/file.h"
#include "base/unfinished.h"

#include <errno.h>

enum {
    STEPS_BETWEEN_CHECKS = 20000,
    LOCK_RETRY_MICROSECONDS = 10000,
    LOCK_RETRIES = 1500,
    LONGEST_PATH = 4096,
};

/* SQLite's own folder for temporary files is one for the whole process, so each folder gets a VFS that
 * names them itself. A file's name must last as long as the file, and is kept after it. */
typedef struct {
    sqlite3_vfs vfs;
    sqlite3_vfs *system;
    char *folder;
} FolderVfs;

static int open_in_folder(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *out_flags)
{
    const FolderVfs *self = (FolderVfs *)vfs;
    if (!name) {
        char *own = memset((char *)file + self->system->szOsFile, 0, LONGEST_PATH);
        g_autofree char *path = rf_unfinished_path(self->folder, RF_UNFINISHED);
        rf_remove_abandoned(self->folder, RF_UNFINISHED);
        g_strlcpy(own, path, LONGEST_PATH - 2);
        name = own;
    }
    return self->system->xOpen(self->system, name, file, flags, out_flags);
}

static const char *vfs_for(const char *folder)
{
    static GMutex lock;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    sqlite3_vfs *found = sqlite3_vfs_find(folder);
    if (found)
        return found->zName;
    FolderVfs *self = g_new(FolderVfs, 1);
    self->system = sqlite3_vfs_find(NULL);
    self->vfs = *self->system;
    self->vfs.zName = self->folder = g_strdup(folder);
    self->vfs.szOsFile += LONGEST_PATH;
    self->vfs.xOpen = open_in_folder;
    sqlite3_vfs_register(&self->vfs, FALSE);
    return self->folder;
}

static int is_cancelled(void *data)
{
    return g_cancellable_is_cancelled(((RfSqlite *)data)->cancellable);
}

static int wait_for_lock(void *data, int tries)
{
    g_usleep(LOCK_RETRY_MICROSECONDS);
    return tries < LOCK_RETRIES && !is_cancelled(data);
}

static gboolean is_one_of(const char *name, const char *first, const char *second)
{
    return g_ascii_strcasecmp(name, first) == 0 || g_ascii_strcasecmp(name, second) == 0;
}

static int authorize(void *data, int action, const char *first, const char *second, const char *database,
                     const char *trigger)
{
    const RfSqlite *self = data;
    if (action == SQLITE_ATTACH ||
        (action == SQLITE_FUNCTION && is_one_of(second, "load_extension", "fts3_tokenizer")))
        return SQLITE_DENY;
    if (!self->tables || action == SQLITE_SELECT || action == SQLITE_FUNCTION || action == SQLITE_RECURSIVE)
        return SQLITE_OK;
    if (action != SQLITE_READ)
        return SQLITE_DENY;
    GHashTable *columns = g_hash_table_lookup(self->tables, first);
    if (columns)
        g_hash_table_add(columns, g_strdup(second));
    /* Without a column, it only counts rows, perhaps those of a WITH clause. */
    return columns || !*second || is_one_of(first, "json_each", "json_tree") ? SQLITE_OK : SQLITE_DENY;
}

RfSqlite *rf_sqlite_open(const char *path, gboolean writing, const char *temp_dir, GCancellable *cancellable,
                         GError **error)
{
    if (temp_dir && g_mkdir_with_parents(temp_dir, 0700) != 0) {
        rf_fail_errno(error, "make a temporary file in", temp_dir);
        return NULL;
    }
    g_autoptr(RfSqlite) self = g_new0(RfSqlite, 1);
    self->name = path ? g_filename_display_name(path) : NULL;
    g_set_object(&self->cancellable, cancellable);
    int flags = writing ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    /* Counting memory takes a global lock for each allocation. It can only be turned off before the first
     * use. */
    static gsize configured;
    if (g_once_init_enter(&configured)) {
        sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
        g_once_init_leave(&configured, TRUE);
    }
    if (sqlite3_open_v2(path ? path : "", &self->handle, flags | SQLITE_OPEN_NOMUTEX,
                        vfs_for(rf_temporary_folder(temp_dir))) != SQLITE_OK) {
        errno = sqlite3_system_errno(self->handle);
        if (errno && path)
            rf_fail_errno(error, "open", path);
        else
            rf_sqlite_fail(self, error);
        return NULL;
    }
    /* Or a misspelled "column" would be taken for text. */
    sqlite3_db_config(self->handle, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_db_config(self->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_limit(self->handle, SQLITE_LIMIT_LENGTH, 2 * RF_MAX_ROW_BYTES);
    sqlite3_set_authorizer(self->handle, authorize, self);
    sqlite3_progress_handler(self->handle, STEPS_BETWEEN_CHECKS, is_cancelled, self);
    sqlite3_busy_handler(self->handle, wait_for_lock, self);
    return g_steal_pointer(&self);
}

void rf_sqlite_close(RfSqlite *self)
{
    if (!self)
        return;
    sqlite3_close_v2(self->handle);
    g_clear_object(&self->cancellable);
    g_clear_pointer(&self->tables, g_hash_table_unref);
    g_free(self->name);
    g_free(self);
}

gboolean rf_sqlite_fail(RfSqlite *self, GError **error)
{
    if (g_cancellable_set_error_if_cancelled(self->cancellable, error))
        return FALSE;
    int code = sqlite3_errcode(self->handle);
    g_autofree char *message = g_utf8_make_valid(sqlite3_errmsg(self->handle), -1);
    if (code == SQLITE_BUSY)
        return rf_fail(error, RF_ERROR_FILE, "%s is locked by another program", self->name);
    if (code == SQLITE_CANTOPEN)
        return rf_fail(error, RF_ERROR_FILE,
                       "%s: %s. Its folder, or that for temporary files, may be full or read-only",
                       self->name ? self->name : "SQLite", message);
    if (code == SQLITE_TOOBIG)
        return rf_fail(error, RF_ERROR_LIMIT, "%s: a value is past the limit of 64 MB for a row",
                       self->name ? self->name : "SQLite");
    if (code == SQLITE_AUTH || g_str_has_prefix(message, "not authorized"))
        return rf_fail(error, RF_ERROR_FLOW, "The query must be one SELECT, and may only read %s (%s)",
                       self->name ? self->name : "the step's inputs", message);
    return rf_fail(error, RF_ERROR_DATA, "%s: %s", self->name ? self->name : "SQLite", message);
}

static sqlite3_stmt *prepare(RfSqlite *self, const char *format, va_list arguments, GError **error)
{
    char *sql = sqlite3_vmprintf(format, arguments);
    sqlite3_stmt *statement = NULL;
    if (sqlite3_prepare_v2(self->handle, sql, -1, &statement, NULL) != SQLITE_OK)
        rf_sqlite_fail(self, error);
    sqlite3_free(sql);
    return statement;
}

sqlite3_stmt *rf_sqlite_prepare(RfSqlite *self, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sqlite3_stmt *statement = prepare(self, format, arguments, error);
    va_end(arguments);
    return statement;
}

static GStrv ask(RfSqlite *self, const char *format, va_list arguments, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = prepare(self, format, arguments, error);
    if (!statement)
        return NULL;
    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    int status = SQLITE_OK;
    while ((status = sqlite3_step(statement)) == SQLITE_ROW) {
        for (int i = 0; i < sqlite3_column_count(statement); i++) {
            const char *text = (const char *)sqlite3_column_text(statement, i);
            g_strv_builder_add(cells, text ? text : "");
        }
    }
    return status == SQLITE_DONE || rf_sqlite_fail(self, error) ? g_strv_builder_end(cells) : NULL;
}

GStrv rf_sqlite_ask(RfSqlite *self, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    GStrv cells = ask(self, format, arguments, error);
    va_end(arguments);
    return cells;
}

gboolean rf_sqlite_run(RfSqlite *self, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_auto(GStrv) cells = ask(self, format, arguments, error);
    va_end(arguments);
    return cells != NULL;
}

static gboolean bind_parameter(sqlite3_stmt *statement, int index, GHashTable *parameters, GError **error)
{
    const char *name = sqlite3_bind_parameter_name(statement, index);
    const RfValue *value =
        name && *name == '$' && parameters ? g_hash_table_lookup(parameters, name + 1) : NULL;
    if (!value)
        return rf_fail(error, RF_ERROR_FLOW, "There is no parameter %s for this query", name ? name : "?");
    char scratch[RF_WRITTEN_MAX];
    RfText text = rf_value_written(value, scratch);
    g_autofree char *written = g_strndup(text.bytes, text.length);
    if (value->type == RF_TYPE_TEXT)
        sqlite3_bind_text(statement, index, g_steal_pointer(&written), -1, g_free);
    else if (value->detail || value->text.length)
        sqlite3_bind_double(statement, index, g_ascii_strtod(written, NULL));
    else
        sqlite3_bind_int64(statement, index, value->value);
    return TRUE;
}

sqlite3_stmt *rf_sqlite_prepare_query(RfSqlite *self, const char *query, GHashTable *parameters,
                                      GError **error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(sqlite3_stmt) second = NULL;
    const char *rest = NULL;
    if (sqlite3_prepare_v2(self->handle, query, -1, &statement, &rest) != SQLITE_OK) {
        rf_sqlite_fail(self, error);
        return NULL;
    }
    if (!statement || !sqlite3_stmt_readonly(statement) || !sqlite3_column_count(statement) ||
        sqlite3_prepare_v2(self->handle, rest, -1, &second, NULL) != SQLITE_OK || second) {
        rf_fail(error, RF_ERROR_FLOW, "The query must be one SELECT, which only reads");
        return NULL;
    }
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++)
        if (!bind_parameter(statement, i, parameters, error))
            return NULL;
    return g_steal_pointer(&statement);
}

static int note_table(void *tables, int action, const char *table, const char *column, const char *database,
                      const char *trigger)
{
    if (action == SQLITE_READ && !g_ptr_array_find_with_equal_func(tables, table, g_str_equal, NULL))
        g_ptr_array_add(tables, g_strdup(table));
    return action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK;
}

GPtrArray *rf_sqlite_tables_read(RfSqlite *self, const char *query)
{
    GPtrArray *tables = g_ptr_array_new_with_free_func(g_free);
    sqlite3_set_authorizer(self->handle, note_table, tables);
    sqlite3_finalize(rf_sqlite_prepare(self, NULL, "%s", query));
    sqlite3_set_authorizer(self->handle, authorize, self);
    return tables;
}

static gboolean mentions(const char *declared, const char *word)
{
    return declared && sqlite3_strlike(word, declared, 0) == 0;
}

RfAffinity rf_sqlite_affinity(const char *declared)
{
    if (mentions(declared, "%INT%"))
        return RF_AFFINITY_NUMERIC;
    if (mentions(declared, "%CHAR%") || mentions(declared, "%CLOB%") || mentions(declared, "%TEXT%"))
        return RF_AFFINITY_TEXT;
    if (!declared || !*declared || mentions(declared, "%BLOB%"))
        return RF_AFFINITY_NONE;
    return mentions(declared, "%REAL%") || mentions(declared, "%FLOA%") || mentions(declared, "%DOUB%")
               ? RF_AFFINITY_REAL
               : RF_AFFINITY_NUMERIC;
}

RfType rf_sqlite_declared_type(const char *declared)
{
    static const struct {
        const char *pattern;
        RfType type;
    } types[] = {
        {"BOOL%", RF_TYPE_BOOLEAN}, {"DATETIME%", RF_TYPE_DATETIME}, {"TIMESTAMP%", RF_TYPE_DATETIME},
        {"DATE%", RF_TYPE_DATE},    {"DECIMAL%", RF_TYPE_NUMBER},    {"NUMERIC%", RF_TYPE_NUMBER},
        {"%INT", RF_TYPE_NUMBER},   {"%INTEGER%", RF_TYPE_NUMBER},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (mentions(declared, types[i].pattern))
            return types[i].type;
    RfAffinity affinity = rf_sqlite_affinity(declared);
    return affinity == RF_AFFINITY_TEXT   ? RF_TYPE_TEXT
           : affinity == RF_AFFINITY_REAL ? RF_TYPE_NUMBER
                                          : RF_N_TYPES;
}
