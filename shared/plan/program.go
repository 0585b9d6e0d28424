package plan

import (
	"math"
	"slices"

	"aerostat/shared/data/value"
	"aerostat/shared/source"
)

// Program is a plan as workers get it. Its expressions refer to columns by index, and its parts
// to exchanges by index. Each exchange is written by one fragment, and each fragment comes after those that it reads.
type Program struct {
	Job       Job        `json:"job"`
	Fragments []Fragment `json:"fragments"`
	Exchanges []Exchange `json:"exchanges"`
	Results   []Result   `json:"results"`
}

// Result is a stage's table: the first columns of an Ordered or Sorted exchange, within its limit.
type Result struct {
	Stage
	Exchange int `json:"exchange"`
	// Counted is the exchange whose incoming rows are those that passed the stage's where.
	Counted int `json:"counted"`
}

// ExchangeKind is how rows cross from the tasks of one fragment to those of the next.
type ExchangeKind string

// The kinds.
const (
	// Groups holds partial aggregates, partitioned by a hash of their keys and sorted by them.
	Groups ExchangeKind = "groups"
	// Hashed holds batches of rows, partitioned by a hash of their keys. With no keys there is one partition.
	Hashed ExchangeKind = "hashed"
	// Ordered holds batches of rows as they came. Its order is that of its tasks, and then of their segments.
	Ordered ExchangeKind = "ordered"
	// Sorted holds runs of rows, each in Order. Reading merges them.
	Sorted ExchangeKind = "sorted"
)

// Exchange is rows that are stored between fragments.
type Exchange struct {
	Kind ExchangeKind `json:"kind"`
	// Input describes the batches that are written to it.
	Input []Slot `json:"input"`
	// Keys is how many of the first columns are the key of Groups or of Hashed.
	Keys int `json:"keys,omitempty"`
	// Calls are the aggregates of Groups. Their arguments are columns of Input.
	Calls []Call `json:"calls,omitempty"`
	// Reducers is the least number of partitions of Groups.
	Reducers int `json:"reducers,omitempty"`
	// Order is total, or leaves only rows that are alike tied. Presorted says that each task's rows come in it.
	Order     []SortKey `json:"order,omitempty"`
	Presorted bool      `json:"presorted,omitempty"`
	// Keyed says that presorted rows are groups, whose keys are bytes already, and so are stored one to a record.
	Keyed bool `json:"keyed,omitempty"`
	// Top, if set, lets a writer of Hashed keep only the first so many rows of each key, by Order.
	Top int64 `json:"top,omitempty"`
	// Limit, if set, is the part of Ordered or Sorted that is read. A task need write no more rows than reach its end.
	Limit *RowRange `json:"limit,omitempty"`
}

// LimitEnd is how many rows reach the end of the exchange's limit, or NoLimit.
func (e *Exchange) LimitEnd() int64 {
	if l := e.Limit; l != nil && l.Count != NoLimit && l.Count <= math.MaxInt64-l.Offset {
		return l.Offset + l.Count
	}
	return NoLimit
}

// RowRange skips Offset rows, and keeps the next Count, which may be NoLimit.
type RowRange struct {
	Offset int64 `json:"offset"`
	Count  int64 `json:"count"`
}

// Slot is a column of a batch. Its name is only for people.
type Slot struct {
	Name string     `json:"name"`
	Type value.Type `json:"type"`
}

// Fragment is the work of one kind of task: a source, and a tree of steps whose leaves write exchanges.
type Fragment struct {
	Source Source  `json:"source"`
	Steps  []*Step `json:"steps"`
}

// SourceKind says where a fragment's rows come from, and so how it is divided into tasks.
type SourceKind string

// The kinds.
const (
	// FromFiles is a mapper's: a task for each split of a table.
	FromFiles SourceKind = "files"
	// FromNothing is one task, with one row of no columns.
	FromNothing SourceKind = "nothing"
	// FromRows is a mapper's: tasks share out the segments of Ordered exchanges, which all have the same columns, in order.
	FromRows SourceKind = "rows"
	// FromRange is one task, which reads an Ordered or a Sorted exchange in order, within its limit.
	FromRange SourceKind = "range"
	// FromGroups is a reducer's: a task for each partition of Groups. It gives the keys and then the results, in the order of the keys.
	FromGroups SourceKind = "groups"
	// FromPartition is a reducer's: a task for each partition of Hashed. It gives the rows sorted by their keys, and then by Order.
	FromPartition SourceKind = "partition"
	// FromJoin is a reducer's: a task for each partition of two Hashed exchanges, left and right, which have as many.
	FromJoin SourceKind = "join"
)

