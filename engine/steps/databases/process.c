#include "steps/databases/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

enum {
    PIPE_BYTES = 1 << 20,
    READ_BYTES = 64 << 10,
    KEPT_MESSAGES = 4000,
    CHECK_MILLISECONDS = 50,
};

struct RfProcess {
    GPid id;
    char *name;
    /* The far end of its input stays open here, so that writing never raises SIGPIPE. */
    int input[2];
    int output_fd, messages_fd; /* -1 after their end */
    GString *messages;
    RfOutputFunc output;
    gpointer data;
    RfOutputFunc listener; /* may be NULL */
    siginfo_t end;         /* si_pid is 0 while it runs */
};

static void close_fd(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* A session of its own makes it a group to kill, and keeps it from waiting on the terminal. */
static void set_up_child(gpointer data)
{
    sigset_t none;
    sigemptyset(&none);
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

RfProcess *rf_process_start(const char *const *arguments, const char *folder, char **environment,
                            RfOutputFunc output, gpointer data, GError **error)
{
    RfProcess *self = g_new(RfProcess, 1);
    *self = (RfProcess){0, g_strdup(arguments[0]), {-1, -1}, -1, -1, g_string_new(NULL), output, data};
    if (!g_unix_open_pipe(self->input, FD_CLOEXEC, error) ||
        !g_unix_set_fd_nonblocking(self->input[1], TRUE, error) ||
        !g_spawn_async_with_pipes_and_fds(folder, arguments, (const char *const *)environment,
                                          G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                              G_SPAWN_CLOEXEC_PIPES,
                                          set_up_child, NULL, self->input[0], -1, -1, NULL, NULL, 0,
                                          &self->id, NULL, &self->output_fd, &self->messages_fd, error)) {
        rf_process_free(self);
        return NULL;
    }
    fcntl(self->input[1], F_SETPIPE_SZ, PIPE_BYTES);
    fcntl(self->output_fd, F_SETPIPE_SZ, PIPE_BYTES);
    return self;
}

/* The program is reaped only here, so its id cannot have gone to another. */
void rf_process_free(RfProcess *self)
{
    if (!self)
        return;
    if (self->id > 0) {
        kill(-self->id, SIGKILL);
        while (waitpid(self->id, NULL, 0) < 0 && errno == EINTR)
            ;
    }
    close_fd(&self->input[0]);
    close_fd(&self->input[1]);
    close_fd(&self->output_fd);
    close_fd(&self->messages_fd);
    g_string_free(self->messages, TRUE);
    g_free(self->name);
    g_free(self);
}

gboolean rf_process_has_ended(const RfProcess *self)
{
    return self->end.si_pid != 0;
}

static RfText read_some(int *fd, char *bytes)
{
    gssize count = read(*fd, bytes, READ_BYTES);
    if (count == 0 || (count < 0 && errno != EINTR))
        close_fd(fd);
    return (RfText){bytes, (gsize)MAX(count, 0)};
}

static void read_messages(RfProcess *self)
{
    char bytes[READ_BYTES];
    RfText text = read_some(&self->messages_fd, bytes);
    if (self->listener)
        self->listener(self->data, text, NULL);
    g_string_append_len(self->messages, text.bytes, (gssize)text.length);
    if (self->messages->len > KEPT_MESSAGES)
        g_string_prepend(g_string_erase(self->messages, 0, (gssize)self->messages->len - KEPT_MESSAGES), "…");
}

void rf_process_listen(RfProcess *self, RfOutputFunc messages)
{
    self->listener = messages;
}

void rf_process_drain_messages(RfProcess *self)
{
    for (int left = PIPE_BYTES / READ_BYTES;
         left && poll(&(struct pollfd){self->messages_fd, POLLIN}, 1, 0) > 0; left--)
        read_messages(self);
}

static gboolean check_status(RfProcess *self, GError **error)
{
    if (!rf_process_has_ended(self) || (self->end.si_code == CLD_EXITED && self->end.si_status == 0))
        return TRUE;
    rf_process_drain_messages(self);
    g_autofree char *said = g_strstrip(g_utf8_make_valid(self->messages->str, (gssize)self->messages->len));
    return rf_fail(error, RF_ERROR_DATA, "“%s” %s %d%s%s", self->name,
                   self->end.si_code == CLD_EXITED ? "failed with exit status" : "was ended by signal",
                   self->end.si_status, *said ? ":\n" : "", said);
}

/* Waits a little for the program, and moves what can be moved. */
static gboolean exchange(RfProcess *self, RfText *pending, RfTask *task, GError **error)
{
    struct pollfd fds[] = {{self->output_fd, POLLIN},
                           {self->messages_fd, POLLIN},
                           {pending->length ? self->input[1] : -1, POLLOUT}};
    /* One that has closed its output is most likely about to end. */
    if (poll(fds, G_N_ELEMENTS(fds), self->output_fd < 0 ? 1 : CHECK_MILLISECONDS) < 0 && errno != EINTR)
        return rf_fail_errno(error, "wait for", self->name);
    gssize written = fds[2].revents ? write(self->input[1], pending->bytes, pending->length) : 0;
    if (written > 0)
        *pending = (RfText){pending->bytes + written, pending->length - (gsize)written};
    if (fds[1].revents)
        read_messages(self);
    if (fds[0].revents) {
        char bytes[READ_BYTES];
        if (!self->output(self->data, read_some(&self->output_fd, bytes), error))
            return FALSE;
    } else if (!rf_process_has_ended(self) &&
               waitid(P_PID, (id_t)self->id, &self->end, WEXITED | WNOHANG | WNOWAIT) < 0 && errno != EINTR) {
        return rf_fail_errno(error, "wait for", self->name);
    }
    return (!task || rf_task_check(task, error)) && check_status(self, error);
}

gboolean rf_process_poll(RfProcess *self, GError **error)
{
    return exchange(self, &RF_NO_TEXT, NULL, error);
}

void rf_process_terminate(RfProcess *self, guint milliseconds)
{
    gint64 deadline = g_get_monotonic_time() + milliseconds * G_TIME_SPAN_MILLISECOND;
    kill(-self->id, SIGTERM);
    while (!rf_process_has_ended(self) && g_get_monotonic_time() < deadline)
        rf_process_poll(self, NULL);
}

gboolean rf_process_feed(RfProcess *self, RfText bytes, RfTask *task, GError **error)
{
    while (bytes.length && !rf_process_has_ended(self))
        if (!exchange(self, &bytes, task, error))
            return FALSE;
    return TRUE;
}

gboolean rf_process_finish(RfProcess *self, RfTask *task, GError **error)
{
    close_fd(&self->input[1]);
    while (self->output_fd >= 0 || !rf_process_has_ended(self))
        if (!exchange(self, &RF_NO_TEXT, task, error))
            return FALSE;
    return check_status(self, error);
}
