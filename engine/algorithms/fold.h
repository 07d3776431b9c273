#pragma once

#include "table/column.h"

/* The `texts` of a column without their case and, if asked, their accents, as a sealed text column. Text
 * that is not empty stays so. */
RfColumn *rf_fold_texts(const RfColumn *column, gboolean accents);
