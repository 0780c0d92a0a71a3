package generate

// valueKind is the type of a generated expression. Lists, sets and maps hold strings.
type valueKind string

const (
	aString    valueKind = "string"
	aBool      valueKind = "bool"
	aNumber    valueKind = "number"
	aList      valueKind = "list"
	aSet       valueKind = "set"
	aMap       valueKind = "map"
	anObject   valueKind = "object"
	objectMap  valueKind = "objectmap"
	objectList valueKind = "objectlist"
)

// form lists the spellings of one expression. In them, <list> stands for any expression of that kind, <=list> for a
// literal, and <$list> for a variable. A digit, as in <list2>, tells two apart. <it> is the expression that a wrapper wraps.
type form []string

// sources are the expressions that give a kind of value from other kinds.
var sources = map[valueKind][]form{
	aString: {
		{`"${<string>}-${<=string>}"`, `format("%s-%s", <string>, <=string>)`, `join("-", [<string>, <=string>])`},
		{`"${<=string>}-${<string>}-${<string2>}"`, `format("%s-%s-%s", <=string>, <string>, <string2>)`, `join("-", [<=string>, <string>, <string2>])`},
		{`"node-${<number>}"`, `format("node-%d", <number>)`, `format("node-%v", <number>)`},
		{`(<bool> ? <=string> : <=string2>)`, `(!<bool> ? <=string2> : <=string>)`, `"%{if <bool>}${<=string>}%{else}${<=string2>}%{endif}"`},
		{`lookup(<map>, <=string>, <=string2>)`, `try(<map>[<=string>], <=string2>)`},
		{`lookup(<=map>, <string>, <=string2>)`, `try(<=map>[<string>], <=string2>)`},
		{`join(",", <list>)`},
		{`join(",", <set>)`, `join(",", sort(<set>))`},
		{`try(<list>[0], <=string>)`, `element(concat(<list>, [<=string>]), 0)`},
		{`<object>.name`, `<object>["name"]`},
		{`coalesce(<$object>.note, <=string>)`},
		{`(<$object>.note != null ? <$object>.note : <=string>)`, `(<$object>.note == null ? <=string> : <$object>.note)`},
		{`try(<objectmap>[<=string>].name, <=string2>)`},
		{`jsonencode({ name = <string>, members = <list> })`, `jsonencode({ members = <list>, name = <string> })`},
		{`<map>[<=string>]`},
	},
	aBool: {
		{`(<string> == <=string>)`, `(<=string> == <string>)`, `!(<string> != <=string>)`},
		{`(<string> != "")`, `(length(<string>) > 0)`},
		{`(<number> > <=number>)`, `(<=number> < <number>)`, `!(<number> <= <=number>)`},
		{`(length(<list>) > 0)`, `(length(<list>) != 0)`},
		{`contains(<list>, <=string>)`},
		{`contains(<=list>, <string>)`},
		{`contains(keys(<map>), <=string>)`, `can(<map>[<=string>])`},
		{`startswith(<string>, <=string>)`},
		{`<$object>.open`},
		{`(<$object>.note != null)`},
		{`anytrue([for o in <objectlist> : o.open])`},
	},
	aNumber: {
		{`length(<list>)`}, {`length(<set>)`}, {`length(<map>)`, `length(keys(<map>))`},
		{`(<bool> ? <=number> : <=number2>)`, `(!<bool> ? <=number2> : <=number>)`},
	},
	aList: {
		{`[<string>, <=string>]`},
		{`keys(<map>)`, `[for k, v in <map> : k]`},
		{`values(<map>)`, `[for k, v in <map> : v]`},
		{`tolist(<set>)`, `sort(<set>)`},
		{`(<bool> ? <=list> : [])`, `(!<bool> ? [] : <=list>)`},
		{`<objectlist>[*].name`, `[for o in <objectlist> : o.name]`},
		{`[for k, o in <objectmap> : k if o.open]`},
		{`flatten([for k, o in <objectmap> : [for p in o.ports : "${k}-${p}"]])`},
		{`[for i in range(<number>) : "node-${i}"]`},
		{`[for p in setproduct(<$list>, [<=string>, "eu"]) : "${p[0]}-${p[1]}"]`},
		{`split(",", <string>)`},
		{`<$object>.ports`},
	},
	aSet: {
		{`toset(<list>)`, `toset(distinct(<list>))`, `toset([for s in <list> : s])`},
		{`toset(concat(<list>, <=list>))`, `toset(concat(<=list>, <list>))`, `setunion(<list>, <=list>)`, `toset(flatten([<list>, <=list>]))`},
		{`toset(keys(<map>))`},
	},
	aMap: {
		{`{ for s in <set> : s => <=string> }`},
		{`{ for s in <set> : s => "${s}-${<string>}" }`},
		{`{ for i, s in distinct(<list>) : s => "n${i}" }`},
		{`{ for i, s in <list> : tostring(i) => s }`},
		{`{ api = <string>, web = <string2> }`, `{ web = <string2>, "api" = <string> }`},
		{`{ (<string>) = <=string> }`},
		{`(<bool> ? <=map> : {})`},
		{`{ for k, o in <objectmap> : k => o.name }`},
		{`zipmap(<$list>, <$list>)`},
	},
	anObject: {{`{ name = <string>, open = <bool>, note = null, ports = <list> }`}},
	objectMap: {
		{`{ for o in <objectlist> : o.name => o }`},
		{`{ for s in <set> : s => { name = <string>, open = <=bool>, note = s, ports = [s] } }`},
	},
	objectList: {{`values(<objectmap>)`, `[for o in <objectmap> : o]`}},
}

