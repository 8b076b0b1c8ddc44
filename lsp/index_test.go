package lsp_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"omplens/lsp/lsptest"
)

// The kernel on line 6 of the main program is right only because another file maps its data.
const (
	mainProgram = `#include "parts.h"
double *u;
int main(void) {
  u = __builtin_calloc(N, sizeof *u);
  setup();
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++)
    u[i] += i;
  finish();
  return u[1] > 0;
}
`
	parts  = "#define N 1000\n#define BACK from\nextern double *u;\nvoid setup(void), finish(void);\n"
	setup  = "#include \"parts.h\"\nvoid setup(void) {\n#pragma omp target enter data map(to: u[0:N])\n}\n"
	finish = "#include \"parts.h\"\nvoid finish(void) {\n#pragma omp target exit data map(BACK: u[0:N])\n}\n"

	progress = `"capabilities": {"window": {"workDoneProgress": true}}`
)

var (
	noSetup  = "void setup(void) {}\n"
	noFinish = strings.Replace(finish, "BACK", "release", 1)
)

// program is a correct program, with some files replaced.
func program(changes ...string) map[string]string {
	files := map[string]string{"main.c": mainProgram, "parts.h": parts, "setup.c": setup, "finish.c": finish}
	for i := 0; i < len(changes); i += 2 {
		files[changes[i]] = changes[i+1]
	}
	return files
}

// never checks that no file has ever had a diagnostic of a rule other than these.
func (e *editor) never(except ...string) {
	e.Helper()
	for name := range program() {
		for _, p := range lsptest.Publications(e.Received(), e.path(name)) {
			if slices.ContainsFunc(p.Codes(), func(code string) bool { return !slices.Contains(except, code) }) {
				e.Errorf("%s had %q", name, summary(p))
			}
		}
	}
}

// awaitHover asks until a hover shows what the whole program does.
func (e *editor) awaitHover(name string, line uint32, want string) {
	e.Helper()
	for !strings.Contains(e.hover(name, line, 3).Value, want) {
		time.Sleep(20 * time.Millisecond)
	}
}

func TestEditReachesOtherFiles(t *testing.T) {
	e := newEditor(t, program()).start(progress)
	e.open("setup.c")
	e.must(e.Indexed(e.ctx))
	e.awaitHover("setup.c", 3, "map(to: u[0:N])  copied in, 8000 bytes")
	e.never()

	e.replace("setup.c", noSetup)
	found := e.eventually("main.c", "unmapped-pointer 6")
	if _, versioned := found.Version.Get(); versioned {
		t.Error("a file that is not open has no version")
	}
	e.open("main.c")
	e.first("main.c", "unmapped-pointer 6")

	// Neither a half-typed buffer nor moved text takes the finding away, even for a moment.
	e.replace("setup.c", noSetup+"#error half a #pragma omp target\n")
	e.first("setup.c", "compile-error 2")
	e.replace("main.c", "\n"+mainProgram)
	e.first("main.c", "unmapped-pointer 7")
	for _, p := range lsptest.Publications(e.Received(), e.path("main.c")) {
		e.contains(p.Codes(), "unmapped-pointer")
	}

	// Closing it without saving brings back the text on disk.
	e.must(e.CloseFile(e.ctx, e.path("setup.c")))
	e.eventually("main.c")
	e.awaitHover("main.c", 7, "already present (setup.c:3), no copy")
}

func TestUnsavedHeaderReachesClosedFiles(t *testing.T) {
	e := newEditor(t, program()).start(progress)
	e.open("parts.h")
	e.must(e.Indexed(e.ctx))
	// Files that disagreed about N would show a section that is too short.
	e.replace("parts.h", strings.NewReplacer("1000", "2000", "from", "release").Replace(parts))
	e.eventually("finish.c", "stale-host-read 3")
	e.replace("parts.h", parts)
	e.eventually("finish.c")
	e.never("stale-host-read")
}

func TestIncompleteIndexIsSilent(t *testing.T) {
	e := newEditor(t, program("setup.c", setup+"broken\n", "main.c", mainProgram+"// omplens:ignore stale-host-read\n")).start(progress)
	e.open("main.c")
	e.must(e.Indexed(e.ctx))
	e.must(e.Await(e.ctx, func(messages []lsptest.Message) bool {
		return strings.Contains(fmt.Sprintf("%s", messages), "1 of 3 files could not be analysed, such as setup.c")
	}))
	e.replace("main.c", e.saved("main.c")+"\n")
	e.first("main.c")
	e.never()

	e.save("setup.c", setup)
	e.eventually("main.c", "unused-suppression 12")
	e.never("unused-suppression")
}

func TestFilesComeChangeAndGo(t *testing.T) {
	files := program()
	delete(files, "finish.c")
	e := newEditor(t, files).start("")
	e.open("main.c")
	e.first("main.c")
	e.save("lib/finish.c", strings.Replace(noFinish, "parts.h", "../parts.h", 1))
	e.eventually("lib/finish.c", "stale-host-read 3")
	e.must(os.Remove(e.path("lib/finish.c")))
	e.eventually("lib/finish.c")
	e.save("setup.c", noSetup)
	e.eventually("main.c", "unmapped-pointer 6")

	e.must(e.CloseFile(e.ctx, e.path("main.c")))
	e.eventually("main.c")
}

