#pragma once

#include "plan/links.h"
#include "store/workspace.h"

/* The workspace's *notes* of which incremental sources were appended to which tables. A mark is found by a
 * flow's path and a step's id, but a note by the source and the table alone, so it outlasts a rename. A note
 * is {"mark": the name of the file that has it, "output": the id in that, "flow": its path}. */

/* The file of the notes for the table of `output`; NULL unless that step appends to one. Whoever reads or
 * writes it has it locked. */
char *rf_appends_path(const RfWorkspace *workspace, const RfLinkedStep *output);

/* The note of this very source and table, or NULL. Adds to `alike`, which frees them, the notes of what may
 * be these two before they were moved or copied. */
JsonNode *rf_appends_find(const char *path, const RfLinkedStep *source, const RfLinkedStep *output,
                          GPtrArray *alike);

/* Notes that the mark named `mark` now tells how much of `source` the table has. */
gboolean rf_appends_note(const char *path, const RfLinkedStep *source, const RfLinkedStep *output,
                         const char *flow_path, const char *mark, gboolean adds_rows, GError **error);
