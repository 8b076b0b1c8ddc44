package database

import (
	"cmp"
	"regexp"
	"strings"

	"omplens/device"
)

var (
	// archOption matches the options in which clang, GCC, NVHPC and Cray name a GPU.
	archOption = anyOf(`--(offload|cuda-gpu)-arch=.*`, `-(march|misa|gpu|ta|target-accel|haccel|foffload|foffload-options|fopenmp-targets)=.*`)
	gpuName    = regexp.MustCompile(`[=,:_](?:(gfx[0-9a-f]{3,4})|(?:sm_|cc|nvidia)(\d{2,3}a?))\b`)
	// llvmForAMD matches LLVM's options for an AMD GPU, whose code it always links as IR.
	llvmForAMD = anyOf(`--offload-arch=gfx.*`, `-fopenmp-targets=amdgcn.*`)
)

// applyOffloading takes the first GPU that a command line names, and its use of device LTO.
func (c *Command) applyOffloading(args []string) {
	var named, vendor string
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg, "-foffload-lto") || llvmForAMD.MatchString(arg):
			c.LTO = true
		case arg == "-fno-offload-lto":
			c.LTO = false
		}
		if !archOption.MatchString(arg) {
			continue
		}
		if m := gpuName.FindStringSubmatch(arg); m != nil {
			named = cmp.Or(named, m[1], "sm_"+m[2])
		} else if strings.Contains(arg, "amdgcn") {
			vendor = device.DefaultAMDArch
		}
	}
	c.Arch = cmp.Or(named, vendor, c.Arch)
}
