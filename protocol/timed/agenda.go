package timed

// agenda is a session's trials, and how far it has got. One that is redone waits for the end of its block.
type agenda struct {
	// planned and again hold those still to come.
	planned, again []slot
	// slot is the present trial, or the last once all are done. before is the one done before it.
	slot, before slot

	done, inBlock, total, blocks int
}

func newAgenda(slots []slot) agenda {
	return agenda{slot: slots[0], planned: slots[1:], total: len(slots), blocks: slots[len(slots)-1].block}
}

func (a *agenda) finished() bool { return a.done == a.total }

func (a *agenda) redo() {
	again := a.slot
	again.attempt++
	a.again, a.total = append(a.again, again), a.total+1
}

// advance goes on to the next trial, and reports whether that begins a block.
func (a *agenda) advance() (newBlock bool) {
	a.before, a.done, a.inBlock = a.slot, a.done+1, a.inBlock+1
	switch {
	case len(a.planned) > 0 && (a.planned[0].block == a.slot.block || len(a.again) == 0):
		a.slot, a.planned = a.planned[0], a.planned[1:]
	case len(a.again) > 0:
		a.slot, a.again = a.again[0], a.again[1:]
	}
	if newBlock = a.slot.block != a.before.block; newBlock {
		a.inBlock = 0
	}
	return newBlock
}
