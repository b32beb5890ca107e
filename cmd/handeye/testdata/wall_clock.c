// Go reads the time from the kernel's vDSO and not from libc, so the usual preloading cannot reach it. This hands
// Go's runtime, before it starts, a copy of the vDSO's symbol table in which clock_gettime is ours.
#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

static volatile const long *ahead;

static int shifted(clockid_t clock, struct timespec *now) {
	int status = clock_gettime(clock, now);
	if (clock == CLOCK_REALTIME) now->tv_sec += *ahead;
	return status;
}

static char *redirect(char *real) {
	Elf64_Ehdr *elf = (Elf64_Ehdr *)real;
	size_t size = elf->e_shoff + elf->e_shnum * sizeof(Elf64_Shdr);
	char *copy = memcpy(malloc(size), real, size);
	Elf64_Shdr *sections = (Elf64_Shdr *)(copy + elf->e_shoff);
	for (Elf64_Shdr *table = sections; table < sections + elf->e_shnum; table++) {
		if (table->sh_type != SHT_DYNSYM) continue;
		char *names = copy + sections[table->sh_link].sh_offset;
		Elf64_Sym *symbols = (Elf64_Sym *)(copy + table->sh_offset);
		for (Elf64_Sym *s = symbols; s < symbols + table->sh_size / sizeof *s; s++)
			s->st_value = (strstr(names + s->st_name, "clock_gettime") ? (char *)shifted : real + s->st_value) - copy;
	}
	return copy;
}

__attribute__((constructor)) static void start(int argc, char **argv) {
	ahead = mmap(NULL, sizeof *ahead, PROT_READ, MAP_SHARED, open("seconds-ahead", O_RDONLY | O_CLOEXEC), 0);
	char **environment = argv + argc + 1;
	while (*environment++) {}
	for (Elf64_auxv_t *entry = (Elf64_auxv_t *)environment; entry->a_type != AT_NULL; entry++)
		if (entry->a_type == AT_SYSINFO_EHDR) entry->a_un.a_val = (size_t)redirect((char *)entry->a_un.a_val);
}
