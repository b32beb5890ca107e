# What every section uses to run benchmarks and print tables.

# wanted NAME: whether ONLY matches the section's name followed by this one.
wanted() { [[ "$section $1" =~ $ONLY ]]; }

# table HEADING...: the head is printed with the first row, so a table with no wanted row leaves no trace.
table() {
	head=$(
		printf '\n|'
		printf ' %s |' "$@"
		printf '\n|'
		printf ' --- |%.0s' "$@"
	)
}

# row CELL...
row() {
	[ -z "$head" ] || echo "$head"
	head=
	printf '|'
	printf ' %s |' "$@"
	echo
}

# round EXPRESSION: two significant digits, or all those before the point.
round() { awk "BEGIN { x = $1; size = x < 0 ? -x : x; printf((size >= 9.95 || !size ? \"%.0f\" : \"%#.2g\"), x) }"; }

# benchmark PATTERN PACKAGE... [FLAG...]: runs Go benchmarks, for `metric` to read.
benchmark() {
	go test -p 1 -run '^$' -benchmem -timeout 30m -bench "$@" >"$scratch/benchmarks" || { cat "$scratch/benchmarks" >&2; return 1; }
}

# metric BENCHMARK UNIT [FACTOR]: one figure of the last `benchmark`, or "skipped".
metric() {
	local value
	value=$(awk -v name="^Benchmark$1(-[0-9]+)?\$" -v unit="$2" '$1 ~ name { for (i = 4; i <= NF; i += 2) if ($i == unit) { print $(i - 1); exit } }' "$scratch/benchmarks")
	if [ -n "$value" ]; then round "$value * ${3:-1}"; else echo skipped; fi
}

# stop PID: ends a job.
stop() {
	kill "$1"
	wait "$1" || true
}

# ms BENCHMARK
ms() { echo "$(metric "$1" ns/op 1e-6) ms"; }
