# The two figures that each take minutes of running at full size.

if wanted lstm; then
	study=$(input catchers 1)
	timed "$HANDEYE" train "$study" --patience 2000 --out model
	table "The paper's whole job, with no early stop" "Time, memory"
	row '`train --patience 2000`: ten people, four windows, 2,000 epochs' "$(round "$seconds") s, $(round "$megabytes") MB"
fi

if wanted trackers; then
	echo
	HANDEYE_LONG=10m go test ./cmd/handeye -run 'FourFast|LSLMarkers' -parallel 1 -v -timeout 30m
fi
