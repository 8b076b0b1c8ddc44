package device

import (
	"fmt"
	"regexp"
	"strings"
)

// The architectures that have a name of their own.
const (
	DefaultArch    = "sm_80"
	DefaultAMDArch = "gfx90a"
	HostArch       = "host" // LLVM's CPU offload device
)

var archName = regexp.MustCompile(`^(host|sm_\d+[a-z]?|gfx[0-9a-z-]+(:[a-z]+[+-])*)$`)

// CheckArch returns an error unless arch is spelt like an architecture. Whether it exists is
// for the compiler to say.
func CheckArch(arch string) error {
	if !archName.MatchString(arch) {
		return fmt.Errorf("unknown architecture %q: name an NVIDIA GPU such as sm_80, an AMD GPU such as gfx90a, or host", arch)
	}
	return nil
}

// OffloadFlags returns the driver flags that offload to arch with no vendor kit.
func OffloadFlags(tool Tool, arch string) []string {
	if arch == HostArch {
		return []string{"-fopenmp", "-fopenmp-targets=" + tool.Triple}
	}
	return []string{"-fopenmp", "--offload-arch=" + arch, "-nogpulib"}
}

// PTXFeature returns the target feature of a PTX version that knows arch, or "" if arch is not
// NVIDIA's. Without a CUDA installation to ask, the driver picks a version that is too old.
func PTXFeature(arch string) string {
	number, ok := strings.CutPrefix(arch, "sm_")
	switch {
	case !ok:
		return ""
	case number == "88" || strings.HasPrefix(number, "110"):
		return "+ptx90"
	case strings.HasPrefix(number, "1"):
		return "+ptx88"
	}
	return "+ptx80"
}
