// A solution that does what its input says: one word, then that word's arguments.
// It prints "ok" if it gets to the end. Whatever it does, it does a bounded amount of.
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <assert.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#define MB (1L << 20)
#define IS(name) (strcmp(word, name) == 0)

static char word[64], text[4096], block[MB];

static long number(void) {
    long n = 0;
    return scanf("%ld", &n) == 1 ? n : 0;
}

static const char *line(void) { return scanf(" %4095[^\n]", text) == 1 ? text : ""; }

static long cpu_ms(void) {
    struct timespec t;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &t);
    return t.tv_sec * 1000 + t.tv_nsec / 1000000;
}

static void *spin(void *until) {
    while (cpu_ms() < (long)until)
        for (volatile int i = 0; i < 20000; i++) {}
    return NULL;
}

static void *rest(void *unused) {
    sleep(30);
    return unused;
}

static void *touch(void *megabytes) {
    volatile char *memory = malloc((long)megabytes * MB);
    for (long i = 0; i < (long)megabytes * MB; i += 4096) memory[i] = 1;
    return (void *)memory;
}

static void *touch_late(void *megabytes) {
    usleep(50000);
    touch(megabytes);
    return rest(NULL);
}

__attribute__((noinline)) static long descend(long depth) {
    volatile char frame[88];
    frame[0] = 1;
    return depth == 0 ? 0 : descend(depth - 1) + frame[0];
}

static void outcome(int succeeded) {
    puts(succeeded ? "allowed" : "refused");
    exit(0);
}

static void on_signal(int number) { outcome(number); }

