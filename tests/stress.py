"""A seeded, impatient user: thousands of actions, few of which wait for the one before.

It fails on an exception, a hang or a stale result.
"""

import random
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QDialog, QFileDialog, QMenu, QMessageBox

from cnvviewer.core.genome.simulate import demo, simulate
from cnvviewer.core.model.profile import Profile
from cnvviewer.core.pipeline import analyses_of
from cnvviewer.gui.commands.case import ParentsDialog
from cnvviewer.gui.panels.note_dialog import NoteDialog
from cnvviewer.gui.panels.sign_out_dialog import SignOutDialog
from cnvviewer.gui.panels.slider import SettingSlider
from cnvviewer.gui.tracks.ratio import RatioTrack
from tests.driver import LEFT, PLAIN, Driver, give, pause, write_table

# These leave the window, or take seconds each without adding a state.
_LEFT_OUT = ("Quit", "Show in", "Cohort", "Open a Simulated", "Recover")
_LOCI = ("MYC", "chr8", "8q24", "3:1-5Mb", "X", "", "nowhere", "chr1:100", "17:9-3")


class Monkey:
    def __init__(self, seed: int, folder: Path, probes: int = 6000) -> None:
        self.random, self.folder = random.Random(seed), folder
        self.checks = 0
        tiny = Profile.from_arrays(["1", "1", "Y"], [5, 5, 9], [0.0, 0.1, -3.0], name="tiny")
        self.files = [
            write_table(profile, folder / f"input{number}.tsv")
            for number, profile in enumerate((demo(probes), simulate(900, seed).profile, tiny))
        ]
        for name, text in (
            ("panel.bed", "chr1\t1000000\t90000000\tfirst\nchr8\t0\t5000\tsecond\n"),
            ("other.seg", "ID\tchrom\tloc.start\tloc.end\tseg.mean\nx\t8\t1\t90000000\t0.4\n"),
            ("empty.tsv", ""),
            ("trio.ped", "f input0 input1 input2 1 2\n"),
        ):
            self.files.append(folder / name)
            self.files[-1].write_text(text)
        self.user = self._new_window()

    def run(self, actions: int, closes: bool = True) -> None:
        moves: dict[Callable[[], object], float] = {
            self._choose_from_menu: 40,
            self._slide: 18,
            self._use_mouse: 18,
            self._use_lists: 8,
            self._join: 3,
            self._use_genes: 3,
            self._go: 5,
            self._drop: 4,
            self._resize: 1,
            self.check: 4,
            self._close_during_work: 0.4 * closes,
        }
        for _ in range(actions):
            (move,) = self.random.choices(list(moves), list(moves.values()))
            needs_sample = move not in (self._choose_from_menu, self.check)
            (self._drop if needs_sample and not self.user.state.sample else move)()
            pause(self.random.choice((0, 0, 0, 1, 5)))
        self.check()

    def check(self) -> None:
        """Once all is quiet, every widget shows what a fresh run of the pipeline gives."""
        user, state = self.user, self.user.state
        for control in user.window.findChildren(SettingSlider):
            control.slider.setSliderDown(False)
        user.settle()
        if state.sample is None:
            return
        context = state.document.context
        for sample in (state.sample, *state.stacked):
            shown = state.results[sample.profile]
            (analysis,) = analyses_of([sample.profile], state.document.groups)
            case = sample.case
            fresh = analysis.run(case.settings, case.edits, context=context, notes=case.notes)
            assert shown.settings == fresh.settings
            fresh = replace(fresh, confidence=shown.confidence, parents=shown.parents)
            assert shown.table().equals(fresh.table())
        assert state.drawn is state.result
        assert float(user.control("p_b").field.text()) == state.result.settings.p_b
        for track in user.sample_view.plot.tracks.values():
            drawn = track.grab().toImage()
            track.redraw()
            assert drawn == track.grab().toImage(), f"{type(track).__name__} was stale"
        self.checks += 1

    def _new_window(self) -> Driver:
        user = Driver()
        user.otherwise = self._answer
        user.drop(self.files[0])
        return user

    def _close_during_work(self) -> None:
        self._drop()
        self._slide()
        self.user.close()
        self.user = self._new_window()

    def _join(self) -> None:
        profiles = [sample.profile for sample in self.user.state.document.samples]
        self.user.window.joining.join(self.random.sample(profiles, min(len(profiles), 2)))

    def _drop(self) -> None:
        self.user.drop(*self.random.sample(self.files, self.random.choice((1, 1, 3))))

    def _choose_from_menu(self) -> None:
        menu, user = None, self.user
        while True:
            entries = [a for t, a in user.entries(menu).items() if not t.startswith(_LEFT_OUT)]
            action = self.random.choice(entries)
            if (menu := QMenu.menuInAction(action)) is None:
                action.trigger()
                return

    def _slide(self) -> None:
        """Half of the drags are still held when the next action comes."""
        control = self.random.choice(self.user.window.findChildren(SettingSlider))
        if control.dial.name == "min_support" and self.random.random() < 0.8:
            return
        control.slider.setSliderDown(True)
        for _ in range(self.random.randint(1, 4)):
            control.slider.setValue(self.random.randint(0, control.slider.maximum()))
            pause(self.random.choice((0, 2)))
        control.slider.setSliderDown(self.random.random() < 0.5)

    def _use_mouse(self) -> None:
        user, pick = self.user, self.random
        if not user.tracks(RatioTrack):
            return
        track = pick.choice([user.plot, *user.sample_view.plot.tracks.values()])
        start, end = (QPoint(pick.randint(1, track.width()), track.height() // 2) for _ in "ab")
        pick.choice(
            (
                lambda: QTest.mouseClick(track.viewport(), LEFT, pos=start),
                lambda: QTest.mouseDClick(track.viewport(), LEFT, pos=start),
                lambda: user.drag(
                    start, end, pick.choice((PLAIN, Qt.KeyboardModifier.ShiftModifier))
                ),
                lambda: user.wheel(start, pick.uniform(-8, 16)),
                lambda: track.canvas and track.describe(track.pointer(QPointF(start))),
            )
        )()

    def _use_lists(self) -> None:
        samples, table = self.user.sample_view.samples.list, self.user.sample_view.table
        if self.random.random() < 0.5:
            samples.setCurrentRow(self.random.randrange(max(samples.count(), 1)))
        else:
            table.view.selectRow(self.random.randrange(table.model.rowCount() + 1))

    def _use_genes(self) -> None:
        page = self.user.sample_view.genes
        if not page.isVisible():  # `Driver.menu` would wait for ever if a slider is still held
            entries = self.user.entries(QMenu.menuInAction(self.user.entries()["Go"]))
            next(action for text, action in entries.items() if text.startswith("Genes")).trigger()
        page.names.setText(self.random.choice(("MYC TP53", "dmd, SRY", "NOSUCH", "")))
        page.names.returnPressed.emit()
        if cells := page.table.rowCount() * page.table.columnCount():
            page.table.cellClicked.emit(
                *divmod(self.random.randrange(cells), page.table.columnCount())
            )

    def _go(self) -> None:
        self.user.window.locus.setText(self.random.choice(_LOCI))
        self.user.window.locus.returnPressed.emit()

    def _resize(self) -> None:
        self.user.window.resize(self.random.randint(700, 1600), self.random.randint(400, 1000))

    def _answer(self, dialog: QDialog) -> None:
        if isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog) and self.random.random() < 0.8:
            self._name_a_file(dialog)
        elif isinstance(dialog, NoteDialog | ParentsDialog):
            for box in dialog.findChildren(QComboBox):
                box.setCurrentIndex(self.random.randrange(box.count()))
            if isinstance(dialog, NoteDialog):
                dialog.text.setPlainText("<i>a note</i>")
            if isinstance(dialog, NoteDialog) or dialog.save.isEnabled():
                dialog.accept()
            else:
                dialog.reject()
        elif isinstance(dialog, SignOutDialog):
            dialog.conclusion.setPlainText("<b>a conclusion</b>")
            dialog.accept()
        else:
            dialog.reject()

    def _name_a_file(self, dialog: QFileDialog) -> None:
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            dialog.selectNameFilter(self.random.choice(dialog.nameFilters()))
            give(dialog, self.folder / f"output{self.random.randrange(3)}")
        else:
            give(dialog, self.random.choice(self.files + sorted(self.folder.glob("*.cnv?"))))
