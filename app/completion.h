#pragma once

#include "command.h"

/* Prints, a line each, what the last of `words` could become; they are those after "riffle". A line that
 * starts with a colon asks the shell for names instead: ":flows", ":files" or ":folders". */
RfExit rf_print_completions(const RfCommand *const *commands, gsize n_commands, char **words);
