// Command stack does all that reads the runtime's function table: it grows its stack, collects, recovers and names a caller.
package main

import "runtime"

//go:noinline
func descend(depth int) *int {
	if depth == 0 {
		runtime.GC()
		panic("bottom")
	}
	return descend(depth - 1)
}

func main() {
	defer func() {
		counter, _, line, _ := runtime.Caller(0)
		println(recover().(string), runtime.FuncForPC(counter).Name(), line)
	}()
	descend(2000)
}
