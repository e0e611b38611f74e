package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// s3Marker is what CloudWatch writes beside an export, to test its access to the bucket.
const s3Marker = "aws-logs-write-test"

// A logFile is open only while it is read, since an export can be thousands of them.
type logFile struct {
	path string
	size int64
	open *os.File
}

// logFiles returns a file, or all those below a directory.
func logFiles(path string) ([]*logFile, error) {
	info, err := os.Stat(path)
	if err != nil || filepath.Base(path) == s3Marker {
		return nil, err
	} else if !info.IsDir() {
		return []*logFile{{path: path, size: info.Size()}}, nil
	}
	entries, err := os.ReadDir(path)
	var files []*logFile
	for i := 0; i < len(entries) && err == nil; i++ {
		var below []*logFile
		below, err = logFiles(filepath.Join(path, entries[i].Name()))
		files = append(files, below...)
	}
	return files, err
}

func (f *logFile) Read(data []byte) (n int, err error) {
	if f.open == nil {
		if f.open, err = os.Open(f.path); err != nil {
			return 0, withoutPath(err)
		}
	}
	n, err = f.open.Read(data)
	if errors.Is(err, io.EOF) {
		f.close()
	} else if errors.Is(err, os.ErrClosed) {
		err = io.EOF
	}
	return n, withoutPath(err)
}

func (f *logFile) close() { _ = f.open.Close() }

// withoutPath is for errors to which replay adds the log's name.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// progress counts the bytes written to it, and shows the count a few times a second.
type progress struct {
	to          io.Writer
	read, total int64
	shown       time.Time
}

func (p *progress) Write(data []byte) (int, error) {
	if p.read += int64(len(data)); time.Since(p.shown) > 200*time.Millisecond {
		p.shown = time.Now()
		_, _ = fmt.Fprintf(p.to, "\rread %d of %d MB", p.read/1e6, max(p.read, p.total)/1e6)
	}
	return len(data), nil
}

func (p *progress) clear() { _, _ = io.WriteString(p.to, "\r\x1b[K") }
