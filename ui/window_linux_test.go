package ui

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"fyne.io/fyne/v2"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/onnx"
	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/locate"
	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

func TestMNISTReadsAnEight(t *testing.T) {
	digit := testkit.DigitFile(t)
	u := launch(t, testkit.Corpus(t, "onnx/mnist/mnist.onnx"))
	u.seesRow("Input3", "float32", "1×1×28×28")
	u.sees("CNTK 2.5.1", "ai.onnx 8")

	u.click("Overview", "Run")
	u.click("Random")
	u.click("From a file…")
	u.sees("field:" + testkit.Corpus(t, "onnx/mnist"))
	u.enter(digit)
	u.sees("eight.npy")

	u.click("Edit values")
	u.press("Right", "Down")
	u.enter("0.25")
	u.seesRow("1", "0", "0.2500", "0")
	u.sees("Edited")

	u.click("CPU", "Run")
	u.sees("Run 1 took", "every node on CPU", "CPU, first run")
	u.seesRow("max at", "[0, 8]")
	fed, _ := check.Must(onMain(u.window.model.bench.Runs)[0].Inputs.List[0].Value()).(*tensor.Tensor)
	check.Equal(t, fed.Float(28+1), 0.25)
}

func TestGridEditsSelectionsAtAnyRank(t *testing.T) {
	u := launch(t, testkit.Save(t, testkit.Unary("Neg", "int64 2 2 3")))
	input := func(want string) {
		t.Helper()
		check.Eventually(t, "the input is "+want, func() bool {
			return testkit.Text(check.Must(u.window.model.bench.Inputs().List[0].Value())) == "int64 2×2×3: "+want
		})
		u.frames(3)
	}
	u.press("ctrl+e", "shift+Right", "shift+Down")
	u.enter("9007199254740993")
	const big = "9007199254740993 9007199254740993 1 "
	input(big + big + "1 1 1 1 1 1")
	u.press("ctrl+z")
	input("1 1 1 1 1 1 1 1 1 1 1 1")

	u.point("Axis 0", "0 (0–1)")
	u.xdotool("mousemove_relative", "--", "-70", "0", "click", "1")
	u.sees("1 (0–1)")
	u.setClipboard("2\t3\r\n4\t5\r\n")
	u.press("ctrl+e", "Home", "Right", "ctrl+v")
	input("1 1 1 1 1 1 1 2 3 1 4 5")
	u.press("ctrl+a", "ctrl+c")
	check.Equal(t, u.clipboard(), "1\t2\t3\n1\t4\t5")

	// A paste that does not fit, in size or in type, changes nothing.
	u.press("End", "ctrl+v")
	u.sees("2×3 pasted cells do not fit")
	u.enter("1.5")
	u.sees("[1, 1, 2]: 1.5 does not fit int64")
	u.sees("field:1.5")
	u.press("Escape", "Delete")
	input("1 1 1 1 1 1 1 2 3 1 4 0")
	u.press("ctrl+z", "ctrl+z", "ctrl+y")
	input("1 1 1 1 1 1 1 2 3 1 4 5")

	// What is half typed is part of the run.
	u.xdotool("type", "7")
	u.run(1)
	u.seesRow("min", "-7")
}

func TestTypingAsInASpreadsheet(t *testing.T) {
	u := launch(t, testkit.Save(t, testkit.Unary("Neg", "int32 2 3")))
	u.press("ctrl+e", "2", "Tab", "3", "Right", "4", "Down", "5", "shift+Tab", "6", "Return")
	u.seesRow("0", "2", "3", "4", "1", "1", "6", "5")

	// Leaving the field for the Run button rejects the text before the click ends.
	u.press("x")
	u.point("CPU", "Run")
	u.xdotool("mousedown", "1", "sleep", "0.2", "mouseup", "1")
	u.sees("The last change was not applied", `"x" is not a number`)
	u.run(1)
}

func TestARunThatEndsDuringADrag(t *testing.T) {
	u := launch(t, testkit.Save(t, testkit.Unary("Neg", "float32 20 20")))
	u.press("ctrl+e")
	u.pointAt(fyne.NewPos(600, 300))
	u.xdotool("mousedown", "1", "mousemove_relative", "30", "30")
	u.run(1)
	u.xdotool("mousemove_relative", "30", "30", "sleep", "0.1", "mousemove_relative", "5", "5", "mouseup", "1")
	u.sees("of y")
}

