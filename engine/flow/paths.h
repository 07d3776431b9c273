#pragma once

#include <glib.h>

/* The absolute path of the folder that `path` is in, with links followed as far as it exists. */
char *rf_path_folder(const char *path);

/* The file that `path` leads to from `folder`, which has no links in it. */
char *rf_path_resolve(const char *folder, const char *path);

/* The way from `folder` to `path`, both absolute; `path` itself if they share nothing but the root. */
char *rf_path_relative(const char *folder, const char *path);

/* In a setting, ${name} is a parameter and $${ is a plain ${. Escaping spells a real path so; expanding puts
 * in `parameters` (name to text), whose own text is not looked into. */
char *rf_path_escape(const char *path);
char *rf_path_expand(const char *setting, GHashTable *parameters, GError **error);

/* Whether a path names a place that only Spark reaches: hdfs://…, s3a://… or file:/…. It may be NULL. */
gboolean rf_path_is_uri(const char *path);
/* What follows such a path's scheme and server; any other path as it is. */
const char *rf_path_past_server(const char *path);
/* Refuses one with a password in it, which would be repeated in records. */
gboolean rf_path_check_uri(const char *path, GError **error);

/* Whether Spark's commands for files, which cannot quote, take the path as it is. */
#define RF_PLAIN_PATH_SIGNS "/:@._-=+~"
gboolean rf_path_is_plain(const char *path);
