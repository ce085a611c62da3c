package workbench

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strconv"

	"github.com/tensorscope/tensorscope/tensor"
)

// recipe is all that decides a generated value.
type recipe struct {
	name   string
	source Source
	shape  tensor.Shape
	// rows is the length of the table that the values index, or 0.
	rows  int
	limit tensor.Limit
}

// value gives a sequence one item, and a map one entry.
func (r recipe) value(t tensor.Type) (tensor.Value, error) {
	switch {
	case t.Kind == tensor.KindTensor && t.DType != tensor.Invalid:
		generated, err := r.tensor(t.DType)
		if err != nil {
			return nil, err
		}
		return generated, nil
	case t.Kind == tensor.KindSequence && t.Elem != nil:
		item, err := r.value(*t.Elem)
		return tensor.Sequence{item}, err
	case t.Kind == tensor.KindMap && t.Elem != nil:
		r.shape = tensor.Shape{1}
		values, err := r.tensor(t.Elem.DType)
		r.source = Source{Kind: Range}
		keys, keysErr := r.tensor(t.DType)
		return tensor.Map{Keys: keys, Values: values}, cmp.Or(err, keysErr)
	default:
		return nil, fmt.Errorf("values of its type, %v, cannot be made", t)
	}
}

func (r recipe) tensor(dtype tensor.DType) (*tensor.Tensor, error) {
	if err := r.limit.Check(dtype, r.shape); err != nil {
		return nil, err
	}
	t, err := tensor.New(dtype, r.shape)
	if err != nil || t.Len() == 0 {
		return t, err
	}
	switch r.source.Kind {
	case Ones, Fill:
		text := r.source.Text
		if r.source.Kind == Ones {
			text = "1"
		}
		err = t.SetText(0, text)
		t.Spread(0)
	case Range:
		err = fillRange(t, 0, t.Len(), 0)
	case Positions:
		err = fillRange(t, r.source.First, append(tensor.Shape{1}, r.shape...)[len(r.shape)], r.rows)
	case Random:
		err = r.fillRandom(t)
	default:
	}
	return t, err
}

// fillRange counts up from first, anew in each row. Integers go back to 0 when
// their type runs out, or at bound unless that is 0.
func fillRange(t *tensor.Tensor, first, rowLength, bound int) (err error) {
	period := min(countOfNaturals(t.DType()), cmp.Or(bound, math.MaxInt))
	for i := 0; i < t.Len() && err == nil; i++ {
		if t.DType() == tensor.String {
			err = t.SetText(i, strconv.Itoa(i))
		} else {
			err = t.SetInt(i, int64((first+i%rowLength)%period))
		}
	}
	return err
}

// countOfNaturals is how many of 0, 1, 2, … an integer type or bool holds.
func countOfNaturals(dtype tensor.DType) int {
	switch {
	case dtype == tensor.Bool:
		return 2
	case !dtype.IsInteger() || dtype.Bits() == 64:
		return math.MaxInt
	case dtype.IsSigned():
		return 1 << (dtype.Bits() - 1)
	default:
		return 1 << dtype.Bits()
	}
}

var randomWords = []string{"one", "two", "three", "four", "five", "six", "seven", "eight"}

// smallIntegers bounds random integers of which nothing else is known.
const smallIntegers = 10

// fillRandom gives floats between 0 and 1, on which logarithms and roots are
// defined. The input's name is part of the seed, so that inputs differ.
func (r recipe) fillRandom(t *tensor.Tensor) (err error) {
	name := fnv.New64a()
	name.Write([]byte(r.name))
	random := rand.New(rand.NewPCG(r.source.Seed, name.Sum64()))

	dtype := t.DType()
	bound := countOfNaturals(dtype)
	if r.rows > 0 || dtype.Bits() > 8 {
		bound = min(bound, cmp.Or(r.rows, smallIntegers))
	}
	if floats, err := tensor.View[float32](t); err == nil {
		for i := range floats {
			floats[i] = random.Float32()
		}
		return nil
	}
	for i := 0; i < t.Len() && err == nil; i++ {
		switch {
		case dtype == tensor.String:
			err = t.SetText(i, randomWords[random.IntN(len(randomWords))])
		case dtype.IsFloat() || dtype.IsComplex():
			err = t.SetFloat(i, 1-random.Float64())
		default:
			err = t.SetInt(i, int64(random.IntN(bound)))
		}
	}
	return err
}
