#pragma once

#include "command.h"

/* Prints riffle(1), as roff. */
RfExit rf_print_manual(const RfCommand *const *commands, gsize n_commands);
