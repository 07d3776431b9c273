#pragma once

#include "grid/scrolling.h"

/* A list of any length whose rows are equally high. Only those in view have widgets; GtkListView keeps 200,
 * which take several frames to make. */
#define RF_TYPE_ROW_LIST (rf_row_list_get_type())
G_DECLARE_FINAL_TYPE(RfRowList, rf_row_list, RF, ROW_LIST, RfScrolling)

/* Fills an empty row, and returns its parts in a block that the list frees. */
typedef gpointer (*RfMakeRow)(gpointer owner, GtkBox *row);
typedef void (*RfShowRow)(gpointer owner, gpointer parts, guint index);

RfRowList *rf_row_list_new(const char *label, RfMakeRow make, RfShowRow show, gpointer owner);
/* The list in a scrolled window. */
GtkWidget *rf_row_list_wrap(RfRowList *self);

/* Shows every row afresh. */
void rf_row_list_set_length(RfRowList *self, guint length);
/* Shows those from `first` to `last` afresh. */
void rf_row_list_refresh(RfRowList *self, guint first, guint last);
void rf_row_list_reveal(RfRowList *self, guint index);
