#include "sql/relation.h"

#include "flow/json.h"
#include "formula/sql-terms.h"

JsonNode *rf_sql_relation_to_json(const RfSqlRelation *relation)
{
    JsonArray *cells = json_array_new();
    for (guint i = 0; i < rf_schema_length(relation->schema); i++) {
        const RfSqlCell *cell = &relation->cells[i];
        JsonObject *object = json_object_new();
        json_object_set_boolean_member(object, "text", cell->text != NULL);
        json_object_set_boolean_member(object, "may_mismatch", cell->may_mismatch);
        json_object_set_boolean_member(object, "zoned", cell->zoned);
        json_object_set_boolean_member(object, "opaque", cell->opaque);
        json_object_set_boolean_member(object, "inexact", cell->inexact);
        json_object_set_int_member(object, "digits", cell->digits);
        json_object_set_int_member(object, "scale", cell->scale);
        json_array_add_object_element(cells, object);
    }
    JsonObject *object = json_object_new();
    json_object_set_member(object, "columns", rf_schema_to_json(relation->schema));
    json_object_set_array_member(object, "cells", cells);
    json_object_set_boolean_member(object, "order_is_list", relation->order_is_list);
    json_object_set_boolean_member(object, "has_origin", relation->has_origin);
    return rf_json_seal_object(object);
}

gboolean rf_sql_relation_from_json(RfSqlRelation *relation, RfSqlWriter *writer, JsonNode *description)
{
    g_autoptr(RfSchema) schema = rf_schema_from_json(rf_json_member(description, "columns"));
    JsonNode *described = rf_json_member(description, "cells");
    if (!schema || rf_json_length(described) != rf_schema_length(schema))
        return FALSE;
    RfSqlCell *cells = RF_SQL_NEW(writer, RfSqlCell, rf_schema_length(schema));
    for (guint i = 0; i < rf_schema_length(schema); i++) {
        JsonNode *cell = rf_json_element(described, i);
        cells[i] = (RfSqlCell){
            .type = rf_schema_field(schema, i)->type,
            .value = RF_SQL_PRINT(writer, "c%u", i),
            .text = rf_json_get_boolean(cell, "text") ? RF_SQL_PRINT(writer, "w%u", i) : NULL,
            .may_mismatch = rf_json_get_boolean(cell, "may_mismatch"),
            .zoned = rf_json_get_boolean(cell, "zoned"),
            .opaque = rf_json_get_boolean(cell, "opaque"),
            .inexact = rf_json_get_boolean(cell, "inexact"),
            .digits = (int)CLAMP(rf_json_get_integer(cell, "digits"), 0, RF_SQL_PRECISION),
            .scale = (int)CLAMP(rf_json_get_integer(cell, "scale"), 0, RF_SQL_PRECISION),
        };
        if (!cells[i].text && (cells[i].may_mismatch || cells[i].zoned))
            return FALSE;
    }
    *relation = (RfSqlRelation){.schema = g_steal_pointer(&schema),
                                .cells = cells,
                                .order_is_list = rf_json_get_boolean(description, "order_is_list"),
                                .has_origin = rf_json_get_boolean(description, "has_origin")};
    return TRUE;
}
