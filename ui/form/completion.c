#include "form/completion.h"

#include "formula/formula.h"
#include "formula/lexer.h"
#include "model/translation.h"
#include "model/wording.h"

enum {
    MOST_PROPOSALS = 40
};

#define RF_TYPE_PROPOSAL (rf_proposal_get_type())
G_DECLARE_FINAL_TYPE(RfProposal, rf_proposal, RF, PROPOSAL, GObject)

struct _RfProposal {
    GObject parent_instance;
    const RfFunctionInfo *function; /* or else a column */
    char *column;
    RfType type;
};

G_DEFINE_FINAL_TYPE_WITH_CODE(RfProposal, rf_proposal, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))

static void rf_proposal_finalize(GObject *object)
{
    g_free(RF_PROPOSAL(object)->column);
    G_OBJECT_CLASS(rf_proposal_parent_class)->finalize(object);
}

static void rf_proposal_class_init(RfProposalClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_proposal_finalize;
}

static void rf_proposal_init(RfProposal *self)
{
}

struct _RfCompletion {
    GObject parent_instance;
    RfSession *session;
    RfFunctionKind widest_kind;
};

/* Only a bare word is completed: not text in quotes, a number or a parameter. */
static gboolean is_in_word(GtkSourceCompletionContext *context)
{
    GtkTextIter begin, end;
    gtk_source_completion_context_get_bounds(context, &begin, &end);
    gtk_text_iter_set_offset(&begin, 0);
    g_autofree char *text = gtk_text_iter_get_text(&begin, &end);
    RfToken last = {RF_TOKEN_WORD};
    for (RfToken token = rf_token_read(text); token.kind != RF_TOKEN_END;
         token = rf_token_read(rf_token_end(token))) {
        if (token.kind == RF_TOKEN_FAULT)
            return FALSE;
        last = token;
    }
    return !last.source.bytes || *rf_token_end(last) || last.kind == RF_TOKEN_WORD ||
           last.kind == RF_TOKEN_SYMBOL;
}

/* Nothing is left to offer for a name that is typed in full. */
static gboolean completes(const char *word, const char *name)
{
    return !g_str_equal(word, name) && (!*word || g_str_match_string(word, name, TRUE));
}

static void add_proposal(GListStore *store, const RfFunctionInfo *function, const RfField *field)
{
    if (g_list_model_get_n_items(G_LIST_MODEL(store)) == MOST_PROPOSALS)
        return;
    g_autoptr(RfProposal) proposal = g_object_new(RF_TYPE_PROPOSAL, NULL);
    proposal->function = function;
    proposal->column = field ? g_strdup(field->name) : NULL;
    proposal->type = field ? field->type : RF_TYPE_TEXT;
    g_list_store_append(store, proposal);
}

static void refilter(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                     GListModel *model)
{
    RfCompletion *self = RF_COMPLETION(provider);
    GListStore *store = G_LIST_STORE(model);
    g_autofree char *word = gtk_source_completion_context_get_word(context);
    g_list_store_remove_all(store);
    if (!is_in_word(context))
        return;
    RfTable *input = rf_session_table(self->session, RF_SIDE_FIRST);
    for (guint i = 0; input && i < rf_schema_length(input->schema); i++)
        if (completes(word, rf_schema_field(input->schema, i)->name))
            add_proposal(store, NULL, rf_schema_field(input->schema, i));
    for (guint i = 0; i < rf_function_count(); i++)
        if (rf_function_info(i)->kind <= self->widest_kind &&
            g_ascii_strncasecmp(rf_function_info(i)->name, word, strlen(word)) == 0)
            add_proposal(store, rf_function_info(i), NULL);
}

static GListModel *populate(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                            GError **error)
{
    GListModel *model = G_LIST_MODEL(g_list_store_new(RF_TYPE_PROPOSAL));
    refilter(provider, context, model);
    return model;
}

static void display(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                    GtkSourceCompletionProposal *shown, GtkSourceCompletionCell *cell)
{
    const RfProposal *proposal = RF_PROPOSAL(shown);
    const RfFunctionInfo *function = proposal->function;
    const char *text = NULL;
    switch (gtk_source_completion_cell_get_column(cell)) {
    case GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT:
        text = function ? function->signature : proposal->column;
        break;
    case GTK_SOURCE_COMPLETION_COLUMN_AFTER:
        text = function ? NULL : rf_word_type(proposal->type);
        break;
    case GTK_SOURCE_COMPLETION_COLUMN_COMMENT:
        text = function ? rf_translated(function->help) : NULL;
        break;
    default:
        break;
    }
    gtk_source_completion_cell_set_text(cell, text);
}

static void activate(GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                     GtkSourceCompletionProposal *chosen)
{
    const RfProposal *proposal = RF_PROPOSAL(chosen);
    GtkTextBuffer *buffer = GTK_TEXT_BUFFER(gtk_source_completion_context_get_buffer(context));
    g_autofree char *text = proposal->function ? g_strconcat(proposal->function->name, "()", NULL)
                                               : rf_formula_quote_column(proposal->column);
    GtkTextIter begin, end;
    gtk_source_completion_context_get_bounds(context, &begin, &end);
    gtk_text_buffer_delete(buffer, &begin, &end);
    gtk_text_buffer_insert(buffer, &begin, text, -1);
    if (proposal->function && !g_str_has_suffix(proposal->function->signature, "()"))
        gtk_text_iter_backward_char(&begin);
    gtk_text_buffer_place_cursor(buffer, &begin);
}

static void provider_init(GtkSourceCompletionProviderInterface *interface)
{
    interface->populate = populate;
    interface->refilter = refilter;
    interface->display = display;
    interface->activate = activate;
}

G_DEFINE_FINAL_TYPE_WITH_CODE(RfCompletion, rf_completion, G_TYPE_OBJECT,
                              G_IMPLEMENT_INTERFACE(GTK_SOURCE_TYPE_COMPLETION_PROVIDER, provider_init))

static void rf_completion_finalize(GObject *object)
{
    g_object_unref(RF_COMPLETION(object)->session);
    G_OBJECT_CLASS(rf_completion_parent_class)->finalize(object);
}

static void rf_completion_class_init(RfCompletionClass *class)
{
    G_OBJECT_CLASS(class)->finalize = rf_completion_finalize;
}

static void rf_completion_init(RfCompletion *self)
{
}

GtkSourceCompletionProvider *rf_completion_new(RfSession *session, RfFunctionKind widest_kind)
{
    RfCompletion *self = g_object_new(RF_TYPE_COMPLETION, NULL);
    self->session = g_object_ref(session);
    self->widest_kind = widest_kind;
    return GTK_SOURCE_COMPLETION_PROVIDER(self);
}
