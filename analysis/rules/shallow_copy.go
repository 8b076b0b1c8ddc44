package rules

import (
	"regexp"
	"slices"
	"strings"

	"omplens/analysis"
	"omplens/analysis/edit"
	"omplens/analysis/effect"
	"omplens/analysis/fix"
	"omplens/analysis/program"
	"omplens/outline/ir"
)

var _ = define(analysis.Rule{Name: "shallow-copy", Severity: analysis.Error, Fault: program.ShallowCopy, Word: shallowCopy, Mend: mapMember})

func shallowCopy(f program.Fault) (analysis.Severity, string) {
	if f.Cause == program.NotAttached {
		return analysis.Error, "the device's " + f.Name + " still points to host memory, because its data was mapped apart from it; map the member's section after its owner"
	}
	return analysis.Error, "a kernel follows " + f.Name + " into host memory, because this copies a pointer but not the data behind it; map that data too"
}

func mapMember(text edit.Files, f program.Fault) []analysis.Fix {
	it := fix.ItemOf(text, f.Transfer)
	if it.Directive == nil {
		return nil
	}
	fixes := slices.Concat(extendMapper(text, f, it), mapElements(f, it))
	if len(fixes) > 0 || strings.Contains(f.Name, "[") || strings.Contains(f.Name, "._") {
		return fixes
	}
	for _, section := range fix.Sections(text, f, it.Place, f.Name) {
		if it.Enters() {
			fixes = append(fixes, enterMember(text, f, it, section)...)
		} else {
			clause := mapClause(f, section)
			fixes = append(fixes, fix.Offer(true, "Add "+clause, it.AddClause(it.Directive, clause))...)
		}
	}
	return fixes
}

// enterMember maps a member after its owner, and unless something already does, unmaps it before.
func enterMember(text edit.Files, f program.Fault, owner fix.Item, section string) []analysis.Fix {
	if f.Cause == program.NotAttached && !owner.Fortran() {
		attach := "target enter data map(alloc: " + f.Name + "[0:0])"
		return fix.Offer(true, "Attach "+f.Name+" after its owner is mapped", owner.After(owner.Statement, owner.Beside(attach)))
	}
	enter := "target enter data map(to: " + section + ")"
	edits := owner.After(owner.Statement, owner.Beside(enter))
	if f.Cause == program.NotAttached || len(fix.ItemsOf(text, f.Items, fix.Item.Exits)) == 0 {
		for _, exit := range fix.ItemsOf(text, f.Owners, func(it fix.Item) bool { return it.Exits() && it.Explicit() && it.Written.Name == it.Written.Base }) {
			renamed := regexp.MustCompile(`\b`+regexp.QuoteMeta(owner.Item.Name)+`\b`).ReplaceAllLiteralString(section, exit.Item.Name)
			edits = edit.Join(edits, exit.Before(exit.Statement, exit.Beside("target exit data map("+exitType(f)+": "+renamed+")")))
		}
	}
	return fix.Offer(true, "Add "+enter, edits)
}

// extendMapper adds the member to the mapper that maps its siblings, with the bounds of the last.
func extendMapper(text edit.Files, f program.Fault, it fix.Item) []analysis.Fix {
	if !it.Has(ir.Mapper) {
		return nil
	}
	var fixes []analysis.Fix
	for _, path := range slices.Compact([]string{it.Path, f.Use[0].At.File}) {
		file := text(path)
		for _, d := range file.Directives {
			items := edit.Items(d)
			if d.Name != "declare mapper" || len(items) == 0 {
				continue
			}
			last := items[len(items)-1]
			if slices.ContainsFunc(it.Item.Members, func(m effect.Member) bool { return analysis.LastName(m.Name) == analysis.LastName(last.Name) }) {
				section := fix.Owner(last.Name) + analysis.LastName(f.Name) + strings.TrimPrefix(last.Text, last.Name)
				fixes = append(fixes, fix.Offer(slices.Contains(f.Alike, f.Transfer), "Add "+section+" to the mapper", file.AddItem(last, section))...)
			}
		}
	}
	return fixes
}

// mapElements gives a kernel that only indexes a standard vector a pointer to its elements instead.
func mapElements(f program.Fault, it fix.Item) []analysis.Fix {
	name := it.Item.Name
	pointer := name + "_data"
	inVector := strings.HasSuffix(f.Name, "_M_start") || strings.HasSuffix(f.Name, "__begin_") || f.Name == name
	if !inVector || it.Construct.Kind != effect.Target || it.Parent.Kind != edit.Block || len(it.Children) == 0 ||
		analysis.LastName(name) != name || it.Function().Mentions(pointer) > 0 || it.Function().Mentions("vector") == 0 {
		return nil
	}
	body := it.With(it.Children[0])
	uses := regexp.MustCompile(`[^\w.>](`+name+`)\s*\[`).FindAllStringSubmatchIndex(body.Code(), -1)
	if len(uses) != body.Mentions(name) {
		return nil
	}
	section := pointer + "[0:" + name + ".size()]"
	edits := it.AddClause(it.Directive, mapClause(f, section))
	if it.Explicit() {
		edits = it.Replace(it.Written.Range, section)
	}
	edits = edit.Join(it.Declare(it.Statement, "auto *"+pointer+" = "+name+".data();"), edits)
	start := it.Offset(body.Statement.Range.Line, body.Statement.Range.Column)
	for _, use := range uses {
		edits = edit.Join(edits, it.Replace(it.File.Range(start+use[2], start+use[3]), pointer))
	}
	return fix.Offer(true, "Map the elements of "+name+" through a pointer", edits)
}