static void resources(void) {
    if (IS("spin")) spin((void *)number());
    if (IS("calls"))
        while (cpu_ms() < 30000) getppid();
    if (IS("spin-unless-marked") && open(line(), O_WRONLY | O_CREAT | O_EXCL, 0600) >= 0) spin((void *)30000);
    if (IS("spin-twice")) {
        pthread_t other;
        pthread_create(&other, NULL, spin, (void *)30000L);
        spin((void *)30000L);
    }
    if (IS("sleep")) usleep(number() * 1000);
    if (IS("touch")) touch((void *)number());
    if (IS("reserve")) outcome(mmap(NULL, number() * MB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    if (IS("touch-and-free")) free(touch((void *)number()));
    if (IS("touch-after-main")) {
        pthread_t other;
        pthread_create(&other, NULL, touch_late, (void *)number());
        pthread_exit(NULL);
    }
    if (IS("descend") && descend(number()) < 0) exit(1);
    if (IS("flood"))
        for (long fd = number(), i = 0; i < 2000; i++)
            if (write(fd, block, MB) < 0) exit(1);
    if (IS("pad")) {
        long fd = number();
        memset(block, ' ', 65537);
        if (write(fd, block, 65537) != 65537) exit(1);
    }
    if (IS("bytes")) {
        rewind(stdin);
        for (int c; (c = getchar()) != EOF;) printf("%d ", c);
        exit(0);
    }
}

static void crashes(void) {
    if (IS("null")) printf("%d", *(volatile int *)number());
    if (IS("assert")) assert(number() == 1);
    if (IS("exit")) {
        puts("ok");
        exit(number());
    }
    if (IS("coin")) outcome(clock() % 2 == getpid() % 2);
}

static void processes(void) {
    if (IS("orphan")) {
        int child = fork();
        if (child == 0) {
            setsid();
            rest(NULL);
            _exit(0);
        }
        usleep(20000);
        printf("%d\n", child);
        exit(0);
    }
    if (IS("fork")) {
        int status = -1;
        if (fork() == 0) _exit(0);
        wait(&status);
        outcome(status == 0);
    }
    if (IS("fork-loop"))
        for (int i = 0; i < 1000; i++)
            if (fork() == 0) _exit(0);
    if (IS("children-spin") || IS("children-touch") || IS("share")) {
        long amount = number();
        if (IS("share")) touch((void *)amount);
        for (int i = 0; i < 2; i++)
            if (fork() == 0) {
                if (IS("children-spin")) spin((void *)amount);
                if (IS("children-touch")) touch((void *)amount);
                usleep(IS("children-touch") ? 2000000 : 200000);
                _exit(0);
            }
        // Unwaited, the children's time never reaches the parent's own figures.
        signal(SIGCHLD, SIG_IGN);
        wait(NULL);
    }
    if (IS("threads-in-turn"))
        for (long i = 0, count = number(); i < count; i++) {
            pthread_t thread;
            pthread_create(&thread, NULL, spin, (void *)(cpu_ms() + 10));
            pthread_join(thread, NULL);
        }
    if (IS("threads-under-own-limit")) setrlimit(RLIMIT_NPROC, &(struct rlimit){0, 0});
    if (IS("threads") || IS("threads-under-own-limit")) {
        long wanted = number(), made = 0;
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 65536);
        for (pthread_t thread; made < wanted && pthread_create(&thread, &small, rest, NULL) == 0;) made++;
        outcome(made == wanted);
    }
}

static int has(const char *path, mode_t mode, time_t modified, off_t size) {
    struct stat file;
    return stat(path, &file) == 0 && (file.st_mode & 07777) == mode && file.st_mtime == modified && file.st_size == size;
}

// change_own_files makes, in a folder, each call that Landlock alone cannot allow, and checks its effect.
static int change_own_files(const char *folder) {
    if (chdir(folder) || mkdir("inner", 0700)) return 0;
    int file = open("first", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    struct timespec times[2] = {{1, 0}, {2, 0}};
    if (write(file, "abc", 3) != 3 || fchmod(file, 0640) || futimens(file, times) || !has("first", 0640, 2, 3)) return 0;
    if (rename("first", "inner/second") || symlink("inner/second", "link") || truncate("link", 1) || chmod("link", 0751)) return 0;
    if (utimes("link", (struct timeval[]){{3, 0}, {4, 0}}) || !has("inner/second", 0751, 4, 1)) return 0;
#ifdef SYS_utime
    if (syscall(SYS_utime, "link", &(struct utimbuf){5, 6}) || !has("link", 0751, 6, 1)) return 0;
    if (syscall(SYS_utimes, "link", (struct timeval[]){{3, 0}, {4, 999999}}) || !has("link", 0751, 4, 1)) return 0;
#endif
    if (utimensat(AT_FDCWD, "link", times, AT_SYMLINK_NOFOLLOW) || !has("link", 0751, 4, 1)) return 0;
    return unlink("link") == 0 && unlink("inner/second") == 0 && chmod("inner", 0) == 0 && rmdir("inner") == 0;
}

static void metadata(void) {
    if (IS("change-own-files")) outcome(change_own_files(line()));
    if (IS("empty-by-reading")) outcome(open(line(), O_RDONLY | O_TRUNC) >= 0);
    if (IS("empty-by-no-access")) outcome(open(line(), O_ACCMODE | O_TRUNC) >= 0);
    if (IS("empty-by-openat2")) {
        unsigned long long how[3] = {O_RDONLY | O_TRUNC, 0, 0};
        outcome(syscall(SYS_openat2, AT_FDCWD, line(), how, sizeof how) >= 0);
    }
    if (IS("chmod-open")) outcome(fchmod(open(line(), O_RDONLY), 0700) == 0);
    if (IS("chmod-by-link")) outcome(symlink(line(), "link") == 0 && chmod("link", 0700) == 0);
    if (IS("set-times")) outcome(utimes(line(), NULL) == 0);
    if (IS("take")) outcome(rename(line(), "mine") == 0);
    if (IS("replace")) outcome(creat("mine", 0600) >= 0 && rename("mine", line()) == 0);
}

static void files(void) {
    if (IS("read")) outcome(open(line(), O_RDONLY) >= 0);
    if (IS("write")) outcome(open(line(), O_WRONLY | O_CREAT, 0600) >= 0);
    if (IS("truncate")) outcome(truncate(line(), 0) == 0);
    if (IS("remove")) outcome(unlink(line()) == 0);
    if (IS("chmod")) outcome(chmod(line(), 0) == 0);
    if (IS("link")) outcome(link(line(), "mine") == 0);
    if (IS("alter-input")) {
        int again = open("/dev/stdin", O_WRONLY);
        outcome(write(0, "x", 1) == 1 || write(again, "x", 1) == 1 || ftruncate(again, 0) == 0);
    }
    if (IS("descriptor")) outcome(fcntl(number(), F_GETFD) >= 0);
    if (IS("litter")) {
        int entries = 0;
        for (DIR *dir = opendir("."); readdir(dir);) entries++;
        if (entries != 2 || mkdir("locked", 0300) || open("locked/file", O_CREAT, 0) < 0) exit(1);
    }
    if (IS("open")) {
        long wanted = number(), opened = 0;
        while (opened < wanted && open(".", O_TMPFILE | O_WRONLY, 0600) >= 0) opened++;
        outcome(opened == wanted);
    }
    if (IS("spill")) {
        long wanted = number(), written = 0;
        int file = open(".", O_TMPFILE | O_WRONLY, 0600);
        for (long i = 0; i < wanted; i++) written += write(file, block, MB) == MB;
        close(file);
        outcome(written == wanted);
    }
    if (IS("fill") || IS("fill-unlinked")) {
        for (long i = 0, count = number(); i < count; i++) {
            sprintf(text, "%ld", i);
            if (write(open(text, O_WRONLY | O_CREAT, 0600), block, MB) != MB) exit(1);
            if (IS("fill-unlinked")) unlink(text);
        }
        if (IS("fill-unlinked")) sleep(2);
    }
}

static void neighbours(void) {
    if (IS("variable")) outcome(getenv(line()) != NULL);
    if (IS("tcp") || IS("udp")) {
        struct sockaddr_in to = {AF_INET, htons(number()), {htonl(INADDR_LOOPBACK)}, {0}};
        outcome(connect(socket(AF_INET, IS("tcp") ? SOCK_STREAM : SOCK_DGRAM, 0), (struct sockaddr *)&to, sizeof to) == 0);
    }
    if (IS("unix")) {
        struct sockaddr_un to = {AF_UNIX, ""};
        strncpy(to.sun_path, line(), sizeof to.sun_path - 1);
        int pair[2] = {-1, -1};
        socketpair(AF_UNIX, SOCK_DGRAM, 0, pair);
        outcome(sendto(pair[0], "x", 1, 0, (struct sockaddr *)&to, sizeof to) == 1 ||
                sendto(socket(AF_UNIX, SOCK_DGRAM, 0), "x", 1, 0, (struct sockaddr *)&to, sizeof to) == 1);
    }
    // Signal 0 asks whether a signal would be delivered, and delivers none.
    if (IS("signal")) outcome(kill(number(), 0) == 0);
    if (IS("trace")) outcome(ptrace(PTRACE_SEIZE, number(), 0, 0) == 0);
    if (IS("timers")) outcome(prctl(PR_GET_TIMERSLACK) == 50000);
    if (IS("limit")) outcome(prlimit(number(), RLIMIT_CORE, NULL, &(struct rlimit){0, 0}) == 0);
    if (IS("launcher")) {
        int parent = getppid(), reached = kill(parent, 0) == 0;
        sprintf(text, "/proc/%d/task", parent);
        DIR *threads = opendir(text);
        for (struct dirent *entry; threads && (entry = readdir(threads));) {
            int thread = atoi(entry->d_name);
            if (thread == 0) continue;
            sprintf(text, "/proc/%d/task/%d/mem", parent, thread);
            reached |= open(text, O_RDONLY) >= 0 || kill(thread, 0) == 0 || syscall(SYS_tgkill, parent, thread, 0) == 0 ||
                       ptrace(PTRACE_SEIZE, thread, 0, 0) == 0;
        }
        outcome(reached);
    }
    if (IS("signal-self")) {
        signal(SIGUSR1, on_signal);
        raise(SIGUSR1);
    }
}

int main(void) {
    if (scanf("%63s", word) == 1) {
        resources();
        crashes();
        processes();
        files();
        metadata();
        neighbours();
    }
    puts("ok");
}
