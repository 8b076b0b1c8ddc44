package device

import (
	"cmp"
	"context"

	"github.com/sourcegraph/conc"
)

// A Side is one of the two compiles of a file.
type Side int

// The sides.
const (
	Host Side = iota
	Device
)

func (s Side) String() string {
	if s == Device {
		return "device"
	}
	return "host"
}

// BothSides compiles for the host and the device at once. The host's error comes first, and
// makes the device's work needless.
func BothSides(ctx context.Context, compile func(context.Context, Side) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var deviceErr error
	var group conc.WaitGroup
	group.Go(func() { deviceErr = compile(ctx, Device) })
	hostErr := compile(ctx, Host)
	if hostErr != nil {
		cancel()
	}
	group.Wait()
	return cmp.Or(hostErr, deviceErr)
}
