package generate

import (
	"encoding/json"
	"fmt"
	"maps"
)

type object = map[string]any

// Damage edits the state that applying Before left, as failed applies and old releases do: it taints objects,
// leaves deposed ones behind and drops dependencies. Most changes damage nothing.
func (c *Change) Damage(state []byte) (result []byte, damaged bool, err error) {
	if !c.damages {
		return state, false, nil
	}
	var file object
	if err := json.Unmarshal(state, &file); err != nil {
		return nil, false, err
	}
	resources, _ := file["resources"].([]any)
	for _, entry := range resources {
		r := entry.(object)
		if r["mode"] != "managed" {
			continue
		}
		instances := r["instances"].([]any)
		for _, entry := range instances {
			instance := entry.(object)
			name := fmt.Sprint(r["module"], " ", r["name"], " ", instance["index_key"])
			if c.dice.chance(name+" deposed", 0.1) {
				deposed := maps.Clone(instance)
				deposed["deposed"], deposed["create_before_destroy"] = "0a1b2c3d", true
				instances, damaged = append(instances, deposed), true
			}
			if c.dice.chance(name+" tainted", 0.1) {
				instance["status"], damaged = "tainted", true
			}
			if instance["dependencies"] != nil && c.dice.chance(name+" loses dependencies", 0.25) {
				delete(instance, "dependencies")
				damaged = true
			}
		}
		r["instances"] = instances
	}
	if !damaged {
		return state, false, nil
	}
	result, err = json.MarshalIndent(file, "", "  ")
	return append(result, '\n'), true, err
}
