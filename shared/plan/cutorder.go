package plan

// writeInOrder writes an exchange that is read in an order. Rows that come in it need neither sorting nor their keys.
func (c *cutter) writeInOrder(s stream, l *columnList, order []SortKey, limit *RowRange) int {
	e := Exchange{Kind: Ordered, Limit: limit}
	if len(order) > 0 && !(s.consecutive && s.isSortedBy(order)) {
		e.Kind, e.Order, e.Presorted = Sorted, l.sortKeys(s, order), s.isSortedBy(order)
		e.Keyed = e.Presorted && s.fragment.Source.Kind == FromGroups
	}
	return c.write(s, l, e)
}

// result writes the output's table. A last limit is left to those who read the table, which spares a task.
func (c *cutter) result() Result {
	n, limit := c.output.Node, (*RowRange)(nil)
	order := c.orders[n]
	if last, ok := n.(*Limit); ok {
		n, limit = last.Input, &RowRange{last.Offset, last.Count}
	}
	s, l := c.stream(n), &columnList{plan: c.Plan}
	for i, column := range c.output.Shown {
		l.append(c.output.Columns[i].Name, Ref(column))
	}
	result := Result{Stage: c.output.Stage, Exchange: c.writeInOrder(s, l, order, limit), Counted: s.counted}
	if s.counted < 0 {
		result.Counted = result.Exchange
	}
	// Later stages count their own rows.
	s.counted = -1
	c.streams[n] = s
	return result
}

func (c *cutter) limit(n *Limit) stream {
	in, l := c.stream(n.Input), &columnList{plan: c.Plan}
	l.keep(c.needs.of(n)...)
	exchange := c.writeInOrder(in, l, c.orders[n], &RowRange{n.Offset, n.Count})
	s := c.start(Source{Kind: FromRange, Exchanges: []int{exchange}}, columnsOf(l.items), in.bytes)
	if rowBytes := int64(16 * (len(l.items) + 1)); n.Count != NoLimit && n.Count < s.bytes/rowBytes {
		s.bytes = n.Count * rowBytes
	}
	s.sorted, s.consecutive = c.orders[n], true
	return s
}

func (c *cutter) union(n *Union) stream {
	source, bytes, inOrder := Source{Kind: FromRows}, int64(0), true
	for _, branch := range n.Branches {
		in, l := c.stream(branch.Input), &columnList{plan: c.Plan}
		for i, e := range branch.Exprs {
			l.append(n.Output[i].Name, e)
			l.items[i].Type = n.Output[i].Type // a null or a date may stand for a time
		}
		source.Exchanges = append(source.Exchanges, c.write(in, l, Exchange{Kind: Ordered}))
		bytes, inOrder = bytes+in.bytes, inOrder && in.consecutive && in.isSortedBy(c.orders[branch.Input])
	}
	s := c.start(source, n.Output, bytes)
	if inOrder {
		s.sorted, s.consecutive = c.orders[n], true
	}
	return s
}
