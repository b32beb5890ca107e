# Figures that each take minutes of running at full size.

if wanted lstm; then
	study=$(input catchers 1)
	table "The paper's whole job: ten people, four windows" "Time, memory"
	once lstm '`train`, which stops each subnetwork early' "$HANDEYE" train "$study" --out model
	once lstm '`train --patience 2000`: all 2,000 epochs' "$HANDEYE" train "$study" --patience 2000 --out model
fi

if wanted trackers; then
	echo
	HANDEYE_LONG=10m go test ./cmd/handeye -run 'FourFast|LSLMarkers' -parallel 1 -v -timeout 30m
fi
