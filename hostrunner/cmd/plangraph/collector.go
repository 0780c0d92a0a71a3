package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// spareCollections trades some memory for fewer garbage collections, unless the user has set GOGC.
func spareCollections() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
}

// nextCollection returns the heap at which to collect again. Go's own rule is twice what is live.
// A small plan is spared most collections, and so is a large one, whose heap is slow to mark, while there is room.
func nextCollection(live uint64) uint64 {
	const least, large, roomy = 16 << 20, 96 << 20, 768 << 20
	if live < large {
		return max(2*live, least)
	}
	return max(2*live, min(4*live, roomy))
}

// pace sets when the next collection starts, and runs again after it.
func pace(struct{}) {
	// With less than this live, the runtime scales this amount instead.
	const runtimeMinimum = 4 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(runtimeMinimum, sample[0].Value.Uint64())
	debug.SetGCPercent(int(nextCollection(live)*100/live) - 100)
	runtime.AddCleanup(new(*int), pace, struct{}{})
}
