# Every command, through the binary: its time and peak memory, at the usual size and at LARGE times that.

until=$PWD/.ci/figures/until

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
once start '`--help`' "$HANDEYE" --help
once start '`new pointing`' "$HANDEYE" new pointing
once start '`check pointing --hz 120`, with its storyboard' "$HANDEYE" check pointing --hz 120
if wanted start; then
	mkfifo "$scratch/display"
	Xvfb -displayfd 1 -screen 0 1024x768x24 >"$scratch/display" 2>/dev/null &
	xvfb=$!
	export DISPLAY=:$(head -1 "$scratch/display")
	once start '`devices`' "$HANDEYE" devices
	once start '`check`, on a screen that does not wait for a refresh' "$until" 'fit to run' "$HANDEYE" check
	once start '`demo`, to the start of its session on that screen' "$until" ^Session "$HANDEYE" demo
	stop "$xvfb"
fi
once start '`plan`, for 200 people at four sizes' "$HANDEYE" plan --observer BS --seed "$SEED"
once start "\`plan\`, for $((200 * LARGE)) people" "$HANDEYE" plan --observer BS --seed "$SEED" --participants $((200 * LARGE))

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
