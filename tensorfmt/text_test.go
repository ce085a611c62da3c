package tensorfmt_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

func ExampleParseValue() {
	batchOfPairs := tensor.TypeOf(tensor.Float32, tensor.Dim{Size: tensor.Dynamic}, tensor.Dim{Size: 2})
	value, err := tensorfmt.ParseValue("1,5; 2\n3; 4,25", batchOfPairs, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tensorfmt.FormatValue(value))
	// Output:
	// [[1.5, 2],
	//  [3, 4.25]]
}

func parse(text, typ string, current ...int) (tensor.Value, error) {
	return tensorfmt.ParseValue(text, testkit.Spec("x "+typ).Type, current)
}

func TestOneTableInManySpellings(t *testing.T) {
	for _, text := range []string{
		"[[1.5, -2], [3, 4e3]]", "[[ 1.5 -2. ]\n [ 3.   4000. ]]", "\uFEFF[[1.5,-2,],[3,4000],]\r\n",
		"1.5,-2\n3,4000", "1.5, -2,\r\n3, 4000,\r\n", "\uFEFF1.5\t-2\r3\t4000", "1,5;-2\n\n;\n3;4000\n", "1,5\t-2\n3\t4000",
		"My export\n\nx1;x2\n1,5;-2\n3;4000", "１.５,-２\n3,4000",
		"  1.5   -2\n  3   4000  ", "1,5 -2\n3 4000", `"1,5","-2"` + "\n" + `"3","4000"`, "\t\n\t1.5\t−2\n\t3\t4,0E3\n",
	} {
		value, err := parse(text, "float32 n 2", 1, 2)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := testkit.Text(value); got != "float32 2×2: 1.5 -2 3 4000" {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestBareValuesTakeAShapeThatFits(t *testing.T) {
	for want, value := range map[string]tensor.Value{
		"int64 scalar: 16000":         check.Must(parse("16000", "int64")),
		"int64 1×3: 1 15043 3186":     check.Must(parse("1,15043,3186", "int64 batch seq", 1, 1)),
		"int64 3×1: 1 2 3":            check.Must(parse("1 2 3", "int64 batch 1", 1, 1)),
		"int64 1×2×2: 1 2 3 4":        check.Must(parse("1 2 3 4", "int64 1 2 2", 1, 2, 2)),
		"int64 1×2×3×1: 1 2 3 4 5 6":  check.Must(parse("1 2 3\n4 5 6", "int64 n h w 1", 1, 9, 9, 1)),
		"int64 2: 1 2":                check.Must(parse("1\n2", "int64 *", 1)),
		"float32 0×4:":                check.Must(parse("[]", "float32 n 4", 1, 4)),
		"string 1×1: Hello, big; one": check.Must(parse("Hello, big; one", "string n 1", 1, 1)),
		"string 2: a b c":             check.Must(parse("a b\r\nc\r\n", "string n", 1)),
		"string 1: [CLS] it's [SEP]":  check.Must(parse("[CLS] it's [SEP]", "string n", 1)),
		"string 1: quoted":            check.Must(parse(`"quoted"`, "string n", 1)),
		"string 2: a b 1":             check.Must(parse(`['a b', 1]`, "string n", 1)),
	} {
		check.Equal(t, testkit.Text(value), want)
	}
}

func TestBadTextSaysWhy(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "no values",
		"1 2 3":                  "1×3 values do not fit the shape 3×2",
		"1 2 3\n4 5 6":           "2×3 values do not fit the shape 3×2",
		"n/a,n/a\n1,2\n3,4":      `"n/a" is not a number`,
		"1 2\n3":                 "row 2 has 1 values",
		"1;2\n;4\n5;6":           "row 2 has no value in column 1",
		"1,234;2\n3;4\n5;6":      "decimals or thousands",
		"1 2\n3 x\n5 6":          `[1, 1]: "x" is not a number`,
		"[[1, 2], [3]]":          "1 values where the first has 2",
		"[[1, 2], 3]":            "equally deep",
		"[1, 2, ..., 9]":         "shortened",
		"[1, 2":                  "closing bracket",
		"[1,, 2]":                "missing",
		"[1] 2":                  "after the value",
		strings.Repeat("[", 200): "128 deep",
	} {
		check.Fails(t, check.Err(parse(text, "float32 3 2", 3, 2)), want)
	}
	// Two numbers, or one with a decimal comma: this input could take either.
	check.Fails(t, check.Err(parse("1,5", "float32 n", 256)), "decimal comma")
	check.Equal(t, testkit.Text(check.Must(parse("1,5", "float32 2", 2))), "float32 2: 1 5")
	check.Equal(t, testkit.Text(check.Must(parse("1,5", "float32"))), "float32 scalar: 1.5")
	check.Equal(t, testkit.Text(check.Must(parse("1,5\n2,25", "float32 n 1", 1, 1))), "float32 2×1: 1.5 2.25")
}

func TestSequencesAndMaps(t *testing.T) {
	scores := tensor.Type{Kind: tensor.KindMap, DType: tensor.Int64, Elem: new(tensor.TypeOf(tensor.Float32))}
	const text = "[{\"1\": 0.5, \"7\": NaN},\n {}]"
	value := check.Must(tensorfmt.ParseValue(text, tensor.Type{Kind: tensor.KindSequence, Elem: &scores}, nil))
	check.Equal(t, value.String(), "sequence of 2")
	check.Equal(t, tensorfmt.FormatValue(value), text)
	check.Fails(t, check.Err(tensorfmt.ParseValue(`{"a": 1}`, scores, nil)), `"a" is not a number`)
}

func TestFormattedValuesParseBack(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		original := testkit.AnyTensor(t)
		again, err := tensorfmt.ParseValue(tensorfmt.FormatValue(original), tensor.TypeOf(original.DType(), tensor.Fixed(original.Shape()...)...), nil)
		check.OK(t, err)
		check.Equal(t, testkit.Text(again), testkit.Text(original))
	})
}

