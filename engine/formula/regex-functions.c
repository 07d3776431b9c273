#include "base/error.h"
#include "formula/binder.h"
#include "formula/characters.h"
#include "formula/evaluate.h"
#include "formula/operators.h"
#include "formula/regex.h"

/* The pattern in use, kept from row to row. */
typedef struct {
    RfText pattern;
    guint n_groups;
    RfMatcher *matcher;
} Search;

static void search_free(gpointer data)
{
    rf_matcher_free(((Search *)data)->matcher);
    g_free(data);
}

static Search *start_search(RfWork *work, const RfValue *arguments, GError **error)
{
    Search *search = work->state;
    RfText pattern = arguments[1].text;
    RfRegex *constant = work->node->prepared;
    if (!search || (!constant && !rf_text_equal(search->pattern, pattern))) {
        g_autoptr(RfRegex) regex = constant ? rf_ref(constant) : rf_regex_new(pattern, error);
        if (!regex)
            return NULL;
        g_clear_pointer(&work->state, search_free);
        work->state = search = g_new(Search, 1);
        work->free_state = search_free;
        *search = (Search){pattern, rf_regex_n_groups(regex), rf_matcher_new(regex)};
    }
    rf_matcher_start(search->matcher, arguments[0].text);
    return search;
}

static gboolean check_group(gint64 group, guint n_groups, GError **error)
{
    return (group >= 0 && group <= n_groups) ||
           rf_fail(error, RF_ERROR_FORMULA, "The pattern has no group %" G_GINT64_FORMAT, group);
}

static RfValue fail_with(RfWork *work, const GError *error)
{
    return rf_work_fail(work, "%s", error->message);
}

static RfValue matches(RfWork *work, const RfValue *arguments)
{
    g_autoptr(GError) error = NULL;
    Search *search = start_search(work, arguments, &error);
    gboolean found = search && rf_matcher_next(search->matcher, &error);
    return error ? fail_with(work, error) : rf_value_of_truth(found);
}

static RfValue extract(RfWork *work, const RfValue *arguments)
{
    g_autoptr(GError) error = NULL;
    gint64 group = work->n_arguments > 2 ? arguments[2].value : 0;
    Search *search = start_search(work, arguments, &error);
    if (search && check_group(group, search->n_groups, &error) && rf_matcher_next(search->matcher, &error))
        return rf_value_of_text(rf_matcher_group(search->matcher, (guint)group));
    return error ? fail_with(work, error) : rf_value_of_text(RF_NO_TEXT);
}

/* \1 is a group, and so is $1 if the pattern has that many; \\ and \$ are those characters. */
static gboolean append_replacement(RfBuffer *to, RfText replacement, const Search *search, GError **error)
{
    for (gsize i = 0; i < replacement.length && to->length <= RF_MAX_ROW_BYTES; i++) {
        char sign = replacement.bytes[i];
        char next = i + 1 < replacement.length ? replacement.bytes[i + 1] : ' ';
        int group = sign == '\\' || sign == '$' ? g_ascii_digit_value(next) : -1;
        if (sign == '\\' ? group >= 0 : group > 0 && (guint)group <= search->n_groups) {
            if (!check_group(group, search->n_groups, error))
                return FALSE;
            rf_buffer_append_text(to, rf_matcher_group(search->matcher, (guint)group));
            i++;
        } else {
            i += sign == '\\' && (next == '\\' || next == '$');
            rf_buffer_append(to, replacement.bytes + i, 1);
        }
    }
    return TRUE;
}

static RfValue replace(RfWork *work, const RfValue *arguments)
{
    g_autoptr(GError) error = NULL;
    Search *search = start_search(work, arguments, &error);
    RfText rest = arguments[0].text;
    while (search && work->buffer.length <= RF_MAX_ROW_BYTES && rf_matcher_next(search->matcher, &error)) {
        RfText match = rf_matcher_group(search->matcher, 0);
        gsize before = (gsize)(match.bytes - rest.bytes);
        rf_buffer_append_text(&work->buffer, (RfText){rest.bytes, before});
        rest = rf_text_skip(rest, before + match.length);
        if (!append_replacement(&work->buffer, arguments[2].text, search, &error))
            break;
    }
    if (error)
        return fail_with(work, error);
    rf_buffer_append_text(&work->buffer, rest);
    return rf_work_text(work);
}

static RfNode *bind_pattern(RfBinder *binder, RfNode *node)
{
    const RfNode *pattern = node->arguments[1];
    if (pattern->kind != RF_NODE_CONSTANT)
        return node;
    g_autoptr(GError) error = NULL;
    node->free_prepared = rf_unref;
    if (!(node->prepared = rf_regex_new(pattern->value.text, &error)))
        return rf_bind_fail_with(binder, pattern, error);

    const RfNode *group = node->arguments[node->n_arguments - 1];
    if (group->literal && group->type == RF_TYPE_NUMBER && !group->value.detail &&
        !check_group(group->value.value, rf_regex_n_groups(node->prepared), &error))
        return rf_bind_fail_with(binder, group, error);
    return node;
}

gboolean rf_formula_may_run_away(const RfFormula *formula)
{
    g_autoptr(GPtrArray) nodes = rf_node_list(formula->root);
    for (guint i = 0; i < nodes->len; i++) {
        const RfNode *node = nodes->pdata[i];
        if (node->kind == RF_NODE_FUNCTION && node->function->bind == bind_pattern)
            return TRUE;
    }
    return FALSE;
}

const RfFunction rf_regex_functions[] = {
    {{"regex_matches", "regex_matches(text, pattern)",
      "Whether a regular expression matches anywhere in the text.",
      "regex_matches('INV-0042', '^[A-Z]+-\\d{4}$')", "true", "Text"},
     "TT",
     .type = RF_TYPE_BOOLEAN,
     .bind = bind_pattern,
     .cell = matches},
    {{"regex_extract", "regex_extract(text, pattern[, group])",
      "The first match of a regular expression, or one of its groups in parentheses; empty if there is none.",
      "regex_extract('12 kg net', '(\\d+) kg', 1)", "12", "Text"},
     "tTi",
     .optional = 1,
     .bind = bind_pattern,
     .cell = extract},
    {{"regex_replace", "regex_replace(text, pattern, new)",
      "The text with every match of a regular expression replaced. In the new text, \\1 to \\9 stand for its "
      "groups and \\0 for the whole match.",
      "regex_replace('Doe, Jane', '(\\w+), (\\w+)', '\\2 \\1')", "Jane Doe", "Text"},
     "tTT",
     .bind = bind_pattern,
     .cell = replace},
    {{0}},
};
