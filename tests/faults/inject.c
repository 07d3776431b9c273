/* A library to preload, which makes one call of the process go wrong. RIFFLE_FAULT is "FAULT CALLS NUMBER".
 *
 *   CALLS      changes   those that change a file or a folder
 *              reads     reads of a file at an offset
 *              traffic   what a socket sends and receives
 *              packing   those that compress the parts of a workbook
 *   NUMBER     which of those, from 1; with 0 they are only counted
 *   FAULT      kill      SIGKILL, half way through a write
 *              full      it fails for lack of space, as does every later one that needs space
 *              error     it alone fails, as on a failing disk
 *              pause     SIGSTOP before it, so that a test can do anything meanwhile
 *              drop      the socket is shut down before it
 *              stall     it never returns, while other threads go on
 *
 * Standard error gets "[fault]" when that happens, and "[N calls]" at the end. With RIFFLE_FAULT_NAMED_ONLY,
 * the file system seems to lack unnamed files, as NFS does. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char *fault = "", *calls = "";
static long chosen;
static atomic_long count;
static bool named_only;

__attribute__((constructor)) static void start(void)
{
    static char words[64];
    const char *given = getenv("RIFFLE_FAULT");
    (void)snprintf(words, sizeof words, "%s", given ? given : "none none 0");
    char *rest = words;
    fault = strsep(&rest, " ");
    calls = strsep(&rest, " ");
    chosen = strtol(rest, NULL, 10);
    named_only = getenv("RIFFLE_FAULT_NAMED_ONLY") != NULL;
    unsetenv("LD_PRELOAD");
}

__attribute__((destructor)) static void finish(void)
{
    dprintf(STDERR_FILENO, "[%ld calls]\n", (long)count);
}

static bool is(const char *name)
{
    return strcmp(fault, name) == 0;
}

static bool is_file(int fd)
{
    struct stat status;
    return fd > STDERR_FILENO && fstat(fd, &status) == 0 &&
           (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

/* Counts a call, and says whether the fault is upon it. */
static bool is_struck(const char *kind, bool needs_space)
{
    if (strcmp(calls, kind) != 0)
        return false;
    long number = ++count;
    if (number == chosen)
        dprintf(STDERR_FILENO, "[fault]\n");
    return is("full") ? chosen && number >= chosen && needs_space : number == chosen;
}

/* Returns whether the call is to fail. */
static bool strike(int fd)
{
    if (is("kill") || is("pause"))
        (void)raise(is("kill") ? SIGKILL : SIGSTOP);
    while (is("stall"))
        pause();
    if (is("drop"))
        shutdown(fd, SHUT_RDWR);
    errno = is("full") ? ENOSPC : EIO;
    return is("full") || is("error");
}

static bool change_fails(bool needs_space)
{
    return is_struck("changes", needs_space) && strike(-1);
}

static ssize_t write_at(int fd, const void *bytes, size_t length, off_t offset)
{
    return offset < 0 ? syscall(SYS_write, fd, bytes, length)
                      : syscall(SYS_pwrite64, fd, bytes, length, offset);
}

ssize_t pwrite(int fd, const void *bytes, size_t length, off_t offset)
{
    if (!is_file(fd) || !is_struck("changes", true))
        return write_at(fd, bytes, length, offset);
    if (is("kill"))
        write_at(fd, bytes, length / 2, offset);
    return strike(fd) ? -1 : write_at(fd, bytes, length, offset);
}

ssize_t write(int fd, const void *bytes, size_t length)
{
    return pwrite(fd, bytes, length, -1);
}

ssize_t copy_file_range(int from, off_t *from_offset, int to, off_t *to_offset, size_t length, unsigned flags)
{
    return change_fails(true) ? -1
                              : syscall(SYS_copy_file_range, from, from_offset, to, to_offset, length, flags);
}

/* What a killed process wrote is there without a sync, so tests are spared the wait. */
int fsync(int fd)
{
    return change_fails(true) ? -1 : 0;
}

int fdatasync(int fd)
{
    return fsync(fd);
}

int syncfs(int fd)
{
    return fsync(fd);
}

static int open_at(int folder, const char *path, int flags, va_list rest)
{
    bool unnamed = (flags & O_TMPFILE) == O_TMPFILE;
    bool makes = unnamed || (flags & O_CREAT);
    mode_t mode = makes ? va_arg(rest, mode_t) : 0;
    if (unnamed && named_only) {
        errno = EOPNOTSUPP;
        return -1;
    }
    bool is_new = unnamed || (makes && faccessat(folder, path, F_OK, 0) != 0);
    return is_new && change_fails(true) ? -1 : (int)syscall(SYS_openat, folder, path, flags, mode);
}

int open(const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int fd = open_at(AT_FDCWD, path, flags, rest);
    va_end(rest);
    return fd;
}

int openat(int folder, const char *path, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int fd = open_at(folder, path, flags, rest);
    va_end(rest);
    return fd;
}

int mkdirat(int folder, const char *path, mode_t mode)
{
    bool is_new = faccessat(folder, path, F_OK, 0) != 0;
    return is_new && change_fails(true) ? -1 : (int)syscall(SYS_mkdirat, folder, path, mode);
}

int mkdir(const char *path, mode_t mode)
{
    return mkdirat(AT_FDCWD, path, mode);
}

int linkat(int from_folder, const char *from, int to_folder, const char *to, int flags)
{
    return change_fails(true) ? -1 : (int)syscall(SYS_linkat, from_folder, from, to_folder, to, flags);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags)
{
    return change_fails(true) ? -1 : (int)syscall(SYS_renameat2, from_folder, from, to_folder, to, flags);
}

int rename(const char *from, const char *to)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}

static int remove_entry(const char *path, int flags)
{
    return change_fails(false) ? -1 : (int)syscall(SYS_unlinkat, AT_FDCWD, path, flags);
}

int unlink(const char *path)
{
    return remove_entry(path, 0);
}

int rmdir(const char *path)
{
    return remove_entry(path, AT_REMOVEDIR);
}

int remove(const char *path)
{
    struct stat status;
    return remove_entry(path, lstat(path, &status) == 0 && S_ISDIR(status.st_mode) ? AT_REMOVEDIR : 0);
}

ssize_t pread(int fd, void *bytes, size_t length, off_t offset)
{
    return is_struck("reads", false) && strike(fd) ? -1 : syscall(SYS_pread64, fd, bytes, length, offset);
}

ssize_t send(int fd, const void *bytes, size_t length, int flags)
{
    return is_struck("traffic", false) && strike(fd) ? -1 : sendto(fd, bytes, length, flags, NULL, 0);
}

ssize_t recv(int fd, void *bytes, size_t length, int flags)
{
    return is_struck("traffic", false) && strike(fd) ? -1 : recvfrom(fd, bytes, length, flags, NULL, NULL);
}

int deflate(void *stream, int flush);

int deflate(void *stream, int flush)
{
    if (is_struck("packing", false))
        strike(-1);
    return ((int (*)(void *, int))dlsym(RTLD_NEXT, "deflate"))(stream, flush);
}
