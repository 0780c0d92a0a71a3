package heuristic

import "testing"

func TestHoldsData(t *testing.T) {
	for name, want := range map[string]bool{
		"acme_database": true, "digitalocean_volume": true, "digitalocean_database_cluster": true, "mongodbatlas_cluster": true,
		"cloudflare_r2_bucket": true, "acme_postgres": true, "kubernetes_persistent_volume_claim_v1": true,
		"acme_bucket_policy": false, "digitalocean_volume_attachment": false, "acme_postgres_user": false,
		"acme_route_table": false, "acme_kubernetes_cluster": false, "acme_restore": false, "terraform_data": false,
	} {
		if guess := For(name); guess.HoldsData() != want {
			t.Errorf("%s: got %t", name, !want)
		}
	}
}
