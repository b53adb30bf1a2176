"""Where each action stands: the menu bar, the tool bar and the context menu."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QToolBar, QWidget

from cnvviewer.gui.commands.context import BUILD_CHOICES
from cnvviewer.gui.toolkit.widgets import choice

if TYPE_CHECKING:
    from cnvviewer.gui.window import MainWindow

Group = Iterable[QAction | QMenu]


def _menu(parent: QWidget, title: str, *groups: Group) -> QMenu:
    menu = QMenu(title, parent)
    for group in groups:
        menu.addSeparator()
        for entry in group:
            menu.addAction(entry.menuAction() if isinstance(entry, QMenu) else entry)
    return menu


def fill_menu_bar(window: "MainWindow") -> None:
    files, saving, export, edit = window.opening, window.saving, window.exporting, window.editing
    go, tune, context, look = window.navigation, window.tuning, window.context, window.appearance
    menus: dict[str, list[Group]] = {
        "&File": [
            (files.open, files.recent, files.demo, files.reimport, files.close),
            (saving.new, saving.save, saving.save_as, saving.recover),
            (export.calls, export.all, export.figure, export.report, export.options),
            (files.cancel, window.help.quit),
        ],
        "&Edit": [
            (edit.undo, edit.redo),
            (edit.annotate, go.copy),
            (edit.add_break, *edit.remove_breaks, _menu(window, "&Move Break", edit.nudges)),
            (edit.regular, edit.mask, edit.release, edit.clear),
            (edit.mark, go.deselect),
        ],
        "&View": [
            (go.zoom_in, go.zoom_out, go.zoom_to, *go.pans),
            (look.tracks, look.stack, look.plot_only),
            (look.calls_only, look.all_columns, look.sort),
            (look.colours, window.help.dismiss),
        ],
        "&Go": [
            (go.locus, go.next_call, go.previous_call),
            (go.genome, *go.chromosomes),
            go.samples,
            look.focus,
            go.links,
        ],
        "&Tune": [
            (tune.auto, tune.baselines, tune.confidence),
            look.pages,
            (window.joining.choose, window.joining.part),
            (tune.presets, tune.save_preset, tune.delete_preset),
            (tune.import_preset, tune.export_preset, tune.to_all),
        ],
        "Ge&nome": [
            (context.builds, *context.own_files),
            (context.add, context.add_mask, context.masks, context.remove),
        ],
        "&Cohort": [(window.cohort.open, window.cohort.analyse)],
        "&Help": [(window.help.gestures, window.help.about)],
    }
    for title, groups in menus.items():
        window.menuBar().addMenu(_menu(window, title, *groups))


def context_menu(window: "MainWindow") -> QMenu:
    edit, go = window.editing, window.navigation
    return _menu(
        window,
        "",
        (edit.annotate, go.zoom_to, window.tuning.baselines),
        (edit.add_break, *edit.remove_breaks),
        (edit.regular, edit.mask, edit.release),
        (go.copy, *go.links),
    )


def tool_bar(window: "MainWindow") -> QToolBar:
    go, bar = window.navigation, QToolBar("Tools", window, movable=False, iconSize=QSize(19, 19))
    bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
    bar.addActions([window.opening.open, window.editing.undo, window.editing.redo])
    bar.addSeparator()
    bar.addWidget(_build_box(window))
    bar.addWidget(window.locus)
    bar.addActions([go.genome, go.zoom_out, go.zoom_in])
    bar.addSeparator()
    bar.addActions([go.previous_call, go.next_call])
    for action in (window.opening.open, go.genome, go.previous_call, go.next_call):
        bar.widgetForAction(action).setProperty(
            "toolButtonStyle", Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        )
    window.opening.open.setIconText("Open")
    go.genome.setIconText("Genome")
    go.previous_call.setIconText("Previous")
    go.next_call.setIconText("Next call")
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    bar.addWidget(gap)
    export, button = window.exporting, QPushButton("Export")
    button.setProperty("role", "primary")
    button.setMenu(_menu(window, "", (export.calls, export.all, export.figure, export.report)))
    bar.addWidget(button)
    return bar


def _build_box(window: "MainWindow") -> QWidget:
    box = choice(BUILD_CHOICES, window.context.set_build)
    box.setMinimumContentsLength(17)
    box.setObjectName("build")
    # The arrow keys are for the plot; here they would change the build unnoticed.
    box.activated.connect(lambda: window.sample_view.plot.setFocus())
    box.setAccessibleName("Genome build")
    box.setToolTip("Choose the build that the positions refer to, to see bands and genes")

    def refresh() -> None:
        build = window.context.build
        if build and box.findData(build) < 0:
            box.addItem(build, build)
        box.setCurrentIndex(box.findData(build) if build else 0)

    window.state.changed.connect(refresh)
    return box
