#pragma once

/* What steps count for inspection with rf_task_measure(); see table/watch.h for those that any step has. */

/* Of a join or a lookup with keys. */
#define RF_MEASURE_LEFT_ROWS "left-rows"
#define RF_MEASURE_RIGHT_ROWS "right-rows"
#define RF_MEASURE_MATCHED_ROWS "matched-rows"
/* Left rows with several partners, whose key an earlier left row had too. By the first key column. */
#define RF_MEASURE_REPEATED_KEYS "repeated-keys"
/* The unmatched left rows that were looked at; those that nearly match, by the column that differs; those
 * that differ in nothing but case; and, with no count, an example of what one nearly matches. */
#define RF_MEASURE_UNMATCHED_SEEN "unmatched-seen"
#define RF_MEASURE_NEAR_MISSES "near-misses"
#define RF_MEASURE_CASE_MISSES "case-misses"
#define RF_MEASURE_NEAR_PARTNER "near-partner"

/* Of a union, by column. */
#define RF_MEASURE_NUMBERS_MADE_TEXT "numbers-made-text"

/* Of a sample by class. */
#define RF_MEASURE_CLASSES "classes"
#define RF_MEASURE_DROPPED_CLASSES "dropped-classes"
#define RF_MEASURE_SHORT_CLASSES "short-classes"

/* Of a source. */
#define RF_MEASURE_NOT_DATA_ROWS "not-data-rows"
