// Preloaded, this gives a pseudo-terminal the requests that only a real serial driver answers, laid out as the
// kernel's own header has them. Go makes system calls itself, so they are caught by seccomp.
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <linux/serial.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Atomic int listener = -1;

static void answer(unsigned request, void *argument) {
	if (request == TIOCGSERIAL) *(struct serial_struct *)argument = (struct serial_struct){.flags = ASYNC_SKIP_TEST};
	if (request == TIOCSSERIAL && ((struct serial_struct *)argument)->flags == (ASYNC_SKIP_TEST | ASYNC_LOW_LATENCY))
		dprintf(2, "UART: low latency\n");
	if (request == TIOCGICOUNT) {
		int struck = access("overrun", F_OK) == 0;
		*(struct serial_icounter_struct *)argument =
			(struct serial_icounter_struct){.rx = 1000 * struck, .frame = struck, .overrun = 50 + 2 * struck, .buf_overrun = 4 * struck};
	}
}

static void *serve(void *unused) {
	while (listener < 0) usleep(1000);
	for (;;) {
		struct seccomp_notif call = {0};
		if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call) < 0) continue;
		answer(call.data.args[1], (void *)call.data.args[2]);
		ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &(struct seccomp_notif_resp){.id = call.id});
	}
}

__attribute__((constructor)) static void start(void) {
	struct sock_filter rules[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_ioctl, 0, 4),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
		BPF_JUMP(BPF_JMP | BPF_JEQ, TIOCGSERIAL, 3, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, TIOCSSERIAL, 2, 0),
		BPF_JUMP(BPF_JMP | BPF_JEQ, TIOCGICOUNT, 1, 0),
		BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
		BPF_STMT(BPF_RET, SECCOMP_RET_USER_NOTIF),
	};
	pthread_t server;
	pthread_create(&server, NULL, serve, NULL);
	prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
	listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &(struct sock_fprog){sizeof rules / sizeof *rules, rules});
	if (listener < 0) dprintf(2, "UART: seccomp was refused\n");
}
