package replay

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"math/rand"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/podtest"
)

func TestOrderDoesNotMatter(t *testing.T) {
	// One pod has more writes than the reorder queue holds.
	var lines []string
	for i, writes := range []int{queueWrites + 200, 30, 30} {
		s := newStory(func(p *corev1.Pod) { p.Name = fmt.Sprint("web-", i) })
		for n := range writes {
			switch ip := fmt.Sprint("10.244.0.", n%200); n % 10 {
			case 0:
				s.patch("dev", swapImage)
			case 5:
				s.status("gate", "", nil).put()
			default:
				s.kubelet(`{"status":{"podIP":"`+ip+`"}}`, setIP(ip))
			}
			s.with(`"level"`, fmt.Sprintf(`"auditID":"%d-%d","level"`, i, n))
		}
		lines = append(lines, s.lines...)
	}
	want := mustRun(t, options(t, nil, strings.Join(lines, "")))
	if want.Denied != 126 || want.Coverage.Judged != want.Coverage.Updates {
		t.Fatalf("got %d denials and %+v", want.Denied, want.Coverage)
	}

	reversed, shuffled := slices.Clone(lines), slices.Clone(lines)
	slices.Reverse(reversed)
	rand.New(rand.NewSource(1)).Shuffle(len(lines), reflect.Swapper(shuffled))
	t.Setenv("TMPDIR", t.TempDir())
	for name, files := range map[string][]string{
		"newest first":       {gzipped(t, strings.Join(reversed, ""))},
		"shuffled in files":  {strings.Join(shuffled[:500], ""), "", strings.Join(shuffled[500:], "")},
		"files that overlap": {strings.Join(lines[400:], ""), strings.Join(lines[:600], "")},
	} {
		// The smallest limit makes enough files for some to be merged.
		for _, limit := range []int{sortBytes, 100 << 10, 10 << 10} {
			if got, err := replay(options(t, nil, files...), limit); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s, sorting %d bytes at a time: got %+v, %v", name, limit, got, err)
			}
		}
	}
}

func TestTheSorterKeepsLittleInMemoryAndNothingReadableOnDisk(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	s := sorter{limit: 1}
	const writes = mergeWidth*mergeWidth + 2*mergeWidth + 3
	for i := range writes {
		if err := s.add(&write{Name: fmt.Sprint(i % 7), Pod: []byte(podtest.Secret)}); err != nil {
			t.Fatal(err)
		}
	}
	if len(s.writes) != 0 || len(s.runs) != 1+2+3 {
		t.Errorf("%d writes and %d files are held", len(s.writes), len(s.runs))
	}
	stored, err := io.ReadAll(io.NewSectionReader(s.runs[0].file, 0, 1<<20))
	if plain, _ := io.ReadAll(flate.NewReader(bytes.NewReader(stored))); err != nil || len(stored) == 0 || bytes.Contains(plain, []byte(podtest.Secret)) {
		t.Errorf("a file of %d bytes can be read: %v", len(stored), err)
	}
	var sorted []*write
	err = s.drain(0, func(w *write) error { sorted = append(sorted, w); return nil })
	if left, _ := os.ReadDir(dir); err != nil || len(sorted) != writes || !slices.IsSortedFunc(sorted, compareWrites) || len(left) > 0 {
		t.Errorf("got %d writes and %v, and %d files are left", len(sorted), err, len(left))
	}
}

func TestNoRoomToSortIsAnError(t *testing.T) {
	t.Setenv("TMPDIR", "/nowhere")
	log := newStory(nil).patch("dev", swapImage).String()
	mustRun(t, options(t, nil, log))
	if _, err := replay(options(t, nil, log), 1); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
		t.Errorf("got %v", err)
	}
}
