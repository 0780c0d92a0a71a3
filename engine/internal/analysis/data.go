package analysis

import (
	"bytes"
	"encoding/json"

	"github.com/hashicorp/hcl/v2"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/internal/diag"
	"github.com/plangraph/plangraph/engine/internal/lang/value"
	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
)

// readData reads the results of data sources that the user supplies.
func (in *Inputs) readData() {
	if len(in.Options.Data) == 0 {
		return
	}
	invalid := func(detail string, args ...any) *hcl.Diagnostic {
		return diag.Errorf("data-invalid", hcl.Range{}, "Invalid data file", detail, args...)
	}
	const shape = `It must be a JSON object of attribute values by address, such as {"data.aws_region.this": {"name": "eu-west-1"}}.`
	text := source.Decode(in.Options.Data)
	object, err := value.FromJSON(text, in.Budget)
	if err != nil {
		in.Diagnostics = append(in.Diagnostics, limit.DiagnosticOr(err, hcl.Range{}, invalid("It is not JSON: %s. "+shape, err)))
		return
	}
	if !object.IsMapping() {
		in.Diagnostics = append(in.Diagnostics, invalid(shape))
		return
	}
	in.data = map[string]*value.Value{}
	for i, key := range object.Keys() {
		if address, err := addr.ParseInstance(key); err != nil {
			in.Diagnostics = append(in.Diagnostics, invalid("%s.", err))
		} else if !object.At(i).IsMapping() {
			in.Diagnostics = append(in.Diagnostics, invalid("The entry for %s is not an object. "+shape, address))
		} else {
			in.data[address.String()] = object.At(i)
		}
	}
	for _, address := range repeatedAddresses(text) {
		in.Diagnostics = append(in.Diagnostics, diag.Warningf("data-repeated", hcl.Range{}, "Data source values given twice",
			"There is more than one entry for %s, and only one of them is used. Put its attributes in one object.", address))
	}
}

// repeatedAddresses lists the addresses that a JSON object has as a key more than once.
func repeatedAddresses(object []byte) []string {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if _, err := decoder.Token(); err != nil {
		return nil
	}
	var repeated []string
	entries := map[string]int{}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil || decoder.Decode(new(json.RawMessage)) != nil {
			break
		}
		key, _ := token.(string)
		if address, err := addr.ParseInstance(key); err == nil {
			if entries[address.String()]++; entries[address.String()] == 2 {
				repeated = append(repeated, address.String())
			}
		}
	}
	return repeated
}
