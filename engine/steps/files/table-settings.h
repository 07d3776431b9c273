#pragma once

#include "formats/type-votes.h"
#include "steps/files/file-source.h"

/* The settings that say where a table lies in a CSV file or a sheet, and how its values are spelled. */

extern const RfChoice rf_header_choices[], rf_decimal_choices[], rf_date_order_choices[];

/* clang-format off */
#define RF_TABLE_SETTINGS \
    {"header", RF_SETTING_VALUE, "Header", \
     "Whether the first row has the columns' names (true or false), or how many rows have them. Without a " \
     "header, the columns are column_1, column_2 and so on.", \
     .empty_label = "Detect", .choices = rf_header_choices}, \
    {"skip_rows", RF_SETTING_INTEGER, "Rows to skip", "How many rows, such as titles, come before the table.", \
     RF_SETTING_ADVANCED, .empty_label = "Detect"}, \
    {"skip_footer", RF_SETTING_INTEGER, "Rows to skip at the end", \
     "How many rows, such as totals or notes, come after the table. With 0, a totals row is kept.", \
     RF_SETTING_ADVANCED, .empty_label = "Detect"}, \
    {"decimal", RF_SETTING_CHOICE, "Decimal mark", "The character before a number's fraction.", \
     RF_SETTING_ADVANCED, .empty_label = "Detect", .choices = rf_decimal_choices}, \
    {"date_order", RF_SETTING_CHOICE, "Date order", "Whether 02/03/2024 is in March or in February.", \
     RF_SETTING_ADVANCED, .empty_label = "Detect", .choices = rf_date_order_choices}
/* clang-format on */

/* Those settings; `empty_values` and `types` are left for rf_source_file_table_options(). */
gboolean rf_table_settings_read(RfStep *step, RfTableOptions *options, GError **error);
/* `settings` with what the file's source adds to them. */
RfTableOptions rf_source_file_table_options(const RfSourceFile *file, const RfTableOptions *settings);

/* Adds to the file's `detected` what was found for those settings, and asks for those that its `schema` has a
 * doubt about. */
void rf_source_file_detected_table(RfSourceFile *file, guint header_rows, guint64 skip_rows,
                                   const RfConventions *conventions);
/* Adds a setting whose value is text; NULL adds nothing. */
void rf_source_file_detected_text(RfSourceFile *file, const char *setting, const char *text);
