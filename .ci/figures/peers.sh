# Fitting beside SciPy, and training beside PyTorch.

if wanted scipy; then
	. .ci/peers
	benchmark FitAgainstSciPy ./cmd/handeye -benchtime 3x
	table "Simulated trials" '`handeye fit`' "SciPy" "Of which its fit" "Ratio"
	fits() {
		local name=FitAgainstSciPy/$2
		row "$1" "$(metric "$name" handeye-s) s" "$(metric "$name" scipy-s) s" "$(metric "$name" scipy-fit-alone-s) s" "$(metric "$name" times-faster)"
	}
	fits "2,000, in two conditions" 20x100,conditions=2
	fits "200,000, in two conditions" 2000x100,conditions=2
	fits "200,000, in one condition" 2000x100,conditions=1
	fits "200,000, in a single block" 1x200000,conditions=1
fi

if wanted pytorch; then
	. .ci/peers
	benchmark 'BesidePyTorch|BothOnAVX2/frames=45|Peak|Predict' ./model/lstm/...
	table "Frames" "Epoch" "PyTorch" "Ratio" "GFLOP/s"
	epoch() { row "$1" "$(ms "$2")" "$(metric "$2" pytorch-ms) ms" "$(metric "$2" times-faster)" "$(metric "$2" GFLOP/s)"; }
	for frames in 2 4 15 45; do
		epoch "$frames" "BesidePyTorch/frames=$frames"
	done
	epoch "45, both held to AVX2" BothOnAVX2/frames=45
	table "Kernels" "AVX-512" "AVX2" "Portable Go"
	row "The two cores' peak, in GFLOP/s" "$(metric Peak/avx512 GFLOP/s)" "$(metric Peak/avx2 GFLOP/s)" ""
	row "One prediction by all 37 subnetworks, at 45 frames" "$(ms Predict/avx512)" "$(ms Predict/avx2)" "$(ms Predict/portable)"
fi
