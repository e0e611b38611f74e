package main

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// cpuTime returns a process's user and system time, to the nanosecond.
func cpuTime(pid int) (time.Duration, error) {
	const schedulerClock = 2 // This is how clock_getcpuclockid names a process's clock.
	var used unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|schedulerClock), &used)
	return time.Duration(used.Nano()), err
}

// peakMiB returns the most memory that a process has had resident.
func peakMiB(pid int) (float64, error) { return statusMiB(pid, "VmHWM:") }

func statusMiB(pid int, field string) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0, err
	}
	var kiB float64
	_, line, _ := strings.Cut(string(status), field)
	_, err = fmt.Sscan(line, &kiB)
	return kiB / 1024, err
}
