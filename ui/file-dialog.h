#pragma once

#include <gtk/gtk.h>

typedef enum {
    RF_FILES_FLOWS = 1 << 0,
    RF_FILES_DATA = 1 << 1,
    RF_FILES_DATABASES = 1 << 2, /* by itself */
} RfFileKinds;

/* Not called if the dialog is cancelled, or if `owner` has left its window by then. */
typedef void (*RfFileChosen)(gpointer owner, const char *path);

/* Asks for a file on behalf of the widget `owner`. `start` is the folder to show or, when saving, the path to
 * propose; it may be NULL. */
void rf_file_dialog_show(gpointer owner, const char *title, GtkFileChooserAction action, RfFileKinds kinds,
                         const char *start, RfFileChosen chosen);
