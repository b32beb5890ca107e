# The report, the viewer and the console, in headless Chromium.

# view KIND SIZE LABEL
view() {
	wanted "$1" || return 0
	local path name=Views/$1-$2 cells=() figure
	path=$(input "$1" "$2")
	HANDEYE_VIEWS=$path benchmark '^BenchmarkViews$' ./cmd/handeye -benchtime 3x
	for figure in report/load replay/{picture,seek,worst-seek} console/{picture,update}; do
		cells+=("$(metric "$name/${figure%/*}" "${figure#*/}-ms")")
	done
	row "$3" "${cells[@]/skipped/}"
}

table "Milliseconds" "Report" "Viewer: first picture" "A seek" "The worst seek" "Console: first picture" "New trials"
view pointing 1 "2,000 pointing trials"
view pointing "$LARGE" "$((2 * LARGE)),000 pointing trials"
view catching 1 "135 throws"
view catching "$LARGE" "$((135 * LARGE)) throws"
view tracked 1 "1 hour of two 1 kHz streams"
view tracked "$LARGE" "$LARGE hours of them"
view pointers 1 "10 people's pointing"
view pointers "$LARGE" "$((10 * LARGE)) people's pointing"
