// Preloaded on Linux, it gives a process the worst case of macOS's FIFOs: they hold 8 KiB, and its event loop never
// hears of them.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static int is_named_fifo(int descriptor) {
  struct stat stats;
  char link[64], first;
  snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
  return fstat(descriptor, &stats) == 0 && S_ISFIFO(stats.st_mode) && readlink(link, &first, 1) == 1 && first == '/';
}

int epoll_ctl(int poller, int operation, int descriptor, struct epoll_event *event) {
  if (!is_named_fifo(descriptor)) return syscall(SYS_epoll_ctl, poller, operation, descriptor, event);
  fcntl(descriptor, F_SETPIPE_SZ, 8192);
  return 0;
}

// With io_uring, libuv would go round epoll_ctl.
long syscall(long number, ...) {
  if (number == SYS_io_uring_setup) return errno = ENOSYS, -1;
  long words[6];
  va_list list;
  va_start(list, number);
  for (int index = 0; index < 6; index++) words[index] = va_arg(list, long);
  va_end(list);
  long (*original)(long, ...) = dlsym(RTLD_NEXT, "syscall");
  return original(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
