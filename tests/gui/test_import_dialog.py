import numpy as np
import pytest
from PySide6.QtCore import Qt

from cnvviewer.core.readers import NeedsAnswer, answers, read
from cnvviewer.core.readers.answers import remembered_options
from cnvviewer.gui.panels.import_dialog import ImportDialog
from cnvviewer.gui.toolkit import dialogs, tasks

VALUES = np.random.default_rng(0).normal(0, 0.3, 200).round(3)


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.setattr(answers, "user_config_path", lambda name: tmp_path / "config")
    yield tmp_path / "config"
    tasks.cancel_all()


def save(path, header, row):
    rows = (row.format(n=n, p=1000 * n + 1000, v=v, r=900.5 * 2**v) for n, v in enumerate(VALUES))
    path.write_text("\n".join([header, *rows]))
    return path


def ask(qtbot, path):
    with pytest.raises(NeedsAnswer) as caught:
        read(path)
    dialog = ImportDialog(None, path, caught.value.options, str(caught.value))
    qtbot.addWidget(dialog)
    dialog.show()
    qtbot.waitUntil(tasks.idle)
    return dialog


def test_the_best_guess_is_filled_in_and_remembered(qtbot, tmp_path):
    path = save(tmp_path / "a.csv", "Klon,Nr,Lage,Wert", "k{n},7,{p},{v}")
    dialog = ask(qtbot, path)
    assert [box.currentData() for box in dialog.table.boxes] == [
        "",
        "chromosome",
        "position",
        "value",
    ]
    qtbot.mouseClick(
        dialog.dye_swap, Qt.MouseButton.LeftButton, pos=dialog.dye_swap.rect().center() / 20
    )
    qtbot.waitUntil(tasks.idle)
    assert dialog.plot.dots[0].getData()[1] == pytest.approx(-VALUES, abs=0.2)
    qtbot.mouseClick(dialog.open_button, Qt.MouseButton.LeftButton)
    assert read(path, **dialog.options)[0].log2ratio == pytest.approx(-VALUES)

    alike = save(tmp_path / "b.csv", "Klon,Nr,Lage,Wert", "j{n},8,{p},{v}")
    assert read(alike, **remembered_options(alike))[0].log2ratio == pytest.approx(VALUES)
    assert remembered_options(save(tmp_path / "c.csv", "Klon,Lage,Nr,Wert", "k,{p},7,{v}")) is None


def test_a_role_moves_to_the_column_chosen(qtbot, tmp_path):
    path = save(tmp_path / "a.csv", "Nr,alt,neu,Wert", "7,{p},{p}0,{v}")
    dialog = ask(qtbot, path)
    qtbot.keyClicks(dialog.table.boxes[2], "Po")
    qtbot.waitUntil(tasks.idle)
    assert [box.currentData() for box in dialog.table.boxes] == [
        "chromosome",
        "",
        "position",
        "value",
    ]
    assert read(path, **dialog.options)[0].start[0] == 9999


def test_the_scale_of_intensities_is_proposed(qtbot, tmp_path, config):
    dialog = ask(qtbot, save(tmp_path / "a.csv", "chrom,pos,<b>A</b>", "1,{p},{r}"))
    assert dialog.boxes["scale"].currentData() == "counts"
    assert "<b>A</b> has 200 probes" in dialog.outcome.text()
    assert dialog.outcome.textFormat() == Qt.TextFormat.PlainText
    dialog.reject()
    assert not config.exists()


def test_a_probe_map_is_asked_for_and_kept_for_the_same_design(qtbot, tmp_path, monkeypatch):
    path = save(tmp_path / "a.csv", "probe,A", "p{n},{v}")
    probe_map = save(tmp_path / "map.csv", "probe,chrom,pos", "p{n},1,{p}")
    dialog = ask(qtbot, path)
    assert not dialog.open_button.isEnabled()
    assert "Choose a probe map" in dialog.outcome.text()
    monkeypatch.setattr(dialogs, "files_to_open", lambda *_: [probe_map])
    qtbot.mouseClick(dialog.file_buttons["probe_map"], Qt.MouseButton.LeftButton)
    qtbot.waitUntil(dialog.open_button.isEnabled)
    dialog.accept()
    same = save(tmp_path / "b.csv", "probe,B", "p{n},{v}")
    assert remembered_options(same) == {"probe_map": str(probe_map)}
    assert remembered_options(save(tmp_path / "c.csv", "probe,C", "q{n},{v}")) is None
    probe_map.unlink()
    assert remembered_options(same) is None
