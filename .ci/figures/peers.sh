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
	benchmark 'BesidePyTorch|Epoch/avx2|Peak|Predict' ./model/lstm/...
	table "Frames" "Epoch" "PyTorch" "Ratio" "GFLOP/s" 'Epoch with `--kernels avx2`'
	for frames in 2 4 15 45; do
		name=BesidePyTorch/frames=$frames
		row "$frames" "$(ms "$name")" "$(metric "$name" pytorch-ms) ms" "$(metric "$name" times-faster)" "$(metric "$name" GFLOP/s)" "$(ms "Epoch/avx2/frames=$frames")"
	done
	table "Kernels" "AVX-512" "AVX2" "Portable Go"
	row "The two cores' peak, in GFLOP/s" "$(metric Peak/avx512 GFLOP/s)" "$(metric Peak/avx2 GFLOP/s)" ""
	row "One prediction by all 37 subnetworks, at 45 frames" "$(ms Predict/avx512)" "$(ms Predict/avx2)" "$(ms Predict/portable)"
fi
