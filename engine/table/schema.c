#include "table/schema.h"

#include "base/error.h"

/* The names that one schema added to those it was copied with. A copy shares them, so it costs no hashing. */
typedef struct Names Names;
struct Names {
    RfShared shared;
    Names *inherited;
    guint n_inherited;    /* the schema that `inherited` belongs to may have grown since */
    GHashTable *indexes;  /* name to index + 1; owns the names */
    GHashTable *suffixes; /* a name that was taken, to the last suffix that it got */
};

struct RfSchema {
    RfShared shared;
    GArray *fields;
    Names *names;
    gboolean own_names;
};

static void clear_names(gpointer data)
{
    Names *names = data;
    g_hash_table_unref(names->indexes);
    g_hash_table_unref(names->suffixes);
    rf_unref(names->inherited);
}

static void clear_schema(gpointer data)
{
    RfSchema *schema = data;
    g_array_unref(schema->fields);
    rf_unref(schema->names);
}

RfSchema *rf_schema_new(void)
{
    RfSchema *schema = rf_shared_new(sizeof *schema, clear_schema);
    schema->fields = g_array_new(FALSE, FALSE, sizeof(RfField));
    return schema;
}

RfSchema *rf_schema_copy(RfSchema *schema)
{
    RfSchema *copy = rf_schema_new();
    g_array_append_vals(copy->fields, schema->fields->data, schema->fields->len);
    copy->names = rf_ref(schema->names);
    return copy;
}

static char *unused_name(RfSchema *schema, const char *name)
{
    if (rf_schema_find_exact(schema, name) < 0)
        return g_strdup(name);
    guint suffix = MAX(GPOINTER_TO_UINT(g_hash_table_lookup(schema->names->suffixes, name)), 1);
    char *numbered = NULL;
    do {
        g_free(numbered);
        numbered = g_strdup_printf("%s_%u", name, ++suffix);
    } while (rf_schema_find_exact(schema, numbered) >= 0);
    g_hash_table_insert(schema->names->suffixes, g_strdup(name), GUINT_TO_POINTER(suffix));
    return numbered;
}

guint rf_schema_add(RfSchema *schema, const RfField *field)
{
    if (!schema->own_names) {
        Names *names = rf_shared_new(sizeof *names, clear_names);
        names->inherited = schema->names;
        names->n_inherited = schema->fields->len;
        names->indexes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        names->suffixes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        schema->names = names;
        schema->own_names = TRUE;
    }
    RfField added = *field;
    char *name = unused_name(schema, field->name);
    added.name = name;
    g_array_append_val(schema->fields, added);
    g_hash_table_insert(schema->names->indexes, name, GUINT_TO_POINTER(schema->fields->len));
    return schema->fields->len - 1;
}

void rf_schema_set_type(RfSchema *schema, guint index, RfType type, gboolean untyped)
{
    rf_schema_set_field(schema, index, &(RfField){.type = type, .untyped = untyped});
}

void rf_schema_set_field(RfSchema *schema, guint index, const RfField *field)
{
    RfField *own = &g_array_index(schema->fields, RfField, index);
    *own = (RfField){own->name, field->type, field->untyped, field->doubt};
}

guint rf_schema_length(const RfSchema *schema)
{
    return schema->fields->len;
}

const RfField *rf_schema_field(const RfSchema *schema, guint index)
{
    g_assert(index < schema->fields->len);
    return &g_array_index(schema->fields, RfField, index);
}

int rf_schema_find_exact(const RfSchema *schema, const char *name)
{
    guint visible = schema->fields->len;
    for (const Names *names = schema->names; names; visible = names->n_inherited, names = names->inherited) {
        guint number = GPOINTER_TO_UINT(g_hash_table_lookup(names->indexes, name));
        if (number && number <= visible)
            return (int)number - 1;
    }
    return -1;
}

char *rf_loose_name(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *decomposed = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL);
    g_autofree char *folded = g_utf8_casefold(decomposed, -1);
    return g_strstrip(g_utf8_normalize(folded, -1, G_NORMALIZE_NFD));
}

