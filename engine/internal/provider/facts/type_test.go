package facts

import (
	"reflect"
	"testing"
)

func TestUnknownTypeKnowsNothing(t *testing.T) {
	unknown := Builtin().Type("acme_widget")
	if unknown != nil {
		t.Fatal("got facts about a made-up provider")
	}
	for method, call := range reflect.ValueOf(unknown).Methods() {
		args := make([]reflect.Value, call.Type().NumIn())
		for i := range args {
			args[i] = reflect.Zero(call.Type().In(i))
		}
		for _, result := range call.Call(args) {
			if !result.IsZero() {
				t.Errorf("%s returned %v", method.Name, result)
			}
		}
	}
	equal(t, "normalize", unknown.Normalize("name", "As Is"), "As Is")
}

func TestPaths(t *testing.T) {
	vm := withTypes(t, Builtin(), `"acme_vm": {
		"always": ["boot", "nic.subnet"], "never": ["boot.labels", "nic", "tags"],
		"cleared": ["nic", "tags.*", "!tags.owner"], "ordered": ["nic"], "opaque": ["login", "!login.user"]
	}`).Type("acme_vm")

	for path, want := range map[string]Effect{
		"boot": Always, "boot.image": Always, "boot.labels.a": Never, "bootstrap": Unknown,
		"nic": Sometimes, "nic.subnet": Always, "nic.ip": Never, "tags.a.b": Never, "": Unknown,
	} {
		equal(t, "replaces "+path, vm.Replaces(path), want)
	}
	for path, want := range map[string]bool{"nic": true, "nic.ip": false, "tags": true, "tags.a.b": true, "tags.owner": false} {
		equal(t, "cleared "+path, vm.Cleared(path), want)
	}
	for path, want := range map[string]bool{"nic": true, "nic.ips": false} {
		equal(t, "ordered "+path, vm.Ordered(path), want)
	}
	for path, want := range map[string]bool{"login.password": true, "login.user": false, "boot": false} {
		equal(t, "opaque "+path, vm.Opaque(path), want)
	}
}

func TestNormalize(t *testing.T) {
	const link = "https://www.googleapis.com/compute/v1/"
	for _, c := range []struct {
		typ, path, a, b string
		same            bool
	}{
		{"azurerm_resource_group", "location", "North Europe", "northeurope", true},
		{"azurerm_resource_group", "location", "North Europe", "westeurope", false},
		{"azurerm_resource_group", "name", "RG", "rg", false},
		{"aws_route53_record", "name", "WWW.example.com.", "www.example.com", true},
		{"aws_security_group_rule", "protocol", "TCP", "6", true},
		{"aws_security_group_rule", "protocol", "udp", "6", false},
		{"aws_key_pair", "public_key", "ssh-ed25519 AAAA\n", "ssh-ed25519 AAAA", true},
		{"google_compute_subnetwork", "network", link + "projects/p/global/networks/a", "a", true},
		{"google_compute_subnetwork", "network", link + "projects/p/global/networks/a", "b", false},
		{"google_compute_backend_service", "backend.group", link + "projects/p/zones/z/instanceGroups/g", "projects/p/zones/z/instanceGroups/g", true},
		{"google_compute_backend_service", "backend.group", "projects/p/zones/y/instanceGroups/g", "projects/p/zones/z/instanceGroups/g", false},
	} {
		typ := Builtin().Type(c.typ)
		if same := typ.Normalize(c.path, c.a) == typ.Normalize(c.path, c.b); same != c.same {
			t.Errorf("%s.%s: %q equal to %q is %t", c.typ, c.path, c.a, c.b, same)
		}
	}
}
