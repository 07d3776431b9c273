#include "model/examples.h"

#include "base/replacement.h"

#include <glib/gi18n.h>

static char *folder_for(const char *name)
{
    const char *documents = g_get_user_special_dir(G_USER_DIRECTORY_DOCUMENTS);
    /* Translators: the name of a folder among the user's documents. */
    return documents ? g_build_filename(documents, _("Riffle Examples"), name, NULL)
                     : g_build_filename(g_get_user_data_dir(), "riffle-examples", name, NULL);
}

static gboolean copy_file(const char *resource, const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(GBytes) bytes = g_resources_lookup_data(resource, G_RESOURCE_LOOKUP_FLAGS_NONE, error);
    return bytes && rf_replace_file(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

char *rf_example_copy(const char *resource_folder, const char *name, GError **error)
{
    g_autofree char *from = g_strjoin("/", resource_folder, name, NULL);
    g_autofree char *to = folder_for(name);
    g_auto(GStrv) files = g_resources_enumerate_children(from, G_RESOURCE_LOOKUP_FLAGS_NONE, error);
    if (!files)
        return NULL;
    for (GStrv file = files; *file; file++) {
        g_autofree char *resource = g_strjoin("/", from, *file, NULL);
        g_autofree char *path = g_build_filename(to, *file, NULL);
        if (!copy_file(resource, path, error))
            return NULL;
    }
    return g_strconcat(to, G_DIR_SEPARATOR_S, name, ".riffle", NULL);
}
