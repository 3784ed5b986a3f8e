// Package loaders loads the relations of a response's objects in batches.
//
// Objects that were read together stay siblings. The first to be asked for a relation loads it for
// all of them, and what that finds are siblings in turn. So each level of a query costs one load,
// however wide it is, and no load waits for a timer. A set of siblings belongs to one execution's goroutine.
package loaders

// once remembers the result of one load.
type once[V any] struct {
	done  bool
	value V
	err   error
}

func (o *once[V]) get(load func() (V, error)) (V, error) {
	if !o.done {
		o.value, o.err = load()
		o.done = true
	}
	return o.value, o.err
}

// onceEach remembers a load for each value of its argument.
type onceEach[K comparable, V any] map[K]*once[V]

func (o *onceEach[K, V]) get(key K, load func() (V, error)) (V, error) {
	if *o == nil {
		*o = onceEach[K, V]{}
	}
	if (*o)[key] == nil {
		(*o)[key] = new(once[V])
	}
	return (*o)[key].get(load)
}
