#pragma once

#include "plan/links.h"

/* A message, or NULL, for each step: whether it writes what the flow also reads or writes, by any spelling or
 * link. */
GPtrArray *rf_find_clashes(const RfLinks *links);

/* Why a step must not write its folder of parts, or NULL. */
char *rf_find_folder_clash(const RfLinks *links, guint index);
/* The same for an output or a source at an address. */
char *rf_find_address_clash(const RfLinks *links, guint index);

/* The file or server whose parts a step uses, as text that all its spellings share; or NULL. Their names are
 * added to `names`, which frees them. */
char *rf_find_home_of_parts(const RfLinkedStep *linked, GPtrArray *names);
