#include "plan/clash.h"

#include "base/file.h"

typedef struct {
    const RfLinks *links;
    GHashTable *users; /* a file's identity, to the end of a sentence about it */
    GPtrArray *clashes;
} Claims;

static char *describe_use(const RfLinkedStep *linked, const char *verb)
{
    return g_strdup_printf("the step %s %s", linked->described, verb);
}

static void report(Claims *self, guint index, const char *verb, const char *file, const char *user)
{
    g_autofree char *name = g_filename_display_name(file);
    g_free(self->clashes->pdata[index]);
    self->clashes->pdata[index] =
        g_strdup_printf("It would %s %s, which %s. Choose another file", verb, name, user);
}

static void claim(Claims *self, guint index, const char *path, gboolean writing)
{
    gboolean standard = g_str_equal(path, "-");
    char *identity =
        standard ? g_strdup(writing ? "standard output" : "standard input") : rf_file_identity(path);
    const char *user = g_hash_table_lookup(self->users, identity);
    if (user && (writing || standard))
        report(self, index, writing ? "write" : "read", standard ? identity : path, user);
    g_hash_table_insert(self->users, identity,
                        describe_use(&self->links->steps[index], writing ? "writes" : "reads"));
}

/* A file that is not there yet would be read by the next run. */
static void check_globs(Claims *self, guint index, const char *path)
{
    for (guint i = 0; i < self->links->n_steps; i++) {
        const RfLinkedStep *source = &self->links->steps[i];
        if (source->step && !source->n_inputs &&
            rf_environment_glob_matches(source->environment, source->step, path)) {
            g_autofree char *user = describe_use(source, "would then read");
            report(self, index, "write", path, user);
        }
    }
}

GPtrArray *rf_find_clashes(const RfLinks *links)
{
    g_autoptr(GHashTable) users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Claims claims = {links, users, g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_set_size(claims.clashes, (gint)links->n_steps);
    for (guint i = 0; i < links->environments->len; i++) {
        const char *path = rf_flow_path(((RfEnvironment *)links->environments->pdata[i])->flow);
        if (path)
            g_hash_table_insert(users, rf_file_identity(path), g_strdup("is a flow that is being run"));
    }
    for (guint i = 0; i < links->n_steps; i++)
        for (guint file = 0; links->steps[i].files && file < links->steps[i].files->len; file++)
            claim(&claims, i, links->steps[i].files->pdata[file], FALSE);
    for (guint i = 0; i < links->n_steps; i++) {
        const RfLinkedStep *linked = &links->steps[i];
        if (linked->output_file && linked->presence != RF_DISABLED &&
            !g_str_equal(linked->output_file, "/dev/null")) {
            check_globs(&claims, i, linked->output_file);
            claim(&claims, i, linked->output_file, TRUE);
        }
    }
    return claims.clashes;
}
