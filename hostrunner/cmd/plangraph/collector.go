package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// leastHeap is how far the heap may grow between collections, however little is live. Most plans never reach it.
const leastHeap = 64 << 20

// spareCollections makes the collector wait for leastHeap, unless the user has set GOGC.
func spareCollections() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
}

// pace sets when the next collection starts, and runs again after it until Go's own rule takes over.
func pace(struct{}) {
	// With less than this live, the runtime scales this amount instead.
	const runtimeMinimum = 4 << 20
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(runtimeMinimum, sample[0].Value.Uint64())
	percent := max(100, int(leastHeap*100/live)-100)
	if debug.SetGCPercent(percent); percent > 100 {
		runtime.AddCleanup(new(*int), pace, struct{}{})
	}
}
