# The black box: handeye's timing and Psychtoolbox's, measured from outside.

box=../shared/blackbox

# boxed NAME LABEL REPORT BLACKBOX_OPTION... -- COMMAND...
boxed() {
	local name=$1 label=$2 report=$3 busy= failed=
	shift 3
	wanted "$name" || return 0
	if [[ $name == loaded* ]]; then
		taskset -c 1 sh -c 'while :; do :; done' &
		busy=$!
	fi
	"$box/blackbox" --trials "$TRIALS" --report "$report" "$@" >"$scratch/figures" 2>"$scratch/log" || failed=1
	[ -z "$busy" ] || stop "$busy"
	# A failed row must not cost the hour of rows after it.
	if [ -n "$failed" ]; then
		tail "$scratch/log" >&2
		row "$label" "FAILED"
		status=1
		return
	fi
	python3 - "$scratch/figures" >"$scratch/cells" <<'PYTHON'
import json, sys
f = json.load(open(sys.argv[1]))
errors = f["reaction_time_error_ms"], f["movement_time_error_ms"]
for error in errors:
    print("{bias:+.3f}, {robust_sd:.3f}".format(**error))
print(f"{max(abs(error['worst']) for error in errors):.1f}")
print(f"{f['key_to_light_ms']['bias']:.1f}")
faults = {"not hits": f["trials"] - f.get("hits", f["trials"]), "wrong `timing_ok`": f.get("spoiled_but_passed", 0) + f.get("sound_but_flagged", 0)}
print(f"{f['trials_on_nearest_refresh']} of {f['trials']}" + "".join(f"; {n} {what}" for what, n in faults.items() if n))
PYTHON
	mapfile -t cells <"$scratch/cells"
	row "$label" "${cells[@]}"
}

# ours NAME LABEL FINGER HZ DROP [PROTOCOL OPTION...]. Short feedback and rests only make the run shorter.
ours() {
	local name=$1 label=$2 finger=$3 hz=$4 drop=$5 touch=pointer data=$scratch/${1// /-}
	shift 5
	[ "$finger" = pointer ] || touch='elo:{tty}'
	[ $# -gt 0 ] || set -- pointing --set timeline.feedback_ms=50 --set design.rest_s=0
	boxed "$name handeye" "$label" "$data/**/trials.csv" --finger "$finger" --hz "$hz" --drop "$drop" -- \
		${through:-} "$HANDEYE" run "$@" --participant box --data "$data" --rig "$box/rig.toml" --touch "$touch" --trials "$TRIALS"
}

# both NAME LABEL FINGER DROP
both() {
	local port=() report=$scratch/${1// /-}.csv
	[ "$3" = pointer ] || port=('{tty}')
	ours "$1" "$2: **handeye**" "$3" 100 "$4"
	boxed "$1 psychtoolbox" "$2: Psychtoolbox" "$report" --finger "$3" --drop "$4" -- \
		octave-cli ../shared/peers/pointing_ptb.m "$TRIALS" 100 "$report" "${port[@]}"
}

if [ ! -d "$box" ]; then
	echo "The black box is not in ../shared, so its rows are left out." >&2
	return
fi
columns=("Reaction time error" "Movement time error" "Worst error" "Key to light" "On the nearest refresh")

table "At 100 Hz" "${columns[@]}"
both "idle elo" "Elo" elo 0
both "idle pointer" "Pointer" pointer 0
both "loaded elo" "Elo, a core busy" elo 0
both "loaded pointer" "Pointer, a core busy" pointer 0
both "drop" "Pointer, 2% of frames dropped" pointer 0.02

table "handeye by Elo" "${columns[@]}"
for hz in 59.94 75 144; do
	ours "$hz-hz" "$hz Hz" elo "$hz" 0
done
through='sessions/web/watched stream' ours console "100 Hz, a client on the [console](console.md) sending a note every 1.3 s" elo 100 0
through='sessions/web/watched chromium' ours chromium "The same, with the client a headless Chromium on the rig itself" elo 100 0
ours file "100 Hz, the timeline as a [protocol file](own-experiments.md)" elo 100 0 examples/two-step.toml --set response.feedback_ms=50 --set design.rest_s=0
