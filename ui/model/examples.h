#pragma once

#include <gio/gio.h>

/* Makes the user's own copy of an example, whose files are in a folder of the resources, and gives the path
 * of its flow. Files that are there from an earlier time stay as they are. Not for the main thread. */
char *rf_example_copy(const char *resource_folder, const char *name, GError **error);
