/* flusher.c: a thread that flushes standard output. A signal handler may not call fflush, and the
 * interpreter may be deep in one long kernel, so neither can be left to do it. The stream's own
 * lock keeps the two threads apart. */
#include "session/flusher.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { PAUSE_NANOSECONDS = 10000000, PAUSES = 5, GRACE_SECONDS = 2, STACK_BYTES = 256 << 10 };

/* Signals and standard output belong to the process, so this state does too. */
static bool started;
static sem_t wake;
static atomic_bool flush_due;
static atomic_int write_error;
static atomic_int fatal_signal;

/* The flush never ends if the reader has stopped reading; then the alarm ends the process. */
static void note_fatal_signal(int number)
{
    fatal_signal = number;
    alarm(GRACE_SECONDS);
    sem_post(&wake);
}

static void *flush_when_woken(void *unused)
{
    for (;;) {
        sem_wait(&wake);
        for (int i = 0; i < PAUSES && !fatal_signal; i++)
            nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
        int number = fatal_signal;
        flockfile(stdout);
        flush_due = false;
        if (fflush(stdout))
            write_error = errno;
        if (number) {
            signal(number, SIG_DFL);
            kill(getpid(), number);
        }
        funlockfile(stdout);
    }
    return unused;
}

/* The thread blocks every signal, so that Ctrl-C still breaks into the interpreter's waits. */
static bool start_thread(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    sigset_t all;
    sigset_t before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    int error = pthread_create(&thread, &attributes, flush_when_woken, NULL);
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error == 0;
}

/* A signal that is ignored, as under nohup, or that the terminal handles, is left alone. */
static void start(void)
{
    static const int signals[] = {SIGTERM, SIGHUP, SIGINT};
    const struct sigaction action = {.sa_handler = note_fatal_signal, .sa_flags = SA_RESTART};

    started = true;
    sem_init(&wake, 0, 0);
    if (!start_thread())
        return;
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &action, NULL);
    }
}

int flusher_note_write(void)
{
    if (!flush_due) {
        if (!started)
            start();
        flush_due = true;
        sem_post(&wake);
    }
    return write_error;
}

int flusher_error(void)
{
    return write_error;
}
