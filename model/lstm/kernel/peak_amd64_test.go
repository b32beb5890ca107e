package kernel

import (
	"sync/atomic"
	"testing"
)

// BenchmarkPeak is the most arithmetic that all cores together can do.
func BenchmarkPeak(b *testing.B) {
	for _, set := range accelerated() {
		peak := map[string]func() int{"avx2": peakAVX2, "avx512": peakAVX512}[set.Name]
		b.Run(set.Name, func(b *testing.B) {
			var operations atomic.Int64
			b.RunParallel(func(turns *testing.PB) {
				for turns.Next() {
					operations.Add(int64(peak()))
				}
			})
			b.ReportMetric(float64(operations.Load())/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}