func TestTabScrollsToTheFocus(t *testing.T) {
	var inputs string
	for i := range 20 {
		inputs += fmt.Sprintf("x%d float32 1,", i)
	}
	u := launch(t, testkit.Save(t, testkit.Model(inputs, "")))
	u.press("ctrl+2")
	u.press(slices.Repeat([]string{"Tab"}, 50)...)
	check.Eventually(t, "the list has scrolled", func() bool {
		return onMain(func() bool { return u.window.model.inputs.content.Offset.Y > 0 })
	})
}

func TestDimensionsSourcesAndEarlierRuns(t *testing.T) {
	u := launch(t, testkit.Save(t, testkit.Model("a float32 n, b float32 n", "y float32 n", onnx.NewNode("Add", "y", "a", "b"))))
	u.press("ctrl+2")
	u.click("field:256")
	u.press("ctrl+a")
	u.enter("three")
	u.sees(`"three" is not a size`)
	u.press("ctrl+a")
	u.enter("3")
	u.seesRow("b", "float32", "3")

	u.click("a", "Random")
	u.click("Range")
	u.click("b", "Random")
	u.click("Constant")
	u.click("Value", "field:1")
	u.press("ctrl+a")
	u.enter("10")
	u.run(1)
	u.seesRow("max", "12")

	u.click("b", "Constant")
	u.click("Type or paste…")
	u.press("ctrl+a")
	u.xdotool("type", "[1, 2")
	u.click("Use these values")
	u.sees("closing bracket")
	u.setClipboard("100\n200")
	u.click("Use the clipboard")
	u.sees("Typed", "from b")
	u.run(2)
	u.seesRow("max", "201")

	u.click("CPU, first run")
	u.seesRow("max", "12")
	u.click("Restore")
	u.sees("Constant")
}

func TestEveryKindOfOutputRenders(t *testing.T) {
	model := testkit.Model("", "special float32 2 2, words string 2, none float32 0 3, grid float32 20 20")
	grid := make([]float32, 400)
	for i := range grid {
		grid[i] = 7
	}
	for name, value := range map[string]*tensor.Tensor{
		"special": testkit.Tensor(tensor.Shape{2, 2}, float32(math.NaN()), float32(math.Inf(1)), 0, 1),
		"words":   testkit.Vector("", "中文"), "none": testkit.Tensor[float32](tensor.Shape{0, 3}), "grid": testkit.Tensor(tensor.Shape{20, 20}, grid...),
	} {
		model.Graph.Weights = append(model.Graph.Weights, onnx.NewWeight(name+"_in", value))
		model.Graph.Nodes = append(model.Graph.Nodes, onnx.NewNode("Identity", name, name+"_in"))
	}
	u := launch(t, testkit.Save(t, model))
	u.run(1)
	u.seesRow("0", "NaN", "+Inf")
	u.seesRow("NaN / Inf", "1 / 1")
	for _, view := range []string{"Heat map", "Plot"} {
		u.click(view)
		u.seesRow("Inf", "NaN")
	}
	u.click("words")
	u.seesRow("0", `""`, "1", "中文")
	u.click("none")
	u.sees("No elements: the shape is 0×3")
	u.click("grid")
	u.seesRow("7", "7")
	u.pointAt(fyne.NewPos(670, 400))
	u.sees("]  7")
}

func TestSamplesRecentAndASecondWindow(t *testing.T) {
	u := launch(t, "")
	u.click("Colour names")
	u.sees("Opened colour-names.onnx")
	u.press("ctrl+2")
	u.click("field:1")
	u.press("ctrl+a")
	u.enter("2")
	u.run(1)
	u.sees("sequence of 2", "map of 10", "purple", "Item")

	u.press("ctrl+o")
	u.sees("field:")
	u.enter(testkit.Root("assets", "samples", "smoother.onnx"))
	check.Eventually(t, "a second window has the model", func() bool {
		return onMain(func() bool { return len(theApp.windows) == 2 && theApp.windows[1].model != nil })
	})

	again := launchAsIs(t, "")
	again.click("RECENT", "smoother.onnx")
	again.sees("Opened smoother.onnx", "state_out")
}

