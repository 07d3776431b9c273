#include "plan/clash.h"

#include "base/file.h"
#include "flow/paths.h"

typedef struct {
    const RfLinks *links;
    /* These give the end of a sentence about what is used. */
    GHashTable *users; /* by the identity of a file that is used whole */
    GHashTable
        *part_users; /* by that of a file or server, alone and with the name of each part that is used */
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
    if (!user)
        user = g_hash_table_lookup(self->part_users, identity);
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

static void claim_part(Claims *self, guint index, const char *identity, const char *noun, const char *name)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    gboolean writing = (linked->flags & RF_STEP_OUTPUT) != 0;
    char *key = g_strconcat(identity, "\n", name, NULL);
    const char *user = g_hash_table_lookup(self->part_users, key);
    if (user && writing) {
        g_free(self->clashes->pdata[index]);
        self->clashes->pdata[index] = g_strdup_printf(
            "It would write the %s “%s”, which %s. Choose another %s", noun, name, user, noun);
    }
    g_hash_table_insert(self->part_users, key, describe_use(linked, writing ? "writes" : "reads"));
}

/* Returns whether the step uses only parts of something. */
static gboolean claim_parts(Claims *self, guint index)
{
    const RfLinkedStep *linked = &self->links->steps[index];
    if (!linked->step || !rf_step_type(linked->step)->find_parts)
        return FALSE;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    RfParts parts = {.names = names};
    rf_step_type(linked->step)->find_parts(linked->step, linked->environment, &parts);
    g_autofree char *file = parts.file;
    g_autofree char *server = parts.server;
    if (!file && !server)
        return FALSE;

    gboolean writing = (linked->flags & RF_STEP_OUTPUT) != 0;
    char *identity = file ? rf_file_identity(file) : g_strdup(server);
    for (guint i = 0; i < names->len; i++)
        claim_part(self, index, identity, parts.noun, names->pdata[i]);
    const char *user = g_hash_table_lookup(self->users, identity);
    if (file && writing)
        check_globs(self, index, file);
    if (file && writing && user)
        report(self, index, "write", file, user);
    g_hash_table_insert(self->part_users, identity, describe_use(linked, writing ? "writes" : "reads"));
    return TRUE;
}

GPtrArray *rf_find_clashes(const RfLinks *links)
{
    g_autoptr(GHashTable) users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) part_users = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Claims claims = {links, users, part_users, g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_set_size(claims.clashes, (gint)links->n_steps);
    for (guint i = 0; i < links->environments->len; i++) {
        const char *path = rf_flow_path(((RfEnvironment *)links->environments->pdata[i])->flow);
        if (path)
            g_hash_table_insert(users, rf_file_identity(path), g_strdup("is a flow that is being run"));
    }
    gboolean has_addresses = FALSE;
    for (guint i = 0; i < links->n_steps; i++) {
        has_addresses |=
            (links->steps[i].flags & RF_STEP_NEEDS_SPARK) || rf_path_is_uri(links->steps[i].output_file);
        if ((links->steps[i].flags & RF_STEP_OUTPUT) || claim_parts(&claims, i))
            continue;
        for (guint file = 0; links->steps[i].files && file < links->steps[i].files->len; file++)
            claim(&claims, i, links->steps[i].files->pdata[file], FALSE);
    }
    for (guint i = 0; i < links->n_steps; i++) {
        const RfLinkedStep *linked = &links->steps[i];
        if (linked->presence == RF_DISABLED || ((linked->flags & RF_STEP_OUTPUT) && claim_parts(&claims, i)))
            continue;
        if (linked->output_file && !g_str_equal(linked->output_file, "/dev/null")) {
            check_globs(&claims, i, linked->output_file);
            claim(&claims, i, linked->output_file, TRUE);
        }
    }
    for (guint i = 0; i < links->n_steps; i++) {
        if (!claims.clashes->pdata[i])
            claims.clashes->pdata[i] = rf_find_folder_clash(links, i);
        if (!claims.clashes->pdata[i] && has_addresses)
            claims.clashes->pdata[i] = rf_find_address_clash(links, i);
    }
    return claims.clashes;
}

char *rf_find_home_of_parts(const RfLinkedStep *linked, GPtrArray *names)
{
    RfParts parts = {.names = names};
    if (rf_step_type(linked->step)->find_parts)
        rf_step_type(linked->step)->find_parts(linked->step, linked->environment, &parts);
    g_autofree char *file = parts.file;
    g_autofree char *server = parts.server;
    return file ? rf_file_identity(file) : g_steal_pointer(&server);
}