/* `loose` is from rf_loose_name(). Most names differ from it in a plain first letter, and need no more work.
 */
static gboolean matches_loosely(const char *name, const char *loose)
{
    if (g_ascii_isalnum(name[0]) && g_ascii_tolower(name[0]) != loose[0])
        return FALSE;
    gsize length = strlen(name);
    if (length && g_str_is_ascii(name) && !g_ascii_isspace(name[0]) && !g_ascii_isspace(name[length - 1]))
        return g_ascii_strcasecmp(name, loose) == 0;
    g_autofree char *own = rf_loose_name(name);
    return g_str_equal(own, loose);
}

static void fail_missing(const RfSchema *schema, const char *name, GError **error)
{
    g_autofree const char **names = g_new(const char *, schema->fields->len + 1);
    for (guint i = 0; i < schema->fields->len; i++)
        names[i] = rf_schema_field(schema, i)->name;
    const char *nearest = rf_nearest_name(name, names, schema->fields->len);
    if (nearest)
        rf_fail(error, RF_ERROR_FLOW, "There is no column “%s”. Did you mean “%s”?", name, nearest);
    else
        rf_fail(error, RF_ERROR_FLOW, "There is no column “%s”", name);
}

int rf_schema_find(const RfSchema *schema, const char *name, GError **error)
{
    int found = rf_schema_find_exact(schema, name);
    if (found >= 0)
        return found;
    g_autofree char *wanted = rf_loose_name(name);
    for (guint i = 0; i < schema->fields->len; i++) {
        if (!matches_loosely(rf_schema_field(schema, i)->name, wanted))
            continue;
        if (found >= 0) {
            rf_fail(error, RF_ERROR_FLOW, "“%s” could be the column “%s” or “%s”: spell it exactly", name,
                    rf_schema_field(schema, (guint)found)->name, rf_schema_field(schema, i)->name);
            return -1;
        }
        found = (int)i;
    }
    if (found < 0 && error)
        fail_missing(schema, name, error);
    return found;
}

void rf_field_combine(RfField *field, const RfField *other)
{
    if (other->untyped)
        return;
    field->type = field->untyped || field->type == other->type ? other->type : RF_TYPE_TEXT;
    field->untyped = FALSE;
    field->doubt = rf_doubt_combine(field->doubt, other->doubt);
}

static const struct {
    const char *name;
    const char *reason;
} doubts[RF_N_DOUBTS] = {
    [RF_DOUBT_DATE_ORDER] = {"date_order", "may have the day or the month first. Set date_order to dmy or "
                                           "mdy in the step that reads them, or give to_date() a format"},
    [RF_DOUBT_DECIMAL] = {"decimal",
                          "may have a mark for decimals or for thousands, as in 1,234. Set decimal to "
                          "\".\" or \",\" in the step that reads them"},
    [RF_DOUBT_THOUSANDS] = {"thousands",
                            "are text from a file with decimal commas, where 1.234 is over a thousand. "
                            "Make the column a number in the types of the step that reads it"},
    [RF_DOUBT_CURRENCIES] = {"currencies", "are in more than one currency. To take the amounts alone, use "
                                           "to_number(to_text(…))"},
};

const char *rf_doubt_name(RfDoubt doubt)
{
    return doubts[doubt].name;
}

RfDoubt rf_doubt_from_name(const char *name)
{
    for (RfDoubt doubt = RF_DOUBT_NONE; doubt < RF_N_DOUBTS; doubt++)
        if (g_strcmp0(name, doubts[doubt].name) == 0)
            return doubt;
    return RF_DOUBT_NONE;
}

gboolean rf_field_check_values(const RfField *field, GError **error)
{
    return !field->doubt ||
           rf_fail(error, RF_ERROR_DATA, "The values in “%s” %s", field->name, doubts[field->doubt].reason);
}

gboolean rf_field_check_order(const RfField *field, GError **error)
{
    return field->doubt > RF_DOUBT_DECIMAL || rf_field_check_values(field, error);
}
