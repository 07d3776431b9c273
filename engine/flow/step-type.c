#include "flow/step-type.h"

const char *rf_category_label(RfCategory category)
{
    static const char *const labels[RF_N_CATEGORIES] = {
        [RF_CATEGORY_FILES] = "Read and Write", [RF_CATEGORY_ROWS] = "Rows",
        [RF_CATEGORY_COLUMNS] = "Columns",      [RF_CATEGORY_ARRANGE] = "Arrange",
        [RF_CATEGORY_COMBINE] = "Combine",      [RF_CATEGORY_SUMMARIZE] = "Summarize",
        [RF_CATEGORY_FLOWS] = "Sub-flows",
    };
    return labels[category];
}
