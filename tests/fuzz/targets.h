#pragma once

#include "exec/operator.h"
#include "flow/flow.h"
#include "flow/json.h"
#include "table/table.h"

/* Each target takes any bytes, and aborts if the engine goes wrong on them. */
typedef struct {
    const char *name; /* also that of its folder under seeds */
    void (*check)(RfText bytes);
} FuzzTarget;

extern const FuzzTarget fuzz_targets[]; /* ends with {NULL} */

void fuzz_csv(RfText bytes);
void fuzz_formula(RfText bytes);
void fuzz_flow(RfText bytes);
void fuzz_report(RfText bytes);
void fuzz_workbook(RfText bytes);
void fuzz_stored(RfText bytes);

/* A path in a folder of this process's own, which is gone when it exits. */
char *fuzz_path(const char *name);
/* Writes a file there, and returns its path. */
char *fuzz_write(const char *name, RfText bytes);
/* Takes the bytes up to the next form feed off the front. */
RfText fuzz_take_part(RfText *bytes);
/* Takes a first line of "#!" and a JSON object off the front; NULL if there is none. */
JsonNode *fuzz_take_settings(RfText *bytes);

/* The columns, and each cell's state and written form, both as it came and from its value. */
void fuzz_describe_table(GString *to, RfTable *table);
/* That for all the rows of a source, which it takes over; or else the error. */
char *fuzz_drain(RfOperator *source);
/* That for a file as the step for its suffix reads it, in batches of `rows` (0 for the usual size). */
char *fuzz_read(const char *path, JsonNode *settings, guint rows);
