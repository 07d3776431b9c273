#pragma once

#include "formats/input.h"

/* The zip archive of a workbook, and its XML parts as streams. One thread at a time. */
typedef struct RfPackage RfPackage;

/* Says what the file is if it is no zip archive, and refuses one past the limit for unpacking. */
RfPackage *rf_package_open(RfInput *input, GError **error);
void rf_package_free(RfPackage *package);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfPackage, rf_package_free)

gboolean rf_package_has(RfPackage *package, const char *part);
/* Whether the file starts as a workbook of any age does, or cannot be read. */
gboolean rf_may_be_workbook(RfInput *input);

typedef struct RfPart RfPart;

/* Elements are named without their prefix. Each function may be NULL. */
typedef struct {
    void (*start)(gpointer data, const char *name, const char **attributes);
    void (*end)(gpointer data, const char *name);
    void (*text)(gpointer data, const char *bytes, gsize length);
} RfPartHandlers;

/* Must be freed before its package. */
RfPart *rf_part_open(RfPackage *package, const char *name, const RfPartHandlers *handlers, gpointer data,
                     GError **error);
void rf_part_free(RfPart *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RfPart, rf_part_free)

/* Parses a few more kilobytes, or up to where a handler pauses. Not once it has ended. */
gboolean rf_part_advance(RfPart *part, GError **error);
gboolean rf_part_has_ended(const RfPart *part);
/* From 0 to 1. */
double rf_part_progress(const RfPart *part);
/* For handlers. The second takes over `error`. */
void rf_part_pause(RfPart *part);
void rf_part_stop(RfPart *part, GError *error);

/* All of a part in one call. */
gboolean rf_package_parse(RfPackage *package, const char *name, const RfPartHandlers *handlers, gpointer data,
                          GError **error);

/* The attribute of this name, under any prefix; or NULL. */
const char *rf_attribute(const char **attributes, const char *name);

/* Fails with "FILE is damaged: FAULT". */
gboolean rf_package_fail(RfPackage *package, const char *fault, GError **error);
