package scheduler

import (
	"cmp"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/zeebo/xxh3"

	"aerostat/shared/pipeline"
	"aerostat/shared/source"
	"aerostat/shared/store"
)

// splitter cuts large files into ranges and packs small ones together, so that tasks are about one size.
type splitter struct {
	size int64
	// fileCost is the least that a file weighs: opening one takes as long as scanning that much.
	fileCost int64
	// files is the most in a pack.
	files int
}

// unpackedBytes guesses how much the files hold.
func unpackedBytes(objects ...store.Object) (total int64) {
	for _, object := range objects {
		if source.LooksCompressed(object.Location) {
			object.Size *= pipeline.UnpackingCost
		}
		total += object.Size * density(object)
	}
	return total
}

// density is about how many bytes of text hold as much as one byte of a file that can be split.
func density(object store.Object) int64 {
	if source.LooksColumnar(object.Location) {
		return 8
	}
	return 1
}

func (s splitter) weight(object store.Object) int64 { return max(unpackedBytes(object), s.fileCost) }

func newSplitter(objects []store.Object, t pipeline.Tuning, cached bool) splitter {
	const packsOfMany = 32
	s, steady := splitter{fileCost: 64 << 10, files: len(objects)}, int64(32<<20)
	// Each task meets most groups anew, so one file is cut into a range for each worker. Packs come out uneven,
	// and with several tasks each, a slow worker does not leave the others idle for long.
	tasksPerWorker, largest := int64(min(max(len(objects), 1), 2)), int64(8<<30)
	if t.InCloud() {
		// Starting a task costs as much as scanning about 400 MB. See docs/cost.md.
		s.fileCost, steady, tasksPerWorker, largest = 256<<10, 512<<20, 4, 4<<30
	}
	var total int64
	for _, object := range objects {
		total += s.weight(object)
	}
	// Each task starts by learning its spellings and ends by sorting its groups, so a small input gets one a worker.
	smallest := min(max(total/int64(t.Workers)+1, 512<<10), steady)
	if t.InCloud() { // a small input is cheap however it is cut, so it may as well be quick
		smallest = min(max(total/8+1, steady/4), steady)
	}
	if !t.InCloud() { // so that the last round leaves no core idle
		tasksPerWorker = max(tasksPerWorker, total/int64(t.Workers)/largest+1)
	}
	s.size = cmp.Or(t.SplitSize, min(max(total/tasksPerWorker/int64(t.Workers)+1, smallest), largest))
	if cached { // a file that changes has its whole pack scanned again, while each pack costs every run a few requests
		filesPerPack := int64(16)
		if t.InCloud() { // packs are half full on average, and must still be worth a task
			steady, filesPerPack = 2*steady, 128
		}
		s.size = min(cmp.Or(t.SplitSize, steady), cmp.Or(t.MaxTaskBytes, largest))
		s.files = max(int(s.size/(steady/filesPerPack)), len(objects)/packsOfMany, 1)
	}
	return s
}

// PlanScans returns each map task's pieces, in the order of the files. It doubles the splits until
// they fit in one wave, or are all that a task has time for.
func PlanScans(objects []store.Object, t pipeline.Tuning, cached bool) ([][]source.Piece, error) {
	return newSplitter(objects, t, cached).plan([][]store.Object{objects}, t)
}

// plan never packs files of two runs together.
func (s splitter) plan(runs [][]store.Object, t pipeline.Tuning) ([][]source.Piece, error) {
	var total int64
	files, limit := 0, cmp.Or(t.MaxTaskBytes, 1<<60)
	for _, objects := range runs {
		for _, object := range objects {
			total, files = total+object.Size, files+1
		}
	}
	for s.size = min(s.size, limit); s.size < limit || s.files < files; s.size, s.files = min(2*s.size, limit), min(2*s.files, files) {
		if s.size < total/pipeline.MaxWave || s.files < files/pipeline.MaxWave {
			continue
		}
		if splits := s.split(runs, pipeline.MaxWave); len(splits) <= pipeline.MaxWave {
			return splits, nil
		}
	}
	if splits := s.split(runs, mostScans); len(splits) <= mostScans {
		return splits, nil
	}
	return nil, pipeline.Errorf(pipeline.TooLarge, "the input, %s in %d files, is more than %d tasks can read in their time; run it in parts",
		humanize.IBytes(uint64(total)), files, mostScans)
}

// split gives up soon after it has made more than most. No pack reaches across a file that is cut into
// ranges, since rows are ordered by task.
func (s splitter) split(runs [][]store.Object, most int) (splits [][]source.Piece) {
	var small []packable
	for _, objects := range runs {
		small = slices.Grow(small, len(objects))
		for i, object := range objects {
			size := max(s.size/density(object), 1)
			if object.Size <= size || source.LooksCompressed(object.Location) {
				small = append(small, packable{&objects[i], s.weight(object), xxh3.HashString(object.Location)})
				continue
			}
			splits, small = appendRanges(s.pack(small, splits, most), object, size, most), small[:0]
		}
		splits, small = s.pack(small, splits, most), small[:0]
	}
	return splits
}

func appendRanges(splits [][]source.Piece, object store.Object, size int64, most int) [][]source.Piece {
	for from := int64(0); from < object.Size && len(splits) <= most; from += size {
		splits = append(splits, []source.Piece{{Object: object, From: from, To: min(from+size, object.Size)}})
	}
	return splits
}

func splitsOf(planned [][]source.Piece) []split {
	splits := make([]split, len(planned))
	for i, pieces := range planned {
		s := split{pieces: pieces}
		for _, piece := range pieces {
			s.Bytes += piece.To - piece.From
		}
		if s.Bytes < pieces[0].Size {
			s.Range = &pieces[0]
		}
		splits[i] = s
	}
	return splits
}

type packable struct {
	object *store.Object
	weight int64
	rank   uint64
}

// pack cuts a run of files before the one whose name has the highest hash, until each run is light
// enough. Cuts depend on names, so two inputs that share a run of files mostly pack it alike.
func (s splitter) pack(files []packable, splits [][]source.Piece, most int) [][]source.Piece {
	if len(files) == 0 || len(splits) > most {
		return splits
	}
	weight, cut := files[0].weight, 1
	for i := 1; i < len(files); i++ {
		if weight += files[i].weight; files[i].rank > files[cut].rank {
			cut = i
		}
	}
	if weight > s.size && len(files) > 1 || len(files) > s.files {
		return s.pack(files[cut:], s.pack(files[:cut], splits, most), most)
	}
	pieces := make([]source.Piece, len(files))
	for i, file := range files {
		pieces[i] = source.Whole(*file.object)
	}
	return append(splits, pieces)
}
