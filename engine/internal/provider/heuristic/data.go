package heuristic

import (
	"slices"
	"strings"
)

var (
	// dataNouns end the names of types that hold data: acme_database, acme_block_volume.
	dataNouns = strings.Fields(`
		backup bucket database datastore dataset db disk file_share file_system filesystem keyspace kv_namespace kvstore
		queue registry repository snapshot storage storage_account store table vault volume volume_claim warehouse`)
	// dataServices hold data in their servers: acme_postgresql_cluster, but not acme_postgresql_user.
	dataServices = strings.Fields(`
		alloydb bigtable cassandra clickhouse cosmosdb database db docdb elasticsearch filestore kafka mariadb memorydb
		mongo mongodb mongodbatlas mssql mysql neptune opensearch pg postgres postgresql rdb rds redis spanner sql valkey`)
	serverNouns = strings.Fields("account cache cluster domain instance server")
	// notData end like dataNouns, but are only settings.
	notData = strings.Fields("route_table routing_table trust_store key_store")
)

// HoldsData goes by the end of the name, which says what the object is: aws_s3_bucket does, and aws_s3_bucket_policy does not.
func (t *Type) HoldsData() bool {
	isService := func(word string) bool { return slices.Contains(dataServices, word) }
	switch {
	case endsInAny(t.noun, notData):
		return false
	case endsInAny(t.noun, dataNouns) || isService(lastOf(t.noun, "_")):
		return true
	default:
		return endsInAny(t.noun, serverNouns) && slices.ContainsFunc(strings.Split(t.name, "_"), isService)
	}
}