// wrappers are the expressions that give a kind of value from another of that kind.
var wrappers = map[valueKind][]form{
	aString: {
		{`"${<it>}-${<=string>}"`, `format("%s-%s", <it>, <=string>)`, `join("-", [<it>, <=string>])`},
		{`"${<=string>}/${<it>}"`, `format("%s/%s", <=string>, <it>)`, `join("", [<=string>, "/", <it>])`},
		{`(<bool> ? <it> : <string>)`, `(!<bool> ? <string> : <it>)`},
		{`coalesce(<it>, <=string>)`, `(<it> != "" ? <it> : <=string>)`},
		{`lower(<it>)`}, {`upper(<it>)`}, {`trimspace(<it>)`}, {`md5(<it>)`}, {`substr(<it>, 0, <=number>)`},
		{`replace(<it>, <=string>, <=string2>)`},
		{`tostring(<it>)`, `"${<it>}"`, `format("%s", <it>)`, `try(<it>, "")`},
	},
	aBool: {
		{`(<it> && <bool>)`, `(<bool> && <it>)`, `alltrue([<it>, <bool>])`},
		{`(<it> || <bool>)`, `(<bool> || <it>)`, `!(!<it> && !<bool>)`},
		{`!<it>`, `(<it> == false)`, `(<it> ? false : true)`},
	},
	aNumber: {
		{`(<it> + <=number>)`, `(<=number> + <it>)`}, {`(<it> + <number>)`, `sum([<it>, <number>])`},
		{`(<it> * 2)`, `(<it> + <it>)`},
		{`max(<it>, <=number>)`, `max(<=number>, <it>)`}, {`min(<it>, <=number>)`}, {`max(<it> - 1, 0)`},
		{`(<bool> ? <it> : 0)`},
	},
	aList: {
		{`concat(<it>, <=list>)`, `flatten([<it>, <=list>])`},
		{`concat(<=list>, <it>)`, `flatten([<=list>, <it>])`},
		{`concat(<it>, <list>)`, `concat(<it>, [], <list>)`},
		{`distinct(<it>)`}, {`sort(<it>)`}, {`reverse(<it>)`},
		{`compact(<it>)`, `[for s in <it> : s if s != ""]`},
		{`[for s in <it> : s if s != <=string>]`, `[for name in <it> : name if !(name == <=string>)]`},
		{`[for s in <it> : s if !contains(<list>, s)]`},
		{`[for s in <it> : "${s}-${<=string>}"]`, `formatlist("%s-%s", <it>, <=string>)`},
		{`[for s in <it> : lower(s)]`},
		{`(<bool> ? <it> : [])`}, {`(<bool> ? <it> : <list>)`},
		{`coalescelist(<it>, [<=string>])`, `(length(<it>) > 0 ? <it> : [<=string>])`},
		{`slice(<it>, 0, min(length(<it>), <=number>))`},
	},
	aSet: {
		{`setunion(<it>, <=list>)`, `setunion(<=list>, <it>)`, `toset(concat(tolist(<it>), <=list>))`},
		{`setunion(<it>, <set>)`, `setunion(<set>, <it>)`},
		{`setsubtract(<it>, <=list>)`, `toset([for s in <it> : s if !contains(<=list>, s)])`},
		{`setsubtract(<it>, <set>)`}, {`setintersection(<it>, <set>)`},
		{`(<bool> ? <it> : toset([]))`, `toset([for s in <it> : s if <bool>])`},
	},
	aMap: {
		{`merge(<it>, <=map>)`, `merge(<it>, {}, <=map>)`}, {`merge(<=map>, <it>)`}, {`merge(<it>, <map>)`, `merge([<it>, <map>]...)`},
		{`{ for k, v in <it> : k => v if v != <=string> }`, `{ for key, value in <it> : key => value if <=string> != value }`},
		{`{ for k, v in <it> : k => v if k != <=string> }`},
		{`{ for k, v in <it> : k => v if contains(<list>, k) }`},
		{`{ for k, v in <it> : k => "${v}-${<=string>}" }`, `{ for k, v in <it> : k => format("%s-%s", v, <=string>) }`},
		{`{ for k, v in <it> : "${<=string>}-${k}" => v }`},
		{`(<bool> ? <it> : {})`, `{ for k, v in <it> : k => v if <bool> }`},
		{`tomap(<it>)`},
	},
	anObject: {{`merge(<it>, { name = <string> })`}},
	objectMap: {
		{`merge(<it>, <=objectmap>)`}, {`merge(<=objectmap>, <it>)`},
		{`{ for k, o in <it> : k => o if o.open }`},
		{`{ for k, o in <it> : k => o if o.name != <=string> }`},
		{`{ for k, o in <it> : k => merge(o, { name = <=string> }) }`},
	},
	objectList: {{`concat(<it>, <=objectlist>)`}, {`[for o in <it> : o if o.open]`}},
}