func TestDrops(t *testing.T) {
	u := launch(t, "")
	drop := func(path string) { fyne.DoAndWait(func() { u.window.drop(path) }) }
	drop(testkit.Write(t, filepath.Join(t.TempDir(), "pointer.onnx"), []byte("version https://git-lfs.github.com/spec/v1")))
	u.sees("git lfs pull")

	model := testkit.Model("", "y bool", onnx.NewNode("OptionalHasElement", "y", "x"))
	model.Graph.Inputs = []backend.Spec{testkit.Wrap(tensor.KindOptional, testkit.Spec("x float32 2"))}
	drop(testkit.Save(t, model))
	u.sees("optional")
	for _, c := range []struct {
		values []float32
		want   string
	}{{[]float32{1, 2, 3}, "declares float32 [2], but got float32 [3]"}, {[]float32{4, 5}, "4, 5"}} {
		path := filepath.Join(t.TempDir(), "x.pb")
		check.OK(t, tensorfmt.WriteFile(path, []tensor.Named{{Value: testkit.Vector(c.values...)}}))
		drop(path)
		u.sees(c.want)
	}
	u.click("File")
	u.click("Left out")
	u.run(1)
	u.seesRow("0", "false")
}

func TestTheWindowOutlivesItsWorker(t *testing.T) {
	model, library := testkit.Misbehaving(t)
	u := launch(t, model)
	u.sees("my.ops, which need a custom-op library")
	u.press("ctrl+r")
	u.sees("needs the op my.ops:Foo")
	u.click("Options…")
	u.click("Add a library…")
	u.sees("field:" + filepath.Dir(model))
	u.enter(library)
	u.click("Apply")

	runOn := func(x int) {
		u.press("ctrl+e")
		u.enter(strconv.Itoa(x))
		u.press("ctrl+r")
	}
	runOn(testkit.Crashes)
	u.sees("crashed", "about to crash", "your inputs are kept")
	u.click("Copy")
	check.Contains(t, u.clipboard(), "SIGSEGV")

	runOn(testkit.Hangs)
	u.sees("Running…")
	u.click("Cancel")
	u.sees("did not stop when asked", "about to hang")

	runOn(21)
	u.sees("Run 1 took")
	u.seesRow("max", "42")
}

func TestPickingAUnit(t *testing.T) {
	testkit.UseSwiftShader(t)
	u := launch(t, testkit.Save(t, testkit.Unary("Neg", "float32 2")))
	u.click("CPU")
	u.click("Why 7 others are unavailable…")
	u.sees("CUDA cannot start", "QNN is not in this build")
	u.press("Escape")
	u.click("CPU")
	u.click("WebGPU")
	u.run(1)
	u.sees("every node on WebGPU", "WebGPU, first run")
}

func TestGettingARuntime(t *testing.T) {
	current, old := testkit.Runtime(t), testkit.OldRuntime(t)
	testkit.EmptyHome(t)
	if _, err := locate.Find(t.Context(), workbench.Probe); err == nil {
		t.Skip("this system has an ONNX Runtime of its own")
	}
	u := launchAsIs(t, testkit.Save(t, testkit.Unary("Neg", "float32 2")))
	u.sees("float32", noRuntime)
	u.press("ctrl+r")
	u.sees("No usable ONNX Runtime was found")
	u.click("Get ONNX Runtime…")
	for _, library := range []string{current, old} {
		u.click("Install from file…")
		u.sees("field:/")
		u.enter(library)
		u.sees(filepath.Base(library), "In use")
	}
	u.click("ONNX Runtime 1.16.3", "Use")
	u.seesRow("ONNX Runtime 1.16.3", "saved")
	u.click("Close")
	u.run(1)
	u.sees("ONNX Runtime 1.16.3 (saved)")
}

func TestTheGridIsExactFarDown(t *testing.T) {
	u := launch(t, testkit.Save(t, testkit.Unary("Identity", "uint8 50000001")))
	u.press("ctrl+2")
	u.click("Random")
	u.click("Range")
	u.sees("Table")
	u.press("ctrl+e", "End", "Up")
	// 49,999,999 is 127 more than a multiple of 256.
	u.seesRow("[49999999]", "field:127")
	u.seesRow("49999999", "127", "50000000", "128")
}
