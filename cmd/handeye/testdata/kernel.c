// Preloaded, this answers the requests that only a device's driver in the kernel does, laid out as the kernel's own
// headers have them. Go makes system calls itself, so they are caught by seccomp. Tests steer it by creating files.
//
// A pseudo-terminal gets a UART's requests. A plain file NAME becomes an evdev or hidraw node at its first request: it
// holds a struct hidraw_devinfo and any report descriptor, and its input then comes from the socket NAME.socket.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/hidraw.h>
#include <linux/input.h>
#include <linux/seccomp.h>
#include <linux/serial.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

static _Atomic int listener = -1;

static int exists(const char *file) { return access(file, F_OK) == 0; }

static int answerUART(unsigned request, void *argument) {
	if (request == TIOCGSERIAL) *(struct serial_struct *)argument = (struct serial_struct){.flags = ASYNC_SKIP_TEST};
	if (request == TIOCSSERIAL && ((struct serial_struct *)argument)->flags == (ASYNC_SKIP_TEST | ASYNC_LOW_LATENCY))
		dprintf(2, "UART: low latency\n");
	if (request == TIOCGICOUNT) {
		int struck = exists("overrun");
		*(struct serial_icounter_struct *)argument =
			(struct serial_icounter_struct){.rx = 1000 * struck, .frame = struck, .overrun = 50 + 2 * struck, .buf_overrun = 4 * struck};
	}
	if (request == TIOCMGET) *(int *)argument = TIOCM_DTR | TIOCM_RTS | TIOCM_CTS | (exists("powered") ? TIOCM_DSR : 0);
	return 0;
}

static struct node {
	struct hidraw_devinfo info;
	char descriptor[HID_MAX_DESCRIPTOR_SIZE];
	int size;
} nodes[1024];

// connectNode puts the socket in the plain file's place. Its name is relative, since an address has little room.
static int connectNode(int fd) {
	char link[32], path[4096] = {0};
	struct sockaddr_un address = {AF_UNIX};
	sprintf(link, "/proc/self/fd/%d", fd);
	if (readlink(link, path, sizeof path - 1) < 0) return -ENODEV;
	snprintf(address.sun_path, sizeof address.sun_path, "%s.socket", basename(path));
	nodes[fd].size = pread(fd, &nodes[fd], offsetof(struct node, size), 0) - sizeof nodes[fd].info;
	int input = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
	int connected = connect(input, (struct sockaddr *)&address, sizeof address) == 0 && dup3(input, fd, O_CLOEXEC) == fd;
	close(input);
	return connected ? 0 : -ENODEV;
}

static void setBit(unsigned char *bits, int bit) { bits[bit / 8] |= 1 << bit % 8; }

// An evdev node is a panel for one finger.
static int answerNode(int fd, unsigned request, void *argument) {
	struct stat status;
	fstat(fd, &status);
	if (!S_ISSOCK(status.st_mode) && (!S_ISREG(status.st_mode) || connectNode(fd) < 0)) return -ENODEV;
	int size = _IOC_SIZE(request);
	if (request == EVIOCGBIT(EV_KEY, size)) setBit(argument, BTN_TOUCH);
	if (request == EVIOCGBIT(EV_ABS, size)) setBit(argument, ABS_X), setBit(argument, ABS_Y);
	if (request == EVIOCSCLOCKID && *(int *)argument != CLOCK_MONOTONIC) return -EINVAL;
	if (request == EVIOCGNAME(size) || request == HIDIOCGRAWNAME(size)) strcpy(argument, "stand-in");
	if (request == HIDIOCGRAWINFO) *(struct hidraw_devinfo *)argument = nodes[fd].info;
	if (request == HIDIOCGRDESCSIZE) *(int *)argument = nodes[fd].size;
	if (request == HIDIOCGRDESC) memcpy(((struct hidraw_report_descriptor *)argument)->value, nodes[fd].descriptor, nodes[fd].size);
	return 0;
}

static void *serve(void *unused) {
	while (listener < 0) usleep(1000);
	for (;;) {
		struct seccomp_notif call = {0};
		if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) < 0) continue;
		unsigned request = call.data.args[1];
		void *argument = (void *)call.data.args[2];
		int error = _IOC_TYPE(request) == 'T' ? answerUART(request, argument) : answerNode(call.data.args[0], request, argument);
		ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &(struct seccomp_notif_resp){.id = call.id, .error = error});
	}
}

__attribute__((constructor)) static void start(void) {
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ioctl, 0, 8),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
		BPF_JUMP(BPF_JMP | BPF_JEQ, TIOCGSERIAL, 7, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, TIOCSSERIAL, 6, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, TIOCGICOUNT, 5, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, TIOCMGET, 4, 0),
		BPF_STMT(BPF_ALU | BPF_AND | BPF_K, _IOC_TYPEMASK << _IOC_TYPESHIFT),
		BPF_JUMP(BPF_JMP | BPF_JEQ, 'E' << _IOC_TYPESHIFT, 2, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, 'H' << _IOC_TYPESHIFT, 1, 0),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET, SECCOMP_RET_USER_NOTIF),
	};
	unsetenv("LD_PRELOAD"); // the console needs none of this
	pthread_t server;
	pthread_create(&server, NULL, serve, NULL);
	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &(struct sock_fprog){sizeof rules / sizeof *rules, rules});
	if (listener < 0) dprintf(2, "seccomp was refused\n");
}
