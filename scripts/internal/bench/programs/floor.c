// floor DIR COUNT PROGRAM ARG... does the least that a judge can: for each
// DIR/N.in, it starts the program, reads its output and waits for it.
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    static char buffer[1 << 16], path[4096];
    char *environment[] = {NULL};
    if (argc < 4) return 2;
    for (int i = 0, count = atoi(argv[2]); i < count; i++) {
        int ends[2], status;
        pid_t child;
        posix_spawn_file_actions_t actions;
        snprintf(path, sizeof path, "%s/%d.in", argv[1], i);
        if (pipe2(ends, O_CLOEXEC)) return 2;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, 0, path, O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, ends[1], 1);
        if (posix_spawn(&child, argv[3], &actions, NULL, argv + 3, environment)) return 2;
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        while (read(ends[0], buffer, sizeof buffer) > 0) {}
        close(ends[0]);
        if (waitpid(child, &status, 0) < 0 || status != 0) return 1;
    }
    return 0;
}
