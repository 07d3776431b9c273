#pragma once

#include <glib.h>

/* A private temporary folder, for another program that needs its files to have names. It is locked while it
 * is in use, so the next one with the same prefix deletes any that a killed process left. */
typedef struct RfScratch RfScratch;

/* `parent` is NULL for the system's temporary folder. */
RfScratch *rf_scratch_new(const char *parent, const char *prefix, GError **error);
const char *rf_scratch_path(const RfScratch *scratch);
void rf_scratch_free(RfScratch *scratch);
