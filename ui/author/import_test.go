package author

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"
	"github.com/stretchr/testify/require"

	"github.com/opfor/opfor/scenario/interchange"
)

func TestImportIsPreviewedAndUndoneInOneStep(t *testing.T) {
	const before = "terrain: {generate: {center: \"50, 11.5\", size: 4km, flat: true}}\nsides: [{name: Blue, force: friendly}]\n"
	d := newDesk(t, before)
	file := filepath.Join(t.TempDir(), "orbat.csv")
	require.NoError(t, os.WriteFile(file, []byte("name,side,type,count,position\nTanks,Blue,M1A2,4,50 11.5\nLate,Blue,M2A3,,\n"), 0o600))
	require.ErrorContains(t, attempt(file+"x", "", nil).err, "orbat.csvx")

	trial := attempt(file, "", d.doc.Fork())
	require.NoError(t, trial.err)
	require.Equal(t, before, d.doc.Text())
	require.Contains(t, trial.source.Preview(), interchange.Line{Depth: 1, Name: "Late", Type: "M2A3", Unplaced: true})

	(&intake{window: d.window, workspace: d.Workspace}).offer(trial, true)
	for _, shown := range []string{"4 × M1A2", "to be placed", "2 units"} {
		find(t, d.window, shown, func(l *widget.Label) bool { return strings.Contains(l.Text, shown) })
	}
	test.Tap(find(t, d.window, "Import", func(b *widget.Button) bool { return b.Text == "Import" }))
	d.settle()
	d.wants("name: Tanks", "unplaced: true")
	d.sound()
	d.Undo()
	d.settle()
	require.Equal(t, before, d.doc.Text())
}
