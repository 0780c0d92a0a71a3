package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// delay is how long a write takes. It is checked when it starts and takes effect when it ends,
// so of two steps that start together, one that relies on the other always loses.
const delay = time.Second

// object is one thing in the cloud. Its name is unique within its kind.
type object struct {
	ID, Kind, Name string
	// Uses holds the IDs of the objects that this one links to, or is a child of.
	Uses []string
}

// cloud keeps each object in a file.
type cloud struct {
	dir string
	mu  sync.Mutex
}

func (c *cloud) path(id string) string { return filepath.Join(c.dir, id+".json") }

func (c *cloud) list() ([]object, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entries, err := os.ReadDir(c.dir)
	if err != nil {
		return nil, err
	}
	objects := make([]object, len(entries))
	for i, entry := range entries {
		data, err := os.ReadFile(filepath.Join(c.dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(data, &objects[i]); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// put creates or updates an object. Each link is the ID or the name of an object of the kind linked to.
func (c *cloud) put(o object, linkedKind string, links []string) error {
	objects, err := c.list()
	if err != nil {
		return err
	}
	if slices.ContainsFunc(objects, func(other object) bool { return other.Kind == o.Kind && other.Name == o.Name && other.ID != o.ID }) {
		return fmt.Errorf("a %s named %q already exists", o.Kind, o.Name)
	}
	for _, link := range links {
		i := slices.IndexFunc(objects, func(other object) bool {
			return other.Kind == linkedKind && (other.ID == link || other.Name == link)
		})
		if i < 0 {
			return fmt.Errorf("the %s %q does not exist", linkedKind, link)
		}
		o.Uses = append(o.Uses, objects[i].ID)
	}
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return c.slowly(func() error { return os.WriteFile(c.path(o.ID), data, 0o600) })
}

func (c *cloud) remove(id string) error {
	objects, err := c.list()
	if err != nil {
		return err
	}
	for _, other := range objects {
		if slices.Contains(other.Uses, id) {
			return fmt.Errorf("%s is in use by the %s %q", id, other.Kind, other.Name)
		}
	}
	return c.slowly(func() error { return os.Remove(c.path(id)) })
}

func (c *cloud) slowly(write func() error) error {
	time.Sleep(delay)
	c.mu.Lock()
	defer c.mu.Unlock()
	return write()
}
