package store

import (
	"context"
	"errors"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
)

// S3 is the store for "s3://BUCKET/KEY" locations. An object's version is its ETag.
type S3 struct {
	client *s3.Client
	tuning s3Tuning
	// isAWS says that writes carry checksums, which Object Lock demands and some other servers refuse.
	isAWS   bool
	regions sync.Map  // bucket → region, for buckets found outside the client's own
	buffers sync.Pool // *[]byte of tuning.pieceSize, for read-ahead
}

type s3Tuning struct {
	tries          int           // failures in a row, with no progress between, before giving up
	initialBackoff time.Duration // before the second try; it doubles
	longestPause   time.Duration
	patience       time.Duration // how long to wait out throttling, with no progress, before giving up
	timeout        time.Duration // how long a first try may wait for a reply; it doubles
	pieceSize      int64         // of a ranged GET in a large read
	pieces         int           // how many of those a reader holds at once
	slack          time.Duration // how long a reader waits for one connection before it fetches pieces
	partSize       int           // of the first parts of a multipart upload
	leastPart      int           // of any part but the last
	copySize       int64         // the most in a part that S3 copies
}

var defaultS3Tuning = s3Tuning{
	tries:          8,
	initialBackoff: 50 * time.Millisecond,
	longestPause:   10 * time.Second,
	patience:       5 * time.Minute,
	timeout:        2 * time.Second,
	// Four connections fill a Lambda's network; the others cover requests' delay and the consumer.
	// At this size, 1,000 mappers stay under a prefix's 5,500 reads a second.
	pieceSize: 16 << 20,
	pieces:    6,
	slack:     20 * time.Millisecond,
	partSize:  8 << 20,
	leastPart: 5 << 20,
	copySize:  1 << 30,
}

// NewS3 returns a store on a client. The store retries by itself, in place of the client's retryer.
func NewS3(client *s3.Client) *S3 {
	return &S3{client: client, tuning: defaultS3Tuning, isAWS: isAWS(client.Options().BaseEndpoint)}
}

func isAWS(endpoint *string) bool {
	if endpoint == nil {
		return true
	}
	parsed, err := url.Parse(*endpoint)
	return err == nil && strings.HasSuffix(strings.TrimSuffix(parsed.Hostname(), ".cn"), ".amazonaws.com")
}

// address is a location taken apart. Keys are used exactly as given.
type address struct{ bucket, key string }

var errNoBucket = errors.New("not of the form s3://BUCKET/KEY")

func parseAddress(location string) (address, error) {
	bucket, key, _ := strings.Cut(strings.TrimPrefix(location, s3Scheme), "/")
	if !IsS3(location) || bucket == "" {
		return address{}, errNoBucket
	}
	return address{bucket, key}, nil
}

func (a address) String() string { return s3Scheme + a.bucket + "/" + a.key }

// isFolder also covers the empty objects with which S3's console marks folders.
func (a address) isFolder() bool { return a.key == "" || strings.HasSuffix(a.key, "/") }

func versionOf(etag *string) string { return strings.Trim(aws.ToString(etag), `"`) }

func etagOf(version string) *string {
	if version == "" {
		return nil
	}
	return aws.String(`"` + version + `"`)
}

// Stat implements Store.
func (s *S3) Stat(ctx context.Context, location string) (Object, error) {
	at, err := parseAddress(location)
	if err == nil && at.isFolder() {
		err = ErrNotFound
	}
	if err != nil {
		return Object{}, failure("stat", location, err)
	}
	object, _, err := s.head(ctx, at)
	if isDenied(err) {
		err = s.explainHead(ctx, at, err)
	}
	if err != nil {
		return Object{}, failure("stat", location, err)
	}
	return object, nil
}

// head also returns the token of the write that made the object.
func (s *S3) head(ctx context.Context, at address) (Object, string, error) {
	reply, err := send(ctx, s, request{bucket: at.bucket, cost: Usage{Reads: 1}},
		s.client.HeadObject, func() *s3.HeadObjectInput { return &s3.HeadObjectInput{Bucket: &at.bucket, Key: &at.key} })
	if err != nil {
		return Object{}, "", err
	}
	return Object{
		Location:    at.String(),
		Size:        aws.ToInt64(reply.ContentLength),
		Version:     versionOf(reply.ETag),
		Modified:    aws.ToTime(reply.LastModified).UTC(),
		ContentType: aws.ToString(reply.ContentType),
	}, reply.Metadata[writeTokenName], nil
}

// List implements Store. A bucket that does not exist is an error.
func (s *S3) List(ctx context.Context, folder string, visit func(Object) error) error {
	at, err := parseAddress(asPrefix(folder))
	if err != nil {
		return failure("list", folder, err)
	}
	// XML cannot carry most control characters, so keys are asked for URL-encoded.
	input := s3.ListObjectsV2Input{Bucket: &at.bucket, Prefix: &at.key, EncodingType: types.EncodingTypeUrl}
	if isShallow(ctx) {
		input.Delimiter = aws.String("/")
	}
	for {
		page, err := send(ctx, s, request{bucket: at.bucket, cost: Usage{Lists: 1}, extraTimeouts: 2},
			s.client.ListObjectsV2, func() *s3.ListObjectsV2Input { return &input })
		if err != nil {
			return failure("list", folder, err)
		}
		if err := visitPage(at.bucket, page, visit); err != nil {
			return err
		}
		if !aws.ToBool(page.IsTruncated) {
			return nil
		}
		if aws.ToString(page.NextContinuationToken) == "" {
			return failure("list", folder, errors.New("the server cut the listing short, with no way to continue"))
		}
		input.ContinuationToken = page.NextContinuationToken
	}
}

func visitPage(bucket string, page *s3.ListObjectsV2Output, visit func(Object) error) error {
	entries := page.Contents
	for _, folder := range page.CommonPrefixes {
		entries = append(entries, types.Object{Key: folder.Prefix})
	}
	for i, entry := range entries {
		at := address{bucket, aws.ToString(entry.Key)}
		if page.EncodingType == types.EncodingTypeUrl {
			key, err := url.QueryUnescape(at.key)
			if err != nil {
				return failure("list", at.String(), err)
			}
			at.key = key
		}
		if at.isFolder() && i < len(page.Contents) {
			continue
		}
		err := visit(Object{
			Location: at.String(),
			Size:     aws.ToInt64(entry.Size),
			Version:  versionOf(entry.ETag),
			Modified: aws.ToTime(entry.LastModified).UTC(),
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Delete implements Store.
func (s *S3) Delete(ctx context.Context, location string) error {
	at, err := parseAddress(location)
	if err == nil && !at.isFolder() {
		_, err = send(ctx, s, request{bucket: at.bucket, cost: Usage{Writes: 1}},
			s.client.DeleteObject, func() *s3.DeleteObjectInput { return &s3.DeleteObjectInput{Bucket: &at.bucket, Key: &at.key} })
	}
	if err != nil && !errors.Is(err, ErrNotFound) {
		return failure("delete", location, err)
	}
	return nil
}
