package machine

import (
	"testing"
	"testing/fstest"
)

func TestJobsFitTheMachine(t *testing.T) {
	const v2, v1 = "0::/pod/box\n", "4:memory:/box\n2:cpu,cpuacct:/box\n"
	for name, c := range map[string]struct {
		files map[string]string
		want  int
	}{
		"no limits":  {nil, 16},
		"little RAM": {map[string]string{"proc/meminfo": "MemTotal: 99999999 kB\nMemAvailable:  800000 kB\n"}, 3},
		"hardly any": {map[string]string{"proc/meminfo": "MemAvailable: 10 kB\n"}, 1},
		"v2 unlimited": {map[string]string{
			"proc/self/cgroup":              v2,
			"sys/fs/cgroup/pod/box/cpu.max": "max 100000\n",
			"sys/fs/cgroup/pod/memory.max":  "max\n",
		}, 16},
		"v2 quota":  {map[string]string{"proc/self/cgroup": v2, "sys/fs/cgroup/pod/box/cpu.max": "250000 100000\n"}, 2},
		"v2 parent": {map[string]string{"proc/self/cgroup": v2, "sys/fs/cgroup/pod/cpu.max": "50000 100000\n"}, 1},
		"v2 memory": {map[string]string{"proc/self/cgroup": v2, "sys/fs/cgroup/memory.max": "1073741824\n"}, 4},
		"v1 unlimited": {map[string]string{
			"proc/self/cgroup":                    v1,
			"sys/fs/cgroup/cpu/cpu.cfs_quota_us":  "-1\n",
			"sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
		}, 16},
		"v1 quota": {map[string]string{
			"proc/self/cgroup":                    v1,
			"sys/fs/cgroup/cpu/cpu.cfs_quota_us":  "300000\n",
			"sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
		}, 3},
		"v1 memory": {map[string]string{"proc/self/cgroup": v1, "sys/fs/cgroup/memory/box/memory.limit_in_bytes": "536870912\n"}, 2},
	} {
		root := fstest.MapFS{}
		for path, content := range c.files {
			root[path] = &fstest.MapFile{Data: []byte(content)}
		}
		if got := jobs(root, 16, 256<<20); got != c.want {
			t.Errorf("%s: got %d jobs, want %d", name, got, c.want)
		}
	}
}
