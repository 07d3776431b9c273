#pragma once

#include <glib.h>

/* What a source found for a setting that was left absent, for its form to show. */
typedef struct {
    const char *setting; /* static */
    char *json;          /* the value; NULL if the data leaves it open, so that the user must be asked */
} RfDetected;

/* Adds to `*list`, an array of RfDetected that is made if it is NULL. Takes over `json`. */
void rf_detected_add(GArray **list, const char *setting, char *json);
/* NULL if `list`, which may be NULL, has nothing on the setting. */
const RfDetected *rf_detected_find(const GArray *list, const char *setting);
