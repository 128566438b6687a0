// Built into a C or C++ bot that has crashed or run out of time, to run it again. At the crash, or at SIGUSR2, it logs
// each call's line, innermost first. It is valid in both languages, and uses GCC's libbacktrace.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <backtrace.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_CALLS = 40 };

static void ignore(void *calls, const char *message, int code) {}

static int log_call(void *calls, uintptr_t address, const char *file, int line, const char *function) {
    char words[500];  // Not through stderr's stream, which may need a heap that the bot has spoilt.
    if (file && snprintf(words, sizeof words, "\n%s:%d\n", file, line) > 0) write(2, words, strlen(words));
    return ++*(int *)calls >= MOST_CALLS;
}

static void log_calls(int cause) {
    int calls = 0;
    backtrace_full(backtrace_create_state(program_invocation_name, 0, ignore, NULL), 0, log_call, ignore, &calls);
    raise(cause);
}

__attribute__((constructor(101))) static void watch_for_a_crash(void) {
    static char room[1 << 18];  // The bot's own stack may be what ran out.
    static stack_t stack;
    stack.ss_sp = room, stack.ss_size = sizeof room;
    sigaltstack(&stack, NULL);
    static struct sigaction action;
    action.sa_handler = log_calls, action.sa_flags = SA_ONSTACK | SA_RESETHAND;
    const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGUSR2};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++) sigaction(crashes[i], &action, NULL);
}
