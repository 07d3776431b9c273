#pragma once

#include "table/schema.h"

#include <json-glib/json-glib.h>

/* JSON in which numbers keep their spelling. One that is no integer of 64 bits is held in a string node that
 * is not UTF-8, so ask these functions what a value is.
 *
 * The nodes made here are sealed, and threads may share them with json_node_ref(), which is atomic. The
 * counts of a JsonObject or a JsonArray are not: never take a reference to those. */

JsonNode *rf_json_new_text(const char *text);
JsonNode *rf_json_new_boolean(gboolean value);
JsonNode *rf_json_new_integer(gint64 value);
/* NULL unless JSON spells a number so. */
JsonNode *rf_json_new_number(const char *spelling);
/* A number or a boolean if `typed` is spelled as one, else text. */
JsonNode *rf_json_from_typed(const char *typed);

/* These accept NULL. */
gboolean rf_json_is_text(JsonNode *node);
gboolean rf_json_is_number(JsonNode *node);
gboolean rf_json_is_integer(JsonNode *node);
gboolean rf_json_is_boolean(JsonNode *node);
/* Absent, null, or text, a list or a map with nothing in it. */
gboolean rf_json_is_empty(JsonNode *node);
/* Text, a number or a boolean as it is spelled; NULL for anything else. */
char *rf_json_written(JsonNode *node);
/* Whether the two would be saved alike. */
gboolean rf_json_equal(JsonNode *a, JsonNode *b);

/* A sealed copy that shares nothing with `node`. With `numbers`, each integer stands for the spelling at that
 * index. */
JsonNode *rf_json_seal_copy(JsonNode *node, const GPtrArray *numbers);
/* Both take over their argument. */
JsonNode *rf_json_seal_object(JsonObject *object);
JsonNode *rf_json_seal_array(JsonArray *array);

/* A member of an object node; NULL if either is absent. */
JsonNode *rf_json_member(JsonNode *object, const char *name);
/* A new object like `object` (may be NULL) but for one member, which NULL removes. `value` is sealed. */
JsonNode *rf_json_with_member(JsonNode *object, const char *name, JsonNode *value);

typedef struct {
    const char *name;
    JsonNode *value;
    JsonObjectIter iter;
} RfJsonMember;

/* Loops over the members of an object node, which may be NULL, in their order. */
#define RF_JSON_FOR_MEMBERS(member, object) \
    for (RfJsonMember member = {0}; rf_json_next_member(object, &(member));)
gboolean rf_json_next_member(JsonNode *object, RfJsonMember *member);

/* Strict JSON within RF_MAX_NESTING, with no key twice in an object. Errors name the line. */
JsonNode *rf_json_parse(const char *text, gsize length, GError **error);
/* Indented, with a final line end. */
char *rf_json_to_text(JsonNode *node);
/* On one line. */
char *rf_json_to_line(JsonNode *node);

/* A member of what may be any node, or NULL. One that is absent or of another kind is NULL or 0. */
const char *rf_json_get_text(JsonNode *object, const char *name);
gint64 rf_json_get_integer(JsonNode *object, const char *name);
gboolean rf_json_get_boolean(JsonNode *object, const char *name);
/* Also 0 for a number that no run can have taken, which a damaged file may hold. */
double rf_json_get_seconds(JsonNode *object, const char *name);
/* The length and the elements of what may be any node. */
guint rf_json_length(JsonNode *array);
JsonNode *rf_json_element(JsonNode *array, guint index);

/* For building records. Text that is NULL is left out, and bytes that are not UTF-8 are replaced. */
void rf_json_set_text(JsonObject *object, const char *name, const char *text);
void rf_json_set_integer(JsonObject *object, const char *name, gint64 value);
void rf_json_set_seconds(JsonObject *object, const char *name, double seconds);

/* [{"name", "type"}], with "untyped" and "doubt" where they apply. Reading gives NULL for anything else. */
JsonNode *rf_schema_to_json(const RfSchema *schema);
RfSchema *rf_schema_from_json(JsonNode *columns);
