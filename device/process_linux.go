package device

import "syscall"

// processAttributes has the kernel kill a tool even if omplens is itself killed outright.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
