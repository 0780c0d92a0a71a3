package value

// rope is an immutable set, held as a binary tree of unions so that a union takes constant time. The empty set is nil.
type rope[T comparable] struct {
	item        T
	left, right *rope[T]
}

func leaf[T comparable](item T) *rope[T] { return &rope[T]{item: item} }

func union[T comparable](a, b *rope[T]) *rope[T] {
	if a == nil || a == b {
		return b
	}
	if b == nil {
		return a
	}
	return &rope[T]{left: a, right: b}
}

func (r *rope[T]) isLeaf() bool { return r.left == nil }

// branch returns the same set as a rope that is not a leaf. A leaf origin means an unchanged copy (see Copied), so
// computed values use this.
func (r *rope[T]) branch() *rope[T] {
	if r.isLeaf() {
		return &rope[T]{left: r}
	}
	return r
}

// items lists up to maxItems distinct items, starting with the last one added. Its work is bounded by maxItems,
// whatever the size of the set.
func (r *rope[T]) items(maxItems int) []T {
	if r == nil {
		return nil
	}
	if r.isLeaf() {
		return []T{r.item}
	}
	var items []T
	listed, visited := map[T]bool{}, map[*rope[T]]bool{}
	for stack := []*rope[T]{r}; len(stack) > 0 && len(items) < maxItems && len(visited) < 64+8*maxItems; {
		next := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if next == nil || visited[next] {
			continue
		}
		visited[next] = true
		if !next.isLeaf() {
			stack = append(stack, next.left, next.right)
		} else if !listed[next.item] {
			listed[next.item] = true
			items = append(items, next.item)
		}
	}
	return items
}
