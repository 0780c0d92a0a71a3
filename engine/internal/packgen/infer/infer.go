// Package infer adds the facts that follow only from names: links between types, and which types hold data.
// Each is marked as inferred.
package infer

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/provider/pack"
)

// Apply adds what can be inferred to the resource types of one provider.
func Apply(types []*pack.Type) {
	byName := map[string]*pack.Type{}
	for _, t := range types {
		byName[t.Name] = t
	}
	for _, t := range types {
		if holdsData(t) {
			t.HoldsData = pack.Inferred
		}
		t.Block = withLinks(t, t.Block, byName, maxLinkDepth)
	}
}

// maxLinkDepth is the number of levels of a type in which links are looked for.
const maxLinkDepth = 2

func withLinks(t *pack.Type, block *pack.Block, types map[string]*pack.Type, depth int) *pack.Block {
	if block == nil || depth == 0 {
		return block
	}
	linked := &pack.Block{Complete: block.Complete}
	for _, original := range block.Attributes {
		a := *original
		if a.Nested = withLinks(t, a.Nested, types, depth-1); a.Nested == nil && a.Settable() {
			a.Link = link(t, &a, types)
		}
		linked.Attributes = append(linked.Attributes, &a)
	}
	return linked
}

// reference splits a name such as "source_subnet_ids" into what it refers to and which of its attributes it holds.
var reference = regexp.MustCompile(`^(.+)_(id|arn|name)s?$`)

// link finds the type that an argument is named after. For "role_arn" of aws_iam_role_policy it tries
// aws_iam_role_policy_role, then aws_iam_role_role, then aws_iam_role, and then aws_role.
func link(holder *pack.Type, a *pack.Attribute, types map[string]*pack.Type) *pack.Link {
	match := reference.FindStringSubmatch(a.Name)
	if match == nil || a.Kind != pack.String && a.Kind != pack.List && a.Kind != pack.Set {
		return nil
	}
	noun, attribute := match[1], match[2]
	words := strings.Split(holder.Name, "_")
	for n := len(words) - 1; n > 0; n-- {
		target := types[strings.Join(words[:n], "_")+"_"+noun]
		if target == holder {
			return nil // The argument is the object's own name or id.
		}
		// One word alone, as in "route_id", is too common to name a type of another service, unless it is a network's.
		if target == nil || n == 1 && !strings.Contains(noun, "_") && len(types) > maxSmallProvider && !slices.Contains(sharedNouns, noun) {
			continue
		}
		if target.Block.Attribute("policy_data") != nil {
			continue // The google provider's *_iam_policy types are no objects that others point at.
		}
		// The target may keep the value under the argument's very name, as aws_kms_key does "key_id".
		if own := target.Block.Attribute(noun + "_" + attribute); own != nil && (attribute == "id" || target.Block.Attribute(attribute) == nil) {
			to := []string{target.Name + "." + own.Name}
			if attribute == "id" {
				to = append(to, target.Name+".id")
			}
			return &pack.Link{To: to, Evidence: pack.Inferred}
		}
		if target.Block.Attribute(attribute) != nil {
			return &pack.Link{To: []string{target.Name + "." + attribute}, Evidence: pack.Inferred}
		}
	}
	return nil
}

// maxSmallProvider is the most types of a provider that is taken to cover a single service.
const maxSmallProvider = 300

var sharedNouns = []string{"vpc", "subnet", "project", "folder"}

// dataTypes matches the names of types that store files, rows, messages, images, logs, secrets or keys.
var dataTypes = regexp.MustCompile(`_(bucket|volume|disk|file_?system|database|db|dataset|keyspace|snapshot|queue|log_group|` +
	`storage_(account|container|share|table)|(dynamodb|bigquery|bigtable|keyspaces|timestreamwrite|s3tables|cassandra)_table|snowflake_table|` +
	`(db|sql_database|spanner|bigtable|filestore|redis|managed)_instance|` +
	`(rds|docdb|neptune|redshift|elasticache|memorydb|msk|alloydb|kusto|database|advanced)_cluster|` +
	`(mssql|mysql|postgresql|flexible)_server|(elasticsearch|opensearch)_domain|elasticache_replication_group|` +
	`cosmosdb_(account|sql_container|mongo_collection)|(key|backup|services|glacier)_vault|(ecr|registry|codecommit)_repository|container_registry|` +
	`kms_(crypto_)?key|(secretsmanager|secret_manager)_secret|kinesis_stream|cognito_user_pool|persistent_volume(_claim)?)(_v\d)?$|` +
	`^(github_repository|gitlab_project|snowflake_(table|schema)|postgresql_schema|vault_mount)$`)

// notData matches the types that dataTypes matches, but that only attach, describe or route to such a store.
var notData = regexp.MustCompile(`_(attach|attached|attachment|backup_instance|backup_policy|protected|policy|linked|location|default|backend|export|gamelift|backup_container|managed_storage|association|connection|endpoint|` +
	`output|input|target|source|access|acl|grant|import|connect|job|routing|media_convert|batch|glue|lakeformation|data_share|data_factory|lb)_|_cluster_instance$`)

func holdsData(t *pack.Type) bool {
	finalSnapshot := t.Block.Attribute("skip_final_snapshot") != nil || t.Block.Attribute("final_snapshot_identifier") != nil
	return (finalSnapshot || dataTypes.MatchString(t.Name)) && !notData.MatchString(t.Name)
}
