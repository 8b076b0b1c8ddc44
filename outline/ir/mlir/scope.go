package mlir

import "omplens/outline/ir"

// valueName is %name#index.
type valueName struct {
	name  string
	index int
}

// forwardUse stands for a value that is used before its definition.
type forwardUse struct {
	placeholder *ir.Value
	at          int
}

func (r *reader) use() *ir.Value {
	key := valueName{name: r.name('%')}
	at := r.pos - len(key.name) - 1
	if r.accept('#') {
		key.index = r.number()
	}
	if group, ok := r.values[key.name]; ok {
		if key.index < len(group) {
			return group[key.index]
		}
		r.fail(at, "%%%s has no result #%d", key.name, key.index)
	}
	if _, ok := r.forward[key]; !ok {
		r.forward[key] = forwardUse{&ir.Value{}, at}
	}
	return r.forward[key].placeholder
}

// define brings a group of values into scope until the end of the current region.
func (r *reader) define(name string, at int, group []*ir.Value) {
	if _, twice := r.values[name]; twice {
		r.fail(at, "%%%s is defined twice", name)
	}
	r.values[name], r.defined = group, append(r.defined, name)
	for i, v := range group {
		if name != "" && !isDigit(name[0]) {
			v.Name = name
		}
		if use, ok := r.forward[valueName{name, i}]; ok {
			delete(r.forward, valueName{name, i})
			r.definitions[use.placeholder] = v
		}
	}
}

// resolveForwardUses replaces each placeholder by its definition.
func (r *reader) resolveForwardUses(module *ir.Op) {
	name, first := valueName{}, -1
	for key, use := range r.forward {
		if first < 0 || use.at < first {
			name, first = key, use.at
		}
	}
	if first >= 0 {
		r.fail(first, "%%%s is not defined", name.name)
	}
	ir.Substitute(module, r.definitions)
}

// label is a block's name. The block has no region until it is defined.
type label struct {
	block *ir.Block
	at    int
}

func (r *reader) label() label {
	name := r.name('^')
	at := r.pos - len(name) - 1
	if r.depth == 0 {
		r.fail(at, "block ^%s is not in a region", name)
	}
	l, ok := r.labels[name]
	if !ok {
		if r.labels == nil {
			r.labels = map[string]label{}
		}
		l = label{&ir.Block{Name: name}, at}
		r.labels[name] = l
	}
	return l
}

func (r *reader) checkLabels() {
	var first label
	for _, l := range r.labels {
		if l.block.Region == nil && (first.block == nil || l.at < first.at) {
			first = l
		}
	}
	if first.block != nil {
		r.fail(first.at, "block ^%s is not defined in this region", first.block.Name)
	}
}
