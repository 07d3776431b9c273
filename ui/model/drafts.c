#include "model/drafts.h"

#include "base/unfinished.h"
#include "flow/fingerprint.h"
#include "steps/registry.h"
#include "store/workspace.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#define DRAFT_NAME "draft.json"

struct RfDraftFolder {
    RfShared shared;
    char *path; /* NULL until it is made */
    int lock;
};

static char *drafts_path(void)
{
    return g_build_filename(g_get_user_state_dir(), "riffle", "drafts", NULL);
}

/* The descriptor that holds the lock, or -1. */
static int lock_folder(const char *path, int how)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fd >= 0 && flock(fd, how) != 0) {
        close(fd);
        return -1;
    }
    return fd;
}

static void unlock_folder(int fd)
{
    if (fd >= 0)
        close(fd);
}

static void clear_folder(gpointer data)
{
    RfDraftFolder *self = data;
    unlock_folder(self->lock);
    self->lock = -1;
    g_clear_pointer(&self->path, g_free);
}

RfDraftFolder *rf_draft_folder_new(void)
{
    RfDraftFolder *self = rf_shared_new(sizeof *self, clear_folder);
    self->lock = -1;
    return self;
}

/* The lock on all the drafts keeps a search from seeing the new folder before that is locked. */
static gboolean make_folder(RfDraftFolder *self, GError **error)
{
    g_autofree char *all = drafts_path();
    g_autofree char *path = g_build_filename(all, "XXXXXX", NULL);
    if (!rf_workspace_prepare(path, error))
        return FALSE;
    int turn = lock_folder(all, LOCK_EX);
    gboolean made = (g_mkdtemp(path) && (self->lock = lock_folder(path, LOCK_EX)) >= 0) ||
                    rf_fail_errno(error, "write in", all);
    unlock_folder(turn);
    if (made)
        self->path = g_steal_pointer(&path);
    return made;
}

static char *hash_flow(RfFlow *flow)
{
    g_autofree char *json = rf_flow_to_json(flow);
    return rf_hash_text(json);
}

gboolean rf_draft_folder_write(RfDraftFolder *self, RfFlow *flow, RfFlow *saved, GError **error)
{
    if (!self->path && !make_folder(self, error))
        return FALSE;
    /* A flow that has no file is given one in its folder, for its paths to start from. A URI spells any
     * bytes of a path as text. */
    g_autofree char *untitled = g_build_filename(rf_flow_folder(flow), "draft", NULL);
    g_autofree char *uri = g_filename_to_uri(saved ? rf_flow_path(flow) : untitled, NULL, NULL);
    g_autofree char *base = saved ? hash_flow(saved) : NULL;
    g_autofree char *json = rf_flow_to_json(flow);
    JsonObject *object = json_object_new();
    rf_json_set_text(object, "file", uri);
    rf_json_set_text(object, "base", base);
    rf_json_set_integer(object, "time", g_get_real_time());
    rf_json_set_text(object, "flow", json);
    g_autoptr(JsonNode) record = rf_json_seal_object(object);
    g_autofree char *path = g_build_filename(self->path, DRAFT_NAME, NULL);
    return rf_workspace_write_json(path, record, error);
}

void rf_draft_folder_clear(RfDraftFolder *self)
{
    if (self->path)
        rf_remove_whole(self->path);
    clear_folder(self);
}

static void clear_draft(gpointer data)
{
    RfDraft *draft = data;
    g_free(draft->folder);
    g_clear_object(&draft->flow);
    g_clear_object(&draft->saved);
}

static RfFlow *parse(const char *json, const char *path)
{
    return rf_flow_parse_leniently(json, strlen(json), path, rf_step_types(), NULL);
}

/* NULL if there is nothing to recover. A draft that this version cannot read is left for one that can. */
static RfDraft *read_draft(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, DRAFT_NAME, NULL);
    g_autoptr(JsonNode) record = rf_workspace_read_json(path);
    const char *uri = rf_json_get_text(record, "file");
    const char *json = rf_json_get_text(record, "flow");
    const char *base = rf_json_get_text(record, "base");
    g_autofree char *file = uri ? g_filename_from_uri(uri, NULL, NULL) : NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        rf_remove_whole(folder);

    g_autoptr(RfDraft) draft = rf_shared_new(sizeof *draft, clear_draft);
    draft->folder = g_strdup(folder);
    draft->time = rf_json_get_integer(record, "time");
    draft->flow = file && json ? parse(json, file) : NULL;
    if (!draft->flow)
        return NULL;
    if (!base)
        return g_steal_pointer(&draft);

    draft->saved = rf_flow_load_leniently(file, rf_step_types(), NULL);
    g_autofree char *on_disk = draft->saved ? hash_flow(draft->saved) : NULL;
    g_autofree char *in_draft = hash_flow(draft->flow);
    if (g_strcmp0(on_disk, in_draft) == 0) {
        rf_remove_whole(folder);
        return NULL;
    }
    draft->outdated = on_disk && !g_str_equal(on_disk, base);
    if (!draft->saved)
        draft->saved = parse("{\"riffle\": 1}", file);
    return g_steal_pointer(&draft);
}

static int compare_drafts(gconstpointer left, gconstpointer right)
{
    gint64 a = (*(RfDraft *const *)left)->time;
    gint64 b = (*(RfDraft *const *)right)->time;
    return (a < b) - (a > b);
}

/* A folder that is free once stays so, since only its maker ever keeps it locked. */
static GPtrArray *list_free_folders(void)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *all = drafts_path();
    int turn = lock_folder(all, LOCK_EX);
    g_autoptr(GDir) folder = g_dir_open(all, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *path = g_build_filename(all, name, NULL);
        int lock = lock_folder(path, LOCK_EX | LOCK_NB);
        if (lock >= 0)
            g_ptr_array_add(paths, g_steal_pointer(&path));
        unlock_folder(lock);
    }
    unlock_folder(turn);
    return paths;
}

GPtrArray *rf_drafts_find(void)
{
    GPtrArray *drafts = g_ptr_array_new_with_free_func(rf_unref);
    g_autoptr(GPtrArray) folders = list_free_folders();
    for (guint i = 0; i < folders->len; i++) {
        RfDraft *draft = read_draft(folders->pdata[i]);
        if (draft)
            g_ptr_array_add(drafts, draft);
    }
    g_ptr_array_sort(drafts, compare_drafts);
    return drafts;
}

void rf_draft_delete(const RfDraft *draft)
{
    rf_remove_whole(draft->folder);
}