// Source is the start of a fragment.
type Source struct {
	Kind      SourceKind `json:"kind"`
	Exchanges []int      `json:"exchanges,omitempty"`
	// Output describes the batches that it gives.
	Output []Slot `json:"output"`
	// Label says whose rows these are, for messages.
	Label string `json:"label,omitempty"`

	// Table and Scan are set for FromFiles. With Place, a last column of type value.Place follows the scan's:
	// any words that rise with the task's number, and then with the row's.
	Table int          `json:"table,omitempty"`
	Scan  *source.Scan `json:"scan,omitempty"`
	Place bool         `json:"place,omitempty"`
	// MayBeEmpty holds if it does for each Scan of the table.
	MayBeEmpty bool `json:"may_be_empty,omitempty"`
	// Conditions has, for each use of the table, some that its rows must meet, on the scan's columns. Only planning has them.
	Conditions [][]*Expr `json:"-"`

	Join *JoinSpec `json:"join,omitempty"`
	// Carried marks, among the left and then the right columns of FromJoin, the texts that are only passed on.
	Carried []bool `json:"carried,omitempty"`
}

// JoinSpec is a join on columns. Keys that are equal have equal words, once they are in one pool, and a missing key matches nothing.
type JoinSpec struct {
	// ID stays the same when the plan is compiled again.
	ID        int      `json:"id"`
	Kind      JoinKind `json:"kind"`
	LeftKeys  []int    `json:"left_keys,omitempty"`
	RightKeys []int    `json:"right_keys,omitempty"`
	// Residual must also be true of a pair. It sees the left columns and then the right ones.
	Residual *Expr `json:"residual,omitempty"`
	// Emit picks the output from the left columns, the right ones, and last the mark of a Mark join.
	Emit []int `json:"emit"`
}

// Step is one operator. Just one of its first four fields is set.
type Step struct {
	Calc      *Calc       `json:"calc,omitempty"`
	Broadcast *Broadcast  `json:"broadcast,omitempty"`
	Window    *WindowSpec `json:"window,omitempty"`
	Write     *Write      `json:"write,omitempty"`

	// Output describes the batches that each of Next gets.
	Output []Slot  `json:"output,omitempty"`
	Next   []*Step `json:"next,omitempty"`
}

// Calc filters, and then computes Exprs for the rows that are left.
type Calc struct {
	Where *Expr   `json:"where,omitempty"`
	Exprs []*Expr `json:"exprs,omitempty"`
}

// Broadcast joins the step's rows, as the left side, with all of a small Ordered or Sorted exchange. It keeps their
// order, and gives one row's matches in the exchange's order. It is never a Full join.
type Broadcast struct {
	JoinSpec
	Exchange int `json:"exchange"`
}

// WindowSpec adds a column for each call. Its rows come sorted by Partition and then by Order, and leave so.
type WindowSpec struct {
	Partition []int `json:"partition,omitempty"`
	// Order decides which rows are peers.
	Order []SortKey `json:"order,omitempty"`
	// Calls have columns and constants as their arguments.
	Calls []WindowCall `json:"calls"`
}

// Write ends a path through a fragment.
type Write struct {
	Exchange int `json:"exchange"`
}

// Walk visits every step of the fragment, each before those that follow it.
func (f *Fragment) Walk(visit func(*Step)) {
	var walk func([]*Step)
	walk = func(steps []*Step) {
		for _, step := range steps {
			visit(step)
			walk(step.Next)
		}
	}
	walk(f.Steps)
}

// InputOf describes the batches that one of the fragment's steps gets.
func (f *Fragment) InputOf(step *Step) []Slot {
	input := f.Source.Output
	f.Walk(func(s *Step) {
		if slices.Contains(s.Next, step) {
			input = s.Output
		}
	})
	return input
}

// Reads lists the exchanges that must be complete before the fragment runs.
func (f *Fragment) Reads() (exchanges []int) {
	exchanges = append(exchanges, f.Source.Exchanges...)
	f.Walk(func(s *Step) {
		if s.Broadcast != nil {
			exchanges = append(exchanges, s.Broadcast.Exchange)
		}
	})
	return exchanges
}

// Writes lists the exchanges that the fragment fills, in the order of Walk.
func (f *Fragment) Writes() (exchanges []int) {
	f.Walk(func(s *Step) {
		if s.Write != nil {
			exchanges = append(exchanges, s.Write.Exchange)
		}
	})
	return exchanges
}

// Types lists the slots' types.
func Types(slots []Slot) []value.Type {
	return mapped(slots, func(s Slot) value.Type { return s.Type })
}