func TestDatabasesAreKeptApart(t *testing.T) {
	e := newEditor(t, program("setup.c", noSetup, "finish.c", "void finish(void) {}\n",
		"other/compile_flags.txt", "-I..\n", "other/setup.c", setup)).start("")
	e.open("other/setup.c")
	e.first("other/setup.c")
	e.open("main.c")
	e.eventually("main.c", "unmapped-pointer 6")
}

// entries returns the files of the index in the cache. One that is written again is another file.
func (e *editor) entries() (paths []string, files []os.FileInfo) {
	paths, err := filepath.Glob(filepath.Join(e.scratch, "*", "entries", "index", "*"))
	e.must(err)
	for _, path := range paths {
		info, err := os.Stat(path)
		e.must(err)
		files = append(files, info)
	}
	return paths, files
}

// restart gives the editor another server with the same cache.
func (e *editor) restart() {
	e.must(e.Close(e.ctx))
	next := exec.Command(binary, "serve")
	next.Env, next.Stderr = e.server.Env, e.server.Stderr
	e.server = next
	e.start("")
}

func TestIndexOutlivesTheServer(t *testing.T) {
	e := newEditor(t, program("finish.c", noFinish)).start("")
	kept := func(change func(paths []string)) (n int) {
		paths, before := e.entries()
		e.restart()
		change(paths)
		e.open("main.c")
		e.eventually("finish.c", "stale-host-read 3")
		_, after := e.entries()
		for _, file := range before {
			if slices.ContainsFunc(after, func(other os.FileInfo) bool { return os.SameFile(file, other) && file.Size() == other.Size() }) {
				n++
			}
		}
		return n
	}
	e.open("main.c")
	e.eventually("finish.c", "stale-host-read 3")
	if n := kept(func([]string) {}); n != 2 {
		t.Errorf("%d entries were used, want 2", n)
	}
	if n := kept(func(paths []string) { e.must(os.Truncate(paths[0], 100)) }); n != 1 {
		t.Errorf("%d entries were used with one damaged, want 1", n)
	}
	if n := kept(func([]string) { e.save("parts.h", strings.Replace(parts, "1000", "2000", 1)) }); n != 0 {
		t.Errorf("%d entries outlived a change to their header", n)
	}
}

func TestNothingIsIndexedWithoutOffloadingOrPastTheLimit(t *testing.T) {
	e := newEditor(t, map[string]string{"a.c": "int a;\n", "b.c": "int b;\n"}).start(progress)
	e.open("a.c")
	e.first("a.c")
	for i := range 500 {
		e.save(fmt.Sprint("many/", i, ".c"), "")
	}
	e.replace("a.c", faulty)
	e.first("a.c", "unused-map 3")
	e.must(e.Await(e.ctx, func(messages []lsptest.Message) bool {
		return slices.ContainsFunc(messages, func(m lsptest.Message) bool {
			return m.Method == protocol.MethodWindowShowMessage && strings.Contains(string(m.Params), "over 500 sources")
		})
	}))
	if paths, _ := e.entries(); len(paths) > 0 {
		t.Errorf("%d files were indexed", len(paths))
	}
}

func TestSuppressionsAndConfiguration(t *testing.T) {
	silenced := strings.Replace(faulty, "The directive follows.", "omplens:ignore unused-map", 1)
	e := newEditor(t, map[string]string{"src/a.c": silenced}).start("")
	e.open("src/a.c")
	e.first("src/a.c")
	mended := strings.Replace(silenced, ", spare[0:n]", "", 1)
	e.replace("src/a.c", mended)
	e.eventually("src/a.c", "unused-suppression 2")
	e.replace("src/a.c", "\n"+mended)
	e.first("src/a.c", "unused-suppression 3")

	e.replace("src/a.c", faulty)
	e.eventually("src/a.c", "unused-map 3")
	e.save(".omplens.toml", "[severity]\nunused-map = 'error'\nserial-kernal = 'off'\n")
	e.contains(e.eventually(".omplens.toml", "configuration 3").Diagnostics[0].Message, "serial-kernel")
	_, err := e.DiagnosticsWhere(e.ctx, e.path("src/a.c"), func(p lsptest.Publication) bool {
		return p.Diagnostics[0].Severity == protocol.DiagnosticSeverityError
	})
	e.must(err)
	e.save("src/.omplens.toml", "[severity]\nunused-map = 'off'\n")
	e.eventually("src/a.c")
	e.eventually(".omplens.toml")
}

func TestUnsavedModuleReachesItsClosedUser(t *testing.T) {
	const sizes = "module sizes\n  integer, parameter :: mapped = 100\nend module\n"
	e := newEditor(t, map[string]string{"sizes.f90": sizes, "main.f90": `program main
  use sizes
  real :: x(100)
  !$omp target teams distribute parallel do map(from: x(1:mapped))
  do i = 1, 100
    x(i) = i
  end do
  print *, x(1)
end program
`}).start(progress)
	e.open("sizes.f90")
	e.must(e.Indexed(e.ctx))
	e.replace("sizes.f90", strings.Replace(sizes, "100", "50", 1))
	e.eventually("main.f90", "section-bounds 4")
	e.replace("sizes.f90", sizes)
	e.eventually("main.f90")
}
