# What the commands are timed on. Each function takes 1 for the usual size, or LARGE, and a path to make.
# No setting or seed is the default, so that nothing can have been tuned to it.

inputs=${INPUTS:-$scratch/inputs}
mkdir -p "$inputs"

# input KIND SIZE: prints its path, having made it unless it is there.
input() {
	local path=$inputs/$1-$2
	if [ ! -e "$path" ]; then
		rm -rf "$path.part"
		"make_$1" "$2" "$path.part" >"$scratch/log" 2>&1 || { tail "$scratch/log" >&2; return 1; }
		mv "$path.part" "$path"
		sync "$path" -f
	fi
	echo "$path"
}

# settings TASK SIZE: what `simulate` needs for 2,000 trials, or 135 throws, times the size.
settings() {
	case $1 in
	pointing) echo "pointing --observer AM --hz 120 --set design.trials_per_block=125 --set design.blocks=$((8 * $2))" ;;
	choice) echo "$PWD/examples/choice.toml --hz 144 --set design.repeats=25 --set design.blocks=$((20 * $2))" ;;
	catching) echo "catching --hz 90 --hand left --set plan.repetitions=$((15 * $2))" ;;
	esac
}

make_session() { "$HANDEYE" simulate $(settings "$1" "$2") --participant S --seed "$SEED" --data "$3"; }
make_pointing() { make_session pointing "$@"; }
make_choice() { make_session choice "$@"; }
make_catching() { make_session catching "$@"; }

make_study() {
	seq $((10 * $2)) | xargs -P "$(nproc)" -I % "$HANDEYE" simulate $(settings "$1" 1) --participant S% --seed "${SEED}0%" --data "$3"
}
make_pointers() { make_study pointing "$@"; }
make_catchers() { make_study catching "$@"; }

# With this feedback, 2,000 trials take an hour.
make_tracked() {
	HANDEYE_KEEP=$2 HANDEYE_SET="timeline.feedback_ms=690 design.blocks=$((10 * $1))" go test ./cmd/cli -run '^$' -bench TrackedSession -benchtime 1x
}

# A finger that lands, moves 98 times and lifts, over and over.
make_recording() {
	awk -v reports=$((100000 * $1)) -v seed="$SEED" 'BEGIN {
		srand(seed)
		print "N: Made-up panel\nA: 2f 0 9 0 0 0\nA: 35 0 4095 0 0 0\nA: 36 0 4095 0 0 0\nA: 39 0 65535 0 0 0"
		for (i = 0; i < reports; i++) {
			at = sprintf("E: %.6f", i / 250)
			if (i % 100 == 0 || i % 100 == 99) print at, "0003 0039", i % 100 ? -1 : i / 100
			print at, "0003 0035", int(4096 * rand()) "\n" at, "0003 0036", int(4096 * rand()) "\n" at, "0000 0000 0"
		}
	}' >"$2"
}
