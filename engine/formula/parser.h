#pragma once

#include "formula/binder.h"

/* Reads the text of the binder's tree, which is valid UTF-8, and returns its root. */
RfNode *rf_parse(RfBinder *binder);
