# What a running session spends on each frame, trial and report of a device.

# spread BENCHMARK MEDIAN_UNIT [P99_UNIT]
spread() { echo "Median $(metric "$1" "$2") µs; 99th percentile $(metric "$1" "${3:-p99-µs}") µs"; }

if wanted loop; then
	benchmark '^Benchmark(FramePath|CatchingFrame|Frame|OnlineTrial|SeekerTrial|SendToWrite)$' \
		./sessions ./cmd/cli ./protocol/catching ./model/belief ./model/quest ./display/trigger
	table "What" "Takes"
	row "Allocations during a pointing trial, by the whole process with Go's runtime" "$(metric FramePath allocations/trial) a trial"
	row "A catching frame: loop, task and hand-over to the journal, drawing aside" "$(spread CatchingFrame p50-µs)"
	row "The task alone, with three streams at 1 kHz" "$(spread Frame/streams_at_1050_Hz p50-µs)"
	row "A trial of the online belief model" "$(metric OnlineTrial ns/op 1e-3) µs"
	row "A trial of QUEST+" "$(metric SeekerTrial ns/op 1e-3) µs"
	row "From a marker to the end of its write, on a pseudo-terminal" "$(spread SendToWrite median-µs)"
	benchmark HeadsetFrame ./display/headset -v
	row "A headset's frame: reading head, paddle and gaze" "$(spread HeadsetFrame µs-input-{median,p99})"
	row "A headset's frame: drawing both eyes, with rasterising off" "$(spread HeadsetFrame µs-drawing-{median,p99})"
fi

if wanted drawing; then
	benchmark . ./display/render
	table "A whole frame at 1024 × 768" "Time" "Allocations"
	scene() { row "$1" "$(ms "$2")" "$(metric "$2" allocs/op)"; }
	scene "One dot" Dot
	scene "Two lines of text, seen for the first time" NewText
	scene "The room with three balls, the paddle and the floor mark, from a fixed eye" World
	scene "The same under four lines of text on a dark band" WorldWithWords
	scene "The same with no text, from a moving eye" WorldFromMovingEye
fi

# rates LABEL PATTERN PACKAGE: the least and the most among the matching benchmarks.
rates() {
	benchmark "$2" "./input/$3" -benchtime 0.2s
	local least most
	read -r least most < <(grep -oE '[0-9.]+ Mreports/s' "$scratch/benchmarks" | sort -g | awk 'NR == 1 { least = $1 } END { print least, $1 }')
	[ -n "$least" ] || return 0
	[ "$least" = "$most" ] && row "$1" "$(round "$least")" || row "$1" "$(round "$least") to $(round "$most")"
}

if wanted decoders; then
	table "Decoder" "Million reports a second"
	rates '`hid`, on eight real captures' 'Captures/hid$' drivers
	rates '`evdev`, on the same' 'Captures/ev$' drivers
	rates '`elo`' SmartSet elo
	rates "The other serial panels" Formats serialtouch
	rates "Response boxes" Boxes responsebox
	rates '`vrpn`' Decode vrpn
	rates '`pupil`' Decode pupil
	rates "Any tracker's clock mapping, units and counts" Sample tracking
fi
