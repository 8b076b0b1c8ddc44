package flang

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omplens/device"
)

// A frontEnd runs flang -fc1 for either side, in a scratch folder.
type frontEnd struct {
	tools *device.Toolchain
	tool  device.Tool
	plan  device.Plan
	dir   string
}

func newFrontEnd(ctx context.Context, tools *device.Toolchain, arch string, flags []string) (*frontEnd, error) {
	tool, err := tools.Flang(ctx)
	if err != nil {
		return nil, err
	}
	f := &frontEnd{tools: tools, tool: tool}
	if f.plan, err = tools.Plan(ctx, tool, "f95", append(device.OffloadFlags(tool, arch), flags...)); err != nil {
		return nil, err
	}
	if feature := device.PTXFeature(arch); feature != "" {
		args := slices.Clone(f.plan[device.Device])
		if i := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "+ptx") }); i >= 0 {
			args[i] = feature
		}
		f.plan[device.Device] = args
	}
	f.dir, err = tools.Scratch()
	return f, err
}

func (f *frontEnd) close() { _ = os.RemoveAll(f.dir) } // the toolchain removes what is left

// A compile is a source laid out for flang.
type compile struct {
	*frontEnd
	*source
	mirror  string   // where copies lie under their own absolute paths
	input   string   // the file or its copy
	search  []string // -I options that come before the build's
	version []string // see inSomeVersion
}

// newCompile lays out a source with the module files that it may read.
func (p *Project) newCompile(ctx context.Context, s *source, modules []string, buffers device.Buffers) (*compile, error) {
	f, err := newFrontEnd(ctx, p.tools, s.command.Arch, s.command.Flags)
	if err != nil {
		return nil, err
	}
	c := &compile{frontEnd: f, source: s, mirror: filepath.Join(f.dir, "mirror"), input: s.command.File}
	if err = device.CacheError(c.linkModules(modules)); err == nil {
		err = c.copyUnsaved(buffers)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	c.search = append(c.search, "-I", filepath.Dir(s.command.File))
	return c, nil
}

// linkModules puts our module files first in the search, ahead of any that the user's build left.
func (c *compile) linkModules(modules []string) error {
	dir := c.moduleLinks()
	c.search = []string{"-I", dir}
	err := errors.Join(os.Mkdir(dir, 0o700), os.Mkdir(c.output(device.Host), 0o700), os.Mkdir(c.output(device.Device), 0o700))
	for _, module := range modules {
		if linkErr := os.Symlink(module, filepath.Join(dir, filepath.Base(module))); !errors.Is(linkErr, os.ErrExist) {
			err = errors.Join(err, linkErr)
		}
	}
	return err
}

func (c *compile) moduleLinks() string { return filepath.Join(c.dir, "modules") }

// output returns the folder in which a side writes its module files.
func (c *compile) output(side device.Side) string { return filepath.Join(c.dir, side.String()) }

// copyUnsaved copies the source and its includes if any of them is a buffer, for flang has no
// overlay. The copies keep their places relative to each other, so includes find the same text.
func (c *compile) copyUnsaved(buffers device.Buffers) error {
	unsaved := false
	for path := range c.keys {
		if _, open := buffers[path]; open {
			unsaved = true
		}
	}
	if !unsaved {
		return nil
	}
	c.input = c.mirror + c.input
	for _, dir := range append([]string{filepath.Dir(c.command.File)}, c.command.IncludeDirs()...) {
		c.search = append(c.search, "-I", c.mirror+dir)
	}
	for path := range c.keys {
		text, err := buffers.Read(path)
		if err != nil {
			return err
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(c.mirror+path), 0o700), os.WriteFile(c.mirror+path, []byte(text), 0o600)); err != nil {
			return device.CacheError(err)
		}
	}
	return nil
}

// unmirror gives the copies in a text the names of their files. Flang spells a path below its
// working directory relative to that.
func (c *compile) unmirror(text string) string {
	relative := "./" + filepath.Join(filepath.Base(c.dir), filepath.Base(c.mirror))
	return strings.NewReplacer(c.mirror+"/", "/", escapeMLIR(c.mirror)+"/", "/", relative+"/", "/").Replace(text)
}

// unmirrorLocations does the same for the locations in MLIR. The file names that the program
// itself holds, for run-time errors, stay as they are: their length is part of their type.
func (c *compile) unmirrorLocations(ir string) string {
	for path := range c.keys {
		ir = strings.ReplaceAll(ir, locationPrefix(c.compiled(path)), locationPrefix(path))
	}
	return ir
}

func locationPrefix(path string) string { return `"` + escapeMLIR(path) + `":` }

// compiled returns the path at which flang reads one of the source's files.
func (c *compile) compiled(path string) string {
	if c.input == c.command.File {
		return path
	}
	return c.mirror + path
}

// invoke runs one side, and returns what it printed.
func (c *compile) invoke(ctx context.Context, side device.Side, action ...string) (string, error) {
	form, macros := "-ffree-form", "-nocpp"
	if c.command.FixedForm {
		form = "-ffixed-form"
	}
	if c.command.Preprocess {
		macros = "-cpp"
	}
	plan := c.plan[side]
	args := slices.Concat(plan[:1], c.search, plan[1:], c.version, action,
		[]string{form, macros, "-module-dir", c.output(side), "-x", "f95", c.input})
	out, err := c.tools.Run(ctx, device.Job{Tool: c.tool, Args: args})
	if _, crashed := errors.AsType[*device.CrashError](err); crashed || out.Failed {
		out.Stderr = c.unmirror(out.Stderr)
		if explained := c.explain(side, out.Stderr); explained != nil {
			return "", explained
		} else if !crashed {
			return "", out.Unexplained(c.tool)
		}
	}
	return out.Stdout, err
}

// modernOpenMP is the newest version of which flang implements most. Its default is 3.1, which
// predates offloading, and other compilers' builds name no version at all.
const modernOpenMP = "-fopenmp-version=52"

// inSomeVersion runs a compile in flang's default version of OpenMP or in modernOpenMP, whichever
// accepts its directives, unless the flags name one. The one that last worked goes first.
func (p *Project) inSomeVersion(c *compile, run func() error) error {
	if slices.ContainsFunc(c.command.Flags, func(flag string) bool { return strings.HasPrefix(flag, "-fopenmp-version=") }) {
		return run()
	}
	first, _ := p.modern.load(c.command.File)
	var modernErr error
	for _, modern := range []bool{first, !first} {
		if c.version = nil; modern {
			c.version = []string{modernOpenMP}
		}
		err := run()
		_, crashed := errors.AsType[*device.CrashError](err) // as it does on some directives newer than the version
		if _, rejected := errors.AsType[directiveError](err); !rejected && !crashed {
			if err == nil {
				p.modern.store(c.command.File, modern)
			}
			return err
		}
		if modern {
			modernErr = err
		}
	}
	return modernErr
}

// escapeMLIR spells a string as it stands between quotes in MLIR.
func escapeMLIR(s string) string {
	var b strings.Builder
	for _, c := range []byte(s) {
		switch {
		case c == '\\':
			b.WriteString(`\\`)
		case c == '"' || c < ' ' || c > '~':
			fmt.Fprintf(&b, `\%02X`, c)
		default:
			b.WriteByte(c)
		}
	}
	return b.String()
}
