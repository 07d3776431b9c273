#pragma once

#include "table/value.h"

/* 1,234,567 */
char *rf_word_number(guint64 number);
/* 1.2 M */
char *rf_word_short_number(guint64 number);
/* `phrase` comes from ngettext(), and has a %s for the number. */
char *rf_word_counted(const char *phrase, guint64 number);
/* "1 row", "1,200 rows" */
char *rf_word_rows(guint64 number);
char *rf_word_seconds(double seconds);
/* "10 MB", in the powers of 1024 that settings use. */
char *rf_word_bytes(guint64 bytes);

/* "number", in the user's language. */
const char *rf_word_type(RfType type);
/* Two to four characters that stand for a type beside a column's name. */
const char *rf_word_type_mark(RfType type);

/* The start of a cell's text as valid UTF-8 on one line. */
char *rf_word_one_line(RfText text, gsize most_bytes);
char *rf_word_first_sentence(const char *text);
/* A step's error without the names that its settings have in the file, which the form never shows. */
char *rf_word_problem(const char *message);
