package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"omplens/analysis"
	"omplens/analysis/workspace"
)

// selectKernels returns the kernels of the file at path that best fit --kernel's value.
func selectKernels(kernels []*workspace.Kernel, path, wanted string) ([]*workspace.Kernel, error) {
	if wanted == "" {
		return kernels, nil
	}
	line, err := strconv.Atoi(wanted)
	isLine := err == nil
	for _, fits := range []func(analysis.Signature) bool{
		func(s analysis.Signature) bool { return s.Name == wanted || s.Entry == wanted },
		func(s analysis.Signature) bool { return s.Parent == wanted },
		func(s analysis.Signature) bool { return isLine && s.Range.File == path && s.Range.Line == line },
		func(s analysis.Signature) bool {
			return isLine && s.Range.File == path && s.Range.Line < line && line <= s.EndLine
		},
		func(s analysis.Signature) bool { return isLine && s.Range.Line == line }, // in a header
	} {
		chosen := slices.DeleteFunc(slices.Clone(kernels), func(k *workspace.Kernel) bool { return !fits(k.Signature) })
		if len(chosen) > 0 {
			return chosen, nil
		}
	}
	return nil, fmt.Errorf("no kernel fits %q; %s has %s%s", wanted, shortPath(path), count(len(kernels), "kernel"), kernelList(kernels))
}

// kernelList goes at the end of a sentence.
func kernelList(kernels []*workspace.Kernel) string {
	if len(kernels) == 0 {
		return ""
	}
	return ":\n  " + strings.Join(convert(kernels, func(k *workspace.Kernel) string { return k.Signature.Name }), "\n  ")
}

var notPortable = regexp.MustCompile(`[^\pL\pN_]+`)

// outputFiles names each kernel's file, less its extension. A name starts with
// the source's, so that a program's kernels can share a folder, and differs
// from the others by more than letter case, which macOS ignores.
func outputFiles(path string, kernels []*workspace.Kernel) map[*workspace.Kernel]string {
	portable := func(name string) string {
		const longest = 100 // bytes: two of these and a suffix fit any file system
		name = strings.Trim(notPortable.ReplaceAllString(name, "_"), "_")
		return name[max(characterStart(name, len(name)-longest), 0):]
	}
	files := map[*workspace.Kernel]string{}
	uses := map[string]int{}
	for _, k := range kernels {
		name := portable(filepath.Base(path)) + "." + portable(k.Signature.Name)
		folded := strings.ToLower(name)
		if uses[folded]++; uses[folded] > 1 {
			name += "." + strconv.Itoa(uses[folded])
		}
		files[k] = name
	}
	return files
}
