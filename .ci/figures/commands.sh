# Every command, through the binary: its time and peak memory, at the usual size and at LARGE times that.

out=$scratch/out
until=$PWD/.ci/figures/until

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

# once LABEL COMMAND...
once() {
	wanted start || return 0
	timed "${@:2}"
	row "$1" "$(round "$seconds") s, $(round "$megabytes") MB"
}

# scaled ARGUMENT...: a row for handeye with these arguments, in which STUDY and SESSION stand for the input of
# the present kind, and SETTINGS for what makes it. The pattern `ready` ends a command that would go on.
scaled() {
	local label=${label:-"\`$*\`"} size path words cells=() usual=()
	wanted "$kind $*" || return 0
	label=$(sed -E 's/ (STUDY|SESSION|SETTINGS[^`]*|--out (page.html|tables))//g' <<<"$label")
	for size in 1 "$LARGE"; do
		if [[ $* == *SETTINGS* ]]; then
			words=(${*/SETTINGS/$(settings "$kind" "$size")})
		else
			path=$(input "$kind" "$size")
			words=("${@/STUDY/$path}")
			words=("${words[@]/SESSION/$(echo "$path"/S/*-01)}")
		fi
		timed ${ready:+"$until" "$ready"} "$HANDEYE" "${words[@]}"
		cells+=("$(round "$seconds") s, $(round "$megabytes") MB")
		[ "$size" != 1 ] || usual=("$seconds" "$megabytes" "$written")
	done
	cells+=("$(round "$seconds / ${usual[0]}"), $(round "$megabytes / ${usual[1]}")")
	row "$label" "${cells[@]}" "$( ((usual[2] == 0)) || echo "$(round "${usual[2]} / 1e6") MB")"
}

exports() {
	for format in "$@"; do
		scaled export STUDY --format "$format" --out tables
	done
}

session() {
	[ "$kind" = tracked ] || scaled simulate SETTINGS --participant S --seed "$SEED" --data data
	scaled verify SESSION
	scaled resume SESSION
	[ "$kind" != pointing ] || scaled repair SESSION
	scaled report SESSION --out page.html
	label='`replay`, to its address' ready=http:// scaled replay SESSION
}

# sizes KIND TITLE USUAL LARGE
sizes() {
	kind=$1
	table "$2" "$3" "$4" "Ratio" "Writes"
}

table "Command" "Time, memory"
once '`--help`' "$HANDEYE" --help
once '`new pointing`' "$HANDEYE" new pointing
once '`check pointing --hz 120`, with its storyboard' "$HANDEYE" check pointing --hz 120
if wanted start; then
	mkfifo "$scratch/display"
	Xvfb -displayfd 1 -screen 0 1024x768x24 >"$scratch/display" 2>/dev/null &
	xvfb=$!
	export DISPLAY=:$(head -1 "$scratch/display")
	once '`devices`' "$HANDEYE" devices
	once '`check`, on a screen that does not wait for a refresh' "$until" 'fit to run' "$HANDEYE" check
	once '`demo`, to the start of its session on that screen' "$until" ^Session "$HANDEYE" demo
	stop "$xvfb"
fi
once '`plan`, for 200 people at four sizes' "$HANDEYE" plan --observer BS --seed "$SEED"
once "\`plan\`, for $((200 * LARGE)) people" "$HANDEYE" plan --observer BS --seed "$SEED" --participants $((200 * LARGE))

sizes pointing "Pointing" "2,000 trials" "$((2 * LARGE)),000 trials"
session
scaled fit STUDY
scaled fit STUDY --compare
exports csv parquet bids jsonl

sizes choice "A study from a file" "2,000 trials" "$((2 * LARGE)),000 trials"
session

sizes catching "Catching, with three 75 Hz streams" "135 throws" "$((135 * LARGE)) throws"
session
exports csv parquet bids jsonl

sizes tracked "Pointing, with two 1 kHz streams" "1 hour" "$LARGE hours"
session
scaled fit STUDY
exports csv parquet bids jsonl

sizes pointers "A pointing study" "10 people" "$((10 * LARGE)) people"
scaled fit STUDY
label='`fit --out`' scaled fit STUDY --out results
scaled report STUDY --out page.html
exports csv bids

sizes catchers "A catching study" "10 people" "$((10 * LARGE)) people"
scaled report STUDY --out page.html
label='`train --window-ms 200 --epochs 20`' scaled train STUDY --window-ms 200 --epochs 20 --out model

sizes recording "A recorded touchscreen" "0.1 million reports" "$(round "$LARGE / 10") million reports"
label='`listen`' scaled listen evemu:STUDY
