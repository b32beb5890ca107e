package lstm

import (
	"runtime"
	"sync"
	"sync/atomic"

	"handeye/model/lstm/kernel"
)

// Engine says how to compute. Results do not depend on the number of threads, since no subnetwork is ever shared.
type Engine struct {
	// Kernels is nil for the fastest.
	Kernels *kernel.Set
	// Threads is 0 for every core.
	Threads int
}

// crew is a pass for each thread.
type crew []*pass

func (e Engine) crew(sizes Sizes) crew {
	if e.Kernels == nil {
		e.Kernels = kernel.Available()[0]
	}
	if e.Threads <= 0 {
		e.Threads = runtime.GOMAXPROCS(0)
	}
	c := make(crew, min(e.Threads, sizes.Subnetworks))
	for i := range c {
		c[i] = newPass(e.Kernels, sizes.Frames)
	}
	return c
}

// each does a job for every number below count, and returns when all are done.
func (c crew) each(count int, job func(p *pass, i int)) {
	var next atomic.Int64
	work := func(p *pass) {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			job(p, i)
		}
	}
	var others sync.WaitGroup
	for _, p := range c[1:] {
		others.Go(func() { work(p) })
	}
	work(c[0])
	others.Wait()
}
