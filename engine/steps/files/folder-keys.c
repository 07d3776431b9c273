/* Columns from folders named key=value. */
#include "flow/paths.h"
#include "steps/files/file-source-private.h"
#include "table/spelling.h"

/* How Hive and Spark spell an empty key. */
#define DEFAULT_PARTITION "__HIVE_DEFAULT_PARTITION__"

/* A percent sign that starts no code, or codes that make no UTF-8, are taken as they stand. */
static RfText decode(const char *spelled, RfArena *arena)
{
    g_autoptr(GBytes) bytes = g_uri_unescape_bytes(spelled, -1, NULL, NULL);
    gsize length = 0;
    const char *decoded = bytes ? g_bytes_get_data(bytes, &length) : NULL;
    gboolean valid = decoded != NULL;
    for (const char *at = decoded; valid && at < decoded + length; at++)
        valid = g_utf8_validate_len(at, (gsize)(decoded + length - at), &at) || !*at;
    if (valid)
        return rf_arena_copy(arena, (RfText){decoded, length});
    g_autofree char *plain = g_utf8_make_valid(spelled, -1);
    return rf_arena_copy(arena, rf_text(plain));
}

static RfColumn *find_key(GPtrArray *columns, GPtrArray *names, const char *spelled, guint n_files)
{
    g_auto(RfArena) arena = {0};
    RfText decoded = decode(spelled, &arena);
    g_autofree char *name = g_strndup(decoded.bytes, decoded.length);
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(names, name, g_str_equal, &index))
        return columns->pdata[index];
    RfColumn *column = rf_column_new(RF_TYPE_TEXT, n_files);
    for (guint row = 0; row < n_files; row++)
        rf_column_set_empty(column, row);
    g_ptr_array_add(names, g_steal_pointer(&name));
    g_ptr_array_add(columns, column);
    return column;
}

GPtrArray *rf_folder_keys(const GPtrArray *files, const char *folder, GPtrArray *names)
{
    GPtrArray *columns = g_ptr_array_new_with_free_func(rf_unref);
    for (guint row = 0; row < files->len; row++) {
        const RfSourceFile *file = files->pdata[row];
        if (!file->path || !strchr(file->path, '='))
            continue;
        g_autofree char *way = rf_path_relative(folder, file->path);
        g_auto(GStrv) parts = g_strsplit(way, "/", -1);
        for (char **part = parts; part[0] && part[1]; part++) {
            char *value = strchr(*part, '=');
            if (!value || value == *part)
                continue;
            *value++ = '\0';
            RfColumn *column = find_key(columns, names, *part, files->len);
            if (*value && !g_str_equal(value, DEFAULT_PARTITION))
                rf_column_set_text(column, row, decode(value, &column->arena));
        }
    }
    for (guint i = 0; i < columns->len; i++)
        rf_column_seal(columns->pdata[i]);
    return columns;
}

RfField rf_folder_key_field(RfColumn *texts)
{
    gboolean has_values = FALSE;
    for (guint row = 0; row < texts->length; row++)
        has_values |= texts->states[row] == RF_VALID && !rf_text_is_marker(texts->texts[row]);
    for (RfType type = RF_TYPE_NUMBER; has_values && type < RF_N_TYPES; type++) {
        g_autoptr(RfColumn) values = rf_column_read(texts, type, RF_READ_STRICTLY);
        g_autoptr(RfColumn) written = rf_column_write(values);
        guint row = 0;
        while (row < texts->length &&
               (rf_state_is_empty(values->states[row]) ||
                (values->states[row] == RF_VALID && rf_text_equal(written->texts[row], texts->texts[row]))))
            row++;
        if (row == texts->length)
            return (RfField){.type = type};
    }
    return (RfField){.type = RF_TYPE_TEXT, .untyped = !has_values};
}
