# Times a command, in a folder of its own.

out=$scratch/out

# timed COMMAND...: sets seconds, megabytes and written. A quick command is run up to 9 times, for the median.
timed() {
	local began first=$SECONDS
	for _ in {1..9}; do
		rm -rf "$out" && mkdir "$out"
		began=$EPOCHREALTIME
		/usr/bin/time -o "$scratch/usage" -f '%U %S %M' env -C "$out" "$@" >/dev/null 2>"$scratch/log" || { tail "$scratch/log" >&2; return 1; }
		awk -v ended="$EPOCHREALTIME" -v began="$began" -v cpu="${CPU:-}" '{ printf "%f %f\n", cpu ? $1 + $2 + 1e-3 : ended - began, $3 * 1024 / 1e6 }' "$scratch/usage"
		((SECONDS - first < 2)) || break
	done >"$scratch/runs"
	read -r seconds megabytes < <(sort -g "$scratch/runs" | awk '{ runs[NR] = $0 } END { print runs[int((NR + 1) / 2)] }')
	written=$(find "$out" -type f -printf '%s\n' | awk '{ sum += $1 } END { printf "%.0f", sum }')
	rm -rf "$out"
}

# once NAME LABEL COMMAND...
once() {
	wanted "$1" || return 0
	timed "${@:3}"
	row "$2" "$(round "$seconds") s, $(round "$megabytes") MB"
}
