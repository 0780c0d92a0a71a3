package wasmbuild

import (
	"testing"

	"github.com/tetratelabs/wazero"
)

// memoryOnly has a memory of two pages, with a padded section size as Go writes it, and exports it as "m".
const memoryOnly = "\x00asm\x01\x00\x00\x00" + "\x05\x83\x80\x80\x80\x00\x01\x00\x02" + "\x07\x05\x01\x01m\x02\x00"

func TestWithMaxPages(t *testing.T) {
	module, err := withMaxPages([]byte(memoryOnly), 300)
	if err != nil {
		t.Fatal(err)
	}
	runtime := wazero.NewRuntime(t.Context())
	defer runtime.Close(t.Context())
	compiled, err := runtime.CompileModule(t.Context(), module)
	if err != nil {
		t.Fatal(err)
	}
	memory := compiled.ExportedMemories()["m"]
	if pages, set := memory.Max(); !set || pages != 300 || memory.Min() != 2 {
		t.Errorf("memory is %d to %d pages (maximum set: %v), want 2 to 300", memory.Min(), pages, set)
	}
}

func TestWithMaxPagesRefusesACutModule(t *testing.T) {
	for size := range len(memoryOnly) - len("\x07\x05\x01\x01m\x02\x00") {
		if _, err := withMaxPages([]byte(memoryOnly[:size]), 300); err == nil {
			t.Errorf("no error for the first %d bytes", size)
		}
	}
}
