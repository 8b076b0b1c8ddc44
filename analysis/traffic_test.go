package analysis

import "testing"

func TestSumNeverStatesMoreThanItKnows(t *testing.T) {
	in := func(bytes string) Traffic { return Traffic{Known: true, In: true, Bytes: bytes} }
	both, rare := Traffic{Known: true, In: true, Out: true, Bytes: "8*n"}, Traffic{Known: true, Out: true, Sometimes: true, Bytes: "999600"}
	for want, items := range map[string][]Traffic{
		"no copies":                           {{Known: true, Bytes: "64"}},
		"":                                    {both, {}},
		"8*n bytes in and out":                {both},
		"12*n bytes + 2 KB in, 8*n bytes out": {both, in("4*n"), in("2000")},
		"8*(n+1) + 4*nx*ny bytes in":          {in("4*nx*ny"), in("8*(n+1)")},
		"over 100 bytes in":                   {in("100"), in("")},
		"copies in, up to 1 MB out":           {in(""), rare},
	} {
		if got := Sum(items...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
