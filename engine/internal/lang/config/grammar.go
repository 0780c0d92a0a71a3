package config

import (
	"maps"

	"github.com/plangraph/plangraph/engine/wire"
)

// grammar says what a type of block may hold. It drives both the checks on a block and the reading of JSON,
// which has no other way to tell a block from an argument.
type grammar struct {
	labels    []string
	arguments arguments
	blocks    blocks
	// open says that other arguments and blocks are allowed, for a provider or a module to define.
	open bool
	// single says that the enclosing block may have only one of these.
	single bool
	// reserved says that the language reserves this name, so that using it is an error.
	reserved bool
	// only is set when just one engine has this block.
	only wire.Engine
	// newer is set when an engine has this block only in releases newer than the one that plangraph models.
	newer wire.Engine
	// others is the form of the arguments that an open block does not list.
	others form
}

type (
	arguments map[string]argument
	blocks    map[string]*grammar
)

type argument struct {
	form     form
	reserved bool
	// only and newer mean the same as in grammar.
	only, newer wire.Engine
}

// form says what a string in a JSON argument stands for.
type form uint8

const (
	asTemplate form = iota
	asLiteral
	asExpression
)

var (
	evaluated    = argument{form: asTemplate}
	literal      = argument{form: asLiteral}
	static       = argument{form: asExpression}
	reservedName = argument{reserved: true}

	reservedBlock  = &grammar{reserved: true, open: true}
	providerBody   = &grammar{open: true}
	localsBlock    = &grammar{open: true}
	singleBody     = &grammar{open: true, single: true}
	conditionBlock = &grammar{arguments: arguments{"condition": evaluated, "error_message": evaluated}}

	dynamicBlock = &grammar{
		labels:    []string{"type"},
		arguments: arguments{"for_each": evaluated, "iterator": static, "labels": evaluated},
		blocks:    blocks{"content": singleBody},
	}
	provisionerBlock = &grammar{
		labels: []string{"type"}, open: true,
		arguments: arguments{"when": static, "on_failure": static},
		blocks:    blocks{"connection": singleBody, "_": singleBody, "lifecycle": reservedBlock},
	}

	enabled       = argument{only: wire.OpenTofu}
	readLifecycle = &grammar{
		single:    true,
		arguments: arguments{"enabled": enabled},
		blocks:    blocks{"precondition": conditionBlock, "postcondition": conditionBlock},
	}
	managedLifecycle = &grammar{
		single: true,
		arguments: arguments{
			"create_before_destroy": evaluated, "prevent_destroy": evaluated, "enabled": enabled,
			"ignore_changes": static, "replace_triggered_by": static, "destroy": {only: wire.OpenTofu, newer: wire.OpenTofu},
		},
		blocks: blocks{
			"precondition": conditionBlock, "postcondition": conditionBlock,
			"action_trigger": {only: wire.Terraform, arguments: arguments{"events": static, "actions": static, "condition": evaluated}},
		},
	}

	readBlock    = resourceGrammar(blocks{"lifecycle": readLifecycle})
	managedBlock = resourceGrammar(blocks{"lifecycle": managedLifecycle, "connection": singleBody, "provisioner": provisionerBlock})

	moduleBlock = &grammar{
		labels: []string{"name"}, open: true,
		arguments: arguments{
			"source": evaluated, "version": evaluated, "count": evaluated, "for_each": evaluated,
			"depends_on": static, "providers": static, "ignore_nested_deprecations": {only: wire.Terraform},
		},
		blocks: blocks{
			"_": singleBody, "locals": reservedBlock, "provider": reservedBlock,
			"lifecycle": {single: true, only: wire.OpenTofu, arguments: arguments{"enabled": enabled}},
		},
	}

	settingsBlock = &grammar{
		arguments: arguments{"required_version": literal, "experiments": static, "language": static},
		blocks: blocks{
			"required_providers": {open: true, others: asLiteral},
			"backend":            {labels: []string{"type"}, open: true, others: asLiteral},
			"cloud":              {open: true, others: asLiteral},
			"provider_meta":      {labels: []string{"provider"}, open: true, others: asLiteral},
			"state_store":        {labels: []string{"type"}, open: true, others: asLiteral, only: wire.Terraform},
			"encryption":         {open: true, others: asLiteral, only: wire.OpenTofu},
		},
	}

	fileGrammar = &grammar{blocks: blocks{
		"terraform": settingsBlock,
		"resource":  managedBlock,
		"data":      readBlock,
		"ephemeral": readBlock,
		"module":    moduleBlock,
		"locals":    localsBlock,
		"language":  {open: true, others: asLiteral, only: wire.OpenTofu, newer: wire.OpenTofu},
		"variable": {
			labels: []string{"name"},
			arguments: arguments{
				"description": literal, "default": literal, "type": static, "deprecated": literal,
				"sensitive": literal, "ephemeral": literal, "nullable": literal, "const": {newer: wire.OpenTofu},
			},
			blocks: blocks{"validation": conditionBlock},
		},
		"output": {
			labels: []string{"name"},
			arguments: arguments{
				"description": literal, "value": evaluated, "depends_on": static, "deprecated": literal,
				"sensitive": literal, "ephemeral": literal, "type": {form: asExpression, only: wire.Terraform},
			},
			blocks: blocks{"precondition": conditionBlock},
		},
		"provider": {
			labels: []string{"name"}, open: true,
			arguments: arguments{
				"alias": literal, "version": literal, "for_each": {only: wire.OpenTofu},
				"count": reservedName, "depends_on": reservedName, "source": reservedName,
			},
			blocks: blocks{"_": singleBody, "lifecycle": reservedBlock, "locals": reservedBlock},
		},
		"moved": {arguments: arguments{"from": static, "to": static}},
		"removed": {
			arguments: arguments{"from": static},
			blocks: blocks{
				"lifecycle":   {single: true, arguments: arguments{"destroy": evaluated}},
				"connection":  {single: true, open: true, only: wire.Terraform},
				"provisioner": provisionerBlock,
			},
		},
		"import": {arguments: arguments{
			"to": static, "id": evaluated, "identity": {newer: wire.OpenTofu}, "for_each": evaluated, "provider": static,
		}},
		"check": {labels: []string{"name"}, blocks: blocks{"data": readBlock, "assert": conditionBlock}},
		"action": {
			labels: []string{"type", "name"}, only: wire.Terraform,
			arguments: arguments{"count": evaluated, "for_each": evaluated, "provider": static},
			blocks:    blocks{"config": singleBody},
		},
	}}
)

func resourceGrammar(own blocks) *grammar {
	maps.Copy(own, blocks{"_": singleBody, "locals": reservedBlock})
	return &grammar{
		labels: []string{"type", "name"}, open: true, blocks: own,
		arguments: arguments{"count": evaluated, "for_each": evaluated, "provider": static, "depends_on": static},
	}
}

// block returns the grammar of a nested block that the language defines, or nil.
func (g *grammar) block(name string) *grammar {
	if name == "dynamic" && g.open && g.others == asTemplate {
		return dynamicBlock
	}
	return g.blocks[name]
}

// forProvider reports whether a provider defines the rest of the block, which may then have nested blocks.
func (g *grammar) forProvider() bool {
	return g.open && g.others == asTemplate && g != moduleBlock && g != localsBlock
}
