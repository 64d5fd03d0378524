// `archresolve run` loads this into every program of a build. In a compiler, it asks `run` for the
// real command line and starts again with that. Any other program goes on at once.
//
// run/channel.py is the other end, and describes the exchange. Only functions that
// every C library has are used, so that a program linked with musl still loads.

#undef _FORTIFY_SOURCE
#define _GNU_SOURCE
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

extern const char *gnu_get_libc_version(void) __attribute__((weak));

// AddressSanitizer refuses to start unless its own library is the first to be loaded.
const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

// Whether a part of the file's name is a compiler's, as in x86_64-linux-gnu-g++-12.
static int may_compile(const char *path) {
    static const char *const names[] = {"cc",      "c++",    "gcc",     "g++",    "nvcc", "clang",
                                        "clang++", "ccache", "sccache", "distcc", "icecc"};
    const char *slash = strrchr(path, '/');
    for (const char *part = slash ? slash + 1 : path; *part; part += strspn(part, "-.")) {
        size_t length = strcspn(part, "-.");
        for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
            if (strlen(names[i]) == length && memcmp(part, names[i], length) == 0) return 1;
        }
        part += length;
    }
    return 0;
}

static void stop(const char *program, const char *reason) {
    fprintf(stderr,
            "archresolve: error: %s was not started: %s [internal-error]\n"
            "  fix: build again; if that does not help, use `archresolve run --no-intercept`\n",
            program, reason);
    _exit(1);
}

static int connect_to(const char *path) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    int channel = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (channel < 0) return -1;
    if (TEMP_FAILURE_RETRY(connect(channel, (struct sockaddr *)&address, sizeof address)) == 0) {
        return channel;
    }
    int reason = errno;
    close(channel);
    errno = reason;
    return -1;
}

static void write_list(FILE *out, char *const *words) {
    size_t count = 0;
    while (words[count]) count++;
    fprintf(out, "%zu%c", count, 0);
    for (size_t i = 0; i < count; i++) fprintf(out, "%s%c", words[i], 0);
}

// Returns NULL if the reply ends too soon.
static char **read_list(FILE *in) {
    size_t count = 0;
    for (int digit; (digit = getc(in)) != 0; count = count * 10 + (size_t)(digit - '0')) {
        if (digit == EOF) return NULL;
    }
    char **words = calloc(count + 1, sizeof *words);
    for (size_t i = 0; words && i < count; i++) {
        size_t capacity = 0;
        if (getdelim(&words[i], &capacity, 0, in) < 0 || feof(in)) return NULL;
    }
    return words;
}

static int send_call(int channel, char *program, char *executable, char **argv) {
    char folder[PATH_MAX], parent[24], *request = NULL;
    size_t size = 0;
    if (!getcwd(folder, sizeof folder)) strcpy(folder, "/");
    snprintf(parent, sizeof parent, "%ld", (long)getppid());
    FILE *out = open_memstream(&request, &size);
    if (!out) return 0;
    write_list(out, (char *[]){"call", program, executable, folder, parent, NULL});
    write_list(out, argv);
    write_list(out, environ);
    if (fclose(out) != 0) return 0;
    for (size_t sent = 0; sent < size;) {
        ssize_t more = TEMP_FAILURE_RETRY(send(channel, request + sent, size - sent, MSG_NOSIGNAL));
        if (more < 0) return 0;
        sent += (size_t)more;
    }
    free(request);
    return shutdown(channel, SHUT_WR) == 0;
}

__attribute__((constructor)) static void intercept(int argc, char **argv) {
    (void)argc;
    if (!gnu_get_libc_version) return;  // only glibc gives a constructor the arguments
    const char *address = getenv("_ARCHRESOLVE_RUN");
    char *program = (char *)getauxval(AT_EXECFN), executable[PATH_MAX];
    if (!address || !program) return;
    ssize_t length = readlink("/proc/self/exe", executable, sizeof executable - 1);
    executable[length > 0 ? length : 0] = 0;
    if (!may_compile(program) && !may_compile(executable)) return;

    int channel = connect_to(address);
    if (channel < 0 && (errno == ENOENT || errno == ECONNREFUSED || errno == EACCES)) {
        // A job in the background or a saved environment has outlived it, or the user has changed.
        fprintf(stderr,
                "archresolve: warning: %s keeps its own flags, since the `archresolve run` that "
                "started it %s [choice-not-reached]\n"
                "  fix: put a new `archresolve run` directly before the build's command\n",
                program, errno == EACCES ? "is another user's" : "is gone");
        return;
    }
    if (channel < 0 || !send_call(channel, program, executable, argv)) {
        stop(program, strerror(errno));
    }
    FILE *in = fdopen(channel, "r");
    char **verdict = in ? read_list(in) : NULL;
    char **words = verdict ? read_list(in) : NULL;
    char **environment = words ? read_list(in) : NULL;
    if (!environment) stop(program, "`archresolve run` gave no answer");
    fclose(in);

    if (strcmp(verdict[0], "stop") == 0) {
        fprintf(stderr, "%s\n", verdict[1]);
        _exit(1);
    }
    if (strcmp(verdict[0], "start") == 0) {
        execve(program, words, environment);
        stop(program, strerror(errno));
    }
}
