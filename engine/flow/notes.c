#include "flow/notes.h"

#include "flow/flow-private.h"
#include "flow/json.h"

static JsonNode *notes_of(RfFlow *flow)
{
    return rf_json_member(flow->header, "notes");
}

gboolean rf_notes_check(JsonNode *notes, GError **error)
{
    for (guint i = 0; i < rf_json_length(notes); i++) {
        JsonNode *note = rf_json_element(notes, i);
        if (!rf_json_get_text(note, "text") || !rf_json_is_integer(rf_json_member(note, "x")) ||
            !rf_json_is_integer(rf_json_member(note, "y")))
            return rf_fail(error, RF_ERROR_FLOW,
                           "Note number %u needs a \"text\", and whole numbers as \"x\" and \"y\"", i + 1);
    }
    return TRUE;
}

guint rf_flow_n_notes(RfFlow *flow)
{
    return rf_json_length(notes_of(flow));
}

static int read_coordinate(JsonNode *note, const char *name)
{
    gint64 value = rf_json_get_integer(note, name);
    return (int)CLAMP(value, -RF_FARTHEST_POSITION, RF_FARTHEST_POSITION);
}

RfNote rf_flow_note(RfFlow *flow, guint index)
{
    JsonNode *note = rf_json_element(notes_of(flow), index);
    return (RfNote){rf_json_get_text(note, "text"), read_coordinate(note, "x"), read_coordinate(note, "y")};
}

static JsonNode *note_to_json(const RfNote *note)
{
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "text", note->text);
    rf_json_set_integer(object, "x", note->x);
    rf_json_set_integer(object, "y", note->y);
    return rf_json_seal_object(object);
}

void rf_flow_set_note(RfFlow *flow, guint index, const RfNote *note)
{
    guint count = rf_flow_n_notes(flow);
    g_return_if_fail(index <= count);
    JsonArray *list = json_array_new();
    for (guint i = 0; i <= count; i++) {
        if (i == index && note)
            json_array_add_element(list, note_to_json(note));
        else if (i != index && i < count)
            json_array_add_element(list, json_node_ref(rf_json_element(notes_of(flow), i)));
    }
    g_autoptr(JsonNode) notes = rf_json_seal_array(list);
    g_autoptr(JsonNode) header =
        rf_json_with_member(flow->header, "notes", rf_json_is_empty(notes) ? NULL : notes);
    if (!rf_json_equal(header, flow->header))
        rf_history_change_header(flow, g_steal_pointer(&header), RF_CHANGE_LOOKS);
}
