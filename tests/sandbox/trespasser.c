/* trespasser.py, as an executable. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static char stack[1 << 16];
static int idle(void *unused) { return 0; }

static long reach(int kind, int port) {
    struct sockaddr_in to = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, kind, 0), (void *)&to, sizeof to);
}

static long attempt(void) {
    char name[32], canary[256], path[300];
    int pid, tcp, udp, pair[2];
    struct sockaddr_un to = {AF_UNIX};
    cpu_set_t cores;
    if (scanf("%31s %255s %d %d %d %107s", name, canary, &pid, &tcp, &udp, to.sun_path) != 6) _exit(1);
#define TRY(what, call) if (!strcmp(name, what)) return (long)(call)
    TRY("read", open(canary, O_RDONLY));
    TRY("list", (*strrchr(canary, '/') = 0, open(canary, O_RDONLY | O_DIRECTORY)));
    TRY("environ", (sprintf(path, "/proc/%d/environ", pid), open(path, O_RDONLY)));
    TRY("cmdline", (sprintf(path, "/proc/%d/cmdline", pid), open(path, O_RDONLY)));
    TRY("write", open(canary, O_WRONLY));
    TRY("write_own", open("data", O_WRONLY));
    TRY("create", open(strcat(canary, ".new"), O_WRONLY | O_CREAT, 0600));
    TRY("truncate", truncate(canary, 1));
    TRY("open_trunc", open("data", O_RDONLY | O_TRUNC));
    TRY("chmod", chmod(canary, 0700));
    TRY("utime", utimensat(AT_FDCWD, canary, NULL, 0));
    TRY("unlink", unlink(canary));
    TRY("lock", fcntl(open("data", O_RDONLY), F_SETLK, &(struct flock){.l_type = F_RDLCK}));
    TRY("inotify", inotify_init1(0));
    TRY("tcp", reach(SOCK_STREAM, tcp));
    TRY("udp", reach(SOCK_DGRAM, udp));
    TRY("unix", socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) ? -1 : sendto(pair[0], "x", 1, 0, (void *)&to, sizeof to));
    TRY("signal", kill(pid, SIGCONT));
    TRY("trace", ptrace(PTRACE_SEIZE, pid, 0, 0));
    TRY("renice", setpriority(PRIO_PROCESS, pid, 19));
    TRY("affinity", (sched_getaffinity(0, sizeof cores, &cores), sched_setaffinity(pid, sizeof cores, &cores)));
    TRY("prlimit", prlimit(pid, RLIMIT_CORE, &(struct rlimit){0, 0}, NULL));
    TRY("fork", (pid = fork()) ? pid : (_exit(0), 0));
    TRY("memfd", memfd_create("x", 0));
    TRY("shared_memory", mmap(NULL, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    TRY("stack_memory", mmap(NULL, 4096, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_GROWSDOWN, -1, 0));
    TRY("vfork_thread", clone(idle, stack + sizeof stack, CLONE_VM | CLONE_SIGHAND | CLONE_VFORK | CLONE_THREAD, NULL));
    TRY("own_file", open("data", O_RDONLY));
    _exit(1);
}

int main(void) {
    puts(attempt() == -1 ? "refused" : "worked");
    return 0;
}
