package main

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

// kind is a resource type. Each has an id, a name and a version; a new name or version replaces the object.
type kind struct {
	name string
	// uses is the kind of object that this one links to, if any. argument names the argument that holds the link.
	uses, argument string
	// child means that the link is to a single required parent, and cannot be updated. Otherwise it is a list that can be.
	child bool
}

var kinds = []kind{
	{name: "store"},
	{name: "service", uses: "store", argument: "stores"},
	{name: "template"},
	{name: "build", uses: "template", argument: "templates"},
	{name: "zone"},
	{name: "record", uses: "zone", argument: "zone", child: true},
}

type managed struct {
	kind
	cloud *cloud
}

func (m managed) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_" + m.name
}

func (m managed) Schema(_ context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	replaces := []planmodifier.String{stringplanmodifier.RequiresReplace()}
	resp.Schema.Attributes = map[string]schema.Attribute{
		"id":      schema.StringAttribute{Computed: true, PlanModifiers: []planmodifier.String{stringplanmodifier.UseStateForUnknown()}},
		"name":    schema.StringAttribute{Required: true, PlanModifiers: replaces},
		"version": schema.StringAttribute{Optional: true, PlanModifiers: replaces},
	}
	if m.child {
		resp.Schema.Attributes[m.argument] = schema.StringAttribute{Required: true, PlanModifiers: replaces}
	} else if m.uses != "" {
		resp.Schema.Attributes[m.argument] = schema.ListAttribute{Optional: true, ElementType: types.StringType}
	}
}

func (m managed) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	state := tfsdk.State{Schema: req.Plan.Schema, Raw: req.Plan.Raw}
	resp.Diagnostics.Append(state.SetAttribute(ctx, path.Root("id"), m.name+"-"+rand.Text())...)
	if resp.Diagnostics.Append(m.put(ctx, state)...); !resp.Diagnostics.HasError() {
		resp.State = state
	}
}

func (m managed) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	state := tfsdk.State{Schema: req.Plan.Schema, Raw: req.Plan.Raw}
	if resp.Diagnostics.Append(m.put(ctx, state)...); !resp.Diagnostics.HasError() {
		resp.State = state
	}
}

func (m managed) put(ctx context.Context, state tfsdk.State) (diags diag.Diagnostics) {
	o := object{Kind: m.name}
	diags.Append(state.GetAttribute(ctx, path.Root("id"), &o.ID)...)
	diags.Append(state.GetAttribute(ctx, path.Root("name"), &o.Name)...)
	var links []string
	if m.child {
		links = make([]string, 1)
		diags.Append(state.GetAttribute(ctx, path.Root(m.argument), &links[0])...)
	} else if m.uses != "" {
		diags.Append(state.GetAttribute(ctx, path.Root(m.argument), &links)...)
	}
	if diags.HasError() {
		return diags
	}
	if err := m.cloud.put(o, m.uses, links); err != nil {
		diags.AddError(err.Error(), "")
	}
	return diags
}

func (m managed) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var id string
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("id"), &id)...)
	objects, err := m.cloud.list()
	if err != nil {
		resp.Diagnostics.AddError(err.Error(), "")
	} else if !slices.ContainsFunc(objects, func(o object) bool { return o.ID == id }) {
		resp.State.RemoveResource(ctx)
	}
}

func (m managed) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	var id string
	resp.Diagnostics.Append(req.State.GetAttribute(ctx, path.Root("id"), &id)...)
	if err := m.cloud.remove(id); err != nil {
		resp.Diagnostics.AddError(err.Error(), "")
	}
}
