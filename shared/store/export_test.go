package store

import (
	"os"
	"time"
)

// Sizes that let small objects take the paths of large ones.
const (
	TestPieceSize = 70_000
	TestPieces    = 6
	TestPartSize  = 100_000
	TestLeastPart = 60_000
	TestTries     = 8
)

// Scaled shrinks the store's sizes and backoff.
func (s *S3) Scaled(timeout time.Duration) *S3 {
	s.tuning = s3Tuning{
		tries: TestTries, initialBackoff: 100 * time.Microsecond, timeout: timeout,
		pieceSize: TestPieceSize, pieces: TestPieces, partSize: TestPartSize,
		leastPart: TestLeastPart, copySize: 5 * TestLeastPart, longestPause: 20 * time.Millisecond, patience: time.Second,
	}
	return s
}

// Patient sets how long the store waits out throttling.
func (s *S3) Patient(patience time.Duration) *S3 {
	s.tuning.patience = patience
	return s
}

// WithSlack sets how long a reader waits before it reads ahead.
func (s *S3) WithSlack(slack time.Duration) *S3 {
	s.tuning.slack = slack
	return s
}

func LargestUpload() (size int64) {
	for index := range mostParts {
		size += int64(defaultS3Tuning.partLength(index))
	}
	return size
}

func (m *Memory) BudgetLeft() int64 { return m.budget.left.Load() }

// SpillFile returns nil for an object that is in memory.
func (m *Memory) SpillFile(location string) *os.File { return m.objects[location].content.file }

// Divert sends a disk writer's bytes to another file.
func Divert(w Writer, to *os.File) { w.(*diskWriter).buffer.Reset(to) }
