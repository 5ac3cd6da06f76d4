// restrict WHAT PROGRAM ARG... runs a program as if the kernel lacked something. WHAT is one of:
//   namespaces, landlock, ptrace   that facility is refused
//   landlock-1, landlock-2         Landlock has only the rights of that version
//   landlock-rhel                  Landlock calls itself version 6, but cannot scope signals, as on RHEL 9
#define _GNU_SOURCE
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

#define FAILED 125

// A landlock is what a kernel says of itself, and the masks that it takes in a ruleset.
static const struct landlock {
    const char *name;
    int version;
    uint64_t files, scopes;
} landlocks[] = {{"landlock-1", 1, 0x1fff, 0}, {"landlock-2", 2, 0x3fff, 0}, {"landlock-rhel", 6, 0xffff, 1}};

static const struct landlock *imitated;
static int listener;

static int intercept(unsigned call, unsigned action, unsigned flags) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof code / sizeof *code, code};
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &filter);
}

// A launcher's memory cannot be read without privilege, but a launcher asks only for what its judge was given.
static int is_too_new(const struct seccomp_notif *call) {
    struct {
        uint64_t files, network, scopes;
    } asked = {0, 0, 0};
    size_t size = call->data.args[1] < sizeof asked ? call->data.args[1] : sizeof asked;
    struct iovec here = {&asked, size}, there = {(void *)call->data.args[0], size};
    process_vm_readv(call->pid, &here, 1, &there, 1, 0);
    return (asked.files & ~imitated->files) || (asked.scopes & ~imitated->scopes);
}

static void *answer_calls(void *unused) {
    for (;;) {
        struct seccomp_notif call;
        memset(&call, 0, sizeof call);
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) continue;
        struct seccomp_notif_resp answer = {.id = call.id};
        const unsigned asks_for_version = 1;
        if (call.data.args[2] == asks_for_version) answer.val = imitated->version;
        else if (is_too_new(&call)) answer.error = -EINVAL;
        else answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
    return unused;
}

static int imitate_landlock(char **command) {
    listener = intercept(SYS_landlock_create_ruleset, SECCOMP_RET_USER_NOTIF, SECCOMP_FILTER_FLAG_NEW_LISTENER);
    if (listener < 0) return FAILED;
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execv(command[0], command);
        _exit(FAILED);
    }
    pthread_t answerer;
    int status;
    if (child < 0 || pthread_create(&answerer, NULL, answer_calls, NULL) || waitpid(child, &status, 0) != child) return FAILED;
    return WIFEXITED(status) ? WEXITSTATUS(status) : FAILED;
}

int main(int argc, char **argv) {
    if (argc < 3 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) return FAILED;
    for (size_t i = 0; i < sizeof landlocks / sizeof *landlocks; i++) {
        imitated = &landlocks[i];
        if (!strcmp(argv[1], imitated->name)) return imitate_landlock(argv + 2);
    }
    unsigned call = !strcmp(argv[1], "landlock") ? SYS_landlock_create_ruleset : !strcmp(argv[1], "ptrace") ? SYS_ptrace : SYS_unshare;
    if (intercept(call, SECCOMP_RET_ERRNO | EPERM, 0) == 0) execv(argv[2], argv + 2);
    return FAILED;
}