func TestCells(t *testing.T) {
	texts := [][]string{{"a\tb", `say "hi"`}, {"two\nlines", ""}}
	check.Equal(t, check.Must(tensorfmt.ParseCells(tensorfmt.FormatCells(texts), tensor.String)), texts)
	column := [][]string{{"a"}, {""}, {"c"}}
	check.Equal(t, check.Must(tensorfmt.ParseCells(tensorfmt.FormatCells(column), tensor.String)), column)
	check.Equal(t, check.Must(tensorfmt.ParseCells("[[1, 2], [3, 4]]", tensor.Int8)), [][]string{{"1", "2"}, {"3", "4"}})
	check.Equal(t, check.Must(tensorfmt.ParseCells("1,2", tensor.Int8)), [][]string{{"1", "2"}})
	check.Fails(t, check.Err(tensorfmt.ParseCells("1,5\n2,5", tensor.Float32)), "decimal comma")
}

func FuzzParseValue(f *testing.F) {
	for _, seed := range []string{"[[1, 2], [3, 4]]", "1,5;2\n3;4", `[{"a": 1}]`, "'a'\t\"b\""} {
		f.Add(seed)
	}
	entry := backend.Spec{Type: tensor.Type{Kind: tensor.KindMap, DType: tensor.String, Elem: new(tensor.TypeOf(tensor.Int64))}}
	specs := append(testkit.Specs("x float32 n 2, x string *, x int8"), testkit.Wrap(tensor.KindSequence, entry))
	f.Fuzz(func(t *testing.T, text string) {
		for _, spec := range specs {
			if value, err := tensorfmt.ParseValue(text, spec.Type, tensor.Shape{1, 2}); err == nil {
				check.Equal(t, value.Kind(), spec.Type.Kind)
			}
			if rows, err := tensorfmt.ParseCells(text, spec.Type.DType); err == nil {
				check.Equal(t, len(rows[len(rows)-1]), max(len(rows[0]), 1))
			}
		}
	})
}
