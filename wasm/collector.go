//go:build wasip1

package main

import (
	"runtime"
	"runtime/debug"
)

// The module is linked with GODEBUG=gcstoptheworld=2. WebAssembly has one thread and no preemption, so a
// concurrent collection can stay unfinished for a whole call while the heap grows without bound.

const (
	// maxSoftLimit leaves room below the module's maximum for fragmentation.
	maxSoftLimit = 768 << 20
	// A heap below smallHeap may grow fivefold between collections, which spares small plans most of them.
	smallHeap = 4 << 20
)

// softLimit is GOMEMLIMIT, which a host sets when it allows less than the module's maximum.
var softLimit = min(debug.SetMemoryLimit(-1), maxSoftLimit)

func init() { pace(struct{}{}) }

// pace sets when the next collection starts, and runs again after it.
func pace(struct{}) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if stats.HeapAlloc < smallHeap {
		debug.SetGCPercent(400)
	} else {
		debug.SetGCPercent(100)
	}
	// Under a limit that the live heap has reached, every allocation would collect. Such a call must end or fail soon.
	used := int64(stats.Sys - stats.HeapIdle)
	debug.SetMemoryLimit(max(softLimit, used+used/6))
	runtime.AddCleanup(new(*int), pace, struct{}{})
}
