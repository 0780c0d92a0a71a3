// Command provider is "strict", a provider for tests that is as unforgiving about order as a real API.
//
// It keeps its objects in the folder that STRICT_DIR names. It refuses to delete what is in use,
// to link to what does not exist, and to reuse a name. facts.json tells plangraph the same.
package main

import (
	"context"
	"log"
	"os"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
)

func main() {
	dir := os.Getenv("STRICT_DIR")
	if dir == "" {
		log.Fatal("set STRICT_DIR to the folder for the provider's objects")
	}
	p := strict{&cloud{dir: dir}}
	options := providerserver.ServeOpts{Address: "example.com/plangraph/strict"}
	if err := providerserver.Serve(context.Background(), func() provider.Provider { return p }, options); err != nil {
		log.Fatal(err)
	}
}

type strict struct{ cloud *cloud }

func (strict) Metadata(_ context.Context, _ provider.MetadataRequest, resp *provider.MetadataResponse) {
	resp.TypeName = "strict"
}

func (strict) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (strict) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (strict) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (p strict) Resources(context.Context) []func() resource.Resource {
	var all []func() resource.Resource
	for _, k := range kinds {
		all = append(all, func() resource.Resource { return managed{k, p.cloud} })
	}
	return all
}
