"""Where each action stands: the menu bar, the tool bar and the context menu."""

from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar, QPushButton, QSizePolicy, QToolBar, QWidget

from cnvviewer.gui.commands.appearance import Appearance
from cnvviewer.gui.commands.case import CaseCommands
from cnvviewer.gui.commands.cohort import CohortCommands
from cnvviewer.gui.commands.context import BUILD_CHOICES, ContextCommands
from cnvviewer.gui.commands.editing import Editing
from cnvviewer.gui.commands.exporting import Exporting
from cnvviewer.gui.commands.help import Help
from cnvviewer.gui.commands.joining import Joining
from cnvviewer.gui.commands.layout import LayoutCommands
from cnvviewer.gui.commands.navigation import Navigation
from cnvviewer.gui.commands.opening import Opening
from cnvviewer.gui.commands.panel import PanelCommands
from cnvviewer.gui.commands.reopening import Reopening
from cnvviewer.gui.commands.saved_calls import SavedCallsCommands
from cnvviewer.gui.commands.saving import Saving
from cnvviewer.gui.commands.tuning import Tuning
from cnvviewer.gui.toolkit.widgets import choice

Group = Iterable[QAction | QMenu]


class AllCommands(NamedTuple):
    opening: Opening
    saving: Saving
    reopening: Reopening
    saved_calls: SavedCallsCommands
    exporting: Exporting
    editing: Editing
    navigation: Navigation
    tuning: Tuning
    context: ContextCommands
    appearance: Appearance
    layout: LayoutCommands
    joining: Joining
    panel: PanelCommands
    cohort: CohortCommands
    help: Help
    case: CaseCommands


def _menu(parent: QWidget, title: str, *groups: Group) -> QMenu:
    menu = QMenu(title, parent)
    for group in groups:
        menu.addSeparator()
        for entry in group:
            menu.addAction(entry.menuAction() if isinstance(entry, QMenu) else entry)
    return menu


def fill_menu_bar(bar: QMenuBar, commands: AllCommands) -> None:
    files, saving, export, edit = (
        commands.opening,
        commands.saving,
        commands.exporting,
        commands.editing,
    )
    go, tune, context, look = (
        commands.navigation,
        commands.tuning,
        commands.context,
        commands.appearance,
    )
    panel, case = commands.panel, commands.case
    normals = _menu(
        bar,
        "Panel of &Normals",
        (panel.choose, panel.use_open),
        (panel.show_uncorrected, panel.save, panel.remove),
    )
    menus: dict[str, list[Group]] = {
        "&File": [
            (files.open, files.recent, files.demo, files.reimport, files.close),
            (
                saving.new,
                saving.save,
                saving.save_as,
                commands.saved_calls.show,
                commands.reopening.recover,
            ),
            (export.calls, export.all, export.genes, export.figure, export.report, export.options),
            (files.cancel, commands.help.quit),
        ],
        "&Edit": [
            (edit.undo, edit.redo),
            (edit.annotate, go.copy),
            (edit.add_break, *edit.remove_breaks, _menu(bar, "&Move Break", edit.nudges)),
            (edit.regular, edit.mask, edit.release, edit.clear),
            (edit.mark, go.deselect),
        ],
        "&View": [
            (go.zoom_in, go.zoom_out, go.zoom_to, *go.pans),
            (look.tracks, look.stack, commands.layout.plot_only),
            (look.calls_only, look.all_columns, commands.layout.sort),
            (look.colours, commands.help.dismiss),
        ],
        "&Go": [
            (go.locus, go.next_call, go.previous_call),
            (go.genome, *go.chromosomes),
            go.samples,
            commands.layout.focus,
            go.links,
        ],
        "&Tune": [
            (tune.auto, tune.baselines, tune.confidence),
            commands.layout.pages,
            (normals, commands.joining.choose, commands.joining.part),
            (tune.presets, tune.save_preset, tune.delete_preset),
            (tune.import_preset, tune.export_preset, tune.to_all),
        ],
        "Ge&nome": [
            (context.builds, *context.own_files),
            context.gene_lists,
            (context.add, context.add_mask, context.masks, context.remove),
        ],
        "C&ase": [(case.parents, case.pedigree), (case.sign_out, case.reviewed)],
        "&Cohort": [(commands.cohort.open, commands.cohort.analyse)],
        "&Help": [(commands.help.gestures, commands.help.about)],
    }
    for title, groups in menus.items():
        bar.addMenu(_menu(bar, title, *groups))


def context_menu(parent: QWidget, commands: AllCommands) -> QMenu:
    edit, go = commands.editing, commands.navigation
    return _menu(
        parent,
        "",
        (edit.annotate, go.zoom_to, commands.tuning.baselines),
        (edit.add_break, *edit.remove_breaks),
        (edit.regular, edit.mask, edit.release),
        (go.copy, *go.links),
    )


def tool_bar(parent: QWidget, commands: AllCommands, locus: QWidget, plot: QWidget) -> QToolBar:
    go, bar = commands.navigation, QToolBar("Tools", parent, movable=False, iconSize=QSize(19, 19))
    bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
    bar.addActions([commands.opening.open, commands.editing.undo, commands.editing.redo])
    bar.addSeparator()
    bar.addWidget(_build_box(commands.context, plot))
    bar.addWidget(locus)
    bar.addActions([go.genome, go.zoom_out, go.zoom_in])
    bar.addSeparator()
    bar.addActions([go.previous_call, go.next_call])
    for action in (commands.opening.open, go.genome, go.previous_call, go.next_call):
        bar.widgetForAction(action).setProperty(
            "toolButtonStyle", Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        )
    commands.opening.open.setIconText("Open")
    go.genome.setIconText("Genome")
    go.previous_call.setIconText("Previous")
    go.next_call.setIconText("Next call")
    gap = QWidget()
    gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    bar.addWidget(gap)
    export, button = commands.exporting, QPushButton("Export")
    button.setProperty("role", "primary")
    button.setMenu(
        _menu(
            parent,
            "",
            (export.calls, export.all, export.figure, export.report),
            (commands.case.sign_out,),
        )
    )
    bar.addWidget(button)
    return bar


def _build_box(context: ContextCommands, plot: QWidget) -> QWidget:
    box = choice(BUILD_CHOICES, context.set_build)
    box.setMinimumContentsLength(17)
    box.setObjectName("build")
    # The arrow keys are for the plot; here they would change the build unnoticed.
    box.activated.connect(lambda: plot.setFocus())
    box.setAccessibleName("Genome build")
    box.setToolTip("Choose the build that the positions refer to, to see bands and genes")

    def refresh() -> None:
        build = context.build
        if build and box.findData(build) < 0:
            box.addItem(build, build)
        box.setCurrentIndex(box.findData(build) if build else 0)

    context.state.changed.connect(refresh)
    return box
